"""What PDN needs to know of this game."""

from __future__ import annotations

from outplay.formats.checkers.pdn import Pdn
from outplay.games.checkers import notation
from outplay.games.checkers.rules import Checkers


class Files(Pdn):
    def is_fen(self, text: str) -> bool:
        return notation.is_fen(text)

    def fen(self, game: Checkers) -> str:
        return notation.write_fen(game)

    def set_fen(self, game: Checkers, fen: str) -> None:
        notation.set_fen(game, fen, allows_uncrowned=True)

    def white_squares(self, game: Checkers) -> list[int]:
        return notation.squares_of(game.white)
