"""The random numbers whose XOR is a position's key."""

from outplay.core.zobrist import zobrist

PIECES: tuple[int, ...] = zobrist(2 * 8 * 64)
PASSANT: tuple[int, ...] = (0, *zobrist(63))
CLOCK: tuple[int, ...] = zobrist(128)
BLACK_TO_MOVE: int = zobrist(1)[0]
_CASTLING: tuple[int, ...] = zobrist(16)


def piece(side: int, kind: int, square: int) -> int:
    return PIECES[(side & 1) << 9 | (kind & 7) << 6 | square & 63]


def castling(corners: int) -> int:
    return _CASTLING[corners & 1 | corners >> 6 & 2 | corners >> 54 & 4 | corners >> 60 & 8]
