"""Walks over the types that a type holds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from outplay.compiler.types.kinds.immutable import Tuple, Type, Union, members
from outplay.compiler.types.kinds.mutable import ELEMENTS, Mutable, Sequence, Usage

Contents = Callable[[Mutable], Iterable[Mutable]]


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


def seen_contents(kind: Mutable) -> Iterator[Mutable]:
    """Those that the rules can get at through it."""
    for name, inner in ((ELEMENTS, kind.usage.element), *kind.usage.fields.items()):
        if name in kind.usage.seen:
            yield from references(inner)


def reachable(kind: Type, inside: Contents = contents) -> list[Mutable]:
    found = list(dict.fromkeys(references(kind)))
    for outer in found:
        found.extend(inner for inner in inside(outer) if inner not in found)
    return found


def leads_back(kind: Mutable, inside: Contents = contents) -> bool:
    return any(kind in reachable(inner, inside) for inner in inside(kind))


def met_twice(kind: Type, inside: Contents = contents) -> set[Usage]:
    """The usages of the objects that a walk from a value of this type may come to more than once."""
    once: set[Usage] = set()
    twice: set[Usage] = set()
    pending = [(held, False) for held in references(kind)]
    while pending:
        held, is_repeated = pending.pop()
        if held.usage not in twice:
            is_repeated |= held.usage in once
            (twice if is_repeated else once).add(held.usage)
            pending += [(inner, is_repeated or isinstance(held, Sequence)) for inner in inside(held)]
    return twice


def changes_within(kind: Type, inside: Contents = contents) -> bool:
    return any(held.usage.mutated_at is not None for held in reachable(kind, inside))


def has_references(kind: Type) -> bool:
    """Whether a value has parts that lie outside its slot."""
    return any(not inner.inline for inner in reachable(kind))
