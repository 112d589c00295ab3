"""All that compiled code could come to read through a constant, whatever the kinds of object on the way."""

from __future__ import annotations

import enum
import gc
import types
from collections.abc import Container, Iterable, Iterator
from typing import Any

from outplay.compiler.types.describe import is_array
from outplay.compiler.types.holdings import never_changes
from outplay.core.copying import anatomy

_DEAD_ENDS = (type, types.ModuleType, types.CodeType, enum.Enum)


def reached_from(roots: Iterable[Any]) -> dict[int, Any]:
    """By their ids. It goes through closures, bound methods, partial functions and views, but not globals."""
    return {id(obj): obj for obj in _places(roots)}


def can_change(obj: Any) -> bool:
    """In itself, whatever it holds."""
    return not isinstance(obj, tuple | frozenset) and not never_changes(obj)


def sharing(roots: Iterable[Any], known: Container[int]) -> list[int]:
    """Equal for equal data only if the same places in it hold one object, or one of the `known`."""
    numbers: dict[int, int] = {}
    places = (id(obj) for obj in _places(roots) if can_change(obj))
    return [-key if key in known else numbers.setdefault(key, len(numbers)) for key in places]


def _places(roots: Iterable[Any]) -> Iterator[Any]:
    """Each object but the scalars, once for every place that holds it."""
    pending, seen = list(roots), set()
    while pending:
        obj = pending.pop()
        if type(obj) in anatomy.SCALARS or isinstance(obj, _DEAD_ENDS):
            continue
        yield obj
        if id(obj) not in seen:
            seen.add(id(obj))
            if not anatomy.SCALARS.issuperset(map(type, held := _held_by(obj))):
                pending.extend(held)


def _held_by(obj: Any) -> Iterable[Any]:
    if isinstance(obj, types.FunctionType):  # whose referents include its globals
        return [obj.__closure__, obj.__defaults__, obj.__kwdefaults__, *vars(obj).values()]
    return () if is_array(obj) else anatomy.held_by(obj) or gc.get_referents(obj)
