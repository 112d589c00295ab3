"""What a network sees of a game, and the small network that stands in for `evaluate`.

These become methods of a subclass of the game (see `encodings.py`), and so run compiled or as
Python, as its rules do. A feature is a pair: its index, and its amount in units of `1 / UNIT`.
"""

import math
from collections.abc import Iterator
from typing import Any

from outplay.compiler.intrinsics.leaves import code, leaves
from outplay.errors import GameError

__kernel__ = True

UNIT = 256
LARGEST_AMOUNT = 127
EMPTY = -1
PATH, LOW, SPAN, FIRST, BUCKETS, BITS = range(6)
"""The columns of a slot, which says how one leaf of the position becomes features."""
LEAST_MEASURED = 5
"""A number with this many values also counts by its size, so that a network can tell more from less."""
WEIGHT_UNIT = 1 << 12


class BadPlanes(GameError):
    def __str__(self) -> str:
        return (
            "hint_planes must always give the same shape, and numbers "
            f"from -{LARGEST_AMOUNT} to {LARGEST_AMOUNT}; `outplay check` can say where it does not"
        )


def from_planes(game: Any) -> Iterator[tuple[int, int]]:
    index = 0
    for plane in game.hint_planes():
        for row in plane:
            for cell in row:
                if cell:
                    if index >= game._outplay_size or not abs(float(cell)) <= LARGEST_AMOUNT:
                        raise BadPlanes
                    yield index, int(float(cell) * UNIT)
                index += 1
    if index != game._outplay_size:
        raise BadPlanes


def from_layout(game: Any) -> Iterator[tuple[int, int]]:
    slots = game._outplay_slots
    for path, number in leaves(game, game._outplay_attributes):
        row = find(slots, path)
        feature, span, buckets = int(slots[row, FIRST]), int(slots[row, SPAN]), int(slots[row, BUCKETS])
        if buckets:
            offset = number - int(slots[row, LOW])
            yield feature + max(0, min(offset, span - 1)) * buckets // span, UNIT
            feature += buckets
            if span >= LEAST_MEASURED:
                yield feature, max(-span, min(offset, 4 * span)) * UNIT // span
                feature += 1
        bits = number & (1 << int(slots[row, BITS])) - 1
        while bits:
            yield feature + (bits & -bits).bit_length() - 1, UNIT
            bits &= bits - 1


def action(game: Any, move: Any) -> int:
    """The move's column in a policy, or `EMPTY` if it has none."""
    return int(game._outplay_actions[find(game._outplay_actions, code(move)), 1])


def find(table: Any, key: int) -> int:
    """The row that starts with the key, or else an empty one."""
    row = key >> 20 & len(table) - 1
    while table[row, 0] != key and table[row, 0] != EMPTY:
        row = row + 1 & len(table) - 1
    return row


def evaluate(game: Any, player: int) -> float:
    """One hidden layer, in integers: their sums do not depend on the order, so they can be vectorised."""
    hidden = game._outplay_biases.copy()
    for index, amount in game._outplay_features():
        hidden += game._outplay_inputs[index] * amount
    seat = (player - max(game.player, 0)) % game.players
    outputs = game._outplay_outputs[seat]
    total = int(outputs[len(hidden)])
    for unit in range(len(hidden)):
        total += max(int(hidden[unit]), 0) * int(outputs[unit])
    value = total / (UNIT * WEIGHT_UNIT * WEIGHT_UNIT)
    centre: float = game._outplay_centre
    scale: float = game._outplay_scale
    return centre + scale * (math.tanh(value) if game._outplay_is_duel else value)
