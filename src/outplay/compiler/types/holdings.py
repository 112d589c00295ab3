"""What Python's objects hold, and whether that can change."""

from __future__ import annotations

import enum
import types
from collections.abc import Collection, Iterator
from typing import Any

from outplay.compiler.types.describe import CONTAINERS, is_array
from outplay.compiler.types.encode import MISSING
from outplay.compiler.types.facts import is_fraction
from outplay.compiler.types.origins import is_foreign
from outplay.core.copying import ATOMS, attributes, is_native, is_plain_class, per_class

_UNCHANGING = (
    int, float, str, bytes, range, type(None), type, enum.Enum, property, staticmethod, classmethod,
    types.FunctionType, types.BuiltinFunctionType, types.ModuleType, types.CodeType,
)  # fmt: skip


@per_class
def _has_parts(cls: type) -> bool:
    """Compiled rules reach an object's attributes whatever way it has of being copied."""
    is_hooked = (
        not is_foreign(cls) and not any(map(is_native, cls.__mro__[:-1])) and not issubclass(cls, enum.Enum)
    )
    return is_hooked or is_plain_class(cls)


def _held_by(obj: Any) -> Collection[Any]:
    if isinstance(obj, CONTAINERS):
        return [*obj.keys(), *obj.values()] if isinstance(obj, dict) else obj
    if type(obj) is types.MethodType:
        return [obj.__self__]
    return attributes(obj).values() if _has_parts(obj.__class__) else ()


def walk(root: Any) -> Iterator[Any]:
    """Everything that an object holds, directly or not; each container once."""
    pending, seen = [root], set()
    while pending:
        obj = pending.pop()
        if type(obj) in ATOMS:
            yield obj
        elif id(obj) not in seen:
            seen.add(id(obj))
            yield obj
            pending.extend(_held_by(obj))


def parts_of(root: Any, closed: Any = None) -> Iterator[Any]:
    """Like `walk`, but quickly and without the atoms, such as numbers. It does not look inside `closed`."""
    pending, seen = [root], set()
    while pending:
        obj = pending.pop()
        if type(obj) not in ATOMS and id(obj) not in seen:
            seen.add(id(obj))
            yield obj
            if obj is not closed and not ATOMS.issuperset(map(type, held := _held_by(obj))):
                pending.extend(held)


def weight(root: Any) -> int:
    return sum(obj.size if is_array(obj) else 1 for obj in walk(root))


def never_changes(obj: Any) -> bool:
    if isinstance(obj, tuple | frozenset):
        return ATOMS.issuperset(map(type, obj)) or all(map(never_changes, obj))
    return isinstance(obj, _UNCHANGING) or obj is MISSING or is_fraction(type(obj))
