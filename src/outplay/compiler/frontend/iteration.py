"""Loops over ranges, sequences and generators, and unpacking."""

from __future__ import annotations

import enum
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from outplay.compiler.emit import convert, flow, integers, looping, sequences, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import (
    KNOWN_ORDERS,
    Const,
    Consumer,
    DictView,
    Pack,
    Runtime,
    Slice,
    Stream,
    Value,
)
from outplay.compiler.frontend import (
    calls,
    comparisons,
    containers,
    generators,
    numbers,
    objects,
    subscripts,
    symbols,
)
from outplay.compiler.library import arrays, prelude, sets
from outplay.compiler.types import kinds as t
from outplay.compiler.types.flags import Flag
from outplay.compiler.types.problems import Unsupported

LONGEST_UNROLLED = 16


@dataclass
class Indexed:
    """Something whose items can be had by number. `item` does not check its index."""

    length: Callable[[], Value]
    item: Callable[[Value], Value]
    fixed: int | None = None
    unroll: bool = False
    origin: tuple[Runtime, Value] | None = None
    """A sequence in which the items lie side by side, and the index of the first."""


def _constant_items(obj: object) -> tuple[object, ...] | None:
    """A constant set is read in the order that Python would read it."""
    return (
        tuple(obj) if isinstance(obj, tuple | str | bytes | dict | set | frozenset | enum.EnumType) else None
    )


def fixed_length(value: Value) -> int | None:
    if isinstance(value, Const):
        sized = containers.container_class(value) or _constant_items(value.obj) is not None
        return len(value.obj) if sized else arrays.fixed_extent(value)
    if isinstance(value, Pack):
        return len(value.items)
    if isinstance(value, Stream):
        return value.length
    if isinstance(value, DictView):
        return fixed_length(value.holder)
    kind = values.type_of(value)
    if isinstance(kind, t.Tuple) and issubclass(kind.cls, tuple):
        return len(kind.items)
    if isinstance(kind, t.Symbol):
        lengths = {len(atom.obj) if isinstance(atom.obj, str) else None for atom in kind.atoms}
        return lengths.pop() if len(lengths) == 1 else None
    if generators.is_kept(value):
        return None
    return kind.length if isinstance(kind, t.Sequence) else arrays.fixed_extent(value)


def length(b: Builder, value: Value) -> Value:
    def measure(x: Value) -> Value:
        if method := objects.special_method(b, x, "__len__"):
            count = numbers.index(b, calls.call(b, method, []))
            checked = integers.narrow(b, count, t.NATURAL, "a length is negative")
            return values.typed(checked.type, checked.ref)
        if (isinstance(x, Const) and not arrays.is_array_value(x)) or isinstance(values.type_of(x), t.Symbol):
            return symbols.tabulate(b, len, [x])
        if isinstance(x, Runtime) and isinstance(x.type, t.Sequence) and not generators.is_kept(x):
            return sequences.length(b, x)
        items = None if isinstance(x, Stream) else indexed(b, x)
        if items is None:
            raise Unsupported(f"it takes the length of a {values.name_of(x)}")
        return items.length()

    return flow.split(b, value, measure)


def entries_of(b: Builder, sequence: Runtime, in_order: bool = True) -> Indexed:
    kind = sequences.sequence_type(sequence)
    if issubclass(kind.cls, dict):
        b.facts.note(kind, "looped", True)
    return Indexed(
        lambda: sequences.length(b, sequence),
        lambda i: sequences.get_element(b, sequence, i, in_order),
        kind.length,
    )


def change_check(b: Builder, source: Value) -> Callable[[], None]:
    """What to call before each step of a loop that is opened now. Only a list may change meanwhile."""
    holder = source.holder if isinstance(source, DictView) else source
    cls = containers.container_class(holder)
    if not isinstance(holder, Runtime) or cls not in (dict, set, deque) or fixed_length(holder) is not None:
        return lambda: None
    before = sequences.stamp(b, holder)

    def check() -> None:
        for old, new in zip(before, sequences.stamp(b, holder), strict=True):
            b.require(b.op(f"icmp eq i64 {old}, {new}"), f"a {holder.type.family} changes in a loop over it")

    return check


def steady_entries(b: Builder, sequence: Runtime, in_order: bool = True) -> Indexed:
    entries, check = entries_of(b, sequence, in_order), change_check(b, sequence)

    def checked_length() -> Value:
        check()
        return entries.length()

    return Indexed(checked_length, entries.item, entries.fixed, origin=(sequence, Const(0)))


def indexed(b: Builder, value: Value) -> Indexed | None:
    cls, kind = containers.container_class(value), values.type_of(value)
    if isinstance(value, DictView):
        if isinstance(value.holder, Const):
            return indexed(b, Const(tuple(getattr(value.holder.obj, value.part)())))
        return dict_part(b, convert.lower(b, value.holder), value.part)
    if objects.special_method(b, value, "__iter__"):
        return None
    if cls is range:
        return _range(b, value)
    if arrays.is_array_value(value):
        return arrays.rows(b, value)
    if isinstance(value, Const):
        constants = _constant_items(value.obj)
        if constants is None and cls is None:
            return None
        count = len(value.obj)
        if cls in (set, frozenset):
            sets.note_constant_order(b, value.obj)

        def constant_item(index: Value) -> Value:
            if isinstance(index, Const):
                return Const((value.obj if constants is None else constants)[index.obj])
            table = convert.lower(b, value) if constants is None else symbols.constant_table(b, constants)
            return sequences.get_element(b, table, index)

        return Indexed(lambda: Const(count), constant_item, count, unroll=count <= 4)
    if isinstance(value, Pack) or (isinstance(kind, t.Tuple) and cls is tuple):
        items = value.items if isinstance(value, Pack) else convert.unpack(convert.lower(b, value))
        return Indexed(lambda: Const(len(items)), lambda i: _select(b, items, i), len(items), len(items) <= 4)
    if isinstance(kind, t.Symbol):
        return indexed(b, symbols.tabulate(b, tuple, [value]))
    if not isinstance(value, Runtime) or not isinstance(kind, t.Sequence) or cls in (None, set, frozenset):
        return None
    return dict_part(b, value, "keys") if cls is dict else steady_entries(b, value)


def dict_part(b: Builder, holder: Runtime, part: str, in_order: bool = True) -> Indexed:
    pairs = steady_entries(b, holder)

    def item(index: Value) -> Value:
        if in_order:
            b.facts.note(sequences.sequence_type(holder), "order_read", True)
        return pairs.item(index) if part == "items" else unpack(b, pairs.item(index), 2)[part == "values"]

    return Indexed(pairs.length, item, pairs.fixed)


def _select(b: Builder, items: list[Value], index: Value) -> Value:
    if isinstance(index, Const):
        return items[int(index.obj)]
    if not items:
        b.fail(subscripts.OUT_OF_RANGE)
    cases = {number: partial(items.__getitem__, number) for number in range(len(items))}
    return flow.switch(b, f"i64 {convert.lower(b, index).ref}", cases)


def _range(b: Builder, value: Value) -> Indexed:
    bounds = (
        convert.unpack(convert.lower(b, value)) if isinstance(value, Runtime) else objects.value_fields(value)
    )
    assert bounds is not None
    count = (
        Const(len(value.obj))
        if isinstance(value, Const)
        else integers.squeeze(b, calls.call_python(b, prelude.range_length, *bounds), t.INT)
    )
    start, stop, step = (convert.lower(b, bound) for bound in bounds)
    first, last, stride = (integers.span(bound) for bound in (start, stop, step))
    low = first.low if stride.low > 0 else min(first.low, last.low + 1)
    high = (
        first.high if stride.high < 0 else last.high - 1 if stride.low > 0 else max(first.high, last.high - 1)
    )
    if stride.high < 0:
        low = last.low + 1
    if isinstance(value, Const) and value.obj:
        low, high = sorted((value.obj[0], value.obj[-1]))

    def item(index: Value) -> Value:
        if isinstance(value, Const) and isinstance(index, Const):
            return Const(value.obj[index.obj])
        moved = b.op(f"mul nsw i64 {convert.lower(b, index).ref}, {step.ref}")
        return values.typed(t.Int(low, max(low, high)), b.op(f"add nsw i64 {start.ref}, {moved}"))

    if not all(span.is_word for span in (first, last, stride)):
        raise Unsupported("it loops over a range of huge integers")
    return Indexed(lambda: count, item, count.obj if isinstance(count, Const) else None)


def stream_of(b: Builder, items: Indexed) -> Stream:
    return Stream(lambda consume: _loop(b, items, consume), b.loop_depth, items.fixed)


def _loop(b: Builder, items: Indexed, consume: Consumer) -> None:
    looping.count_up(b, items.length, lambda index: consume(items.item(index)), items.unroll)


def stepped(b: Builder, iterator: Value) -> Value:
    """What `__iter__` gave, as something to loop over."""
    is_object = objects.special_method(b, iterator, "__next__")
    return calls.call_python(b, prelude.by_next, iterator) if is_object else iterator


def iterate(b: Builder, iterable: Value, consume: Consumer) -> None:
    """Emit a loop that runs `consume` on each item."""

    def advance(iterator: Value) -> None:
        iterate(b, stepped(b, iterator), consume)

    def loop(source: Value) -> None:
        if method := objects.special_method(b, source, "__iter__"):
            flow.split(b, calls.call(b, method, []), advance)
        elif objects.special_method(b, source, "__getitem__") and not containers.container_class(source):
            iterate(b, calls.call_python(b, prelude.by_index, source), consume)
        elif isinstance(source, Stream):
            if source in b.maybe or source.loop_depth < b.loop_depth:
                if source.assigned_at is not None:
                    b.facts.flag(Flag.RESUMED, source.assigned_at)
                raise Unsupported("it comes back to a generator that it has started on", "make a list of it")
            b.maybe |= {source}
            source.run(consume)
        elif generators.is_kept(source):
            generators.iterate(b, convert.lower(b, source), consume)
        elif isinstance(source, Runtime) and containers.container_class(source) in (set, frozenset):
            iterate(b, sets.in_python_order(b, source), consume)
        elif values.is_none(source) or objects.class_of(source) in (int, float, bool):
            b.fail(f"it loops over a {values.name_of(source)}")
        elif (items := indexed(b, source)) is not None:
            _loop(b, items, consume)
        else:
            raise Unsupported(f"it loops over a {values.name_of(source)}")

    flow.split(b, iterable, loop)


def chain(b: Builder, groups: list[Value]) -> Stream:
    lengths = [fixed_length(group) for group in groups]

    def run(consume: Consumer) -> None:
        for group in groups:
            iterate(
                b, containers.members(b, group, KNOWN_ORDERS) if list in made.any_order else group, consume
            )

    made = Stream(run, b.loop_depth, None if None in lengths else sum(length or 0 for length in lengths))
    return made


def unpack(b: Builder, value: Value, count: int, star: int | None = None) -> list[Value]:
    """The items of `a, b, *c = value`; the starred one as a new list."""
    if isinstance(values.type_of(value), t.Union):
        packed = flow.split(b, value, lambda member: convert.pack(b, unpack(b, member, count, star)))
        return convert.unpack(convert.lower(b, packed))
    if values.is_none(value) or numbers.is_number(value):
        b.fail(f"it unpacks a {values.name_of(value)}")
    items = None if isinstance(value, Stream) else indexed(b, value)
    if items is None or (star is not None and containers.container_class(value) not in (list, tuple)):
        return unpack(b, containers.gather(b, list, value), count, star)
    actual = items.length()
    wanted = ("==", count) if star is None else (">=", count - 1)
    fits = comparisons.compare(b, wanted[0], actual, Const(wanted[1]))
    if isinstance(fits, Const) and not fits.obj:
        b.throw(ValueError, "it unpacks the wrong number of items")
    b.throw_unless(convert.lower(b, fits).ref, ValueError, "it unpacks the wrong number of items")
    if star is None:
        return [items.item(Const(index)) for index in range(count)]
    tail = count - star - 1
    middle = subscripts.read(b, value, Slice(Const(star), Const(-tail or None), values.NONE))
    last = [subscripts.read(b, value, Const(index)) for index in range(-tail, 0)]
    return [*(items.item(Const(index)) for index in range(star)), containers.gather(b, list, middle), *last]
