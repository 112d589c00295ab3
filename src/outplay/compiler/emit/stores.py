"""Puts values into slots of memory, whose types must grow to hold them."""

from __future__ import annotations

from functools import partial

from outplay.compiler.emit import convert, flow, integers, memory, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.memory import Alias
from outplay.compiler.emit.values import Runtime, Value
from outplay.compiler.types import kinds as t
from outplay.compiler.types.facts import widen
from outplay.compiler.types.problems import Guess, Unsupported, Widening


def store(b: Builder, kind: t.Type, address: str, value: Value, alias: Alias) -> None:
    if isinstance(kind, t.Union):
        tagged = flow.coerce(b, value, kind)
        members = values.unflatten(kind.members, tagged.parts[1:])
        memory.write(b, "i8", tagged.ref, address, alias)
        payload = memory.offset(b, address, 1)

        def store_member(tag: int) -> None:
            used = kind.members[tag].size
            store(b, kind.members[tag], payload, members[tag], alias)
            if used < kind.size - 1:  # equal positions must have equal bytes
                memory.write(b, f"i{8 * (kind.size - 1 - used)}", "0", memory.offset(b, payload, used), alias)

        if tagged.ref.isdigit():
            store_member(int(tagged.ref))
        else:
            flow.switch(
                b, f"i8 {tagged.ref}", {tag: partial(store_member, tag) for tag in range(len(members))}
            )
        return
    lowered = flow.coerce(b, value, kind)
    if isinstance(kind, t.Tuple):
        for item, field in zip(kind.items, convert.unpack(lowered), strict=True):
            store(b, item, address, field, alias)
            address = memory.offset(b, address, item.size)
    elif isinstance(kind, t.Mutable):
        memory.refer(b, address, lowered.ref, alias)
        for index, extent in enumerate(lowered.parts[1:], 1):
            memory.write(b, "i64", extent, memory.offset(b, address, 8 * index), alias)
    elif kind is t.SHORT_FLOAT:
        memory.write(b, "float", b.op(f"fptrunc double {lowered.ref} to float"), address, alias)
    elif lowered.parts:
        part, operand = kind.parts[0], lowered.ref
        if part.startswith("i") and part != f"i{8 * kind.size}":
            operand = b.op(f"{'zext' if kind is t.BOOL else 'trunc'} {part} {operand} to i{8 * kind.size}")
            part = f"i{8 * kind.size}"
        memory.write(b, part, operand, address, alias)


def admit(b: Builder, holder: t.Mutable, slot: t.Type, value: Value) -> tuple[Runtime, t.Type]:
    """Prepare a value for a slot of `holder`: gives the value, and the type that the slot must cover."""
    lowered = convert.lower(b, value)
    kinds = t.members(lowered.type)
    if isinstance(holder, t.Sequence) and holder.cls is bytearray:
        return flow.coerce(b, flow.split(b, lowered, lambda member: _octet(b, member)), t.OCTET), t.OCTET
    if holder.usage.narrow:
        wider = Widening(Guess.BYTE_ELEMENTS, holder.usage.narrow)
        lowered = convert.lower(
            b, flow.split(b, lowered, lambda member: integers.squeeze(b, member, t.BYTE, wider))
        )
    held = [*t.references(lowered.type), *t.references(slot)]  # what is overwritten may still be in use
    for reference in held:
        if isinstance(reference, t.Sequence) and reference.cls in (t.KeptGenerator, t.KeptView):
            raise Unsupported(f"it stores a {reference.family}", "make a list of it")
        b.facts.note_escape(reference, stored=True)
    if holder.usage.narrow:
        return lowered, b.facts.join_all(map(_narrowed, kinds))
    return lowered, widen(lowered.type)


def _octet(b: Builder, value: Value) -> Value:
    number = convert.lower(b, value)
    if number.type is not t.BOOL and (not isinstance(number.type, t.Int) or number.type.dtype == "bool"):
        raise Unsupported(f"it puts a {values.name_of(value)} in a bytearray", "use int() on it")
    return integers.narrow(b, number, t.OCTET, "a byte is out of range")


def _narrowed(kind: t.Type) -> t.Type:
    if isinstance(kind, t.Int) and not kind.dtype:
        return t.Int(t.BYTE.low, t.BYTE.high, maybe_bool=kind.maybe_bool)
    return widen(kind)
