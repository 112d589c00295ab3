"""The order in which CPython loops over a set of integers, or of tuples of them, that only ever grew."""

import functools
import random
from collections.abc import Iterator
from typing import Any

from outplay.compiler.library import storage

__prelude__ = True

_WORD = (1 << 64) - 1
_MODULUS = (1 << 61) - 1
_NEIGHBOURS = 9
"""How many slots after a taken one are tried before jumping elsewhere."""


def _hash(member: Any) -> Any:
    if not isinstance(member, tuple):
        number = int(member)
        reduced = number % _MODULUS if number >= 0 else -(-number % _MODULUS)
        return (-2 if reduced == -1 else reduced) & _WORD
    state = 2870177450012600261
    for part in member:
        state = (state + _hash(part) * 14029467366897019727) & _WORD
        state = ((state << 31 | state >> 33) * 11400714785074694791) & _WORD
    state = (state + (len(member) ^ 2870177450012600261 ^ 3527539)) & _WORD
    return 1546275796 if state == _WORD else state


def _free_slot(table: list[int], code: int) -> int:
    mask = len(table) - 1
    start = code & mask
    while True:
        for slot in range(start, start + 1 + (_NEIGHBOURS if start + _NEIGHBOURS <= mask else 0)):
            if table[slot] < 0:
                return slot
        code >>= 5
        start = (start * 5 + 1 + code) & mask


def _table(codes: list[int]) -> list[int]:
    """For each slot of the hash table, when its member was added, or -1."""
    table = [-1] * 8
    for added, code in enumerate(codes):
        table[_free_slot(table, code)] = added
        if 5 * (added + 1) >= 3 * (len(table) - 1):
            smaller, table = table, [-1] * (1 << ((added + 1) * (2 if added >= 50000 else 4)).bit_length())
            for earlier in smaller:
                if earlier >= 0:
                    table[_free_slot(table, codes[earlier])] = earlier
    return table


def members(container: Any) -> Iterator[Any]:
    count = len(container)
    for added in _table([_hash(member) for member in storage.entries(container)]):
        if added >= 0:
            yield storage.entry(container, added)
            if len(container) != count:
                raise RuntimeError


@functools.cache
def matches_this_python() -> bool:
    choices = random.Random(0)
    for count in (4, 18, 90):
        numbers = choices.sample(range(-300, 300), count)
        samples: list[list[Any]] = [numbers, [divmod(number, 7) for number in numbers]]
        for added in samples:
            if [added[n] for n in _table(list(map(_hash, added))) if n >= 0] != list(set(added)):
                return False
    return True
