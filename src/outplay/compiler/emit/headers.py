"""Where the parts of a sequence lie. Nothing here is noted, checked or journalled."""

from __future__ import annotations

from outplay.compiler.emit import memory
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.memory import Alias
from outplay.compiler.emit.values import Runtime
from outplay.compiler.types import kinds as t
from outplay.compiler.types import set_order

SPARE_ROOM = 16
_FIELDS = {"length": (0, "i32"), "room": (4, "i32"), "data": (8, "i64"), "extra": (t.HEADER_SIZE, "i64")}
"""The extra word is a dict's or a set's index, or the room before a deque."""


def sequence_type(sequence: Runtime) -> t.Sequence:
    assert isinstance(sequence.type, t.Sequence)
    return sequence.type


def alias(sequence: Runtime, part: str) -> Alias:
    return part, sequence_type(sequence).usage.number


def field(b: Builder, sequence: Runtime, name: str) -> tuple[str, Alias]:
    return memory.offset(b, sequence.ref, _FIELDS[name][0]), alias(sequence, name)


def read(b: Builder, sequence: Runtime, name: str) -> str:
    found = memory.read(b, _FIELDS[name][1], *field(b, sequence, name))
    return found if _FIELDS[name][1] == "i64" else b.op(f"zext i32 {found} to i64")


def write(b: Builder, sequence: Runtime, name: str, word: str) -> None:
    part = _FIELDS[name][1]
    memory.write(
        b, part, word if part == "i64" else b.op(f"trunc i64 {word} to i32"), *field(b, sequence, name)
    )


def count(b: Builder, sequence: Runtime) -> str:
    fixed = sequence_type(sequence).length
    return read(b, sequence, "length") if fixed is None else str(fixed)


def elements(b: Builder, sequence: Runtime) -> str:
    is_fixed = sequence_type(sequence).length is not None
    return sequence.ref if is_fixed else memory.follow(b, *field(b, sequence, "data"))


def size_of(b: Builder, sequence: Runtime, places: str) -> str:
    return b.op(f"mul i64 {places}, {sequence_type(sequence).element.size}")


def past(b: Builder, sequence: Runtime, start: str, places: str) -> str:
    size = sequence_type(sequence).element.size
    return b.op(f"getelementptr inbounds [{size} x i8], ptr {start}, i64 {places}")


def element(b: Builder, sequence: Runtime, index: str) -> str:
    return past(b, sequence, elements(b, sequence), index)


def set_storage(b: Builder, sequence: Runtime, capacity: str, start: str) -> None:
    write(b, sequence, "room", capacity)
    address, own = field(b, sequence, "data")
    memory.refer(b, address, start, own)


def begin(b: Builder, sequence: Runtime, length: str, capacity: str, start: str) -> None:
    """Fill in a new header."""
    write(b, sequence, "length", length)
    set_storage(b, sequence, capacity, start)
    if sequence_type(sequence).body_size > t.HEADER_SIZE:
        write(b, sequence, "extra", "0")


def roomy(b: Builder, length: str) -> str:
    """The capacity that a sequence of this length grows to."""
    return b.op(f"add i64 {b.op(f'shl i64 {length}, 1')}, {SPARE_ROOM}")


def set_table(b: Builder, members: Runtime) -> tuple[str, str]:
    """The address of a tabled set's table, and the number of its slots."""
    table = memory.follow(b, *field(b, members, "extra"))
    return table, b.op(f"add i64 {table_word(b, table, str(set_order.MASK))}, 1")


def table_word(b: Builder, table: str, cell: str) -> str:
    return memory.read(b, "i64", b.op(f"getelementptr i64, ptr {table}, i64 {cell}"), None)


def slot_cell(b: Builder, slot: str, first: int) -> str:
    return b.op(f"add i64 {b.op(f'shl i64 {slot}, 1')}, {first}")


def tally(b: Builder, sequence: Runtime) -> str:
    """The address of the hash of its entries, which is 0 until it is asked for."""
    return memory.offset(b, sequence.ref, -t.MARK_SIZE - t.TALLY_SIZE)
