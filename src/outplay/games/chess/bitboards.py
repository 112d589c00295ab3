"""The board's geometry. A set of squares is an integer with a bit for each:

56 57 58 59 60 61 62 63     a8 ... h8
 .  .  .  .  .  .  .  .
 0  1  2  3  4  5  6  7     a1 ... h1
"""

from collections.abc import Iterable, Iterator

WHITE, BLACK = range(2)
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, EMPTY = range(7)

FULL = (1 << 64) - 1
FILES = tuple(0x0101010101010101 << file for file in range(8))
RANKS = tuple(0xFF << 8 * rank for rank in range(8))
LIGHT_SQUARES = 0x55AA55AA55AA55AA
LAST_RANKS = RANKS[0] | RANKS[7]
NAMES = tuple(file + rank for rank in "12345678" for file in "abcdefgh")

_NOT_A, _NOT_H = FULL ^ FILES[0], FULL ^ FILES[7]
_LINES = ((0, 1), (1, 0), (1, 1), (-1, 1))
FILE, RANK, DIAGONAL, ANTIDIAGONAL = range(4)


def _walk(square: int, across: int, up: int) -> Iterator[int]:
    file, rank = square % 8 + across, square // 8 + up
    while 0 <= file < 8 and 0 <= rank < 8:
        yield 8 * rank + file
        file, rank = file + across, rank + up


def _set_of(members: Iterable[int]) -> int:
    return sum(1 << square for square in members)


def _leaps(steps: list[tuple[int, int]]) -> tuple[int, ...]:
    return tuple(_set_of(s for step in steps for s in list(_walk(square, *step))[:1]) for square in range(64))


def _spans() -> tuple[int, ...]:
    spans = [0] * 4096
    for square in range(64):
        for step in _KING_STEPS:
            passed = 0
            for other in _walk(square, *step):
                spans[square << 6 | other] = passed
                passed |= 1 << other
    return tuple(spans)


_KING_STEPS = [(across, up) for across in (-1, 0, 1) for up in (-1, 0, 1) if across or up]
KING_ATTACKS = _leaps(_KING_STEPS)
KNIGHT_ATTACKS = _leaps([(a, u) for a in (-2, -1, 1, 2) for u in (-2, -1, 1, 2) if abs(a) != abs(u)])
PAWN_ATTACKS = (_leaps([(-1, 1), (1, 1)]), _leaps([(-1, -1), (1, -1)]))
_ABOVE = tuple(_set_of(_walk(square, a, u)) for square in range(64) for a, u in _LINES)
_BELOW = tuple(_set_of(_walk(square, -a, -u)) for square in range(64) for a, u in _LINES)
_SPANS = _spans()


def bit(square: int) -> int:
    return 1 << (square & 63)


def lowest(members: int) -> int:
    return (~members & (members - 1) & FULL).bit_count() & 63


def squares(members: int) -> Iterator[int]:
    while members:
        yield lowest(members)
        members = members & (members - 1)


def several(members: int) -> bool:
    return members & (members - 1) != 0


def between(one: int, other: int) -> int:
    """Empty unless the two share a line."""
    return _SPANS[(one & 63) << 6 | other & 63]


def distance(one: int, other: int) -> int:
    """In a king's steps."""
    return max(abs((one & 7) - (other & 7)), abs((one >> 3 & 7) - (other >> 3 & 7)))


def line(square: int, direction: int) -> int:
    index = (square & 63) << 2 | direction & 3
    return _ABOVE[index] | _BELOW[index]


def _slide(square: int, direction: int, occupied: int) -> int:
    """Subtracting the nearest piece below from those above flips every bit between the two."""
    index = (square & 63) << 2 | direction & 3
    above, below = _ABOVE[index] & occupied, _BELOW[index] & occupied
    return (above ^ (above - bit((below | 1).bit_length() - 1))) & line(square, direction)


def bishop_attacks(square: int, occupied: int) -> int:
    return _slide(square, DIAGONAL, occupied) | _slide(square, ANTIDIAGONAL, occupied)


def rook_attacks(square: int, occupied: int) -> int:
    return _slide(square, FILE, occupied) | _slide(square, RANK, occupied)


def piece_attacks(kind: int, square: int, occupied: int) -> int:
    """For a knight, bishop, rook or queen."""
    if kind == KNIGHT:
        return KNIGHT_ATTACKS[square & 63]
    diagonal = 0 if kind == ROOK else bishop_attacks(square, occupied)
    return diagonal if kind == BISHOP else diagonal | rook_attacks(square, occupied)


def _reach(kind: int, square: int) -> int:
    if kind == PAWN:
        return PAWN_ATTACKS[WHITE][square] | PAWN_ATTACKS[BLACK][square]
    return piece_attacks(kind, square, 0) if kind < KING else 0


REACH = tuple(_reach(kind, square) for kind in range(8) for square in range(64))
"""By kind and square: from where such a piece might give check on an empty board."""


def turned(members: int, flips_ranks: bool, flips_files: bool) -> int:
    if flips_ranks:
        members = _swapped(
            _swapped(_swapped(members, 8, 0x00FF00FF00FF00FF), 16, 0x0000FFFF0000FFFF), 32, 0xFFFFFFFF
        )
    if flips_files:
        members = _swapped(
            _swapped(_swapped(members, 1, 0x5555555555555555), 2, 0x3333333333333333), 4, 0x0F0F0F0F0F0F0F0F
        )
    return members


def _swapped(members: int, distance: int, lower: int) -> int:
    return ((members & lower) << distance) & FULL | members >> distance & lower


def forward(members: int, side: int) -> int:
    return members >> 8 if side else (members << 8) & FULL


def east(members: int) -> int:
    return (members << 1) & _NOT_A


def west(members: int) -> int:
    return (members >> 1) & _NOT_H


def beside(members: int) -> int:
    return east(members) | west(members)


def ahead(members: int, side: int) -> int:
    """Every square further up the file, as that side looks at it."""
    filled = forward(members, side)
    for step in (8, 16, 32):
        filled |= filled >> step if side else (filled << step) & FULL
    return filled
