"""Games of random moves, played in Python.

Stored models and matches depend on seeded playouts, so a picker must go on drawing as it does from its dice.
"""

from __future__ import annotations

import math
import random
import time
from collections.abc import Callable, Iterator
from typing import Any

from outplay.core import notation
from outplay.game import CHANCE, Game
from outplay.rules import contract

Picker = Callable[[Game, list[Any]], Any]
"""Chooses one of a position's moves."""


def evenly(dice: random.Random) -> Picker:
    return lambda position, moves: dice.choice(moves)


def by_the_odds(dice: random.Random) -> Picker:
    """Chance's moves by their probabilities, and a player's evenly."""

    def pick(position: Game, moves: list[Any]) -> Any:
        if position.player == CHANCE:
            return dice.choices(moves, contract.check_probabilities(position))[0]
        return dice.choice(moves)

    return pick


def _in_place(position: Game, move: Any) -> Game:
    contract.play(position, move)
    return position


def playout(
    position: Game,
    pick: Picker,
    plies: int,
    deadline: float = math.inf,
    *,
    list_moves: Callable[[Game], list[Any]] = notation.legal_moves,
    play: Callable[[Game, Any], Game | None] = _in_place,
) -> Iterator[tuple[Game, list[Any]]]:
    """Each position with its moves, before one of them is played; then the finished one, if it is reached.

    The first comes even after the `deadline`, which is in `perf_counter_ns`. The position is changed in
    place, unless `play` gives another to go on from, or None to stop.
    """
    for _ in range(plies):
        moves = list_moves(position)
        yield position, moves
        following = play(position, pick(position, moves)) if moves else None
        if following is None or time.perf_counter_ns() > deadline:
            return
        position = following


def after_seconds(seconds: float) -> float:
    """A deadline for `playout`."""
    return time.perf_counter_ns() + seconds * 1e9
