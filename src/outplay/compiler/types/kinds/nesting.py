"""Walks over the types that a type holds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from outplay.compiler.types.kinds.immutable import Tuple, Type, Union, members
from outplay.compiler.types.kinds.mutable import Mutable, Sequence, Usage


def references(kind: Type) -> Iterator[Mutable]:
    """The mutable objects that a value of this type points at directly."""
    if isinstance(kind, Mutable):
        yield kind
    elif isinstance(kind, Tuple | Union):
        for part in kind.items if isinstance(kind, Tuple) else kind.members:
            yield from references(part)


def contents(kind: Mutable) -> Iterator[Mutable]:
    for inner in (kind.usage.element, *kind.usage.fields.values()):
        yield from references(inner)


def nested(kind: Type) -> list[Type]:
    """The type itself and all that its values hold, without the unions."""
    found = list(members(kind))
    for outer in found:
        inner = (outer.usage.element, *outer.usage.fields.values()) if isinstance(outer, Mutable) else ()
        for part in outer.items if isinstance(outer, Tuple) else inner:
            found.extend(member for member in members(part) if member not in found)
    return found


def slots_for(usage: Usage, held: Iterable[Mutable]) -> int:
    """Roughly how many places among these objects and under them can hold one of this usage."""
    return sum(
        1 if kind.usage is usage else slots_for(usage, contents(kind)) * (1 + isinstance(kind, Sequence))
        for kind in held
    )


def reachable(kind: Type) -> list[Mutable]:
    found = list(dict.fromkeys(references(kind)))
    for outer in found:
        found.extend(inner for inner in contents(outer) if inner not in found)
    return found
