"""Ratings on one scale for three or more players: the Bradley-Terry model, fitted by maximum likelihood.

Strengths are in natural units here, so that one player scores 1 / (1 + exp(-lead)) against another.
"""

from __future__ import annotations

import math

import numpy as np

from outplay.arena.evidence import Evidence, Flags, Floats, Integers
from outplay.arena.statistics import UNRATED, Z_95, Rating

ELO_PER_UNIT = 400 / math.log(10)
IMAGINED_GAMES = 0.5
"""Drawn by each player, spread over its opponents, so that a perfect score has a finite rating."""
STEPS = 100
LONGEST_STEP = 2.0
TOLERANCE = 1e-7


def fitted(evidence: Evidence, players: int) -> tuple[list[Rating], list[int]]:
    """Each player's Elo and 95% limits, and the players whose average is 0."""
    ratings, averaged = [UNRATED] * players, []
    if len(present := np.unique(evidence.players)):
        fit = _Fit(evidence, present)
        for index, player in enumerate(present):
            ratings[player] = fit.rating(index)
        averaged = present[fit.is_averaged].tolist()
    return ratings, averaged


class _Fit:
    def __init__(self, evidence: Evidence, present: Integers) -> None:
        self._evidence, count = evidence, len(present)
        slots = np.searchsorted(present, evidence.players)
        self._pairs = slots[:, :, None], slots[:, None, :]
        self._seats = slots.shape[1]
        # A game's duels weigh one game in all for each seat.
        self._games_in_duel = self._seats / (self._seats - 1) * (self._pairs[0] != self._pairs[1])
        points = np.zeros((count, count))
        np.add.at(points, self._pairs, evidence.weights[:, None, None] * self._games_in_duel * evidence.duels)
        self.is_averaged, self._has_floor, self._has_ceiling = _anchored(points > 0)
        self._average = self.is_averaged / self.is_averaged.sum()
        have_met = points + points.T > 0
        self._is_connected = bool(_reachable(have_met).all())
        if not self._is_connected:
            have_met = ~np.eye(count, dtype=bool)
        share = have_met / have_met.sum(axis=1)
        self._shares = (share + share.T) / 2
        self._points = points + IMAGINED_GAMES / 2 * self._shares
        self._strengths = self._best(np.zeros(count), self._average[None, :])

    def rating(self, player: int) -> Rating:
        elo = round(float(self._strengths[player]) * ELO_PER_UNIT, 6) + 0.0
        if not self._is_connected:
            return elo, -math.inf, math.inf
        # How each player's points move this rating.
        inverse = np.linalg.pinv(self._slopes(self._strengths)[1], hermitian=True, rcond=1e-12)
        pull = inverse[player] - self._average @ inverse
        pull -= self._average @ pull
        dispersion = self._dispersion(player, pull)
        low = self._limit(player, -pull, dispersion) if self._has_floor[player] else -math.inf
        high = self._limit(player, pull, dispersion) if self._has_ceiling[player] else math.inf
        return elo, low * ELO_PER_UNIT, high * ELO_PER_UNIT

    def _dispersion(self, player: int, pull: Floats) -> float:
        """The rating's variance as the sets show it, over what independent wins and losses would give."""
        evidence, seats = self._evidence, self._seats
        leverage = pull[:, None] - pull[None, :]
        surprises = evidence.duels - _expected(self._strengths)[self._pairs]
        gaps = (surprises * self._games_in_duel * leverage[self._pairs]).sum(axis=(1, 2)) / 2
        sets, fitted_away = evidence.credit.sum(), (len(pull) - 1) / (seats - 1)
        squares = evidence.weights * evidence.scale
        variance = squares @ gaps**2 * sets / max(sets - fitted_away, 0.5)
        # One imagined set with a wide spread keeps a few like results from passing for certainty.
        variance += (self._shares * leverage**2).sum() * seats / 4
        dispersion = seats * squares.sum() / sets  # if each set were all or nothing
        if sets > fitted_away + 0.5:
            dispersion = min(variance / pull[player], dispersion)
        return float(dispersion) * evidence.dependence(evidence.weights, gaps)

    def _limit(self, player: int, direction: Floats, dispersion: float) -> float:
        """The strength at which the best fit of the others has become too unlikely."""
        held = np.array([self._average, np.arange(len(direction)) == player])
        allowed = Z_95**2 * dispersion / 2
        floor = self._log_likelihood(self._strengths) - allowed
        strengths = self._strengths + direction * math.sqrt(2 * allowed / abs(direction[player]))
        along = held[1] - self._average[player]
        for _ in range(STEPS):  # Newton's method, which cannot go astray on a concave curve
            strengths = self._best(strengths, held)
            step = (floor - self._log_likelihood(strengths)) / (self._slopes(strengths)[0] @ along)
            strengths = strengths + step * along
            if abs(step) < 1000 * TOLERANCE:
                break
        return float(strengths[player])

    def _best(self, strengths: Floats, held: Floats) -> Floats:
        """The likeliest strengths that leave `held @ strengths` as it is."""
        count, zeros = len(strengths), np.zeros((len(held), len(held)))
        for _ in range(STEPS):
            gradient, information = self._slopes(strengths)
            system = np.block([[information + TOLERANCE * np.eye(count), held.T], [held, zeros]])
            step = np.linalg.solve(system, np.append(gradient, zeros[0]))[:count]
            step /= max(abs(step).max() / LONGEST_STEP, 1)
            before = self._log_likelihood(strengths)
            while abs(step).max() > TOLERANCE and self._log_likelihood(strengths + step) < before:
                step /= 2
            strengths = strengths + step
            if abs(step).max() <= TOLERANCE:
                break
        return strengths

    def _log_likelihood(self, strengths: Floats) -> float:
        return -float((self._points * np.logaddexp(0, strengths[None, :] - strengths[:, None])).sum())

    def _slopes(self, strengths: Floats) -> tuple[Floats, Floats]:
        """The log-likelihood's gradient, and its curvature with the sign changed."""
        expected, games = _expected(strengths), self._points + self._points.T
        spread = games * expected * expected.T
        return (self._points - games * expected).sum(axis=1), np.diag(spread.sum(axis=1)) - spread


def _expected(strengths: Floats) -> Floats:
    scores: Floats = (1 + np.tanh((strengths[:, None] - strengths[None, :]) / 2)) / 2
    return scores


def _anchored(has_scored_against: Flags) -> tuple[Flags, Flags, Flags]:
    """Who is in the average, and whose rating is bounded below and above.

    The average is that of the largest group who have all taken points from each other, directly or not.
    Anyone else may be any distance away, and would make every interval as wide as its own.
    """
    holds = _reachable(has_scored_against)
    groups = holds & holds.T
    member = int(groups.sum(axis=1).argmax())
    if groups[member].sum() > 1:
        return groups[member], holds[:, member], holds[member]
    return np.ones(len(holds), bool), holds.sum(axis=1) > 1, holds.sum(axis=0) > 1


def _reachable(links: Flags) -> Flags:
    reach = links | np.eye(len(links), dtype=bool)
    for _ in range(len(links).bit_length()):
        reach = reach @ reach
    return reach
