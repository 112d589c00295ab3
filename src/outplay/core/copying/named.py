"""Objects that the rules know by name, as in `self.turn is WHITE`, and that a copy must therefore share."""

from __future__ import annotations

import itertools
import types
from collections.abc import Iterator
from typing import Any

from outplay.core import bytecode, owners
from outplay.core.copying import anatomy
from outplay.core.reached_code import ReachedCode

PARTS_SEEN = 2000
"""Of each global."""

NUMBERS: dict[int, int] = {}
"""By the identity of each such object."""
_kept: list[Any] = []


def find_for(cls: type) -> None:
    """Note those that a class's code names and that nothing in it could change."""
    objects: list[Any] = []

    def look_into(value: Any) -> Iterator[Any]:
        for part in itertools.islice(anatomy.parts(value), PARTS_SEEN):
            if _is_users_object(part):
                objects.append(part)
                yield type(part)
            elif isinstance(part, type | types.FunctionType | types.ModuleType):
                yield part

    reached = ReachedCode(owners.is_users_module, look_into)
    reached.add([cls])
    if not objects or any("setattr" in code.co_names for code in reached.codes):
        return
    assigned = bytecode.attributes_set_by(code for code in reached.codes if code.co_name != "__init__")
    for obj in objects:
        if id(obj) not in NUMBERS and not any(_can_change(part, assigned) for part in anatomy.parts(obj)):
            _kept.append(obj)
            NUMBERS[id(obj)] = len(_kept)


def _can_change(obj: Any, assigned: set[str]) -> bool:
    if anatomy.is_frozen(type(obj)):
        return False
    return not anatomy.is_open_class(type(obj)) or not assigned.isdisjoint(dir(obj))


def _is_users_object(obj: Any) -> bool:
    return anatomy.is_open_class(type(obj)) and owners.is_users_module(type(obj).__module__)
