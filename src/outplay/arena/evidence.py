"""How much each finished set of games tells about its players.

Its games count as one observation, as they share an opening. That observation counts for less where it
repeats others, and where its order round the table has been played more often than the other orders.
"""

from __future__ import annotations

import array
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outplay.arena.game_digests import GameDigests
from outplay.arena.statistics import Sets

Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

VARIED_SHARE = 0.1
"""If this share of replays come out differently, players that draw lots repeat a game only by coincidence."""
FEW_GROUPS = 3.3
"""Student's 95% limit, squared, is near 1 + this / (groups - 1) times the normal one."""


@dataclass(frozen=True)
class Evidence:
    """Each array has a row for each set. A *slot* is a place in the set's order."""

    players: Integers
    """(sets, slots)"""
    duels: Floats
    """(sets, slots, slots): the share of the set's games in which one slot did better than another."""
    credit: Floats
    """1 for a new set. Repeats of a set share 1 between them."""
    scale: Floats
    """What gives a table's orders equal weight."""
    tables: Integers
    positions: Integers
    """Equal where the openings led to one position."""
    rounds: Integers
    is_new: Flags
    """Whether it added to what the earlier sets showed."""

    @property
    def weights(self) -> Floats:
        return self.credit * self.scale

    def of(self, player: int) -> Evidence:
        chosen = (self.players == player).any(axis=1)
        return Evidence(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def scores(self, player: int) -> Sets:
        """A player's results, as so many independent sets, with each of its tables weighing the same."""
        own = self.of(player)
        if not len(own.credit):
            return {}
        is_own = own.players == player
        meets = is_own[:, :, None] & ~is_own[:, None, :]
        scores = (own.duels * meets).sum(axis=(1, 2)) / meets.sum(axis=(1, 2))
        weights = own.weights / _totals(own.tables, own.weights)
        weights *= weights.sum() / (weights**2 / own.credit).sum() / own.dependence(weights, scores)
        seats = self.players.shape[1]
        points, kinds = np.unique((scores * seats).round(9), return_inverse=True)
        counts = np.bincount(kinds, weights).round(9)
        return {(seats, float(each)): float(count) for each, count in zip(points, counts, strict=True)}

    def dependence(self, weights: Floats, values: Floats) -> float:
        """By what factor the weighted sum of `values` varies more because sets share openings or dice.

        This catches games that differ in their moves and yet are settled by their opening.
        """
        squares, gaps = weights**2 / self.credit, values - np.average(values, weights=weights)
        apart, factor = float(squares @ gaps**2), 1.0
        for labels in (self.positions, self.rounds):
            groups = np.unique(labels, return_inverse=True)[1]
            count = int(groups.max()) + 1
            if count > 1 and apart > 1e-18 * squares.sum():
                sets = max(self.credit.sum(), count)
                together = (np.bincount(groups, weights * gaps) ** 2).sum() * count / (count - 1)
                excess, noise = together / apart - sets / (sets - 1), (2 / (count - 1)) ** 0.5
                # An excess within the noise counts only in part, or independent sets would look dependent.
                excess *= abs(excess) / (abs(excess) + noise) * (1 + FEW_GROUPS / (count - 1))
                one_a_group = (np.bincount(groups, weights) ** 2).sum() / squares.sum()
                factor = max(factor, min(1 + excess, one_a_group))
        return float(factor)


class SetLog:
    """The finished sets, in about 100 bytes each for two seats."""

    def __init__(self, seats: int, draws_lots: Sequence[bool]) -> None:
        """`draws_lots` says whose games may vary by design, as against by the accidents of timing."""
        self._seats, self._draws_lots = seats, np.array(draws_lots)
        self._rows, self._width = array.array("q"), 4 + seats + seats * (2 + seats)

    @property
    def count(self) -> int:
        return len(self._rows) // self._width

    def add(
        self,
        number: int,
        round_: int,
        order: Sequence[int],
        games: Sequence[tuple[GameDigests, Sequence[int]]],
    ) -> None:
        """`games` has the digests and the places by seat of each game, in the schedule's order."""
        row = [number, round_, games[0][0].opening, games[0][0].position, *order]
        for turn, (digests, places) in enumerate(games):
            row += [digests.play, digests.whole, *places[-turn:], *places[:-turn]]
        self._rows.fromlist(row)  # at once, as Ctrl-C must not leave half a row

    def weighed(self) -> Evidence:
        seats = self._seats
        rows = np.array(self._rows, np.int64).reshape(-1, self._width)
        rows = rows[rows[:, 0].argsort()]  # workers finish in any order
        rounds, openings, positions = rows[:, 1:4].T
        players, games = rows[:, 4 : 4 + seats], rows[:, 4 + seats :].reshape(-1, seats, 2 + seats)
        duels = np.zeros((self.count, seats, seats))
        for places in games[:, :, 2:].swapaxes(0, 1):
            duels += np.sign(places[:, None, :] - places[:, :, None]) + 1
        tables, orders = _labels(*np.sort(players).T), _labels(*players.T)
        credit, is_new = self._credit(players, tables, _labels(orders, openings), positions, games)
        in_order = _totals(orders, credit)
        scale = _totals(tables, credit) / _totals(tables, credit / in_order) / in_order
        return Evidence(players, duels / (2 * seats), credit, scale, tables, positions, rounds, is_new)

    def _credit(
        self, players: Integers, tables: Integers, starts: Integers, positions: Integers, games: Integers
    ) -> tuple[Floats, Flags]:
        """`starts` are equal for sets with the same order and opening."""
        visits, distinct, unusual = _totals(starts), np.zeros(self.count), np.zeros(self.count)
        is_new = np.zeros(self.count, bool)
        for plays, wholes in games[:, :, :2].transpose(1, 2, 0):
            same_play, same_whole = _labels(positions, plays), _labels(wholes)
            distinct += 1 / np.maximum(_totals(same_play), _totals(same_whole)) / self._seats
            commonest = np.zeros(self.count)
            np.maximum.at(commonest, starts, _totals(_labels(starts, same_whole)))
            unusual += (1 - commonest[starts] / visits) / self._seats
            is_new[np.unique(same_play, return_index=True)[1]] = True
        # Sets from one start get equal credit, or a likely result would weigh no more than a rare one.
        credit = _totals(starts, distinct) / visits
        replays = np.maximum(_totals(tables, 1 - 1 / visits), 1)
        by_chance = np.minimum(_totals(tables, unusual) / replays / VARIED_SHARE, 1)
        by_chance *= self._draws_lots[players].any(axis=1)
        return credit + (1 - credit) * by_chance, is_new | (by_chance > 0)


def _labels(*columns: Integers) -> Integers:
    """Small numbers, equal where the rows are."""
    labels = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        combined = labels * len(column) + np.unique(column, return_inverse=True)[1]
        labels = np.unique(combined, return_inverse=True)[1]
    return labels


def _totals(labels: Integers, values: Floats | None = None) -> NDArray[Any]:
    """For each row, the sum over the rows with its label; without values, their number."""
    return np.bincount(labels, values)[labels]
