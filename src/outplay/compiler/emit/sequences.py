"""Lists and the other sequences: making them, and reading, writing and moving their elements."""

from __future__ import annotations

from collections import deque

from outplay.compiler.emit import convert, flow, headers, looping, memory, stores, tracking
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.headers import sequence_type as sequence_type
from outplay.compiler.emit.heap import barrier, slots
from outplay.compiler.emit.memory import Alias
from outplay.compiler.emit.values import Const, Runtime, Value
from outplay.compiler.types import kinds as t

FIRST_CAPACITY = 16


def _word(b: Builder, number: Value) -> str:
    return convert.resize(b, convert.lower(b, number), 64)


def new_sequence(b: Builder, kind: t.Sequence, capacity: Value) -> Runtime:
    """An empty sequence with room for `capacity` elements. A fixed-length one must then be filled."""
    if kind.length is not None:
        return Runtime(kind, (memory.new_object(b, kind, kind.body_size),))
    room = convert.lower(b, capacity).ref
    size: int | str
    if isinstance(capacity, Const):
        size = kind.body_size + capacity.obj * kind.element.size
    else:
        b.require(b.op(f"icmp ule i64 {room}, {t.LENGTH.high}"), "a list is too long")
        size = b.op(f"add i64 {b.op(f'mul i64 {room}, {kind.element.size}')}, {kind.body_size}")
    made = Runtime(kind, (memory.new_object(b, kind, size),))
    headers.begin(b, made, "0", room, memory.offset(b, made.ref, kind.body_size))
    return made


def reserve(b: Builder, empty: Runtime, room: str) -> None:
    def enlarge() -> None:
        b.require(b.op(f"icmp ule i64 {room}, {t.LENGTH.high}"), "a list is too long")
        headers.set_storage(b, empty, room, memory.allocate(b, headers.size_of(b, empty, room)))

    flow.when(b, b.op(f"icmp ugt i64 {room}, {headers.read(b, empty, 'room')}"), enlarge)


def from_tuple(b: Builder, short: Runtime, kind: t.Sequence) -> Runtime:
    """A tuple that is held by value, as a long one."""
    assert isinstance(short.type, t.Tuple)
    count = Const(len(short.type.items))
    made = new_sequence(b, kind, count)
    for index, item in enumerate(convert.unpack(short)):
        put_element(b, made, Const(index), item)
    set_length(b, made, count)
    return made


def cursor(b: Builder, kept: Runtime) -> tuple[str, Alias]:
    """Where a kept generator counts the items taken from it. It never grows, so it needs no capacity."""
    return headers.field(b, kept, "room")


def length(b: Builder, sequence: Runtime, is_seen: bool = True) -> Value:
    kind = sequence_type(sequence)
    tracking.note_read(b, kind, None if kind.length is None else "fixed length")
    if is_seen:
        tracking.note_seen(b, kind, t.LENGTH_SEEN)
    return Runtime(t.LENGTH, (headers.count(b, sequence),)) if kind.length is None else Const(kind.length)


def stamp(b: Builder, sequence: Runtime) -> list[str]:
    """Words that differ once a growable sequence has gained an entry, or lost one."""
    return [
        _word(b, length(b, sequence)),
        headers.read(b, sequence, "room"),
        headers.read(b, sequence, "data"),
    ]


def set_length(b: Builder, sequence: Runtime, count: Value) -> None:
    """Of one that has just been made and filled."""
    if sequence_type(sequence).length is None:
        headers.write(b, sequence, "length", _word(b, count))


def get_element(
    b: Builder, sequence: Runtime, index: Value, in_order: bool = True, is_seen: bool = True
) -> Value:
    kind = sequence_type(sequence)
    tracking.note_read(b, kind)
    if is_seen:
        tracking.note_seen(b, kind, t.ELEMENTS)
    if in_order:
        tracking.note_order(b, kind)
    address = headers.element(b, sequence, _word(b, index))
    return memory.load(b, kind.element, address, headers.alias(sequence, "element"))


def _admitted(b: Builder, kind: t.Sequence, value: Value) -> Value:
    value, needed = stores.admit(b, kind, kind.element, value)
    b.facts.note_element(kind, needed)
    return value


def put_element(b: Builder, sequence: Runtime, index: Value, value: Value) -> None:
    kind, place = sequence_type(sequence), _word(b, index)
    value = _admitted(b, kind, value)
    address = headers.element(b, sequence, place)
    with barrier.replacing(b, sequence, kind.element, address, t.ELEMENTS, place):
        stores.store(b, kind.element, address, value, headers.alias(sequence, "element"))


def _put_beyond(b: Builder, sequence: Runtime, address: str, value: Value) -> None:
    """The place is free now, but was not in a position that the journal may lead back to."""
    element = sequence_type(sequence).element
    barrier.save(b, sequence, address, element.size)
    stores.store(b, element, address, value, headers.alias(sequence, "element"))


def _resizing(b: Builder, sequence: Runtime, header_bytes: int | None = None) -> t.Sequence:
    kind = sequence_type(sequence)
    b.facts.note_length(kind, None)
    barrier.save(b, sequence, sequence.ref, header_bytes or kind.body_size)
    return kind


def push(b: Builder, sequence: Runtime, value: Value) -> None:
    value = _admitted(b, _resizing(b, sequence, 8), value)
    count = headers.count(b, sequence)
    ready, b.block = b.fork(b.op(f"icmp ult i64 {count}, {headers.read(b, sequence, 'room')}"), likely=True)
    _relocate(b, sequence, count, "0")
    b.jump(ready)
    b.block = ready
    _put_beyond(b, sequence, address := headers.element(b, sequence, count), value)
    headers.write(b, sequence, "length", b.op(f"add i64 {count}, 1"))
    barrier.appended(b, sequence, address, count)


def _relocate(b: Builder, sequence: Runtime, count: str, before: str) -> None:
    """Move the elements to a larger place, with so much room before them."""
    kind, capacity = _resizing(b, sequence), headers.roomy(b, count)
    storage = memory.allocate(b, headers.size_of(b, sequence, b.op(f"add i64 {before}, {capacity}")))
    start = headers.past(b, sequence, storage, before)
    _move(b, sequence, start, headers.elements(b, sequence), count)
    headers.set_storage(b, sequence, capacity, start)
    if kind.cls is deque:
        headers.write(b, sequence, "extra", before)


def _move(b: Builder, sequence: Runtime, target: str, source: str, count: str) -> None:
    element = sequence_type(sequence).element
    memory.move_bytes(b, target, source, headers.size_of(b, sequence, count))

    def mend(kind: t.Mutable, slot: str) -> None:  # a reference is counted from its own address
        reference = b.op(f"add i64 {memory.read(b, 'i64', slot, None)}, {memory.distance(b, target, source)}")
        memory.write(b, "i64", reference, slot, None)

    if not slots.is_plain(element):
        b.facts.note_escape(element, stored=True)
        looping.count_words(
            b, count, lambda i: slots.each_object(b, element, headers.past(b, sequence, target, i), mend)
        )


def shift(b: Builder, sequence: Runtime, target: Value, source: Value, count: Value) -> None:
    """Move a run of elements to another index."""
    places = _word(b, count)

    def move() -> None:
        to, origin = (headers.element(b, sequence, _word(b, index)) for index in (target, source))
        barrier.save(b, sequence, to, headers.size_of(b, sequence, places))
        _move(b, sequence, to, origin, places)
        barrier.renumbered(b, sequence)

    flow.when(b, b.op(f"icmp sgt i64 {places}, 0"), move)


def shorten(b: Builder, sequence: Runtime, count: Value) -> None:
    kind = _resizing(b, sequence, 8)
    barrier.cutting(b, sequence, _word(b, count))
    if issubclass(kind.cls, dict | deque):  # a loop over it must notice, even after another entry is added
        room = b.external("i64", "llvm.usub.sat.i64", f"i64 {headers.read(b, sequence, 'room')}", "i64 1")
        headers.write(b, sequence, "room", room)
    headers.write(b, sequence, "length", _word(b, count))


def _move_start(b: Builder, sequence: Runtime, places: int) -> None:
    for name in ("length", "room"):
        headers.write(b, sequence, name, b.op(f"sub i64 {headers.read(b, sequence, name)}, {places}"))
    moved = places * sequence_type(sequence).element.size
    headers.write(b, sequence, "data", b.op(f"add i64 {headers.read(b, sequence, 'data')}, {moved}"))
    if sequence_type(sequence).cls is deque:
        headers.write(b, sequence, "extra", b.op(f"add i64 {headers.read(b, sequence, 'extra')}, {places}"))
    barrier.renumbered(b, sequence)


def drop_first(b: Builder, sequence: Runtime) -> None:
    _resizing(b, sequence)
    _move_start(b, sequence, 1)


def push_first(b: Builder, queue: Runtime, value: Value) -> None:
    value, count = _admitted(b, _resizing(b, queue), value), headers.count(b, queue)
    is_cramped = b.op(f"icmp eq i64 {headers.read(b, queue, 'extra')}, 0")
    flow.when(b, is_cramped, lambda: _relocate(b, queue, count, headers.roomy(b, count)))
    _move_start(b, queue, -1)
    _put_beyond(b, queue, headers.elements(b, queue), value)
