"""Copies of a set that loop in its order, now and after any change.

That order depends on every member that the set has ever had, and no operation of Python's keeps it. So the
hash table itself is copied, where this Python lays it out as expected.
"""

from __future__ import annotations

import ctypes
import sys
from typing import Any

_WORD = ctypes.sizeof(ctypes.c_ssize_t)
_FILLED, _USED, _MASK, _TABLE, _HASH, _FINGER, _SMALL_TABLE = range(7)
_SMALL_SLOTS = 8
_Header = ctypes.c_ssize_t * (_SMALL_TABLE + 2 * _SMALL_SLOTS)
_START = object.__basicsize__
_SMALL_START = _START + _SMALL_TABLE * _WORD
_REMOVED = -1
"""The hash in a slot whose member has gone."""

_allocate = ctypes.PYFUNCTYPE(ctypes.c_ssize_t, ctypes.c_ssize_t)(("PyMem_Malloc", ctypes.pythonapi))
_free = ctypes.PYFUNCTYPE(None, ctypes.c_ssize_t)(("PyMem_Free", ctypes.pythonapi))


def _header(members: Any) -> Any:
    return _Header.from_address(id(members) + _START)


def _table(header: Any) -> Any:
    """The address of each slot's member, then its hash."""
    return (ctypes.c_ssize_t * (2 * header[_MASK] + 2)).from_address(header[_TABLE])


def _vacancies() -> set[int]:
    """The addresses in slots that hold no member. There are none if sets are not laid out as expected."""
    if sys.implementation.name != "cpython" or set.__basicsize__ != _START + ctypes.sizeof(_Header) + _WORD:
        return set()
    sample = {1, 2, 11}
    sample.pop()
    header = _header(sample)
    if header[:_SMALL_TABLE] != [3, 2, 7, id(sample) + _SMALL_START, -1, 2]:
        return set()
    slots = _table(header)
    return {0, slots[2]} if slots[3:8] == [_REMOVED, id(2), 2, id(max(sample)), 11] else set()


_VACANCIES = _vacancies()
CAN_READ_SLOTS = bool(_VACANCIES)


def slots_of(members: Any) -> tuple[int, list[tuple[int, int]]]:
    """Where `pop` looks next, and each slot's address and hash. The address is 0 if it was never used."""
    header = _header(members)
    words = _table(header)[:]
    return header[_FINGER], list(zip(words[::2], words[1::2], strict=True))


def traces(members: Any) -> Any:
    """What decides a set's later order, besides its present one."""
    if not _VACANCIES:
        return ()
    header = _header(members)
    kinds = bytes(bool(address) + (address in _VACANCIES) for address in _table(header)[::2])
    return header[_FINGER], kinds


def alike(original: Any, cls: type, members: list[Any], copies: list[Any]) -> Any:
    """A new `cls` of the `copies` of the `members` of a set or a frozenset."""
    if not _VACANCIES or (cls is frozenset and not members):  # there may be only one empty frozenset
        return cls(copies)
    old = _header(original)
    header = old[:_SMALL_TABLE]
    if (
        copies is members
        and header[_FILLED] == header[_USED]
        and not header[_FINGER]
        and cls is not frozenset
    ):
        made = cls(original)
        if _header(made)[_MASK] == header[_MASK]:
            return made  # Python copies such a table slot for slot
    made, slots = cls(copies), _table(old)[:]
    if copies is not members:
        if list(map(hash, members)) != list(map(hash, copies)):
            return made
        moved = dict(zip(map(id, members), map(id, copies), strict=True))
        slots[::2] = map(moved.get, slots[::2], slots[::2])
    # Reference counts are right only if the slots hold the very objects that it does.
    is_same = set(slots[::2]).symmetric_difference(map(id, copies)) <= _VACANCIES
    if is_same and len(made) == len(copies) == header[_USED] and len(slots) == 2 * header[_MASK] + 2:
        _transplant(header, slots, made)
    return made


def _transplant(header: list[int], slots: list[int], made: Any) -> None:
    """Put the members of `made`, which nobody else has seen yet, in the given slots."""
    new, small = _header(made), id(made) + _SMALL_START
    earlier = header[_TABLE] = new[_TABLE]
    if new[_MASK] == header[_MASK]:
        _table(header)[:] = slots
    elif header[_MASK] == _SMALL_SLOTS - 1:
        header[_TABLE] = small
        header += slots
    else:
        header[_TABLE] = _allocate(_WORD * len(slots))
        if not header[_TABLE]:
            raise MemoryError
        _table(header)[:] = slots
    new[: len(header)] = header  # in one step, so that the collector never sees half of it
    if earlier not in (small, header[_TABLE]):
        _free(earlier)
