"""How the leaves of a position become a network's features. It means the same as Python and as a kernel.

A feature is a pair: its index, and its amount in units of `1 / UNIT`.
"""

from collections.abc import Iterator
from typing import Any

from outplay.compiler.intrinsics.paths import FILLER
from outplay.compiler.intrinsics.primitives import inline

__kernel__ = True

UNIT = 256
EMPTY = FILLER
"""The key of no leaf, and the column of no move."""
PATH, LOW, SPAN, FIRST, BUCKETS, BITS, TABLE, LOWEST, HIGHEST, IS_WIDE, SLOT_SIZE = range(11)
"""A slot says how one leaf becomes features. From `TABLE` on, it says where their weights are summed."""
ACTION_SIZE = 2
LEAST_MEASURED = 5
"""A number with this many values also counts by its size, so that a network can tell more from less."""
FARTHEST = 4
"""It does so up to this many times its span."""


@inline
def find(table: Any, mask: int, size: int, key: int) -> int:
    """In a hash table, the start of the row that has this key, or else of an empty one."""
    row = key >> 20 & mask
    while table[row * size] != key and table[row * size] != EMPTY:
        row = row + 1 & mask
    return row * size


def of_size(slots: Any, slot: int, number: int) -> Iterator[tuple[int, int]]:
    feature, span, buckets = slots[slot + FIRST], slots[slot + SPAN], slots[slot + BUCKETS]
    if buckets:
        offset = number - slots[slot + LOW]
        yield feature + max(0, min(offset, span - 1)) * buckets // span, UNIT
        if span >= LEAST_MEASURED:
            yield feature + buckets, max(-span, min(offset, FARTHEST * span)) * UNIT // span


@inline
def first_bit(slots: Any, slot: int) -> int:
    buckets: int = slots[slot + BUCKETS]
    return int(slots[slot + FIRST] + buckets + (buckets > 0 and slots[slot + SPAN] >= LEAST_MEASURED))


def of_leaf(slots: Any, slot: int, number: int, left_out: int = 0) -> Iterator[tuple[int, int]]:
    yield from of_size(slots, slot, number)
    bits = number & ~left_out & (1 << slots[slot + BITS]) - 1
    while bits:
        yield first_bit(slots, slot) + (bits & -bits).bit_length() - 1, UNIT
        bits &= bits - 1
