"""The fitted estimate for the full board: a weight for every way of filling each of a few patterns.

Each pattern is read in all four quarter turns of the board:

    edge               corner     rows               diagonals
    # # # # # # # #    # # #      . . . . . . . .    8 7 6 5 4 . . .
    . # . . . . # .    # # #      2 2 2 2 2 2 2 2    . 8 7 6 5 4 . .
                       # # #      3 3 3 3 3 3 3 3    . . 8 7 6 5 4 .
                                  4 4 4 4 4 4 4 4    . . . 8 7 6 5 4  and so on
"""

import itertools
import lzma
from importlib import resources

import numpy as np

from outplay.games.othello.bitboards import FULL, playable, quarter_turn

UNITS_PER_DISC = 8
PHASES = 6
EMPTIES_PER_PHASE = 10
LENGTHS = (10, 9, 8, 8, 8, 8, 7, 6, 5, 4)
"""The number of squares in each pattern."""

#  A phase's weights:  | each pattern's | by the mover's moves | by the opponent's | by the empty squares |
*_STARTS, MY_MOVES, THEIR_MOVES, EMPTIES, PHASE_SIZE = itertools.accumulate(
    (0, *(3**length for length in LENGTHS), 65, 65, 65)
)
STARTS = tuple(_STARTS)
TERNARY = tuple(int(f"{bits:b}", 3) for bits in range(1 << max(LENGTHS)))
WEIGHTS_FILE = "weights.xz"
WEIGHTS = np.frombuffer(
    lzma.decompress(resources.files(__package__).joinpath(WEIGHTS_FILE).read_bytes()), np.int8
)

_DIAGONAL, _COLUMN = 0x8040201008040201, 0x0101010101010101


def _diagonal(discs: int, length: int) -> int:
    """Its squares are in different columns, so a product can pile them all into the last row."""
    line = discs >> 8 - length & _DIAGONAL >> 9 * (8 - length)
    return ((line * _COLUMN) & FULL) >> 56 & (1 << length) - 1


def pattern_bits(discs: int) -> tuple[int, ...]:
    return (
        discs & 0xFF | discs >> 1 & 0x100 | discs >> 5 & 0x200,
        discs & 0x7 | discs >> 5 & 0x38 | discs >> 10 & 0x1C0,
        discs >> 8 & 0xFF,
        discs >> 16 & 0xFF,
        discs >> 24 & 0xFF,
        _diagonal(discs, 8),
        _diagonal(discs, 7),
        _diagonal(discs, 6),
        _diagonal(discs, 5),
        _diagonal(discs, 4),
    )


def estimate(mine: int, theirs: int) -> float:
    """The final disc difference that the mover can expect."""
    empties = 64 - (mine | theirs).bit_count()
    phase = min(empties // EMPTIES_PER_PHASE, PHASES - 1) * PHASE_SIZE
    total = int(WEIGHTS[phase + EMPTIES + empties])
    total += int(WEIGHTS[phase + MY_MOVES + playable(mine, theirs, FULL).bit_count()])
    total += int(WEIGHTS[phase + THEIR_MOVES + playable(theirs, mine, FULL).bit_count()])
    for _ in range(4):
        for start, own, other in zip(STARTS, pattern_bits(mine), pattern_bits(theirs), strict=True):
            total += int(WEIGHTS[phase + start + TERNARY[own] + 2 * TERNARY[other]])
        mine, theirs = quarter_turn(mine), quarter_turn(theirs)
    return total / UNITS_PER_DISC
