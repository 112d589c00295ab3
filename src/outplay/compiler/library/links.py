"""The memory of a dict's or a set's index, and the calls into `lookup`, which has the algorithm."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from typing import Any

from outplay.compiler.emit import convert, flow, headers, memory, routines, stores
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.heap import barrier
from outplay.compiler.emit.inlining import Inlining
from outplay.compiler.emit.values import FALSE, Const, Runtime, Value, untyped_intrinsic
from outplay.compiler.frontend import calls, equality
from outplay.compiler.library import key_hashes
from outplay.compiler.types import kinds as t
from outplay.compiler.types import set_tables
from outplay.compiler.types.describe import LONGEST_SCANNED, entries
from outplay.compiler.types.structs import Half

LINK = t.Int(-(1 << 31), (1 << 31) - 1)
TABLE = t.Pointer(Half, many=True)
SHIFT, BUCKETS, HEAD = range(3)
"""A table starts with these two numbers. Then comes a link for each bucket, and then one for each entry."""


def is_indexable(kind: t.Type | None) -> bool:
    if not isinstance(kind, t.Sequence) or not kind.is_keyed or kind.length is not None or kind.usage.tabled:
        return False
    return kind.element is not t.NEVER and (kind.usage.built or kind.usage.in_position or kind.usage.indexed)


def has_index(b: Builder, container: Runtime) -> str:
    return b.op(f"icmp ne i64 {headers.read(b, container, 'extra')}, 0")


def table_of(b: Builder, container: Runtime) -> str:
    return memory.follow(b, *headers.field(b, container, "extra"))


def table_size(b: Builder, buckets: str) -> str:
    return b.op(f"add i64 {b.op(f'mul i64 {buckets}, {2 * LINK.size}')}, {HEAD * LINK.size}")


def copy_table(b: Builder, source: Runtime, target: Runtime) -> None:
    table = table_of(b, source)
    size = table_size(b, memory.load_parts(b, LINK, memory.offset(b, table, BUCKETS * LINK.size), TABLE).ref)
    memory.copy_bytes(b, made := memory.allocate(b, size), table, size)
    slot, alias = headers.field(b, target, "extra")
    memory.refer(b, slot, made, alias)


def _apart(b: Builder, name: str, inlining: Inlining | None, container: Runtime, *places: Value) -> None:
    from outplay.compiler.library import lookup

    function: Callable[..., Any] = getattr(lookup, name)
    operands = [flow.coerce(b, place, t.INT) for place in places]
    since = len(b.accesses)
    routines.call(
        b,
        lambda b, *given: calls.call_python(b, function, *given),
        container,
        *operands,
        about=name,
        inlining=inlining,
    )
    if container.ref in b.constructing:
        del b.accesses[since:]


def cover_all(b: Builder, container: Runtime) -> None:
    """Give it an index, if it is long enough to need one."""
    if is_indexable(container.type):
        is_long = b.op(f"icmp ugt i64 {headers.count(b, container)}, {LONGEST_SCANNED}")
        flow.when(b, is_long, lambda: _apart(b, "rebuild", Inlining.NEVER, container))


def cover_last(b: Builder, container: Runtime) -> None:
    """After an entry has been added."""
    if is_indexable(container.type):
        is_long = b.op(f"icmp ugt i64 {headers.count(b, container)}, {LONGEST_SCANNED}")
        is_due = b.op(f"or i1 {is_long}, {has_index(b, container)}")
        flow.when(b, is_due, lambda: _apart(b, "extend", None, container))


def constant_table(kind: t.Sequence, container: Any) -> bytes:
    from outplay.compiler.library import lookup

    if kind.usage.tabled:
        return array("q", set_tables.table_of(container)).tobytes()
    keys = list(container) if isinstance(container, dict) else entries(container)
    codes = [code for key in keys if (code := key_hashes.word_of(key)) is not None]
    is_wanted = kind.usage.indexed and len(codes) == len(keys) > LONGEST_SCANNED
    return array("i", lookup.constant_table(codes) if is_wanted else ()).tobytes()


@untyped_intrinsic
def exist(b: Builder, container: Value) -> Value:
    holder = convert.lower(b, container)
    return Runtime(t.BOOL, (has_index(b, holder),)) if is_indexable(holder.type) else FALSE


@untyped_intrinsic
def link(b: Builder, container: Value, start: Value, stop: Value) -> None:
    _apart(b, "link", None, convert.lower(b, container), start, stop)


@untyped_intrinsic
def unlink(b: Builder, container: Value, start: Value, stop: Value) -> None:
    _apart(b, "unlink", None, convert.lower(b, container), start, stop)


@untyped_intrinsic
def rebuild(b: Builder, container: Value) -> None:
    _apart(b, "rebuild", Inlining.NEVER, convert.lower(b, container))


@untyped_intrinsic
def table(b: Builder, container: Value) -> Value:
    return Runtime(TABLE, (table_of(b, convert.lower(b, container)),))


@untyped_intrinsic
def new_table(b: Builder, container: Value, buckets: Value) -> Value:
    """Of zeros. It is new, so it can be filled in directly."""
    holder, size = convert.lower(b, container), table_size(b, convert.lower(b, buckets).ref)
    memory.zero_bytes(b, made := memory.allocate(b, size), size)
    slot, alias = headers.field(b, holder, "extra")
    barrier.save(b, holder, slot, t.REFERENCE_SIZE)
    memory.refer(b, slot, made, alias)
    return Runtime(TABLE, (made,))


@untyped_intrinsic
def drop_table(b: Builder, container: Value) -> None:
    holder = convert.lower(b, container)
    if is_indexable(holder.type):
        barrier.save(b, holder, headers.field(b, holder, "extra")[0], t.REFERENCE_SIZE)
        headers.write(b, holder, "extra", "0")


@untyped_intrinsic
def change(b: Builder, container: Value, links: Value, cell: Value, number: Value) -> None:
    address = b.op(f"getelementptr i32, ptr {convert.lower(b, links).ref}, i64 {convert.lower(b, cell).ref}")
    barrier.save(b, convert.lower(b, container), address, LINK.size)
    stores.store(b, LINK, address, number, TABLE)


@untyped_intrinsic
def code_of(b: Builder, key: Value) -> Value:
    return Runtime(t.INT, (equality.word_of(b, equality.hash_of(b, key)),))


@untyped_intrinsic
def is_dict(b: Builder, container: Value) -> Value:
    return Const(issubclass(headers.sequence_type(convert.lower(b, container)).cls, dict))
