"""Sets of squares as bits. A smaller board takes the top left corner of the full one.

       a  b  c  d  e  f  g  h
    1  0  1  2  3  4  5  6  7
    2  8  9 10 11 12 13 14 15
    :                       :
    8 56 57 58 59 60 61 62 63

Each direction is worked without branches, so that the compiler can do all four lines at once.
"""

from collections.abc import Iterator

FULL = (1 << 64) - 1
PASS = 64
"""The move that stands for a pass. Any other is a square's number."""

_INNER_COLUMNS = 0x7E7E7E7E7E7E7E7E
_LINES = ((1, _INNER_COLUMNS), (7, _INNER_COLUMNS), (8, FULL), (9, _INNER_COLUMNS))
"""Each line's step, and where a disc can be turned along it. No run of those wraps round an edge."""
_RAYS = tuple(
    (sum(1 << step * n for n in range(1, 8)), sum(1 << 63 - step * n for n in range(1, 8)), turnable)
    for step, turnable in _LINES
)
"""For each line, the squares after the first square, and those before the last."""


def squares(bits: int) -> Iterator[int]:
    while bits:
        yield ((bits & -bits).bit_length() - 1) & 63
        bits &= bits - 1


def playable(mine: int, theirs: int, board: int) -> int:
    """The squares on which `mine` would turn a disc."""
    ends = 0
    for step, turnable in _LINES:
        between = theirs & turnable
        pairs = between & between >> step
        later = (mine << step) & between
        later |= (later << step) & between
        later |= (later << 2 * step) & (pairs << step) & FULL
        later |= (later << 2 * step) & (pairs << step) & FULL
        earlier = mine >> step & between
        earlier |= earlier >> step & between
        earlier |= earlier >> 2 * step & pairs
        earlier |= earlier >> 2 * step & pairs
        ends |= (later << step) & FULL | earlier >> step
    return ends & board & ~(mine | theirs)


def turned(mine: int, theirs: int, square: int) -> int:
    """The discs that `mine` turns by playing on an empty square."""
    discs = 0
    for after, before, turnable in _RAYS:
        between = theirs & turnable
        ray = (after << (square & 63)) & FULL
        stops = ray & ~between
        end = stops & -stops & mine
        run = ray & (end - 1) if end else 0
        ray = before >> (63 - square & 63)
        stops = ray & ~between
        end = 1 << ((stops | 1).bit_length() - 1 & 63) & stops & mine
        discs |= run | (ray & between & -end)
    return discs
