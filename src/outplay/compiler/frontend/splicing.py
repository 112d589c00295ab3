"""Slices, copies and sums of sequences, whose length is known before they are filled."""

from __future__ import annotations

from collections.abc import Sequence

from outplay.compiler.emit import convert, headers, looping, memory, sequences, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Runtime, Value
from outplay.compiler.frontend import containers, iteration
from outplay.compiler.types import kinds as t

_PLAIN = (list, tuple, str, bytearray)


def joined(b: Builder, cls: type, parts: Sequence[Value]) -> Value:
    """A new sequence of the items of each part in turn."""
    if cls in _PLAIN and None in map(iteration.fixed_length, parts) and all(map(_lies_ready, parts)):
        pieces = [iteration.indexed(b, part) for part in parts]
        if None not in pieces:
            return spliced(b, cls, [piece for piece in pieces if piece])
    return containers.gather(b, cls, parts[0] if len(parts) == 1 else iteration.chain(b, list(parts)))


def _lies_ready(part: Value) -> bool:
    if isinstance(values.type_of(part), t.Symbol) or (isinstance(part, Const) and type(part.obj) is str):
        return True
    return containers.container_class(part) in _PLAIN and not containers.may_shuffle(part)


def spliced(b: Builder, cls: type, pieces: Sequence[iteration.Indexed]) -> Value:
    """Getting an item must run none of the game's code, which might change a length."""
    if len(pieces) == 1 and pieces[0].fixed is not None:
        return containers.gather(b, cls, iteration.stream_of(b, pieces[0]))
    lengths = [convert.lower(b, piece.length()) for piece in pieces]
    counts = [convert.resize(b, length, 64) for length in lengths]
    starts = ["0"]
    for count in counts:
        starts.append(b.op(f"add i64 {starts[-1]}, {count}"))
    made = containers.new(b, cls, None, room := Runtime(t.NATURAL, (starts[-1],)))
    for piece, start, length in zip(pieces, starts, lengths, strict=False):
        _fill(b, made, piece, start, length)
    sequences.set_length(b, made, room)
    return made


def _fill(b: Builder, made: Runtime, piece: iteration.Indexed, start: str, length: Runtime) -> None:
    def put(index: Value) -> None:
        place = Runtime(t.NATURAL, (b.op(f"add i64 {start}, {convert.lower(b, index).ref}"),))
        sequences.put_element(b, made, place, piece.item(index))

    before = b.checkpoint()
    variables, assigned, b.assigned_in_loop = dict(b.variables), b.assigned_in_loop, ()
    try:
        looping.count_up(b, lambda: length, put)
    finally:
        b.variables, b.assigned_in_loop = variables, assigned
    if piece.origin is not None and _have_the_same_bytes(made, source := piece.origin[0]):
        b.roll_back(before)  # the loop has noted all that is read and written
        first = headers.element(b, source, convert.resize(b, convert.lower(b, piece.origin[1]), 64))
        size = headers.size_of(b, made, convert.resize(b, length, 64))
        memory.copy_bytes(b, headers.element(b, made, start), first, size)


def _have_the_same_bytes(made: Runtime, source: Runtime) -> bool:
    own, other = (headers.sequence_type(each).element for each in (made, source))
    if isinstance(own, t.Symbol) and isinstance(other, t.Symbol):
        return own.size == other.size
    return own == other and not any(t.references(own))
