"""Playing levels: look less far ahead, and now and then prefer a move that only looks nearly as good."""

from __future__ import annotations

from typing import NamedTuple

from outplay.core.limits import Limits
from outplay.errors import GameError
from outplay.game import Game


class Level(NamedTuple):
    depth: int | None
    nodes: int | None
    blur: float
    """The error in judging a move, as a share of the gap between the best and the worst."""
    simulations: int | None
    """What `mcts` has in place of all three."""


# Spaced by matches at Connect Four (benchmarks/levels.py), for each to score about two thirds against the
# one below. Level 2 blurs the most: it already gains by seeing a threat, which level 1 cannot.
LEVELS = {
    1: Level(1, 2_000, 1.5, 3),
    2: Level(2, 4_000, 2.5, 16),
    3: Level(3, 8_000, 1.0, 40),
    4: Level(4, 16_000, 0.7, 100),
    5: Level(5, 32_000, 0.42, 250),
    6: Level(6, 64_000, 0.26, 700),
    7: Level(8, 128_000, 0.16, 2_000),
    8: Level(10, 400_000, 0.08, 8_000),
    9: Level(12, 1_200_000, 0.0, 40_000),
    10: Level(None, None, 0.0, None),
}

FULL_STRENGTH = (None, 10)
DEFAULT_PLAYOUT, LONGEST_PLAYOUT = 2048, 1_000_000
SIMULATIONS_AT_DEPTH_0 = 100
"""Each move of `depth` doubles them."""


def as_simulations(limits: Limits, level: int | None) -> Limits:
    """For a search that counts those, a level and a depth are limits on nodes too."""
    limits = limits.tightened(None, LEVELS[level or 10].simulations)
    if limits.depth is None:
        return limits
    return limits.tightened(None, SIMULATIONS_AT_DEPTH_0 << min(limits.depth, 48) if limits.depth else 0)


def playout_limit(game: Game) -> int:
    limit = DEFAULT_PLAYOUT if game.hint_playout_limit is None else game.hint_playout_limit
    if type(limit) is not int or not 0 <= limit <= LONGEST_PLAYOUT:
        raise GameError(
            f"{type(game).__name__}.hint_playout_limit must be None or a whole number "
            f"from 0 to {LONGEST_PLAYOUT:,}, not {limit!r}"
        )
    return limit
