"""Making lists, tuples, sets and dicts."""

from __future__ import annotations

from collections.abc import Sequence

from outplay.compiler.emit import convert, flow, memory, sequences, tracking, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import (
    ALL_ORDERS,
    KNOWN_ORDERS,
    Closure,
    Const,
    Consumer,
    DictView,
    FunctionTable,
    Method,
    Orders,
    Pack,
    Runtime,
    Stream,
    Value,
)
from outplay.compiler.frontend import calls, equality, iteration, objects, splicing, symbols
from outplay.compiler.library import methods, set_methods, sets
from outplay.compiler.types import kinds as t
from outplay.compiler.types.describe import CONTAINERS, DICTS, LONGEST_VALUE_TUPLE, entries
from outplay.compiler.types.problems import Unsupported


def container_class(value: Value) -> type | None:
    """Which built-in container the value behaves as, if any."""
    cls = objects.class_of(value)
    if cls is None or isinstance(values.type_of(value), t.Symbol):
        return None
    if cls in DICTS:
        return dict
    if t.is_text(values.type_of(value)):
        return str
    return tuple if issubclass(cls, tuple) else cls if cls in (*CONTAINERS, range) else None


def make_tuple(b: Builder, items: list[Value]) -> Value:
    # Python would compare a NaN in a constant by its identity, which is not that of a run.
    constants = [item.obj for item in items if isinstance(item, Const) and not equality.is_nan(item)]
    if len(constants) == len(items):
        return Const(tuple(constants))
    if any(not isinstance(item, Const | Runtime) for item in items):
        return Pack(items)
    return convert.pack(b, items)


def type_made_here(b: Builder, cls: type) -> t.Sequence:
    return t.Sequence(b.facts.usage((b.site, cls)), cls)


def new(b: Builder, cls: type, length: int | None, room: Runtime | None = None) -> Runtime:
    """An empty container, whose type belongs to the expression that makes it."""
    kind = type_made_here(b, cls)
    b.facts.note_length(kind, length)
    b.facts.note(kind, "built", True)
    usual = Const(sequences.FIRST_CAPACITY if length is None else length)
    made = sequences.new_sequence(b, kind, room if room and kind.usage.escapes else usual)
    if room and not kind.usage.escapes:  # a short one then stays on the stack
        sequences.reserve(b, made, room.ref)
    sets.begin(b, made)
    return made


def from_items(b: Builder, cls: type, items: Sequence[Value]) -> Value:
    keys = [item.items[0] if cls is dict and isinstance(item, Pack) else item for item in items]
    plain = [key for key in keys if isinstance(key, Const) and cls is dict and equality.has_plain_hash(key)]
    distinct = {key.obj for key in plain}
    if cls is list and any(isinstance(item, Method | Closure) for item in items):
        return Pack(list(items), is_a_list=True)
    if cls is dict and len(distinct) == len(items):
        found = [item.items[1] for item in items if isinstance(item, Pack)]
        if any(isinstance(value, Method | Closure) for value in found):
            return FunctionTable(
                {key.obj: value for key, value in zip(keys, found, strict=True) if isinstance(key, Const)}
            )
    if cls in (set, dict) and (len(distinct) < len(items) or not items):

        def each(consume: Consumer) -> None:
            for item in items:
                consume(item)

        return collect(b, cls, Stream(each, b.loop_depth))
    made = new(b, cls, len(items))
    for index, item in enumerate(items):
        sequences.put_element(b, made, Const(index), item)
    sequences.set_length(b, made, Const(len(items)))
    return made


def collect(b: Builder, cls: type, iterable: Value) -> Value:
    """`list(iterable)` and its like."""
    return flow.split(b, iterable, lambda source: _collect(b, cls, source))


def _collect(b: Builder, cls: type, source: Value) -> Value:
    if cls is frozenset and objects.class_of(source) is frozenset:
        return source
    return filled_from(b, cls, source) if cls in (set, frozenset, dict) else splicing.joined(b, cls, [source])


def filled_from(b: Builder, cls: type, source: Value) -> Value:
    filled = new(b, cls, None)
    update = methods.DictMethods.update if issubclass(cls, dict) else set_methods.SetMethods.update
    with b.filling(filled.ref):
        calls.call_python(b, update, filled, source)
    return filled


def gather(b: Builder, cls: type, source: Value, fixed: bool = True) -> Value:
    """A new container of these items, taken as they come."""
    length = iteration.fixed_length(source) if fixed else None
    made = new(b, cls, length)
    kind, outer = sequences.sequence_type(made), len(b.shuffled)
    if kind.usage.tabled:
        raise Unsupported(
            "it loops over a set whose order only Python knows", "loop over sorted(...) or a list"
        )
    if may_shuffle(source) and tracking.can_shuffle(kind):
        source = members(b, source, KNOWN_ORDERS)

    def fill(add: Consumer) -> None:
        def take(item: Value) -> None:
            if set(b.shuffled[outer:]) & set(KNOWN_ORDERS):
                tracking.shuffle(b, kind)
            add(item)

        iteration.iterate(b, source, take)

    if length is None:
        fill(lambda item: sequences.push(b, made, item))
        return made
    counter = b.stack_slot(8)
    memory.write(b, "i64", "0", counter, "counter")

    def put(item: Value) -> None:
        index = memory.read(b, "i64", counter, "counter")
        sequences.put_element(b, made, Runtime(t.NATURAL, (index,)), item)
        memory.write(b, "i64", b.op(f"add i64 {index}, 1"), counter, "counter")

    fill(put)
    sequences.set_length(b, made, Const(length))
    if cls is tuple and length <= LONGEST_VALUE_TUPLE:
        return make_tuple(b, [sequences.get_element(b, made, Const(index)) for index in range(length)])
    return made


def may_shuffle(value: Value) -> bool:
    """Whether a loop over it may come to be over a dict, or over a list that is in the order of one."""
    holder = value.holder if isinstance(value, DictView) else value
    kinds = [kind for kind in t.members(values.type_of(holder) or t.NEVER) if isinstance(kind, t.Sequence)]
    return isinstance(value, Stream) or any(kind.cls in DICTS or kind.usage.shuffled for kind in kinds)


def members(b: Builder, container: Value, orders: Orders = ALL_ORDERS) -> Value:
    """What iterating gives, for a loop that does not depend on the order of these kinds of container."""
    if isinstance(container, Stream):
        return _telling(b, container, orders)
    if isinstance(values.type_of(container), t.Union):

        def run_each(consume: Consumer) -> None:
            flow.split(b, container, lambda member: iteration.iterate(b, members(b, member, orders), consume))

        return Stream(run_each, b.loop_depth)
    view = container if isinstance(container, DictView) else DictView(container, "keys")
    cls, holder = container_class(view.holder), view.holder
    if cls not in orders or objects.special_method(b, holder, "__iter__"):
        return container
    if isinstance(holder, Const) and cls in (set, frozenset):
        items: Value = Const(tuple(entries(holder.obj)))
    elif not isinstance(holder, Runtime) or (cls is list and not may_shuffle(holder)):
        return container
    elif cls is dict:
        items = iteration.stream_of(b, iteration.dict_part(b, holder, view.part, in_order=False))
    else:
        items = iteration.stream_of(b, iteration.steady_entries(b, holder, in_order=False))

    def run(consume: Consumer) -> None:
        assert cls is not None
        b.shuffled.append(cls)
        try:
            iteration.iterate(b, items, consume)
        finally:
            b.shuffled.pop()

    return Stream(run, b.loop_depth, iteration.fixed_length(items))


def _telling(b: Builder, source: Stream, orders: Orders) -> Stream:
    """Only for this loop, since another branch may read the same generator in order."""

    def run(consume: Consumer) -> None:
        before, source.any_order = source.any_order, orders
        try:
            iteration.iterate(b, source, consume)
        finally:
            source.any_order = before

    return Stream(run, b.loop_depth, source.length)


def find_constant(b: Builder, container: Const, item: Value) -> Value | None:
    """The place of `item` in a constant as it is laid out, or -1; None if it must be searched for."""
    keys = list(container.obj) if isinstance(container.obj, dict) else entries(container.obj)
    return symbols.find(b, keys, item)
