"""Matches at equal time, which say whether what was learnt is any gain."""

from __future__ import annotations

import dataclasses
import itertools
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from outplay.arena import entrants, openings, statistics
from outplay.arena.entrants import Entrant
from outplay.arena.referee import Fixture, Referee
from outplay.core import history
from outplay.core.copying import duplicate
from outplay.core.stacks import roomy
from outplay.engine import Engine
from outplay.game import CHANCE, Game
from outplay.learning.style import LONGEST_CAP, Style
from outplay.models.model import DEEP, GUIDED, SELECTIVE, Model, Verdict
from outplay.rules import contract, hints, playouts

GAMES_WANTED, MOST_PAIRS = 200, 500
SHORTEST_MOVE, LONGEST_MOVE = 0.001, 0.1
SHORTEST_SAMPLED_MOVE = 0.01
"""A default that turns to playouts needs longer to get going, and less would flatter its opponent."""
TABLE_MB = 16
CHOOSING_SHARE = 0.35
LEAST_LOW = 0.44
"""A model is used if it scores half, and its interval shows that it can hardly be worse."""


class Score(NamedTuple):
    share: float
    low: float
    high: float
    games: int
    seconds: float
    """For each move."""


class Side(NamedTuple):
    variant: Game | None = None
    """The game with another `evaluate`."""
    model: Model | None = None


def without_history(game: Game) -> Game:
    history.set_history(start := duplicate(game), None)
    return start


class Judge:
    def __init__(self, style: Style, threads: int, seed: int) -> None:
        self._style, self._threads, self._seed = style, threads, seed
        self._start = without_history(style.game)
        is_sampled = hints.asks_for_mcts(style.game) or not contract.overrides(style.game, "evaluate")
        self._shortest = SHORTEST_SAMPLED_MOVE if is_sampled else SHORTEST_MOVE
        self._plies = openings.usual_plies(self._start)

    def compile(self, *sides: Side) -> None:
        """Ahead of the match, so that its time can be counted on."""
        for side in sides:
            line = playouts.playout(duplicate(side.variant or self._start), lambda _, moves: moves[0], 100)
            if position := next((game for game, moves in line if moves and game.player != CHANCE), None):
                Engine(1).search(position, time=SHORTEST_MOVE, model=side.model)

    def uses(self, model: Model) -> list[Side]:
        """Each search that might use it best. `puct` is lost without a policy."""
        names = [
            SELECTIVE if self._style.shape.is_duel else DEEP,
            *[GUIDED] * bool(model.encoding.move_codes),
        ]
        forced = (Verdict(name, 0, 0, 0, 0, 0, True) for name in names)
        return [Side(model=dataclasses.replace(model, verdict=verdict)) for verdict in forced]

    def verdict(self, model: Model, seconds: float) -> Verdict:
        """The second match is apart from the one that chose, which would flatter its winner."""
        best, *rivals = self.uses(model)
        for rival in rivals:
            best = best if self.match(best, rival, CHOOSING_SHARE * seconds).share >= 0.5 else rival
        score = self.match(best, Side(), (1 - CHOOSING_SHARE * len(rivals)) * seconds)
        assert best.model is not None and best.model.verdict is not None
        return Verdict(best.model.verdict.search, *score, score.share >= 0.5 and score.low >= LEAST_LOW)

    def match(self, ours: Side, theirs: Side, seconds: float) -> Score:
        """At least one pair of games is played."""
        pace = seconds * self._threads / (GAMES_WANTED * self._style.typical_length)
        pace = float(f"{min(max(pace, self._shortest), LONGEST_MOVE):.1g}")
        players = [_entrant(side, name, pace) for side, name in ((ours, "ours"), (theirs, "theirs"))]
        numbers, deadline, stop = itertools.count(), time.monotonic() + seconds, threading.Event()
        self._seed += 1

        @roomy
        def play(_: int) -> list[float]:
            referee, points = Referee(self._start, players, None, LONGEST_CAP), []
            while (number := next(numbers)) < MOST_PAIRS and not stop.is_set():
                if number and time.monotonic() > deadline:
                    break
                points.append(_points([referee(fixture) for fixture in self._pair(number)], number))
            return points

        with ThreadPoolExecutor(self._threads) as pool:
            try:
                points = [each for part in pool.map(play, range(self._threads)) for each in part]
            finally:
                stop.set()
        _, low, high = map(
            statistics.score_of, statistics.elo_interval(Counter((2, each) for each in points))
        )
        return Score(sum(points) / (2 * len(points)), low, high, 2 * len(points), pace)

    def _pair(self, number: int) -> Iterator[Fixture]:
        """Our side has one seat, and then all the others, with the same opening and dice."""
        seats = range(self._start.players)
        opening = openings.extended(openings.Opening(), self._start, self._plies, self._seed, number)
        for turn in (0, 1):
            seating = tuple(int(seat != number % len(seats)) ^ turn for seat in seats)
            yield Fixture(2 * number + turn, number, seating, opening, self._seed)


def _entrant(side: Side, name: str, seconds: float) -> Entrant:
    defaults = entrants.Defaults({"time": seconds, "table_mb": TABLE_MB}, {}, False, side.model)
    return dataclasses.replace(entrants.read(side.variant or "auto", defaults), name=name)


def _points(games: list[dict[str, Any]], number: int) -> float:
    """Out of 2: how much better the seat did with our side in it than with theirs."""
    seat, players = number % len(games[0]["places"]), len(games[0]["places"])
    if players == 1:
        ours, theirs = (game["payoffs"][0] or 0 for game in games)
        return float(1 + (ours > theirs) - (ours < theirs))
    ours, theirs = (
        sum((other > game["places"][seat]) - (other < game["places"][seat]) for other in game["places"])
        for game in games
    )
    return float(1 + (ours - theirs) / (2 * (players - 1)))
