"""Each player's mean payoff. The games of a round share their luck, so it counts as one observation."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from outplay.arena.statistics import student

_Sums = list[int | Fraction]
"""Payoffs; games that count as the seat's worst, and as its best; and all games.

They are exact, so that the order in which games finish leaves no trace.
"""
_PARTS = range(4)


class Ledger:
    """A game with no payoffs, such as a forfeit, pays its loser the least that such a seat has had."""

    def __init__(self, fixed: Iterable[str]) -> None:
        self._fixed = set(fixed)
        self._spans: dict[str | None, tuple[float, float]] = {}
        """For each player in a fixed seat, and under None for all the others."""
        self._open = defaultdict[int, dict[str, _Sums]](dict)
        self._closed = defaultdict[str, _Moments](_Moments)

    def _role(self, name: str) -> str | None:
        return name if name in self._fixed else None

    def add(self, round_: int, record: Mapping[str, Any]) -> None:
        payoffs = record.get("payoffs") or [None] * len(record["players"])
        for seat, (name, payoff) in enumerate(zip(record["players"], payoffs, strict=True)):
            sums = self._open[round_].setdefault(name, [0, 0, 0, 0])
            sums[3] += 1
            if payoff is None:
                sums[1 if has_lost(record, seat) else 2] += 1
            else:
                sums[0] += payoff if type(payoff) is int else Fraction(payoff)
                low, high = self._spans.get(self._role(name), (payoff, payoff))
                self._spans[self._role(name)] = min(low, payoff), max(high, payoff)

    def close(self, round_: int) -> None:
        for name, sums in self._open.pop(round_).items():
            self._closed[name] = self._closed[name].including(sums)

    def payoff(self, name: str) -> tuple[float | None, float, float]:
        """And its 95% limits."""
        moments = self._closed[name]
        for sums in (each[name] for each in self._open.values() if name in each):
            moments = moments.including(sums)
        if not moments.rounds or self._role(name) not in self._spans:
            return None, -math.inf, math.inf
        worths, games = list(map(Fraction, (1, *self._spans[self._role(name)]))), moments.sums[3]
        mean = sum(worth * total for worth, total in zip(worths, moments.sums, strict=False)) / Fraction(
            games
        )
        gaps, rounds = [*worths, -mean], moments.rounds
        if rounds < 2:
            return float(mean), -math.inf, math.inf
        squares = sum(
            gaps[one] * gaps[other] * moments.products[one][other] for one in _PARTS for other in _PARTS
        )
        reach = student(rounds) * math.sqrt(min(squares * rounds / (rounds - 1) / games**2, 1e300))
        return float(mean), float(mean) - reach, float(mean) + reach


class _Moments:
    def __init__(self) -> None:
        self.rounds = 0
        self.sums: _Sums = [0, 0, 0, 0]
        self.products: list[_Sums] = [self.sums] * 4

    def including(self, sums: _Sums) -> _Moments:
        more = _Moments()
        more.rounds, more.sums = self.rounds + 1, [self.sums[part] + sums[part] for part in _PARTS]
        more.products = [
            [row[part] + own * sums[part] for part in _PARTS] if own else row
            for own, row in zip(sums, self.products, strict=True)
        ]
        return more


def has_lost(record: Mapping[str, Any], seat: int) -> bool:
    """In a game that has no payoff for that seat."""
    return bool(
        record["places"][seat] > 1 or (record.get("forfeit") or {}).get("player") == record["players"][seat]
    )
