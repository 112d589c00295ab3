"""The 3x3 shapes in which the middle point is usually worth playing, for either colour.

`X` and `O` are stones, `.` is empty and `#` is off the board. `x` is anything but `X`, `o` anything but `O`,
and `?` anything at all. Every rotation and reflection counts.
"""

import struct

from outplay.games.go.board import BLACK, EDGE, EMPTY, WHITE, Board

_DRAWINGS = """
    bend round   bend, free   bend, joined  bend at two   cut     cut, backed  push through
    ? ? ?        ? . ?        ? . ?         ? . ?         ? o ?   ? X ?        o o o
    . * .        . * .        . * X         . * .         o * O   ? * O        O * O
    X O X        . O X        ? O X         O O X         ? O X   ? O X        ? X ?

    chase        block        descend       cut under     jump under
    # # #        # # #        # # #         # # #         # # #
    ? * O        O * x        x * ?         O * X         . * X
    ? . X        ? X ?        O X ?         X O ?         X O ?
"""
_CODES = 1 << 16
_RING = (0, 1, 2, 5, 8, 7, 6, 3)
"""A drawing's places, clockwise from the top left. A code has two bits for each."""


def _drawings() -> list[str]:
    found = []
    for block in _DRAWINGS.strip().split("\n\n"):
        rows = ["".join(line.split()) for line in block.splitlines()[1:]]
        found += ["".join(row[left : left + 3] for row in rows) for left in range(0, len(rows[0]), 3)]
    return found


def _codes_with(place: int, colours: set[int]) -> int:
    """A bit for each code that has one of these colours at this place of the ring."""
    run = 4**place
    codes, period = sum((1 << run) - 1 << colour * run for colour in colours), 4 * run
    while period < _CODES:
        codes, period = codes | codes << period, 2 * period
    return codes


def _table() -> tuple[int, ...]:
    anything, table = {BLACK, WHITE, EMPTY, EDGE}, 0
    for x, o in (BLACK, WHITE), (WHITE, BLACK):
        meanings = {"X": {x}, "O": {o}, ".": {EMPTY}, "#": {EDGE}}
        meanings |= {"x": anything - {x}, "o": anything - {o}, "?": anything}
        codes = [{mark: _codes_with(place, meanings[mark]) for mark in meanings} for place in range(8)]
        for drawing in _drawings():
            for turn, way in ((turn, way) for turn in (0, 2, 4, 6) for way in (1, -1)):
                matching = -1
                for place in range(8):
                    matching &= codes[place][drawing[_RING[(turn + way * place) % 8]]]
                table |= matching
    return struct.unpack(f"<{_CODES // 64}Q", table.to_bytes(_CODES // 8, "little"))


GOOD_SHAPES = _table()


def makes_shape(board: Board, point: int) -> bool:
    code = board.surroundings[point] & 0xFFFF
    return GOOD_SHAPES[code >> 6] >> (code & 63) & 1 == 1
