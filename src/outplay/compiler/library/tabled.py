"""Operations on a set that has CPython's hash table, step for step as CPython takes them."""

from collections.abc import Iterator
from typing import Any

from outplay.compiler.library import ordering, sets, storage
from outplay.compiler.types import set_order
from outplay.compiler.types.set_order import (
    EMPTY,
    FEWEST_SLOTS,
    FILLED,
    FINGER,
    MASK,
    REMOVED,
    code_cell,
    link_cell,
)

__prelude__ = True


def members(container: Any) -> Iterator[Any]:
    count, slot = len(container), 0
    while slot <= sets.table(container)[MASK]:
        link = sets.table(container)[link_cell(slot)]
        if link > 0:
            yield storage.entry(container, link - 1)
            if len(container) != count:
                raise RuntimeError
        slot += 1


def _slot_of(container: Any, item: Any, code: int) -> int:
    """Or -1."""
    table = sets.table(container)
    for slot in set_order.probes(table[MASK], code):
        link = table[link_cell(slot)]
        if link == EMPTY:
            break
        is_candidate = link > 0 and table[code_cell(slot)] == code
        if is_candidate and storage.same_member(storage.peek(container, link - 1), item):
            return slot
    return -1


def place_of(container: Any, item: Any) -> Any:
    slot = _slot_of(container, item, storage.python_hash(item))
    return -1 if slot < 0 else sets.table(container)[link_cell(slot)] - 1


def _resize(container: Any, slots: int) -> None:
    old = sets.table(container)
    if slots > FEWEST_SLOTS or old[MASK] >= FEWEST_SLOTS or old[FILLED] > storage.size(container):
        set_order.put_all(sets.new_table(container, slots, old[FINGER]), old)


def add(container: Any, item: Any) -> None:
    code = storage.python_hash(item)
    if _slot_of(container, item, code) >= 0:
        return
    storage.push(container, item)
    table = sets.table(container)
    slot = set_order.free_slot(table, code)
    was_empty = table[link_cell(slot)] == EMPTY
    sets.change(container, table, code_cell(slot), code)
    sets.change(container, table, link_cell(slot), storage.size(container))
    if was_empty:
        sets.change(container, table, FILLED, table[FILLED] + 1)
        if set_order.is_crowded(table, 0):
            _resize(container, set_order.roomy(storage.size(container)))


def _vacate(container: Any, slot: int) -> None:
    """The last entry takes the place of the one that goes."""
    table, count = sets.table(container), storage.size(container)
    link = table[link_cell(slot)]
    sets.change(container, table, link_cell(slot), REMOVED)
    if link < count:
        last = storage.peek(container, count - 1)
        moved = set_order.slot_with(table, storage.python_hash(last), count)
        sets.change(container, table, link_cell(moved), link)
        storage.set_entry(container, link - 1, last)
    storage.shorten(container, count - 1)


def discard(container: Any, item: Any) -> None:
    slot = _slot_of(container, item, storage.python_hash(item))
    if slot >= 0:
        _vacate(container, slot)


def pop(container: Any) -> Any:
    table = sets.table(container)
    slot = table[FINGER] & table[MASK]
    while table[link_cell(slot)] <= 0:
        slot = slot + 1 & table[MASK]
    item = storage.entry(container, table[link_cell(slot)] - 1)
    _vacate(container, slot)
    sets.change(container, table, FINGER, slot + 1)
    return item


def clear(container: Any) -> None:
    storage.shorten(container, 0)
    sets.new_table(container, FEWEST_SLOTS, sets.table(container)[FINGER])


def are_one(first: Any, second: Any) -> Any:
    """CPython takes a short cut when a set meets itself, which can leave another order."""
    known = sets.are_one(first, second)
    if known is not None:
        return known
    if len(first) > 0 and first == second:
        raise NotImplementedError("it combines two equal sets, and only Python knows whether they are one")
    return False


def is_crowded(container: Any, more: int) -> bool:
    return set_order.is_crowded(sets.table(container), more)


def _make_room(container: Any, more: int) -> None:
    if is_crowded(container, more):
        _resize(container, set_order.slots_over(2 * (storage.size(container) + more)))


def _take_entries(container: Any, source: Any, slots: int) -> Any:
    """Into one that has none. Gives its new table, which is still to be filled."""
    for item in storage.entries(source):
        storage.push(container, item)
    return sets.new_table(container, slots, sets.table(container)[FINGER])


def merge(container: Any, source: Any) -> None:
    if len(source) == 0 or (is_crowded(container, len(source)) and are_one(container, source)):
        return
    _make_room(container, len(source))
    own, other = sets.table(container), sets.table(source)
    if own[FILLED] > 0:
        for item in members(source):
            add(container, item)
        return
    table = _take_entries(container, source, own[MASK] + 1)
    if own[MASK] == other[MASK] and other[FILLED] == len(source):
        set_order.copy_slots(table, other)
    else:
        set_order.put_all(table, other)


def update(container: Any, items: Any) -> None:
    if isinstance(items, (set, frozenset)):
        merge(container, items)
        return
    if storage.is_exactly(items, dict):
        _make_room(container, len(items))
    for item in items:
        storage.require_hashable(item)
        add(container, item)


def become(container: Any, source: Any) -> None:
    storage.shorten(container, 0)
    other = sets.table(source)
    set_order.copy_slots(_take_entries(container, source, other[MASK] + 1), other)


def index_copy(made: Any, source: Any) -> None:
    """`deepcopy` adds the members one by one. `made` has their copies, in the same places."""
    other, table = sets.table(source), sets.new_table(made, FEWEST_SLOTS, 0)
    for slot in range(other[MASK] + 1):
        if other[link_cell(slot)] > 0:
            set_order.put(table, other[code_cell(slot)], other[link_cell(slot)])
            if set_order.is_crowded(table, 0):
                old, table = table, sets.new_table(made, set_order.roomy(table[FILLED]), 0)
                set_order.put_all(table, old)


def index_afresh(container: Any) -> None:
    """One that has its members and a table without slots, as if they had been added in turn."""
    if sets.table(container)[MASK] < 0:
        table = sets.new_table(container, FEWEST_SLOTS, 0)
        for place in range(storage.size(container)):
            set_order.put(table, storage.python_hash(storage.peek(container, place)), place + 1)
            if set_order.is_crowded(table, 0):
                old, table = table, sets.new_table(container, set_order.roomy(table[FILLED]), 0)
                set_order.put_all(table, old)


def _add_where(target: Any, items: Any, tested: Any, wanted: bool) -> None:
    for item in items:
        if (item in tested) == wanted:
            add(target, item)


def intersect(common: Any, first: Any, second: Any) -> None:
    if not isinstance(second, (set, frozenset)):
        _add_where(common, second, first, True)
    elif len(second) > len(first):
        _add_where(common, first, second, True)
    elif len(second) > 1 and are_one(first, second):
        merge(common, first)
    else:
        _add_where(common, second, first, True)


def subtract(rest: Any, first: Any, second: Any) -> None:
    if storage.is_exactly(second, set, frozenset, dict) and len(first) >> 2 <= len(second):
        _add_where(rest, first, second, False)
    else:
        merge(rest, first)
        _discard_all(rest, second)


def take_away(container: Any, items: Any) -> None:
    if isinstance(items, (set, frozenset)) and are_one(container, items):
        clear(container)
    else:
        _discard_all(container, items)


def _discard_all(container: Any, items: Any) -> None:
    for item in ordering.members(items):
        storage.require_hashable(item)
        discard(container, item)
    table = sets.table(container)
    if table[FILLED] - storage.size(container) > table[MASK] // 4:
        _resize(container, set_order.roomy(storage.size(container)))
