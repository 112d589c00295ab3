"""The running score of a match, in memory that does not grow with it."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from outplay.arena.schedule import Schedule
from outplay.arena.statistics import Sprt, elo_interval

GameRecord = dict[str, Any]
"""A finished game, as a line of the match file has it."""


@dataclass(frozen=True, kw_only=True)
class Standing:
    """One player's results against the others."""

    name: str
    games: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    """Losses by crashing, hanging, an illegal move or running out of time."""
    score: float
    """The share of the points, from 0 to 1."""
    elo: float
    elo_low: float
    elo_high: float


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
    sprt: str | None
    """`"H1"` or `"H0"` once the sequential test has accepted it."""
    llr: float | None
    """The test's log-likelihood ratio, if there is a test."""
    seed: int
    standings: tuple[Standing, ...]
    """Every player's results, in the order that they were given."""


@dataclass
class _Account:
    outcomes: Counter[str] = field(default_factory=Counter)
    whole_sets: Counter[tuple[int, float]] = field(default_factory=Counter)
    open_sets: dict[int, tuple[int, float]] = field(default_factory=dict)


class Tally:
    def __init__(self, names: list[str], schedule: Schedule, test: Sprt | None) -> None:
        self._names, self._schedule, self._test = names, schedule, test
        self._accounts = {name: _Account() for name in names}
        self._all_up_to, self._beyond = 0, set[int]()
        self._llr = 0.0
        self.verdict: str | None = None

    def __contains__(self, number: int) -> bool:
        return number <= self._all_up_to or number in self._beyond

    def add(self, record: GameRecord) -> None:
        self._beyond.add(record["number"])
        while self._all_up_to + 1 in self._beyond:
            self._all_up_to += 1
            self._beyond.remove(self._all_up_to)
        seats = list(zip(record["players"], record["places"], strict=True))
        for name in dict.fromkeys(record["players"]):
            own = [place for player, place in seats if player == name]
            others = [place for player, place in seats if player != name]
            account, lead = self._accounts[name], min(others) - min(own)
            account.outcomes["wins" if lead > 0 else "losses" if lead else "draws"] += 1
            account.outcomes["forfeits"] += (record.get("forfeit") or {}).get("player") == name
            # Seat against seat, so that equal players score a half however many there are.
            duels = [(mine < theirs) + (mine == theirs) / 2 for mine in own for theirs in others]
            self._add_points(name, self._schedule.set_of(record["number"]), sum(duels) / len(duels))

    def _add_points(self, name: str, number: int, points: float) -> None:
        account = self._accounts[name]
        games, before = account.open_sets.pop(number, (0, 0.0))
        if games + 1 < self._schedule.seats:
            account.open_sets[number] = games + 1, before + points
            return
        account.whole_sets[games + 1, round(before + points, 9)] += 1
        if self._test is not None and self.verdict is None and name == self._names[0]:
            self._llr = self._test.llr(account.whole_sets)
            self.verdict = self._test.verdict(self._llr)

    def _standing(self, name: str) -> Standing:
        account = self._accounts[name]
        sets = account.whole_sets + Counter(account.open_sets.values())
        games = sum(size * count for (size, _), count in sets.items())
        points = sum(points * count for (_, points), count in sets.items())
        elo, low, high = elo_interval(sets)
        counts = {kind: account.outcomes[kind] for kind in ("wins", "draws", "losses", "forfeits")}
        score = points / games if games else 0.5
        return Standing(name=name, games=games, **counts, score=score, elo=elo, elo_low=low, elo_high=high)

    def result(self) -> MatchResult:
        standings = tuple(map(self._standing, self._names))
        first = ("wins", "draws", "losses", "elo", "elo_low", "elo_high")
        return MatchResult(
            games=self._all_up_to + len(self._beyond),
            **{name: getattr(standings[0], name) for name in first},
            sprt=self.verdict,
            llr=None if self._test is None else self._llr,
            seed=self._schedule.seed,
            standings=standings,
        )
