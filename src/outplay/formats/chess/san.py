"""Standard algebraic notation, with the reason when a move is refused."""

from __future__ import annotations

import contextlib
import re
from typing import TYPE_CHECKING

from outplay.core.notation import quoted
from outplay.errors import IllegalMoveError, NotationError

if TYPE_CHECKING:
    import chess

NULL_MOVES = ("--", "Z0", "0000", "@@@@")
_FIGURES = str.maketrans("♔♕♖♗♘♚♛♜♝♞:\xd7\u2013", "KQRBNKQRBNxx-", "♙♟")
_REMARKS = re.compile(r"\s*e\.?p\.?(?=[+#!?]*$)|(?<![1-8]=)[-+#!?=/±∓∞⩲⩱†‡²³µƒ÷]+$")
_PARTS = re.compile(r"([NBRQK]?)([a-h]?)([1-8]?)[-x]?([a-h][1-8])=?([NBRQKnbrqk]?)")
_NAMES = {"": "pawn", "N": "knight", "B": "bishop", "R": "rook", "Q": "queen", "K": "king"}


def parse(board: chess.Board, text: str) -> chess.Move:
    """A legal move, from SAN as it is printed or typed."""
    try:
        if move := board.parse_san(text):
            return move
    except ValueError:
        with contextlib.suppress(ValueError):
            if move := board.parse_san(_tidied(text)):
                return move
    raise _refusal(board, text)


def _tidied(text: str) -> str:
    text = _REMARKS.sub("", text.strip().translate(_FIGURES))
    if castling := re.fullmatch(r"[0Oo]-?[0Oo](-?[0Oo])?", text):
        return "O-O-O" if castling[1] else "O-O"
    text = re.sub(r"(?<=[18])[(/]([NBRQ])\)?$", r"=\1", text.removeprefix("P"))
    return text[:1].upper() + text[1:] if text.startswith(tuple("nrqk")) else text  # a b is a file


def _refusal(board: chess.Board, text: str) -> NotationError:
    tidy, shown = _tidied(text), quoted(text)
    if text in NULL_MOVES:
        return IllegalMoveError(f"{shown} is illegal: chess has no null move")
    parts = _PARTS.fullmatch(tidy)
    if parts is None and tidy not in ("O-O", "O-O-O"):
        return NotationError(f"cannot read the move {shown}; write it like Nf3, exd5, O-O, e8=Q or g1f3")
    if not any(board.legal_moves):
        return IllegalMoveError(f"{shown} cannot be played: the game is over")
    if parts is None:
        return IllegalMoveError(f"{shown} is illegal: {_why_no_castling(board, tidy == 'O-O')}")
    piece, _, _, target, promotion = parts.groups()
    reaching = [move for move in board.pseudo_legal_moves if _fits(board, move, parts)]
    legal = [move for move in reaching if board.is_legal(move)]
    wanted = [move for move in legal if move.uci()[4:] == promotion.lower()]
    if choices := wanted or (legal if not promotion else []):
        return NotationError(
            f"{shown} is ambiguous: it could be {' or '.join(sorted(map(board.san, choices)))}"
        )
    if legal:
        reason = "only a pawn on the last rank promotes, and never to a king"
    elif reaching:
        reason = "it leaves the king in check"
    else:
        origin = f" from {parts[2]}{parts[3]}" if parts[2] or parts[3] else ""
        reason = f"no {'white' if board.turn else 'black'} {_NAMES[piece]} can go to {target}{origin}"
    return IllegalMoveError(f"{shown} is illegal: {reason}")


def _fits(board: chess.Board, move: chess.Move, parts: re.Match[str]) -> bool:
    piece, file, rank, target, _ = parts.groups()
    squares, mover = move.uci(), str(board.piece_at(move.from_square)).upper()
    file = file or ("" if piece else target[0])  # a pawn that captures names its file
    return (
        (mover == (piece or "P") or bool(file and rank and not piece))
        and squares[2:4] == target
        and file in ("", squares[0])
        and rank in ("", squares[1])
        and not board.is_castling(move)
    )


def _why_no_castling(board: chess.Board, is_short: bool) -> str:
    has_right = board.has_kingside_castling_rights if is_short else board.has_queenside_castling_rights
    if not has_right(board.turn):
        return "the right to castle on that side is lost"
    if board.occupied & (0b01100000 if is_short else 0b00001110) << (0 if board.turn else 56):
        return "a piece stands between the king and the rook"
    return "the king cannot castle out of, through or into check"
