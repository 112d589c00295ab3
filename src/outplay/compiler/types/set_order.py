"""CPython's hash table for a set, which decides the order of its members. It runs as Python and as a kernel.

A table is three words, and then two for each slot: a member's hash, and its place among the entries plus 1.
"""

from collections.abc import Iterator
from typing import Any

__kernel__ = True

FINGER, MASK, FILLED, HEAD = range(4)
"""Where `pop` looks next, the number of slots less 1, and the number of those that were ever used."""
EMPTY, REMOVED = 0, -1
FEWEST_SLOTS = 8
_NEIGHBOURS = 9
"""How many slots after a taken one are tried before jumping elsewhere."""
_UNSIGNED = (1 << 59) - 1


def code_cell(slot: int) -> int:
    return HEAD + 2 * slot


def link_cell(slot: int) -> int:
    return HEAD + 2 * slot + 1


def probes(mask: int, code: int) -> Iterator[int]:
    start = code & mask
    while True:
        yield from range(start, start + 1 + (_NEIGHBOURS if start + _NEIGHBOURS <= mask else 0))
        code = code >> 5 & _UNSIGNED
        start = start * 5 + 1 + code & mask


def free_slot(table: Any, code: int) -> int:
    """The last removed one on the way to an empty one, or else that."""
    found = -1
    for slot in probes(table[MASK], code):
        if table[link_cell(slot)] == REMOVED:
            found = slot
        elif table[link_cell(slot)] == EMPTY:
            return slot if found < 0 else found
    return found


def slot_with(table: Any, code: int, link: int) -> int:
    return next(slot for slot in probes(table[MASK], code) if table[link_cell(slot)] == link)


def is_crowded(table: Any, more: int) -> bool:
    crowded: bool = (table[FILLED] + more) * 5 >= table[MASK] * 3
    return crowded


def slots_over(count: int) -> int:
    slots = FEWEST_SLOTS
    while slots <= count:
        slots *= 2
    return slots


def roomy(count: int) -> int:
    return slots_over(count * (2 if count > 50000 else 4))


def put(table: Any, code: int, link: int) -> None:
    """Into a table that nothing has been removed from."""
    slot = free_slot(table, code)
    table[code_cell(slot)], table[link_cell(slot)] = code, link
    table[FILLED] += 1


def put_all(table: Any, source: Any) -> None:
    for slot in range(source[MASK] + 1):
        if source[link_cell(slot)] > 0:
            put(table, source[code_cell(slot)], source[link_cell(slot)])


def copy_slots(table: Any, source: Any) -> None:
    for cell in range(FILLED, code_cell(source[MASK] + 1)):
        table[cell] = source[cell]
