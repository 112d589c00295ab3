"""Rules written as functions of a state, as courses teach them."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from outplay.core.copying import duplicate
from outplay.errors import ArgumentError
from outplay.game import CHANCE, Game
from outplay.rules import playouts

PLAYOUTS, PLIES, SECONDS = 4, 40, 0.05
"""How much is played to count the players."""


class _Rules(NamedTuple):
    player: Callable[[Any], int]
    moves: Callable[[Any], Iterable[Any]]
    play: Callable[[Any, Any], Any]
    payoff: Callable[[Any, int], float]
    over: Callable[[Any], bool] | None
    evaluate: Callable[[Any, int], float] | None


class _FunctionGame(Game):
    def __init__(self, state: Any, rules: _Rules) -> None:
        self.state = state
        self.rules = rules

    @property
    def player(self) -> int:  # type: ignore[override]
        return self.rules.player(self.state)

    def moves(self) -> Iterator[Any]:
        if self.rules.over is None or not self.rules.over(self.state):
            yield from self.rules.moves(self.state)

    def play(self, move: Any) -> None:
        following = self.rules.play(self.state, move)
        if following is None:
            raise ArgumentError("play(state, move) returned None; it must return the next state")
        self.state = following

    def payoff(self, player: int) -> float:
        return self.rules.payoff(self.state, player)

    def __str__(self) -> str:
        return str(self.state)


class _EvaluatedFunctionGame(_FunctionGame):
    def evaluate(self, player: int) -> float:
        assert self.rules.evaluate is not None
        return self.rules.evaluate(self.state, player)


def _players_of(game: Game) -> int:
    pick, deadline = playouts.evenly(random.Random(0)), playouts.after_seconds(SECONDS)
    movers = []
    for _ in range(PLAYOUTS):
        line = playouts.playout(duplicate(game), pick, PLIES, deadline)
        movers.append([position.player for position, moves in line if moves])
    seen = {mover for line in movers for mover in line}
    for mover in seen:
        if not hasattr(mover, "__index__") or mover < CHANCE:
            raise ArgumentError(f"player(state) returned {mover!r}; players are numbered from 0")
    is_solitaire = seen <= {0, CHANCE} and all(line.count(0) > 2 for line in movers)
    return 1 if is_solitaire else max(2, int(max(seen, default=0)) + 1)


def from_functions(
    state: Any,
    *,
    player: Callable[[Any], int],
    moves: Callable[[Any], Iterable[Any]],
    play: Callable[[Any, Any], Any],
    payoff: Callable[[Any, int], float],
    over: Callable[[Any], bool] | None = None,
    evaluate: Callable[[Any, int], float] | None = None,
) -> Game:
    """A game that starts from a copy of `state`. `play(state, move)` gives the next state.

    `over` is needed only if a finished state still lists moves.
    """
    rules = _Rules(player, moves, play, payoff, over, evaluate)
    for name, function in rules._asdict().items():
        if not callable(function) and (function is not None or name not in ("over", "evaluate")):
            raise ArgumentError(f"{name} must be a function of the state, not {function!r:.40}")
    game = (_FunctionGame if evaluate is None else _EvaluatedFunctionGame)(duplicate(state), rules)
    game.players = _players_of(game)
    return game
