"""Loops over sets, in Python's order wherever the order can matter.

Such a set is *tabled*: beside its entries it has the very hash table that CPython would. So has any set that
passes its order on to one. This is the table's memory, and `tabled` has the operations.
"""

from __future__ import annotations

from outplay.compiler.emit import convert, flow, headers, memory, sequences, stores
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.heap import barrier, terms
from outplay.compiler.emit.values import Const, Runtime, Value, untyped_intrinsic
from outplay.compiler.frontend import calls, iteration
from outplay.compiler.library import python_hashes
from outplay.compiler.types import kinds as t
from outplay.compiler.types import set_order, set_tables
from outplay.compiler.types.describe import has_passing_order
from outplay.compiler.types.flags import Flag
from outplay.compiler.types.problems import Unsupported

TABLE = t.Pointer(int, many=True)


def note_constant_order(b: Builder, members: object) -> None:
    b.facts.flag(Flag.CONSTANT_ORDER_READ)
    if has_passing_order(members):
        b.program.guards.unrepeatable = "the order of a set"


def in_python_order(b: Builder, container: Runtime) -> Value:
    from outplay.compiler.library import tabled

    usage = sequences.sequence_type(container).usage
    if usage.built or usage.in_position or usage.order_lost:
        return calls.call_python(b, tabled.members, _tabled(b, container))
    b.facts.flag(Flag.CONSTANT_ORDER_READ)  # constants are laid out in their own order
    return iteration.stream_of(b, iteration.entries_of(b, container))


def _can_be_tabled(kind: t.Sequence) -> bool:
    holds_changing_objects = kind.usage.in_position and terms.has_identity(kind.element)
    return (
        python_hashes.is_known(kind.element) and not holds_changing_objects and set_tables.match_this_python()
    )


def _tabled(b: Builder, container: Value) -> Runtime:
    holder = convert.lower(b, container)
    kind = sequences.sequence_type(holder)
    if not _can_be_tabled(kind):
        raise Unsupported(
            "it loops over a set whose order only Python knows", "loop over sorted(...) or a list"
        )
    b.facts.note(kind, "tabled", True)
    b.facts.note_length(kind, None)
    if kind.usage.owners:
        b.facts.flag(Flag.CONSTANT_ORDER_READ)
        if kind.usage.order_lost:
            b.program.guards.unrepeatable = "the order of a set"
    return holder


def attach(b: Builder, container: Runtime, words: str) -> str:
    """A new table of zeros, which can be filled in directly."""
    memory.zero_bytes(b, made := memory.allocate(b, size := b.op(f"shl i64 {words}, 3")), size)
    slot, alias = headers.field(b, container, "extra")
    barrier.save(b, container, slot, t.REFERENCE_SIZE)
    memory.refer(b, slot, made, alias)
    return made


@untyped_intrinsic
def is_tabled(b: Builder, container: Value) -> Value:
    return Const(sequences.sequence_type(convert.lower(b, container)).usage.tabled)


@untyped_intrinsic
def can_be_tabled(b: Builder, container: Value) -> Value:
    return Const(_can_be_tabled(sequences.sequence_type(convert.lower(b, container))))


@untyped_intrinsic
def table(b: Builder, container: Value) -> Value:
    return Runtime(TABLE, (memory.follow(b, *headers.field(b, _tabled(b, container), "extra")),))


@untyped_intrinsic
def new_table(b: Builder, container: Value, slots: Value, finger: Value) -> Value:
    count = flow.coerce(b, slots, t.INT).ref
    words = headers.slot_cell(b, count, set_order.HEAD)
    made = attach(b, convert.lower(b, container), words)
    memory.write(b, "i64", b.op(f"sub i64 {count}, 1"), memory.offset(b, made, 8 * set_order.MASK), TABLE)
    stores.store(b, t.INT, memory.offset(b, made, 8 * set_order.FINGER), finger, TABLE)
    return Runtime(TABLE, (made,))


def begin(b: Builder, made: Runtime) -> None:
    if sequences.sequence_type(made).usage.tabled:
        calls.call(b, Const(new_table), [made, Const(set_order.FEWEST_SLOTS), Const(0)])


@untyped_intrinsic
def change(b: Builder, container: Value, own: Value, cell: Value, number: Value) -> None:
    address = b.op(
        f"getelementptr i64, ptr {convert.lower(b, own).ref}, i64 {flow.coerce(b, cell, t.INT).ref}"
    )
    barrier.save(b, convert.lower(b, container), address, t.INT.size)
    stores.store(b, t.INT, address, number, TABLE)


@untyped_intrinsic
def are_one(b: Builder, first: Value, second: Value) -> Value:
    """None if only Python knows. A set that never changes may have been copied on its way into a position."""
    one, other = convert.lower(b, first), convert.lower(b, second)
    usage = sequences.sequence_type(one).usage
    if one.type != other.type:
        return Const(False)
    if usage.mutated_at is None and (usage.existing or usage.in_position):
        return Const(None)
    return Runtime(t.BOOL, (b.op(f"icmp eq ptr {one.ref}, {other.ref}"),))
