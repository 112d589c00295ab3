"""The tables of Python's own sets, in the form of `set_order`."""

from __future__ import annotations

import functools
import random
from typing import Any

from outplay.compiler.types import set_order
from outplay.compiler.types.describe import entries
from outplay.core.copying import sets


def table_of(members: Any) -> list[int]:
    links = {id(member): place for place, member in enumerate(entries(members), 1)}
    finger, slots = sets.slots_of(members)
    table = [finger, len(slots) - 1, sum(address != 0 for address, _ in slots)]
    for address, code in slots:
        table += (code, links[address]) if address in links else (0, set_order.REMOVED * (address != 0))
    return table


def _codes(table: list[int]) -> list[int]:
    return table[set_order.HEAD :: 2]


@functools.cache
def match_this_python() -> bool:
    """Whether it fills and grows a set as `set_order` says."""
    choices, members = random.Random(0), set[int]()
    for number in choices.sample(range(-(10**6), 10**6), 60) if sets.CAN_READ_SLOTS else ():
        table, before = table_of(members), len(members)
        slot = set_order.free_slot(table, hash(number))
        grows = table[set_order.link_cell(slot)] == set_order.EMPTY and set_order.is_crowded(table, 1)
        table[set_order.code_cell(slot)], table[set_order.link_cell(slot)] = hash(number), before + 1
        if grows:
            old, slots = table, set_order.roomy(before + 1)
            set_order.put_all(table := [0, slots - 1, *[0] * (1 + 2 * slots)], old)
        members.add(number)
        if _codes(table) != _codes(table_of(members)):
            return False
        if choices.random() < 0.6:
            members.remove(choices.choice(sorted(members)))
    return sets.CAN_READ_SLOTS
