"""The headers and elements of lists and the other sequences: making, reading, writing and growing them."""

from __future__ import annotations

from outplay.compiler.emit import convert, looping, memory, stores, tracking
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.memory import Alias
from outplay.compiler.emit.values import Const, Runtime, Value
from outplay.compiler.types import kinds as t

FIRST_CAPACITY = 16


def new_sequence(b: Builder, kind: t.Sequence, capacity: Value) -> Runtime:
    """An empty sequence with room for `capacity` elements. A fixed-length one must then be filled."""
    if kind.length is not None:
        return Runtime(kind, (memory.new_object(b, kind, kind.body_size),))
    room = convert.lower(b, capacity).ref
    size: int | str
    if isinstance(capacity, Const):
        size = t.HEADER_SIZE + capacity.obj * kind.element.size
    else:
        b.require(b.op(f"icmp ule i64 {room}, {t.LENGTH.high}"), "a list is too long")
        size = b.op(f"add i64 {b.op(f'mul i64 {room}, {kind.element.size}')}, {t.HEADER_SIZE}")
    made = Runtime(kind, (memory.new_object(b, kind, size),))
    set_length(b, made, Const(0))
    _set_storage(b, made, room, memory.offset(b, made.ref, t.HEADER_SIZE))
    return made


def from_tuple(b: Builder, short: Runtime, kind: t.Sequence) -> Runtime:
    """A tuple that is held by value, as a long one."""
    assert isinstance(short.type, t.Tuple)
    count = Const(len(short.type.items))
    made = new_sequence(b, kind, count)
    for index, item in enumerate(convert.unpack(short)):
        put_element(b, made, Const(index), item)
    set_length(b, made, count)
    return made


def sequence_type(sequence: Runtime) -> t.Sequence:
    assert isinstance(sequence.type, t.Sequence)
    return sequence.type


def _alias(sequence: Runtime, part: str) -> Alias:
    return part, sequence_type(sequence).usage.number


def cursor(b: Builder, kept: Runtime) -> tuple[str, Alias]:
    """Where a kept generator counts the items taken from it. It never grows, so it needs no capacity."""
    return memory.offset(b, kept.ref, 4), _alias(kept, "room")


def _set_storage(b: Builder, sequence: Runtime, capacity: str, elements: str) -> None:
    stores.store(
        b,
        t.LENGTH,
        memory.offset(b, sequence.ref, 4),
        Runtime(t.LENGTH, (capacity,)),
        _alias(sequence, "room"),
    )
    memory.refer(b, memory.offset(b, sequence.ref, 8), elements, _alias(sequence, "data"))


def length(b: Builder, sequence: Runtime) -> Value:
    fixed = sequence_type(sequence).length
    tracking.note_read(b, sequence_type(sequence), None if fixed is None else "fixed length")
    return (
        Const(fixed)
        if fixed is not None
        else memory.load(b, t.LENGTH, sequence.ref, _alias(sequence, "length"))
    )


def stamp(b: Builder, sequence: Runtime) -> list[str]:
    """Words that differ once a growable sequence has gained an entry, or lost one with `spend_room`."""
    return [
        convert.lower(b, length(b, sequence)).ref,
        _capacity(b, sequence),
        memory.read(b, "i64", memory.offset(b, sequence.ref, 8), _alias(sequence, "data")),
    ]


def spend_room(b: Builder, sequence: Runtime) -> None:
    """Give up one place of the capacity, so that a removal shows even after another entry is added."""
    smaller = b.external("i64", "llvm.usub.sat.i64", f"i64 {_capacity(b, sequence)}", "i64 1")
    stores.store(
        b,
        t.LENGTH,
        memory.offset(b, sequence.ref, 4),
        Runtime(t.LENGTH, (smaller,)),
        _alias(sequence, "room"),
    )


def _capacity(b: Builder, sequence: Runtime) -> str:
    return memory.load_parts(b, t.LENGTH, memory.offset(b, sequence.ref, 4), _alias(sequence, "room")).ref


def set_length(b: Builder, sequence: Runtime, count: Value) -> None:
    if sequence_type(sequence).length is None:
        stores.store(b, t.LENGTH, sequence.ref, count, _alias(sequence, "length"))


def element_address(b: Builder, sequence: Runtime, index: Value) -> str:
    kind = sequence_type(sequence)
    start = sequence.ref
    if kind.length is None:
        start = memory.follow(b, memory.offset(b, start, 8), _alias(sequence, "data"))
    position = convert.resize(b, convert.lower(b, index), 64)
    return b.op(f"getelementptr inbounds [{kind.element.size} x i8], ptr {start}, i64 {position}")


def get_element(b: Builder, sequence: Runtime, index: Value, in_order: bool = True) -> Value:
    tracking.note_read(b, sequence_type(sequence))
    if in_order:
        tracking.note_order(b, sequence_type(sequence))
    return _element(b, sequence, index)


def _element(b: Builder, sequence: Runtime, index: Value) -> Value:
    address = element_address(b, sequence, index)
    return memory.load(b, sequence_type(sequence).element, address, _alias(sequence, "element"))


def put_element(b: Builder, sequence: Runtime, index: Value, value: Value) -> None:
    kind = sequence_type(sequence)
    value, needed = stores.admit(b, kind, kind.element, value)
    b.facts.note_element(kind, needed)
    stores.store(b, kind.element, element_address(b, sequence, index), value, _alias(sequence, "element"))


def push(b: Builder, sequence: Runtime, value: Value) -> None:
    kind = sequence_type(sequence)
    b.facts.note_length(kind, None)
    tracking.note_reshape(b, kind)
    count = memory.load_parts(b, t.LENGTH, sequence.ref, _alias(sequence, "length"))
    capacity = _capacity(b, sequence)
    ready, b.block = b.fork(b.op(f"icmp ult i64 {count.ref}, {capacity}"), likely=True)
    larger = b.op(f"add i64 {b.op(f'shl i64 {capacity}, 1')}, {FIRST_CAPACITY}")
    elements = memory.allocate(b, b.op(f"mul i64 {larger}, {kind.element.size}"))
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
        memory.copy_bytes(
            b, target, element_address(b, sequence, Const(0)), b.op(f"mul i64 {count.ref}, {element.size}")
        )
        return

    def move(index: Value) -> None:  # references are relative, so each is written again
        slot = memory.offset(b, target, b.op(f"mul i64 {convert.lower(b, index).ref}, {element.size}"))
        stores.store(b, element, slot, _element(b, sequence, index), None)

    looping.count_up(b, lambda: count, move)
