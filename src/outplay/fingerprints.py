"""Bytes that are equal for equal Python data, whatever its identity or the order of its sets and dicts."""

from __future__ import annotations

import enum
import marshal
import types
from collections import deque
from typing import Any

from outplay.copying import attributes, is_plain_class

SCALARS = frozenset({int, float, bool, str, bytes, complex, type(None)})
MARSHAL_WITHOUT_IDENTITY = 2
_NAMED = (type, types.FunctionType, types.BuiltinFunctionType, types.ModuleType, types.CodeType)


def fingerprint(obj: Any) -> bytes:
    """For a constant, where the order of a dict matters because loops follow it."""
    try:
        return marshal.dumps(obj, MARSHAL_WITHOUT_IDENTITY) + _array_shape(obj)
    except ValueError:
        return marshal.dumps(_flatten(obj, [], ordered=True), MARSHAL_WITHOUT_IDENTITY)


def _array_shape(obj: Any) -> bytes:
    return repr((obj.shape, obj.dtype.str)).encode() if hasattr(obj, "dtype") else b""


def position_fingerprint(game: Any, ignored: frozenset[str] = frozenset()) -> bytes:
    path = [id(game)]
    fields = [
        (name, value if type(value) in SCALARS else _flatten(value, path, ordered=False))
        for name, value in sorted(attributes(game).items())
        if name not in ignored
    ]
    return marshal.dumps(fields, MARSHAL_WITHOUT_IDENTITY)


def value_fingerprint(obj: Any) -> bytes:
    return marshal.dumps(_flatten(obj, [], ordered=False), MARSHAL_WITHOUT_IDENTITY)


def _flatten(obj: Any, path: list[int], ordered: bool) -> Any:
    """The same data, made only of what `marshal` writes."""
    cls = type(obj)
    if cls in SCALARS or ((cls is list or cls is tuple) and SCALARS.issuperset(map(type, obj))):
        return obj
    if id(obj) in path:
        return ..., path.index(id(obj))
    path.append(id(obj))
    try:
        return cls.__qualname__, _contents(obj, path, ordered)
    finally:
        path.pop()


def _contents(obj: Any, path: list[int], ordered: bool) -> Any:
    cls = type(obj)
    if cls in (list, tuple, deque):
        return [_flatten(item, path, ordered) for item in obj]
    if cls in (dict, set, frozenset) or (
        isinstance(obj, dict) and cls.__name__ in ("defaultdict", "Counter")
    ):
        items = [_flatten(item, path, ordered) for item in (obj.items() if isinstance(obj, dict) else obj)]
        return items if ordered else sorted(marshal.dumps(item, MARSHAL_WITHOUT_IDENTITY) for item in items)
    if isinstance(obj, enum.Enum):
        return obj.name, repr(obj.value)
    if isinstance(obj, _NAMED) or cls is object:
        return id(obj)
    if hasattr(obj, "dtype") and hasattr(obj, "tobytes"):
        data = _flatten(obj.tolist(), path, ordered) if obj.dtype.hasobject else obj.tobytes()
        return _array_shape(obj), data
    if is_plain_class(cls):
        return [(name, _flatten(value, path, ordered)) for name, value in sorted(attributes(obj).items())]
    try:
        recipe = obj.__reduce_ex__(4)
    except Exception:  # such as a ctypes pointer, which has no recipe
        return id(obj)
    if isinstance(recipe, str):
        return recipe
    parts = [list(part) if hasattr(part, "__next__") else part for part in recipe[1:]]
    return _flatten(parts, path, ordered)
