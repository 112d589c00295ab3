"""All that compiled code could come to read through a constant, whatever the kinds of object on the way."""

from __future__ import annotations

import enum
import gc
import types
from collections.abc import Iterable
from typing import Any

from outplay.compiler.describe import CONTAINERS, is_array
from outplay.fingerprints import SCALARS

_DEAD_ENDS = (type, types.ModuleType, types.CodeType, enum.Enum)


def reached_from(roots: Iterable[Any]) -> dict[int, Any]:
    """By their ids. It goes through closures, bound methods, partial functions and views, but not globals."""
    pending, found = list(roots), {}
    while pending:
        obj = pending.pop()
        if type(obj) not in SCALARS and id(obj) not in found and not isinstance(obj, _DEAD_ENDS):
            found[id(obj)] = obj
            if not SCALARS.issuperset(map(type, held := _held_by(obj))):
                pending.extend(held)
    return found


def _held_by(obj: Any) -> Iterable[Any]:
    if type(obj) in CONTAINERS and not isinstance(obj, dict):
        return obj  # type: ignore[no-any-return]
    if isinstance(obj, types.FunctionType):
        return [obj.__closure__, obj.__defaults__, obj.__kwdefaults__, vars(obj)]
    return () if is_array(obj) else gc.get_referents(obj)
