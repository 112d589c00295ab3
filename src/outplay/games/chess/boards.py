"""Converts to and from python-chess, which is optional and so is imported only on use."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any, TypeVar

from outplay import loading
from outplay.core import history
from outplay.errors import ArgumentError, IllegalMoveError, NotationError

if TYPE_CHECKING:
    import chess

    from outplay.games.chess import Chess

Made = TypeVar("Made", bound="Chess")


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


def packed(move: chess.Move) -> int:
    """python-chess counts piece kinds from a pawn of 1, and we from a pawn of 0."""
    return move.from_square | move.to_square << 6 | (move.promotion or 1) - 1 << 12


def unpacked(move: int) -> chess.Move:
    made: chess.Move = python_chess("a Move needs").Move(move & 63, move >> 6 & 63)
    made.promotion = (move >> 12) + 1 if move >> 12 else None
    return made


def board_at(game: Chess, need: str = "a Board needs") -> chess.Board:
    """The position without the moves that led to it."""
    board: chess.Board = python_chess(need).Board(game.format_position())
    return board


def to_board(game: Chess) -> chess.Board:
    board: chess.Board = python_chess("a Board needs").Board(game._start_fen)
    for move in history.moves_played(game):
        board.push(unpacked(move))
    return board


def from_board(cls: type[Made], board: chess.Board) -> Made:
    if not isinstance(board, python_chess("a Board needs").Board):
        raise ArgumentError(f"expected a chess.Board, not a {type(board).__name__}")
    if board.chess960 or board.uci_variant != "chess":
        raise unsupported("Chess960" if board.uci_variant == "chess" else board.aliases[0])
    replay = board.root()
    game = _at(cls, replay)
    for move in board.move_stack:
        if not replay.is_legal(move):
            raise IllegalMoveError(f"the board's {place(replay)}, {move.uci()}, is illegal")
        game.play(packed(move))
        replay.push(move)
    # Setting `turn` or `castling_rights` leaves a stack of moves that no longer leads to the board.
    return game if replay.fen() == board.fen() else _at(cls, board)


def _at(cls: type[Made], board: chess.Board) -> Made:
    game = cls()
    loading.set_up(game, board.fen(en_passant="xfen"))
    return game


def place(board: chess.Board) -> str:
    """Which move is next, for an error message."""
    return f"move {board.fullmove_number} for {'White' if board.turn else 'Black'}"


def unsupported(variant: str) -> NotationError:
    return NotationError(f"the variant {variant[:60]} is not supported, only standard chess")
