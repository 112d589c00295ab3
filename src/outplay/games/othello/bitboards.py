"""Sets of squares as bits. A smaller board takes the top left corner of the full one.

       a  b  c  d  e  f  g  h
    1  0  1  2  3  4  5  6  7
    2  8  9 10 11 12 13 14 15
    :                       :
    8 56 57 58 59 60 61 62 63

The four lines through a square get the very same steps, so that one vector instruction can serve them all.
"""

from collections.abc import Iterator

FULL = (1 << 64) - 1
PASS = 64
"""The move that stands for a pass. Any other is a square's number."""

_INNER_COLUMNS, _INNER_ROWS = 0x7E7E7E7E7E7E7E7E, 0x00FFFFFFFFFFFF00
_INNER = _INNER_COLUMNS & _INNER_ROWS
_LINES = ((1, _INNER_COLUMNS), (7, _INNER), (8, _INNER_ROWS), (9, _INNER))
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


def stable(mine: int, theirs: int, board: int) -> tuple[int, int]:
    """Some of each player's discs that can never be turned.

    Along each of its four lines such a disc is on the rim, or in a full line, or beside another of its own.
    """
    empty = board & ~(mine | theirs)
    across, rising, down, falling = [_sheltered(empty, board, step, turnable) for step, turnable in _LINES]

    def grown(discs: int, known: int) -> int:
        discs &= (across | known << 1 | known >> 1) & FULL
        discs &= (rising | known << 7 | known >> 7) & FULL
        discs &= (down | known << 8 | known >> 8) & FULL
        return discs & (falling | known << 9 | known >> 9)

    own = other = 0
    while True:
        more_own, more_other = grown(mine, own), grown(theirs, other)
        if more_own | more_other == own | other:
            return own, other
        own, other = more_own, more_other


def _sheltered(empty: int, board: int, step: int, turnable: int) -> int:
    """The squares that are on the rim of this line, or that have no empty square anywhere along it."""
    inner = (board << step) & board >> step & turnable & board
    pairs = inner & inner >> step
    fours = pairs & pairs >> 2 * step
    later = empty | (empty << step) & inner
    later |= (later << 2 * step) & (pairs << step) & FULL
    later |= (later << 4 * step) & (fours << 3 * step) & FULL
    earlier = empty | empty >> step & inner
    earlier |= earlier >> 2 * step & pairs
    earlier |= earlier >> 4 * step & fours
    return board & ~(inner & (later | earlier))


def neighbours(bits: int) -> int:
    """The squares that touch any of these, and perhaps these too."""
    row = bits | (bits << 1) & 0xFEFEFEFEFEFEFEFE | bits >> 1 & 0x7F7F7F7F7F7F7F7F
    return row | (row << 8) & FULL | row >> 8


def quarter_turn(bits: int) -> int:
    """The full board turned through a right angle: reflected in a diagonal, then upside down."""
    for shift, mask in ((7, 0x00AA00AA00AA00AA), (14, 0x0000CCCC0000CCCC), (28, 0x00000000F0F0F0F0)):
        swapped = (bits ^ bits >> shift) & mask
        bits = bits ^ swapped ^ swapped << shift
    for shift, mask in ((8, 0x00FF00FF00FF00FF), (16, 0x0000FFFF0000FFFF), (32, 0x00000000FFFFFFFF)):
        bits = bits >> shift & mask | (bits & mask) << shift
    return bits
