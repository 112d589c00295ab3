"""Notes which objects the code reads and changes, and whether it depends on their order."""

from __future__ import annotations

from collections.abc import Iterable

from outplay.compiler.emit import convert, memory
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.translation import Effect
from outplay.compiler.emit.values import Const, Runtime, Value
from outplay.compiler.types import kinds as t
from outplay.compiler.types.facts import Access
from outplay.compiler.types.flags import Flag
from outplay.compiler.types.problems import SHARED_STATE


def note_order(b: Builder, kind: t.Mutable) -> None:
    if kind.usage.shuffled:
        b.facts.note(kind, "order_read", True)


def can_shuffle(kind: t.Mutable | None) -> bool:
    if not isinstance(kind, t.Sequence) or kind.cls is not list:
        return False
    return not (kind.usage.order_read or kind.usage.stored or kind.usage.in_position)


def shuffle(b: Builder, kind: t.Mutable | None) -> bool:
    """Let it be filled in any order, if it is a list whose order nothing has been seen to read."""
    if kind is not None and can_shuffle(kind):
        b.facts.note(kind, "shuffled", True)
    return can_shuffle(kind)


def note_identity(b: Builder, kind: t.Mutable) -> None:
    """From now on it matters whether two of these objects are one."""
    note_changed(b, kind)
    b.facts.note(kind, "compared", True)


def note_changed(b: Builder, kind: t.Mutable) -> None:
    if kind.usage.mutated_at is None:
        b.facts.note(kind, "mutated_at", b.location)


def require_not_constant(b: Builder, target: Runtime) -> None:
    """A module's list can share its type with lists that the rules make and change."""
    assert isinstance(target.type, t.Mutable)
    for constant in b.program.constants.among(target.type.usage):
        size = memory.read(b, "i64", f"{constant}.size", None)
        is_outside = b.op(f"icmp ugt i64 {memory.distance(b, constant, target.ref)}, {size}")
        b.require(is_outside, SHARED_STATE)


def note_read(b: Builder, kind: t.Mutable, field: str | None = None) -> None:
    if kind.usage.mutated_at is not None:
        fields: list[str | None] = [field] if field or not kind.usage.fields else [*kind.usage.fields]
        b.accesses += [(False, (kind.usage.number, name)) for name in fields]


def note_write(b: Builder, target: Runtime, field: str | None = None, appends: bool = False) -> None:
    kind = target.type
    assert isinstance(kind, t.Mutable)
    if not appends:
        note_order(b, kind)
    if target.ref in b.constructing:
        b.filled.append(kind)
        return
    note_changed(b, kind)
    require_not_constant(b, target)
    b.program.writes.setdefault(kind.usage.number, {})[b.location] = None
    b.accesses.append((True, (kind.usage.number, field)))
    if field is not None:
        b.facts.flag(Flag.ASSIGNED, (kind.usage.number, field))
    b.effects += [Effect.WRITE, Effect.TOUCH] if kind.usage.in_position else [Effect.WRITE]


def changing_accesses(b: Builder, since: int, holders: Iterable[Value]) -> list[Access]:
    """The latest accesses to those parts of these values that the rules change, here or elsewhere."""
    kinds = [convert.lower(b, holder).type for holder in holders if not isinstance(holder, Const)]
    held = {part.usage.number for kind in kinds for part in t.reachable(kind)}
    return [
        (writes, (number, field))
        for writes, (number, field) in b.accesses[since:]
        if number in held and (field is None or b.facts.has(Flag.ASSIGNED, (number, field)))
    ]


def note_seen(b: Builder, kind: t.Mutable, part: str) -> None:
    """Something may come to depend on this part, so it belongs in keys."""
    b.facts.note_seen(kind, part)
    if isinstance(kind, t.Sequence) and kind.is_keyed:  # whether an entry adds to it depends on the others
        b.facts.note_seen(kind, t.ELEMENTS)
