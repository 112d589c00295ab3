"""The result of a game with one or two empty squares, with hardly a branch.

On a full board, the discs that a move turns follow from the mover's own discs alone.
"""

from outplay.games.othello.bitboards import FULL, turned

_COLUMN, _COLUMN_TO_ROW = 0x0101010101010101, 0x0102040810204080
_NO_MOVE = -99


def _turned_in_row(place: int, own: int) -> int:
    later, earlier = own >> place + 1, own & (1 << place) - 1
    return max((later & -later).bit_length() - 1, 0) + (place - earlier.bit_length() if earlier else 0)


def _diagonal(square: int, slope: int) -> int:
    rows = ((square // 8 + slope * (column - square % 8), column) for column in range(8))
    return sum(1 << 8 * row + column for row, column in rows if 0 <= row < 8)


_COUNTS = tuple(_turned_in_row(place, own) for place in range(8) for own in range(256))
_DIAGONALS = tuple(_diagonal(square, slope) for square in range(64) for slope in (1, -1))


def _count_turned(mine: int, square: int) -> int:
    """A product piles each line through the square into the last row."""
    row, column = square >> 3 & 7, square & 7
    count = _COUNTS[column << 8 | mine >> 8 * row & 0xFF]
    count += _COUNTS[row << 8 | (((mine >> column & _COLUMN) * _COLUMN_TO_ROW) & FULL) >> 56]
    for way in range(2):
        count += _COUNTS[
            column << 8 | (((mine & _DIAGONALS[2 * (square & 63) + way]) * _COLUMN) & FULL) >> 56
        ]
    return count


def with_one_empty(mine: int, theirs: int, square: int, cells: int) -> int:
    """The mover takes the last square if it can; otherwise the opponent does, or it stays empty."""
    lead = 2 * mine.bit_count() + 1 - cells
    gained, lost = _count_turned(mine, square), _count_turned(theirs, square)
    return (
        lead + 2 * gained + 1 if gained else lead - 2 * lost - 1 if lost else lead + (1 if lead > 0 else -1)
    )


def with_two_empty(mine: int, theirs: int, empty: int, cells: int) -> int | None:
    """None if the mover must pass."""
    first, second = ((empty & -empty).bit_length() - 1) & 63, (empty.bit_length() - 1) & 63
    best = _NO_MOVE
    for square, other in (first, second), (second, first):
        discs = turned(mine, theirs, square)
        result = -with_one_empty(theirs ^ discs, mine | discs | 1 << square, other, cells)
        best = max(best, result if discs else _NO_MOVE)
    return None if best == _NO_MOVE else best
