"""Games written for alpha-zero-general."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from outplay.adapters import require_members
from outplay.core.copying import duplicate
from outplay.game import Game

LARGEST_DRAW = 0.1
"""Such a game says that it is drawn with a small number, since 0 means that it goes on."""


class _AlphaZeroGame(Game):
    """The rules are asked about the canonical board, as that library's own search asks them."""

    def __init__(self, rules: Any) -> None:
        self.rules = rules
        self.board = duplicate(rules.getInitBoard())
        self.player = 0

    def _as_the_mover_sees_it(self) -> Any:
        return self.rules.getCanonicalForm(self.board, 1 - 2 * self.player)

    def moves(self) -> Iterator[int]:
        board = self._as_the_mover_sees_it()
        if self.rules.getGameEnded(board, 1) == 0:
            for action, is_valid in enumerate(self.rules.getValidMoves(board, 1)):
                if is_valid:
                    yield action

    def play(self, move: int) -> None:
        self.board, side = self.rules.getNextState(self.board, 1 - 2 * self.player, move)
        self.player = 0 if side == 1 else 1

    def payoff(self, player: int) -> float:
        result = float(self.rules.getGameEnded(self._as_the_mover_sees_it(), 1))
        return 0.0 if abs(result) <= LARGEST_DRAW else result if player == self.player else -result

    def _outplay_restart(self) -> Game:
        return _AlphaZeroGame(self.rules)

    def __str__(self) -> str:
        return str(self.board)


def from_alphazero_general(game: Any) -> Game:
    """The start of a copy of such a `Game`. Moves are its action numbers, and its player 1 is player 0."""
    methods = ("getInitBoard", "getNextState", "getValidMoves", "getGameEnded", "getCanonicalForm")
    require_members(game, "a game of alpha-zero-general", *methods)
    return _AlphaZeroGame(duplicate(game))
