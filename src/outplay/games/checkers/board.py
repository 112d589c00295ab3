"""The board as bits, and moves as integers.

A bit is left out after every second row, so that each diagonal step is a shift by 4 or 5:

      squares                      bits
       1   2   3   4                0   1   2   3        Black's men move down,
     5   6   7   8                4   5   6   7          to higher bits
       9  10  11  12                9  10  11  12
    13  14  15  16               13  14  15  16
      17  18  19  20               18  19  20  21
    21  22  23  24               22  23  24  25
      25  26  27  28               27  28  29  30
    29  30  31  32               31  32  33  34

A move is `start | end << 6 | hops << 12`. For a plain move `hops` is 0; for a jump it is a 1 followed by two
bits for each hop, which index `STEPS`.
"""

from collections.abc import Iterable, Iterator

STEPS = (4, 5, -4, -5)


def bit_of(square: int) -> int:
    return square - 1 + (square - 1) // 8


def square_of(bit: int) -> int:
    return bit + 1 - bit // 9


def mask_of(squares: Iterable[int]) -> int:
    return sum(1 << bit_of(square) for square in squares)


BOARD = mask_of(range(1, 33))
BOARD_AND_GAPS = (1 << 35) - 1
TOP_ROW = mask_of(range(1, 5))
BOTTOM_ROW = mask_of(range(29, 33))
ROW_STARTS = tuple(map(bit_of, range(1, 33, 4)))


def single(bit: int) -> int:
    """The board with only this bit, which is empty if the bit is off it."""
    return (1 << (bit & 63)) & BOARD


def lowest(pieces: int) -> int:
    return ((pieces - 1) & ~pieces & BOARD_AND_GAPS).bit_count()


def turned(pieces: int) -> int:
    """The board as the other player sees it: its 35 bits in reverse."""
    pieces = (pieces & 0x555555555) << 1 | pieces >> 1 & 0x555555555
    pieces = (pieces & 0x333333333) << 2 | pieces >> 2 & 0x333333333
    pieces = (pieces & 0x0F0F0F0F0F) << 4 | pieces >> 4 & 0x0F0F0F0F0F
    outer = (pieces & 0xFF) << 32 | pieces >> 32 & 0xFF
    return (outer | (pieces & 0xFF00) << 16 | pieces >> 16 & 0xFF00 | pieces & 0xFF0000) >> 5 & BOARD


def jumpers(down: int, up: int, prey: int, empty: int) -> int:
    """Which of the pieces that move down, and of those that move up, can jump."""
    downwards = prey >> 4 & empty >> 8 | prey >> 5 & empty >> 10
    upwards = (prey << 4 & empty << 8 | prey << 5 & empty << 10) & BOARD
    return down & downwards | up & upwards


def plain_moves(down: int, up: int, empty: int) -> Iterator[int]:
    for step in STEPS:
        movers = down & empty >> (step & 7) if step > 0 else up & empty << (-step & 7) & BOARD
        while movers:
            start = lowest(movers)
            movers &= movers - 1
            yield start | (start + step & 63) << 6


def jumps(start: int, first: int, last: int, prey: int, empty: int) -> Iterator[int]:
    """Every whole jump by a piece that may go in the directions `STEPS[first:last]`.

    It is a depth-first walk whose stack is `hops`. A man that reaches the far row has nowhere to go on to,
    so crowning ends the move by itself.
    """
    empty |= single(start)
    at, hops, direction, just_landed = start, 1, first, False
    while direction < last or hops > 1:
        if direction < last:
            step = STEPS[direction & 3]
            if prey & single(at + step) and empty & single(at + 2 * step):
                prey ^= single(at + step)
                at, hops = at + 2 * step & 63, (hops & 0x3FFFF) << 2 | direction & 3
                direction, just_landed = first, True
            else:
                direction = (direction & 3) + 1
        else:
            if just_landed:
                yield start & 63 | (at & 63) << 6 | (hops & 0xFFFFF) << 12
            step = STEPS[hops & 3]
            prey |= single(at - step)
            at, hops, direction, just_landed = at - 2 * step & 63, hops >> 2, (hops & 3) + 1, False


def captured(move: int) -> int:
    taken, at, hops = 0, move >> 6 & 63, move >> 12
    while hops > 1:
        step = STEPS[hops & 3]
        taken |= single(at - step)
        at, hops = at - 2 * step & 63, hops >> 2
    return taken


def is_jump(move: int) -> bool:
    return move >> 12 != 0


def route(move: int) -> list[int]:
    """The squares that the piece stands on, from first to last."""
    bits, hops = [move >> 6 & 63], move >> 12
    while hops > 3 << 2 | 3:
        bits.append(bits[-1] - 2 * STEPS[hops & 3])
        hops >>= 2
    return [square_of(bit) for bit in (move & 63, *reversed(bits))]
