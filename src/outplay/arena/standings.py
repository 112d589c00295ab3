"""The running score of a match."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from outplay.arena.evidence import Evidence, SetLog
from outplay.arena.game_digests import GameDigests
from outplay.arena.ledger import Ledger, has_lost
from outplay.arena.ratings import fitted
from outplay.arena.schedule import Schedule
from outplay.arena.statistics import UNRATED, Rating, Sprt, elo_interval

GROWTH = 1.01
"""The evidence is weighed again once it has grown by this factor, which keeps the cost per game level."""
DRY_ROUNDS = 4
DRY_ROUNDS_TO_STOP = 100
"""Rounds of nothing but repeats before a match says so, and before a sequential test gives up."""

GameRecord = dict[str, Any]
"""A finished game, as a line of the match file has it."""


@dataclass(frozen=True, kw_only=True)
class Standing:
    """One player's results against the others."""

    name: str
    seats: int
    """How many seats it holds in each of its games."""
    games: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    """Losses by an error, a crash, a hang, an illegal move, or running out of time or memory."""
    score: float
    """The share of the points, from 0 to 1."""
    elo: float
    """Over the other player; with three or more, over their average."""
    elo_low: float
    elo_high: float
    in_average: bool
    """Whether it counts towards that average, which a perfect score does not."""
    payoff: float | None
    """The mean. None until a game has been played to its end."""
    payoff_low: float
    payoff_high: float
    against: dict[str, float] = field(hash=False)
    """Its share of the points against each other player: its row of the cross-table."""
    fixed: bool
    """Whether it was given a seat of its own, and so is not rated."""


@dataclass(frozen=True, kw_only=True)
class MatchResult:
    """What a match showed. `wins` to `elo_high` are the first player's."""

    games: int
    wins: int
    draws: int
    losses: int
    elo: float
    elo_low: float
    """With `elo_high`, the 95% interval. After a clean sweep one end is infinite."""
    elo_high: float
    repeats: int
    """Games that only repeat others, and so count for nothing in the ratings and the test."""
    unrated: int
    """Games whose opening has not yet been played from every seat."""
    exhausted: bool
    """Whether these players have nothing new to play from these openings."""
    sprt: str | None
    """`"H1"` or `"H0"` once the sequential test has accepted it."""
    llr: float | None
    """The test's log-likelihood ratio, if there is a test."""
    seed: int
    standings: tuple[Standing, ...]
    """Every player's results, in the order that they were given, or else ranked by payoff."""


class _Rated(NamedTuple):
    sets: int
    ratings: list[Rating]
    averaged: list[int]
    repeats: int
    is_exhausted: bool


@dataclass
class _Account:
    outcomes: Counter[str] = field(default_factory=Counter)
    points: Fraction = Fraction()
    """Exact, so that the order in which games finish leaves no trace."""
    games: int = 0
    halves: Counter[str] = field(default_factory=Counter)
    meetings: Counter[str] = field(default_factory=Counter)
    """Half points and duels, against each other player."""
    lone_games: dict[int, Fraction] = field(default_factory=dict)
    """Where only one seat is free: the points of each different game."""


_Seats = list[tuple[str, float]]
"""Names and places, of which the lowest is best."""


class Tally:
    def __init__(
        self, names: list[str], schedule: Schedule, test: Sprt | None, draws_lots: list[bool], openings: int
    ) -> None:
        """`draws_lots` is as for `SetLog`, and `openings` is how many the match was given."""
        self._names, self._schedule, self._test, self._openings = names, schedule, test, openings
        self._accounts = {name: _Account() for name in names}
        self._all_up_to, self._beyond = 0, set[int]()
        self._open_sets: dict[int, dict[int, tuple[GameDigests, list[int]]]] = {}
        self._open_rounds = defaultdict[int, _Seats](list)
        self._ledger, self._draws_lots = Ledger(names[schedule.players :]), draws_lots
        self._has_sets, self.by_payoff = min(schedule.seats, schedule.players) > 1, False
        self._log = SetLog(schedule.seats, draws_lots)
        self._rated, self._next_test = self._rate(), 0.0
        self._llr, self._gives_up = 0.0, False
        self.verdict: str | None = None

    def __contains__(self, number: int) -> bool:
        return number <= self._all_up_to or number in self._beyond

    @property
    def is_settled(self) -> bool:
        """Whether the sequential test has decided, or has nothing more to learn."""
        return self.verdict is not None or self._gives_up

    def add(self, record: GameRecord, digests: GameDigests) -> None:
        self._beyond.add(record["number"])
        while self._all_up_to + 1 in self._beyond:
            self._all_up_to += 1
            self._beyond.remove(self._all_up_to)
        schedule, number, names, places = (
            self._schedule,
            record["number"],
            record["players"],
            record["places"],
        )
        for name in set(names):
            self._accounts[name].games += 1
            self._accounts[name].outcomes["forfeits"] += (record.get("forfeit") or {}).get("player") == name
        points = self._count(list(zip(names, places, strict=True)))
        self._add_to_round(record)
        if self._has_sets:
            free = [places[seat] for seat in schedule.free_seats]
            self._add_to_set(number, digests, [sorted(free).index(place) for place in free])
        elif points:
            name, varies = (
                names[schedule.free_seats[0]],
                any(self._draws_lots[each] for each in schedule.seating(number)),
            )
            self._accounts[name].lone_games[number if varies else digests.whole] = points[name]

    def _count(self, seats: _Seats, is_game: bool = True) -> dict[str, Fraction]:
        """Gives the points. Seat meets seat, so equal players score a half however many there are."""
        points = {}
        for name in dict(seats) if len(dict(seats)) > 1 else ():
            account, own = self._accounts[name], [place for player, place in seats if player == name]
            others, halves = [seat for seat in seats if seat[0] != name], 0
            for other, theirs in others:
                won = sum(2 * (mine < theirs) + (mine == theirs) for mine in own)
                account.halves[other], halves = account.halves[other] + won, halves + won
                account.meetings[other] += len(own)
            if is_game:
                mine, theirs = min(own), min(place for _, place in others)
                account.outcomes["wins" if mine < theirs else "losses" if mine > theirs else "draws"] += 1
                points[name] = Fraction(halves, 2 * len(own) * len(others))
                account.points += points[name]
        return points

    def _add_to_round(self, record: GameRecord) -> None:
        """Players who take turns at one seat never meet, so their payoffs with the same luck are compared."""
        round_, seat = self._schedule.round_of(record["number"]), self._schedule.free_seats[0]
        self._ledger.add(round_, record)
        if (payoff := (record.get("payoffs") or {seat: None})[seat]) is None:
            payoff = -math.inf if has_lost(record, seat) else math.inf
        self._open_rounds[round_].append((record["players"][seat], -payoff))
        if len(self._open_rounds[round_]) == self._schedule.games_in_round:
            self._ledger.close(round_)
            seats = self._open_rounds.pop(round_)
            if self._schedule.seats == 1:
                self._count(seats, is_game=not self._schedule.fixed)

    def _add_to_set(self, number: int, digests: GameDigests, places: list[int]) -> None:
        schedule, set_number = self._schedule, self._schedule.set_of(number)
        games = self._open_sets.setdefault(set_number, {})
        games[number] = digests, places
        if len(games) == schedule.seats:
            del self._open_sets[set_number]
            in_turn = [games[each] for each in sorted(games)]
            self._log.add(set_number, schedule.round_of(number), schedule.order(set_number), in_turn)
            if self._log.count >= self._next_test and not self._log.count % schedule.sets_in_round:
                self._next_test = self._log.count * GROWTH
                self.run_test()

    def run_test(self) -> None:
        if self._test is None or self.verdict is not None or self._log.count < self._schedule.sets_in_round:
            return
        evidence = self._log.weighed()
        self._llr = self._test.llr(evidence.scores(0))
        self.verdict = self._test.verdict(self._llr)
        self._gives_up = self._has_run_dry(evidence, DRY_ROUNDS_TO_STOP)

    def _has_run_dry(self, evidence: Evidence, least_rounds: int) -> bool:
        """Whether every opening has been tried, and the later half of the match has brought nothing new."""
        rounds = self._log.count // self._schedule.sets_in_round
        fruitful = int(evidence.rounds[evidence.is_new].max(initial=0)) + 1
        return rounds > self._openings and rounds - fruitful >= max(fruitful, least_rounds)

    def _rate(self) -> _Rated:
        players = self._schedule.players
        if not self._has_sets:
            return self._rate_against_fixed()
        evidence = self._log.weighed()
        if players > 2:
            ratings, averaged = fitted(evidence, players)
        else:
            ratings, averaged = [elo_interval(evidence.scores(player)) for player in range(players)], []
        repeats = round((self._log.count - float(evidence.credit.sum())) * self._schedule.seats)
        return _Rated(self._counted, ratings, averaged, repeats, self._has_run_dry(evidence, DRY_ROUNDS))

    def _rate_against_fixed(self) -> _Rated:
        accounts = [self._accounts[name] for name in self._names[: self._schedule.players]]
        ratings = [
            elo_interval(Counter((1, float(each)) for each in own.lone_games.values())) for own in accounts
        ]
        repeats = sum(own.games - len(own.lone_games) for own in accounts if own.lone_games)
        return _Rated(self._counted, ratings, [], repeats, False)

    @property
    def _counted(self) -> int:
        """The sets, or the games where there are none."""
        return self._log.count if self._has_sets else self._all_up_to + len(self._beyond)

    def _standing(self, player: int) -> Standing:
        name, is_fixed = self._names[player], player >= self._schedule.players
        account, (elo, low, high) = self._accounts[name], UNRATED if is_fixed else self._rated.ratings[player]
        counts = {kind: account.outcomes[kind] for kind in ("wins", "draws", "losses", "forfeits")}
        judged, (payoff, least, most) = (
            counts["wins"] + counts["draws"] + counts["losses"],
            self._ledger.payoff(name),
        )
        return Standing(
            name=name,
            seats=self._schedule.seats_held[player],
            games=account.games,
            **counts,
            score=float(account.points / judged) if judged else 0.5,
            elo=elo,
            elo_low=low,
            elo_high=high,
            in_average=player in self._rated.averaged,
            payoff=payoff,
            payoff_low=least,
            payoff_high=most,
            against={
                other: account.halves[other] / (2 * count)
                for other in self._names
                if (count := account.meetings[other])
            },
            fixed=is_fixed,
        )

    def result(self, may_lag: bool = False) -> MatchResult:
        """Rating takes time in proportion to the match, so a live display lets it lag a little."""
        if self._counted > self._rated.sets * (GROWTH if may_lag else 1):
            self._rated = self._rate()
        standings = tuple(map(self._standing, range(len(self._names))))
        first = ("wins", "draws", "losses", "elo", "elo_low", "elo_high")
        return MatchResult(
            games=self._all_up_to + len(self._beyond),
            **{name: getattr(standings[0], name) for name in first},
            repeats=self._rated.repeats,
            unrated=sum(map(len, self._open_sets.values())),
            exhausted=self._rated.is_exhausted,
            sprt=self.verdict,
            llr=None if self._test is None else self._llr,
            seed=self._schedule.seed,
            standings=tuple(sorted(standings, key=_by_payoff)) if self.by_payoff else standings,
        )


def _by_payoff(standing: Standing) -> tuple[bool, float, int]:
    return standing.fixed, math.inf if standing.payoff is None else -standing.payoff, standing.forfeits
