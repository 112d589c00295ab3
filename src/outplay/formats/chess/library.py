"""python-chess, which is optional and so is imported only on use."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from outplay.errors import NotationError
from outplay.game import Game

if TYPE_CHECKING:
    import chess


class MissingExtraError(NotationError):
    """python-chess is not installed, so no other record of the same file would read either."""


def python_chess(need: str, module: str = "chess") -> Any:
    """A module of python-chess. `need` starts the error if it is missing, as in "PGN needs"."""
    try:
        found = importlib.import_module(module)
        importlib.import_module("chess").Board  # noqa: B018 - a folder named chess imports too
    except (ImportError, AttributeError):
        raise MissingExtraError(
            f'{need} python-chess, which is in the chess extra: pip install ".[chess]"'
        ) from None
    return found


def board_at(game: Game, need: str = "a Board needs") -> chess.Board:
    """The position without the moves that led to it."""
    board: chess.Board = python_chess(need).Board(game.format_position())
    return board


def place(board: chess.Board) -> str:
    """Which move is next, for an error message."""
    return f"move {board.fullmove_number} for {'White' if board.turn else 'Black'}"


def unsupported(variant: str) -> NotationError:
    return NotationError(f"the variant {variant[:60]} is not supported, only standard chess")
