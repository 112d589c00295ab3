"""The games of one series as numbers, and the estimates that are made from them."""

from __future__ import annotations

import array
import hashlib
import math
from collections import Counter
from typing import Any

import numpy as np

from outplay.arena.evidence import Floats
from outplay.arena.standings import GameRecord
from outplay.arena.statistics import elo_interval, score_of, student, wilson
from outplay.formats.players import player_name
from outplay.game import Game
from outplay.studying.findings import Denial, Rung, Seat

Estimate = tuple[float, float, float]
"""With its 95% limits."""
_NUMBER, _PLIES, _TURNS, _CHOICES, _DIGEST, _IS_CUT_OFF, _SEATS = range(7)


def _share(flags: Any) -> Estimate:
    share = float(np.mean(flags))
    return share, *wilson(share, len(flags))


def _ratio(values: Floats, weights: Floats) -> Estimate:
    """Of the sums, where each pair is an independent observation. A NaN is left out."""
    values, weights = values[~np.isnan(values)], weights[~np.isnan(values)]
    count, total = len(values), float(weights.sum())
    mean = float(values.sum()) / total if total else math.nan
    if count < 2 or not total:
        return mean, -math.inf, math.inf
    reach = student(count) * math.sqrt(((values - mean * weights) ** 2).sum() * count / (count - 1)) / total
    return mean, mean - reach, mean + reach


def _mean(values: Floats) -> Estimate:
    return _ratio(values, np.ones(len(values)))


def _named(name: str, estimate: Estimate) -> dict[str, Any]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), estimate, strict=True))


class Outcomes:
    def __init__(self, game: Game) -> None:
        self._game, self._rows, self._numbers = game, array.array("d"), set[int]()

    def __contains__(self, number: object) -> bool:
        return number in self._numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def add(self, record: GameRecord) -> None:
        moves, seats = record["moves"], self._game.players
        digest = hashlib.blake2b(repr((record.get("seed"), moves)).encode(errors="replace"), digest_size=6)
        row = [
            record["number"],
            len(moves),
            record["turns"],
            record["choices"],
            int.from_bytes(digest.digest()),
        ]
        payoffs = [math.nan if each is None else each for each in record["payoffs"] or [None] * seats]
        self._rows.fromlist([*row, record["ending"] == "length", *payoffs, *record["places"]])
        self._numbers.add(record["number"])

    def _table(self) -> tuple[Floats, Floats, Floats]:
        """The figures, payoffs and places, in the games' order whichever finished first."""
        rows = np.array(self._rows).reshape(-1, _SEATS + 2 * self._game.players)
        rows = rows[rows[:, _NUMBER].argsort()]
        return rows[:, :_SEATS], rows[:, _SEATS : -self._game.players], rows[:, -self._game.players :]

    def _results(self) -> tuple[Any, Any]:
        """Who won each game, and whether it was drawn. A lone player's opponent is `draw_payoff`."""
        _, payoffs, places = self._table()
        if self._game.players == 1:
            return payoffs > self._game.draw_payoff, payoffs[:, 0] == self._game.draw_payoff
        is_drawn = (places == 1).sum(axis=1) > 1
        return (places == 1) & ~is_drawn[:, None], is_drawn

    def of_self_play(self) -> dict[str, Any]:
        """Most of the fields of `Findings`."""
        (figures, payoffs, places), (wins, is_drawn) = self._table(), self._results()
        shared = ((places == 1) & (is_drawn & (places > 1).any(axis=1))[:, None]).mean(axis=0)
        seats = (
            Seat(
                player_name(self._game, seat),
                *_share(wins[:, seat]),
                float(shared[seat]),
                *_mean(payoffs[:, seat]),
            )
            for seat in range(self._game.players)
        )
        return {
            "games": len(figures),
            "distinct": len(np.unique(figures[:, _DIGEST])),
            "cut_off": int(figures[:, _IS_CUT_OFF].sum()),
            "seats": tuple(seats),
            **_named("draws", _share(is_drawn)),
            **_named("plies", _mean(figures[:, _PLIES])),
            "lengths": dict(sorted(Counter(map(int, figures[:, _PLIES])).items())),
            **_named("choices", _ratio(figures[:, _CHOICES], figures[:, _TURNS])),
        }

    def as_rung(self, nodes: int, against: int) -> Rung:
        (figures, payoffs, places), seats = self._table(), self._game.players
        own = np.arange(len(figures)), (figures[:, _NUMBER].astype(int) - 1) % seats
        if seats == 1:
            return Rung(nodes, against, len(figures), None, None, None, *_mean(payoffs[own]))
        scores = (np.sign(places - places[own][:, None]).sum(axis=1) / (seats - 1) + 1) / 2
        _, low, high = map(score_of, elo_interval(Counter((1, float(score)) for score in scores)))
        return Rung(nodes, against, len(figures), float(scores.mean()), low, high, *_mean(payoffs[own]))

    def denials(self, denied: list[Outcomes]) -> tuple[Denial, ...]:
        """From a series for each seat. Games of one number had the same luck, and are compared in pairs."""
        numbers = list(self._numbers.intersection(*(each._numbers for each in denied)))
        if not (denied and numbers):
            return ()

        def column(series: Outcomes, values: Any, seat: int) -> Any:
            return values[np.isin(series._table()[0][:, _NUMBER], numbers), seat]

        seats = list(enumerate(denied))
        wins = np.array([column(each, each._results()[0], seat) for seat, each in seats])
        losses = np.array(
            [
                column(self, self._table()[1], seat) - column(each, each._table()[1], seat)
                for seat, each in seats
            ]
        )
        rows = [Denial(seat, *_share(wins[seat]), *_mean(losses[seat])) for seat, _ in seats]
        overall = Denial(None, *_share(wins.mean(axis=0)), *_mean(losses.mean(axis=0)))
        return (*rows, overall) if len(rows) > 1 else tuple(rows)
