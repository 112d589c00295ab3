"""How much a difference in value matters, in a game whose scale is unknown.

The yardstick is how widely the game's own values spread in a few seeded games of random moves.
"""

from __future__ import annotations

import functools
import math
import random
import statistics
from collections.abc import Iterator
from typing import Any

from outplay.core.copying import duplicate
from outplay.game import CHANCE, Game
from outplay.rules import contract, playouts

PLAYOUTS = 12
ESTIMATED_PLIES = 80
ESTIMATE_EVERY = 5
LONGEST_PLAYOUT = 600
STEEPNESS = 1.6
"""Random play drifts far: a lead of well under one spread is already most of a win."""


class Scale:
    def __init__(self, start: Game) -> None:
        self._start = duplicate(start)

    def standing(self, value: float, is_payoff: bool) -> float:
        """With two opposed players, from -1 for lost to 1 for won. A large lead gains little by growing."""
        lead = value - self._start.draw_payoff
        if is_payoff or not self._estimates:
            return max(-1.0, min(self.share(lead), 1.0))
        return math.tanh(STEEPNESS * lead / self._estimates)

    def share(self, difference: float) -> float:
        """A difference in payoffs, in spreads."""
        spread = self._payoffs or self._estimates or abs(difference)
        return difference / spread if 0 < spread < math.inf else float((difference > 0) - (difference < 0))

    @functools.cached_property
    def _estimates(self) -> float:
        if not contract.overrides(self._start, "evaluate"):
            return 0.0
        return _spread(
            [
                contract.evaluate(game, player)
                for ply, game, is_over in self._playouts(ESTIMATED_PLIES)
                if ply % ESTIMATE_EVERY == 1 and not is_over
                for player in range(game.players)
            ]
        )

    @functools.cached_property
    def _payoffs(self) -> float:
        ends = (game for _, game, is_over in self._playouts(LONGEST_PLAYOUT) if is_over)
        return _spread([contract.payoff(game, player) for game in ends for player in range(game.players)])

    def _playouts(self, plies: int) -> Iterator[tuple[int, Game, bool]]:
        dice = random.Random(0)

        def pick(game: Game, moves: list[Any]) -> Any:
            weights = contract.check_probabilities(game) if game.player == CHANCE else None
            return dice.choices(moves, weights)[0]

        for _ in range(PLAYOUTS):
            for ply, (game, moves) in enumerate(playouts.playout(duplicate(self._start), pick, plies)):
                yield ply, game, not moves


def _spread(values: list[float]) -> float:
    finite = [value for value in values if math.isfinite(value)]
    return statistics.pstdev(finite) if finite else 0.0
