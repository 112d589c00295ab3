"""Games written for the code of *Artificial Intelligence: A Modern Approach*."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from outplay.adapters import require_members
from outplay.core.copying import duplicate
from outplay.errors import ArgumentError
from outplay.game import Game


def _mover(rules: Any, state: Any) -> Any:
    return rules.to_move(state) if hasattr(rules, "to_move") else state.to_move


class _AimaGame(Game):
    def __init__(self, rules: Any, state: Any, first: Any) -> None:
        self.rules = rules
        self.state = state
        self.first = first
        """What the rules call player 0."""

    @property
    def player(self) -> int:  # type: ignore[override]
        return 0 if _mover(self.rules, self.state) == self.first else 1

    def _is_over(self) -> Any:
        if hasattr(self.rules, "is_terminal"):  # the fourth edition's name
            return self.rules.is_terminal(self.state)
        return self.rules.terminal_test(self.state)

    def moves(self) -> Iterator[Any]:
        if not self._is_over():
            yield from self.rules.actions(self.state)

    def play(self, move: Any) -> None:
        self.state = self.rules.result(self.state, move)

    def payoff(self, player: int) -> float:
        utility: float = self.rules.utility(self.state, self.first)
        return utility if player == 0 else -utility

    def _outplay_restart(self) -> Game:
        return from_aima(self.rules)

    def __str__(self) -> str:
        return str(self.state)


def from_aima(game: Any, state: Any = None) -> Game:
    """A copy of an AIMA `Game` at `state`, or else at its `initial`. Player 0 moves first from there."""
    ending = "is_terminal" if hasattr(game, "is_terminal") else "terminal_test"
    require_members(game, "an AIMA game", "actions", "result", "utility", ending)
    if hasattr(game, "chances"):
        raise ArgumentError(f"{type(game).__name__} has chance moves; write it as an outplay.Game")
    start = getattr(game, "initial", state)
    if start is None:
        raise ArgumentError(f"{type(game).__name__} has no initial state; pass state=")
    return _AimaGame(duplicate(game), duplicate(start if state is None else state), _mover(game, start))
