"""Objects that the rules know by name, as in `self.turn is WHITE`, and that a copy must therefore share."""

from __future__ import annotations

import dis
import itertools
import types
from collections.abc import Iterator
from typing import Any

from outplay.core import owners
from outplay.core.copying import anatomy

PARTS_SEEN = 2000
"""Of each global."""

NUMBERS: dict[int, int] = {}
"""By the identity of each such object."""
_kept: list[Any] = []


def find_for(cls: type) -> None:
    """Note those that a class's code names and that nothing in it could change."""
    objects, codes = _reached_from(cls)
    if not objects or any("setattr" in code.co_names for code in codes):
        return
    steps = (step for code in codes if code.co_name != "__init__" for step in dis.get_instructions(code))
    assigned = {step.argval for step in steps if step.opname in ("STORE_ATTR", "DELETE_ATTR")}
    for obj in objects:
        if id(obj) not in NUMBERS and not any(_can_change(part, assigned) for part in anatomy.parts(obj)):
            _kept.append(obj)
            NUMBERS[id(obj)] = len(_kept)


def _can_change(obj: Any, assigned: set[str]) -> bool:
    if anatomy.is_frozen(type(obj)):
        return False
    return not anatomy.is_open_class(type(obj)) or not assigned.isdisjoint(dir(obj))


def _reached_from(cls: type) -> tuple[list[Any], list[types.CodeType]]:
    objects, codes, seen = [], [], set()
    pending: list[Any] = [cls]
    for obj in pending:
        if id(obj) in seen:
            continue
        seen.add(id(obj))
        if isinstance(obj, type):
            if owners.is_users_module(obj.__module__):
                pending += [*obj.__bases__, *vars(obj).values()]
        elif isinstance(obj, property | staticmethod | classmethod):
            pending += [obj.fget, obj.fset] if isinstance(obj, property) else [obj.__func__]
        elif isinstance(obj, types.FunctionType):
            pending += [value for cell in obj.__closure__ or () for value in anatomy.cell_value(cell)]
            if owners.is_users_module(obj.__globals__.get("__name__")):
                codes += (own := anatomy.codes_in(obj.__code__))
                pending += _globals_named(obj, [name for code in own for name in code.co_names])
        else:
            for part in itertools.islice(anatomy.parts(obj), PARTS_SEEN):
                if anatomy.is_open_class(type(part)) and owners.is_users_module(type(part).__module__):
                    objects.append(part)
                    pending.append(type(part))
                elif isinstance(part, type | types.FunctionType):
                    pending.append(part)
    return objects, codes


def _globals_named(function: types.FunctionType, names: list[str]) -> Iterator[Any]:
    for value in map(function.__globals__.get, names):
        if isinstance(value, types.ModuleType) and owners.is_users_module(value.__name__):
            yield from map(vars(value).get, names)
        yield value
