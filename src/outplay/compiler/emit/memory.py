"""Loads, stores and allocation.

Objects that rules make live on the stack if they cannot outlive the code that made them, and otherwise
in an arena that is emptied between calls. Nothing is freed, and nothing is reference counted.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from functools import partial

from outplay.compiler.emit import convert, flow, integers, values
from outplay.compiler.emit.builder import Builder, Effect
from outplay.compiler.emit.values import Const, Runtime, Value, typed
from outplay.compiler.types import kinds as t
from outplay.compiler.types.encode import contiguous_strides
from outplay.compiler.types.facts import Access, widen
from outplay.compiler.types.flags import Flag
from outplay.compiler.types.problems import (
    SHARED_STATE,
    Guess,
    Unsupported,
    Widening,
)
from outplay.compiler.types.structs import Machine

LARGEST_STACK_OBJECT = 256
FIRST_CAPACITY = 16

Alias = Hashable
"""Accesses under different aliases never touch the same bytes. None may touch any."""


def offset(b: Builder, address: str, distance: int | str) -> str:
    return address if distance == 0 else b.op(f"getelementptr i8, ptr {address}, i64 {distance}")


def read(b: Builder, part: str, address: str, alias: Alias) -> str:
    return b.op(f"load {part}, ptr {address}, align 1{b.program.alias_tag(alias)}")


def write(b: Builder, part: str, operand: str, address: str, alias: Alias) -> None:
    b.emit(f"store {part} {operand}, ptr {address}, align 1{b.program.alias_tag(alias)}")


def copy_bytes(b: Builder, target: str, source: str, size: int | str) -> None:
    b.external("void", "llvm.memcpy.p0.p0.i64", f"ptr {target}", f"ptr {source}", f"i64 {size}", "i1 false")


def zero_bytes(b: Builder, target: str, size: int | str) -> None:
    b.external("void", "llvm.memset.p0.i64", f"ptr {target}", "i8 0", f"i64 {size}", "i1 false")


def machine_field(b: Builder, name: str) -> tuple[str, Alias]:
    return offset(b, "%runtime", getattr(Machine, name).offset), ("field", Machine, name)


def follow(b: Builder, slot: str, alias: Alias) -> str:
    """The address that a slot refers to. It goes through an integer because it may be another object's."""
    target = b.op(f"add i64 {b.op(f'ptrtoint ptr {slot} to i64')}, {read(b, 'i64', slot, alias)}")
    return b.op(f"inttoptr i64 {target} to ptr")


def refer(b: Builder, slot: str, target: str, alias: Alias) -> None:
    here, there = (b.op(f"ptrtoint ptr {address} to i64") for address in (slot, target))
    write(b, "i64", b.op(f"sub i64 {there}, {here}"), slot, alias)


def load(b: Builder, kind: t.Type, address: str, alias: Alias) -> Value:
    return typed(kind, *load_parts(b, kind, address, alias).parts)


def load_parts(b: Builder, kind: t.Type, address: str, alias: Alias) -> Runtime:
    if kind is t.NEVER:
        b.fail("it reads something that was never stored")
    if isinstance(kind, t.Int | t.Symbol):
        number = kind.numbers if isinstance(kind, t.Symbol) else kind
        loaded = read(b, f"i{8 * number.size}", address, alias)
        if 8 * number.size < number.bits:
            loaded = b.op(f"{'sext' if number.low < 0 else 'zext'} i{8 * number.size} {loaded} to i64")
        return Runtime(kind, (loaded,))
    if kind is t.BOOL:
        return Runtime(kind, (b.op(f"trunc i8 {read(b, 'i8', address, alias)} to i1"),))
    if isinstance(kind, t.Tuple):
        parts: list[str] = []
        for item in kind.items:
            parts += load_parts(b, item, address, alias).parts
            address = offset(b, address, item.size)
        return Runtime(kind, tuple(parts))
    if isinstance(kind, t.Union):
        # Reading every member costs less than a branch, and the tag says which one is real.
        parts = [read(b, "i8", address, alias)]
        for member in kind.members:
            parts += load_parts(b, member, offset(b, address, 1), alias).parts
        return Runtime(kind, tuple(parts))
    if isinstance(kind, t.Array):
        return _load_array(b, kind, address, alias)
    if isinstance(kind, t.Mutable):
        return Runtime(kind, (address if kind.inline else follow(b, address, alias),))
    return Runtime(kind, tuple(read(b, part, address, alias) for part in kind.parts))


def _load_array(b: Builder, kind: t.Array, address: str, alias: Alias) -> Runtime:
    if kind.inline:
        shape = kind.usage.shape or ()
        return Runtime(kind, (address, *map(str, (*shape, *contiguous_strides(shape, kind.element.size)))))
    extents = [read(b, "i64", offset(b, address, 8 * index), alias) for index in range(1, len(kind.parts))]
    return Runtime(kind, (follow(b, address, alias), *extents))


def store(b: Builder, kind: t.Type, address: str, value: Value, alias: Alias) -> None:
    if isinstance(kind, t.Union):
        tagged = convert.coerce(b, value, kind)
        members = values.unflatten(kind.members, tagged.parts[1:])
        write(b, "i8", tagged.ref, address, alias)
        payload = offset(b, address, 1)

        def store_member(tag: int) -> None:
            used = kind.members[tag].size
            store(b, kind.members[tag], payload, members[tag], alias)
            if used < kind.size - 1:  # equal positions must have equal bytes
                write(b, f"i{8 * (kind.size - 1 - used)}", "0", offset(b, payload, used), alias)

        if tagged.ref.isdigit():
            store_member(int(tagged.ref))
        else:
            flow.switch(
                b, f"i8 {tagged.ref}", {tag: partial(store_member, tag) for tag in range(len(members))}
            )
        return
    lowered = convert.coerce(b, value, kind)
    if isinstance(kind, t.Tuple):
        for item, field in zip(kind.items, convert.unpack(lowered), strict=True):
            store(b, item, address, field, alias)
            address = offset(b, address, item.size)
    elif isinstance(kind, t.Mutable):
        refer(b, address, lowered.ref, alias)
        for index, extent in enumerate(lowered.parts[1:], 1):
            write(b, "i64", extent, offset(b, address, 8 * index), alias)
    elif lowered.parts:
        part, operand = kind.parts[0], lowered.ref
        if part.startswith("i") and part != f"i{8 * kind.size}":
            operand = b.op(f"{'zext' if kind is t.BOOL else 'trunc'} {part} {operand} to i{8 * kind.size}")
            part = f"i{8 * kind.size}"
        write(b, part, operand, address, alias)


def allocate(b: Builder, size: int | str) -> str:
    b.facts.flag(Flag.USES_ARENA)
    top, limit = machine_field(b, "arena_top"), machine_field(b, "arena_end")
    start = read(b, "ptr", *top)
    end = offset(b, start, size)
    b.require(b.op(f"icmp ule ptr {end}, {read(b, 'ptr', *limit)}"), "its temporary lists fill the arena")
    write(b, "ptr", end, *top)
    return start


def new_object(b: Builder, kind: t.Mutable, size: int | str) -> str:
    if not kind.usage.escapes and isinstance(size, int) and size <= LARGEST_STACK_OBJECT:
        return b.stack_slot(size)
    if not kind.marked:
        return allocate(b, size)
    mark = allocate(b, size + 1 if isinstance(size, int) else b.op(f"add i64 {size}, 1"))
    write(b, "i8", "0", mark, None)
    return offset(b, mark, 1)


def new_sequence(b: Builder, kind: t.Sequence, capacity: Value) -> Runtime:
    """An empty sequence with room for `capacity` elements. A fixed-length one must then be filled."""
    if kind.length is not None:
        return Runtime(kind, (new_object(b, kind, kind.body_size),))
    room = convert.lower(b, capacity).ref
    size: int | str
    if isinstance(capacity, Const):
        size = t.HEADER_SIZE + capacity.obj * kind.element.size
    else:
        b.require(b.op(f"icmp ule i64 {room}, {t.LENGTH.high}"), "a list is too long")
        size = b.op(f"add i64 {b.op(f'mul i64 {room}, {kind.element.size}')}, {t.HEADER_SIZE}")
    made = Runtime(kind, (new_object(b, kind, size),))
    set_length(b, made, Const(0))
    _set_storage(b, made, room, offset(b, made.ref, t.HEADER_SIZE))
    return made


def sequence_type(sequence: Runtime) -> t.Sequence:
    assert isinstance(sequence.type, t.Sequence)
    return sequence.type


def _alias(sequence: Runtime, part: str) -> Alias:
    return part, sequence_type(sequence).usage.number


def cursor(b: Builder, kept: Runtime) -> tuple[str, Alias]:
    """Where a kept generator counts the items taken from it. It never grows, so it needs no capacity."""
    return offset(b, kept.ref, 4), _alias(kept, "room")


def _set_storage(b: Builder, sequence: Runtime, capacity: str, elements: str) -> None:
    store(b, t.LENGTH, offset(b, sequence.ref, 4), Runtime(t.LENGTH, (capacity,)), _alias(sequence, "room"))
    refer(b, offset(b, sequence.ref, 8), elements, _alias(sequence, "data"))


def length(b: Builder, sequence: Runtime) -> Value:
    fixed = sequence_type(sequence).length
    note_read(b, sequence_type(sequence), None if fixed is None else "fixed length")
    return Const(fixed) if fixed is not None else load(b, t.LENGTH, sequence.ref, _alias(sequence, "length"))


def stamp(b: Builder, sequence: Runtime) -> list[str]:
    """Words that differ once a growable sequence has gained an entry, or lost one with `spend_room`."""
    return [
        convert.lower(b, length(b, sequence)).ref,
        _capacity(b, sequence),
        read(b, "i64", offset(b, sequence.ref, 8), _alias(sequence, "data")),
    ]


def spend_room(b: Builder, sequence: Runtime) -> None:
    """Give up one place of the capacity, so that a removal shows even after another entry is added."""
    smaller = b.external("i64", "llvm.usub.sat.i64", f"i64 {_capacity(b, sequence)}", "i64 1")
    store(b, t.LENGTH, offset(b, sequence.ref, 4), Runtime(t.LENGTH, (smaller,)), _alias(sequence, "room"))


def _capacity(b: Builder, sequence: Runtime) -> str:
    return load_parts(b, t.LENGTH, offset(b, sequence.ref, 4), _alias(sequence, "room")).ref


def set_length(b: Builder, sequence: Runtime, count: Value) -> None:
    if sequence_type(sequence).length is None:
        store(b, t.LENGTH, sequence.ref, count, _alias(sequence, "length"))


def element_address(b: Builder, sequence: Runtime, index: Value) -> str:
    kind = sequence_type(sequence)
    start = sequence.ref
    if kind.length is None:
        start = follow(b, offset(b, start, 8), _alias(sequence, "data"))
    position = convert.resize(b, convert.lower(b, index), 64)
    return b.op(f"getelementptr inbounds [{kind.element.size} x i8], ptr {start}, i64 {position}")


def get_element(b: Builder, sequence: Runtime, index: Value, in_order: bool = True) -> Value:
    note_read(b, sequence_type(sequence))
    if in_order:
        _note_order(b, sequence_type(sequence))
    return _element(b, sequence, index)


def _note_order(b: Builder, kind: t.Mutable) -> None:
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


def _element(b: Builder, sequence: Runtime, index: Value) -> Value:
    address = element_address(b, sequence, index)
    return load(b, sequence_type(sequence).element, address, _alias(sequence, "element"))


def admit(b: Builder, holder: t.Mutable, slot: t.Type, value: Value) -> tuple[Runtime, t.Type]:
    """Prepare a value for a slot of `holder`: gives the value, and the type that the slot must cover."""
    lowered = convert.lower(b, value)
    kinds = t.members(lowered.type)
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
    if held:
        note_reshape(b, holder)
    if holder.usage.narrow:
        return lowered, b.facts.join_all(map(_narrowed, kinds))
    return lowered, widen(lowered.type)


def _narrowed(kind: t.Type) -> t.Type:
    if isinstance(kind, t.Int) and not kind.dtype:
        return t.Int(t.BYTE.low, t.BYTE.high, maybe_bool=kind.maybe_bool)
    return widen(kind)


def put_element(b: Builder, sequence: Runtime, index: Value, value: Value) -> None:
    kind = sequence_type(sequence)
    value, needed = admit(b, kind, kind.element, value)
    b.facts.note_element(kind, needed)
    store(b, kind.element, element_address(b, sequence, index), value, _alias(sequence, "element"))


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
    for constant in b.program.constants_among(target.type.usage):
        here, start = (b.op(f"ptrtoint ptr {address} to i64") for address in (target.ref, constant))
        size = read(b, "i64", f"{constant}.size", None)
        b.require(b.op(f"icmp ugt i64 {b.op(f'sub i64 {here}, {start}')}, {size}"), SHARED_STATE)


def note_read(b: Builder, kind: t.Mutable, field: str | None = None) -> None:
    if kind.usage.mutated_at is not None:
        fields: list[str | None] = [field] if field or not kind.usage.fields else [*kind.usage.fields]
        b.accesses += [(False, (kind.usage.number, name)) for name in fields]


def note_write(b: Builder, target: Runtime, field: str | None = None, appends: bool = False) -> None:
    kind = target.type
    assert isinstance(kind, t.Mutable)
    if not appends:
        _note_order(b, kind)
    if target.ref in b.constructing:
        b.filled.append(kind)
        return
    note_changed(b, kind)
    require_not_constant(b, target)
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


def note_reshape(b: Builder, kind: t.Mutable) -> None:
    if kind.usage.in_position:
        b.effects.append(Effect.RESHAPE)


def push(b: Builder, sequence: Runtime, value: Value) -> None:
    kind = sequence_type(sequence)
    b.facts.note_length(kind, None)
    note_reshape(b, kind)
    count = load_parts(b, t.LENGTH, sequence.ref, _alias(sequence, "length"))
    capacity = _capacity(b, sequence)
    ready, b.block = b.fork(b.op(f"icmp ult i64 {count.ref}, {capacity}"), likely=True)
    larger = b.op(f"add i64 {b.op(f'shl i64 {capacity}, 1')}, {FIRST_CAPACITY}")
    elements = allocate(b, b.op(f"mul i64 {larger}, {kind.element.size}"))
    variables = dict(b.variables)
    _move_elements(b, sequence, count, elements)
    b.variables = variables  # what its loop carried is not there on the path that has room
    _set_storage(b, sequence, larger, elements)
    b.jump(ready)
    b.block = ready
    put_element(b, sequence, count, value)
    set_length(b, sequence, Runtime(t.LENGTH, (b.op(f"add i64 {count.ref}, 1"),)))


def _move_elements(b: Builder, sequence: Runtime, count: Runtime, target: str) -> None:
    element = sequence_type(sequence).element
    if not any(t.references(element)):
        copy_bytes(
            b, target, element_address(b, sequence, Const(0)), b.op(f"mul i64 {count.ref}, {element.size}")
        )
        return

    def move(index: Value) -> None:  # references are relative, so each is written again
        slot = offset(b, target, b.op(f"mul i64 {convert.lower(b, index).ref}, {element.size}"))
        store(b, element, slot, _element(b, sequence, index), None)

    flow.count_up(b, lambda: count, move)
