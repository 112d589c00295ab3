"""A faster `copy.deepcopy` for the kinds of data that positions are made of."""

from __future__ import annotations

import copy
import enum
import functools
import types
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from outplay import history

Copied = TypeVar("Copied")
Fact = TypeVar("Fact")

ATOMS = frozenset({int, float, bool, str, bytes, complex, range, type(None), type, types.FunctionType})
MENDER = "_outplay_mend_copy"
"""A method that completes a copy which the class's own hooks have made."""
_IMMUTABLE_TYPE, _HEAP_TYPE = 1 << 8, 1 << 9
_COPY_HOOKS = ("__deepcopy__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__new__")


def per_class(function: Callable[[Any], Fact]) -> Callable[[type], Fact]:
    """Remember a fact about each of the classes lately seen."""
    return functools.lru_cache(maxsize=512)(function)


@per_class
def _slot_names(cls: type) -> tuple[str, ...]:
    members = (item for base in cls.__mro__[:-1] for item in vars(base).items())
    return tuple(n for n, v in members if isinstance(v, types.MemberDescriptorType) and n != history.SLOT)


def attributes(obj: Any) -> dict[str, Any]:
    """An object's own attributes, whether in its `__dict__` or in slots. Do not change the result."""
    own: dict[str, Any] = getattr(obj, "__dict__", {})
    slots = _slot_names(type(obj))
    return {**own, **{name: getattr(obj, name) for name in slots if hasattr(obj, name)}} if slots else own


def is_native(cls: type) -> bool:
    """Whether it is written in C, so that its objects may hold more than their attributes."""
    return cls.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) != _HEAP_TYPE


@per_class
def is_plain_class(cls: type) -> bool:
    """Whether its objects are nothing but their attributes."""
    in_python = not any(map(is_native, cls.__mro__[:-1]))
    hooks = any(getattr(cls, name, None) is not getattr(object, name, None) for name in _COPY_HOOKS)
    return in_python and not hooks and cls is not object


def duplicate(obj: Copied, memo: dict[int, Any] | None = None) -> Copied:
    return _copy(obj, {} if memo is None else memo)  # type: ignore[no-any-return]


def _copy(obj: Any, memo: dict[int, Any]) -> Any:
    cls = type(obj)
    if cls in ATOMS:
        return obj
    if id(obj) in memo:
        return memo[id(obj)]
    if cls is list:
        made = memo[id(obj)] = obj.copy()
        if not ATOMS.issuperset(map(type, obj)):
            made[:] = [_copy(item, memo) for item in obj]
    elif cls is dict:
        made = memo[id(obj)] = {}
        for key, item in obj.items():
            made[key if type(key) in ATOMS else _copy(key, memo)] = _copy(item, memo)
    elif cls is tuple:
        if ATOMS.issuperset(map(type, obj)):
            return obj
        made = tuple([_copy(item, memo) for item in obj])
    elif cls is set:
        made = memo[id(obj)] = {_copy(item, memo) for item in obj}
    elif is_plain_class(cls):
        made = memo[id(obj)] = _copy_attributes(obj, memo)
    elif cls is object or isinstance(obj, enum.Enum | types.ModuleType):
        return obj  # sentinels are compared by identity
    else:
        try:
            made = copy.deepcopy(obj, memo)
        except TypeError:
            if hasattr(obj, "__deepcopy__") or isinstance(obj, Collection):
                raise
            return obj  # a lock, a file or a window, which is no part of a position
        if hasattr(cls, MENDER):
            getattr(obj, MENDER)(made)
    return made


def _copy_attributes(obj: Any, memo: dict[int, Any]) -> Any:
    made = memo[id(obj)] = object.__new__(type(obj))
    own = getattr(obj, "__dict__", None)
    if own is not None:
        made.__dict__.update({k: v if type(v) in ATOMS else _copy(v, memo) for k, v in own.items()})
    for name in _slot_names(type(obj)):
        if hasattr(obj, name):
            object.__setattr__(made, name, _copy(getattr(obj, name), memo))
    played = getattr(obj, history.SLOT, None)
    if played is not None:
        history.set_history(made, played)
    return made
