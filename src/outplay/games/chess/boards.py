"""Converts to and from python-chess's boards and moves."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from outplay.core import history
from outplay.core.notation import quoted
from outplay.errors import ArgumentError, IllegalMoveError
from outplay.formats.chess import san
from outplay.formats.chess.library import board_at, place, python_chess, unsupported
from outplay.formats.positions import set_up

if TYPE_CHECKING:
    import chess

    from outplay.games.chess import Chess

Made = TypeVar("Made", bound="Chess")


def packed(move: chess.Move) -> int:
    """python-chess counts piece kinds from a pawn of 1, and we from a pawn of 0."""
    return move.from_square | move.to_square << 6 | (move.promotion or 1) - 1 << 12


def unpacked(move: int) -> chess.Move:
    made: chess.Move = python_chess("a Move needs").Move(move & 63, move >> 6 & 63)
    made.promotion = (move >> 12) + 1 if move >> 12 else None
    return made


def read_san(game: Chess, text: str) -> int:
    need = f"{quoted(text)} is not a UCI move such as g1f3, and SAN needs"
    return packed(san.parse(board_at(game, need), text))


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
    set_up(game, board.fen(en_passant="xfen"))
    return game
