"""Copies of a set that loop in its order, now and after any change.

That order depends on every member that the set has ever had, and no operation of Python's keeps it. So the
hash table itself is copied, where this Python lays it out as expected.
"""

from __future__ import annotations

import ctypes
import functools
import sys
from typing import Any

_WORD = ctypes.sizeof(ctypes.c_ssize_t)
_FILLED, _USED, _MASK, _TABLE, _HASH, _FINGER, _SMALL_TABLE = range(7)
_SMALL_SLOTS = 8
_Header = ctypes.c_ssize_t * (_SMALL_TABLE + 2 * _SMALL_SLOTS)
_START = object.__basicsize__
_REMOVED = -1
"""The hash in a slot whose member has gone."""

_allocate = ctypes.PYFUNCTYPE(ctypes.c_ssize_t, ctypes.c_ssize_t)(("PyMem_Malloc", ctypes.pythonapi))
_free = ctypes.PYFUNCTYPE(None, ctypes.c_ssize_t)(("PyMem_Free", ctypes.pythonapi))


def _header(members: Any) -> Any:
    return _Header.from_address(id(members) + _START)


def _slots(header: Any) -> list[int]:
    """The address of each slot's member, then its hash."""
    words: list[int] = (ctypes.c_ssize_t * (2 * header[_MASK] + 2)).from_address(header[_TABLE])[:]
    return words


@functools.cache
def _is_laid_out_as_expected() -> bool:
    if sys.implementation.name != "cpython" or set.__basicsize__ != _START + ctypes.sizeof(_Header) + _WORD:
        return False
    sample = {1, 2, 11}
    sample.pop()
    header = _header(sample)
    if header[:_SMALL_TABLE] != [3, 2, 7, id(sample) + _START + _SMALL_TABLE * _WORD, -1, 2]:
        return False
    slots = _slots(header)
    return slots[3] == _REMOVED and slots[4:8] == [id(2), 2, id(max(sample)), 11]


def traces(members: Any) -> Any:
    """What decides a set's later order, besides its present one."""
    if not _is_laid_out_as_expected():
        return None
    header = _header(members)
    slots = _slots(header)
    kinds = (
        bool(address) + (code == _REMOVED) for address, code in zip(slots[::2], slots[1::2], strict=True)
    )
    return header[_FINGER] & header[_MASK], bytes(kinds)


def alike(original: Any, cls: type, members: list[Any], copies: list[Any]) -> Any:
    """A new `cls` of the `copies` of the `members` of a set or a frozenset."""
    is_same = copies is members
    made = cls(original if is_same and type(original) is not frozenset else copies)
    if not _is_laid_out_as_expected():
        return made
    old, new = _header(original), _header(made)
    if is_same and type(original) is not frozenset and old[:_TABLE] == new[:_TABLE] and not old[_FINGER]:
        return made  # Python copies such a table slot for slot
    is_own = bool(members) or cls is not frozenset  # there is only one empty frozenset
    if (
        is_own
        and len(made) == len(members)
        and (is_same or list(map(hash, members)) == list(map(hash, copies)))
    ):
        held = members if is_same else copies
        _transplant(
            old[:_SMALL_TABLE], _slots(old), dict(zip(map(id, members), map(id, held), strict=True)), made
        )
    return made


def _transplant(header: list[int], slots: list[int], moved: dict[int, int], made: Any) -> None:
    """Put the members of `made`, which nobody else has seen yet, in the given slots."""
    placed = [moved.get(address, address) for address in slots[::2]]
    new, small = _header(made), id(made) + _START + _SMALL_TABLE * _WORD
    taken = {address for address, code in zip(placed, slots[1::2], strict=True) if code != _REMOVED}
    # Reference counts are right only if these are the very objects that it holds.
    if taken - {0} != set(_slots(new)[::2]) - {0} or len(placed) != header[_MASK] + 1:
        return
    slots[::2], earlier = placed, new[_TABLE]
    if len(placed) == _SMALL_SLOTS:
        header[_TABLE] = small
        header += slots
    elif table := _allocate(_WORD * len(slots)):
        header[_TABLE] = table
        words: Any = (ctypes.c_ssize_t * len(slots)).from_address(table)
        words[:] = slots
    else:
        raise MemoryError
    new[: len(header)] = header  # in one step, so that the collector never sees half of it
    if earlier != small:
        _free(earlier)
