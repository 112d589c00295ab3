"""Indexing and slicing."""

from __future__ import annotations

import ctypes
import functools
import operator
from collections import Counter, deque
from collections.abc import Callable, Hashable

from outplay.compiler.emit import convert, flow, integers, memory, sequences, stores, tracking, values
from outplay.compiler.emit.builder import Builder, Unreachable
from outplay.compiler.emit.values import Const, FunctionTable, Pack, Runtime, Slice, Value
from outplay.compiler.frontend import calls, containers, iteration, numbers, objects, splicing, symbols, text
from outplay.compiler.library import arrays, methods, prelude
from outplay.compiler.types import kinds as t
from outplay.compiler.types import structs
from outplay.compiler.types.problems import Unsupported

OUT_OF_RANGE = "an index is out of range"


def checked_index(b: Builder, index: Value, length: Value) -> Value:
    """The index counted from the front."""
    position = integers.narrow(b, numbers.index(b, index), t.INT, OUT_OF_RANGE)
    span, size = integers.span(position), convert.lower(b, length)
    if isinstance(length, Const) and span.low == span.high:
        if not -length.obj <= span.low < length.obj:
            b.throw(IndexError, OUT_OF_RANGE)
        return Const(span.low % length.obj)
    operand, longest = position.ref, integers.span(size).high
    if longest <= 0:
        b.throw(IndexError, OUT_OF_RANGE)
    if span.low < 0 <= span.high:
        return values.typed(t.Int(0, longest - 1), _from_either_end(b, operand, size.ref))
    if span.high < 0:
        operand = b.op(f"add i64 {operand}, {size.ref}")
    if not span.within(0, integers.span(size).low - 1):
        b.throw_unless(b.op(f"icmp ult i64 {operand}, {size.ref}"), IndexError, OUT_OF_RANGE)
    return values.typed(t.Int(0, longest - 1), operand)


def _from_either_end(b: Builder, index: str, size: str) -> str:
    """An index that might be negative seldom is, so the usual path makes a single comparison."""
    start = b.block
    merged, b.block = b.fork(b.op(f"icmp ult i64 {index}, {size}"), likely=True)
    from_end = b.op(f"add i64 {index}, {size}")
    b.throw_unless(b.op(f"icmp ult i64 {from_end}, {size}"), IndexError, OUT_OF_RANGE)
    b.jump(merged)
    wrapped, b.block = b.block, merged
    return b.op(f"phi i64 [{index}, %{start.label}], [{from_end}, %{wrapped.label}]")


def _buffer_slot(b: Builder, buffer: Runtime, index: Value) -> tuple[t.Type, str, bool]:
    """A kernel's `Buffer` item: its type, its address, and whether it is a whole `Struct`."""
    assert isinstance(buffer.type, t.Pointer)
    target = buffer.type.target
    kind = structs.annotated_type(target)
    assert kind is not None
    whole = isinstance(kind, t.Pointer) and not kind.many
    size = ctypes.sizeof(target) if whole else kind.size
    position = convert.resize(b, convert.lower(b, index), 64)
    return kind, b.op(f"getelementptr inbounds [{size} x i8], ptr {buffer.ref}, i64 {position}"), whole


def _alias(buffer: t.Pointer) -> memory.Alias:
    return None if buffer.target == structs.RawWord else buffer


def _for_each_case(
    b: Builder, container: Value, index: Value, action: Callable[[Value, Value], Value | None]
) -> Value:
    def take(holder: Value, key: Value) -> Value | None:
        if objects.class_of(key) is not slice:
            return action(holder, key)
        if isinstance(key, Runtime):
            return symbols.for_each_atom(b, key, lambda atom: take(holder, atom))
        assert isinstance(key, Const)
        return action(holder, Slice(Const(key.obj.start), Const(key.obj.stop), Const(key.obj.step)))

    return flow.split_all(b, [container, index], take)


def read(b: Builder, container: Value, index: Value) -> Value:
    return _for_each_case(b, container, index, lambda holder, key: _read(b, holder, key))


def _read(b: Builder, holder: Value, index: Value) -> Value:
    if isinstance(holder, Runtime) and isinstance(holder.type, t.Pointer):
        kind, address, whole = _buffer_slot(b, holder, index)
        return Runtime(kind, (address,)) if whole else memory.load(b, kind, address, _alias(holder.type))
    if method := objects.special_method(b, holder, "__getitem__"):
        return calls.call(b, method, [index])
    if arrays.is_array_value(holder):
        return arrays.read(b, holder, index)
    if isinstance(holder, FunctionTable):
        place = read(b, Const(_numbering(tuple(holder.entries))), index)
        return read(b, Pack(list(holder.entries.values())), place)
    if isinstance(holder, arrays.Flat):
        return arrays.read(b, holder.array, arrays.unravel(b, holder.array, index))
    if values.is_none(holder):
        b.fail("it indexes None")
    cls = containers.container_class(holder)
    if cls is dict:
        if (
            isinstance(holder, Const)
            and isinstance(index, Const)
            and symbols.fold(b, operator.contains, holder.obj, index.obj).obj
        ):
            return Const(holder.obj[index.obj])
        return calls.call_python(b, methods.DictMethods.item, holder, index)
    if isinstance(index, Slice):
        return _slice(b, holder, index, cls)
    options = symbols.possibilities(holder) or ()
    if cls is None and options and all(isinstance(option, str | type) for option in options):
        if symbols.are_few([holder, index]) and not b.handlers:
            return symbols.tabulate(b, operator.getitem, [holder, index])
        if not all(isinstance(option, str) for option in options):
            return symbols.tabulate(b, operator.getitem, [holder, index])
        return read(b, symbols.tabulate(b, tuple, [holder]), index)
    items = iteration.indexed(b, holder) if cls in (list, tuple, deque, range, str, bytearray) else None
    if items is None:
        raise Unsupported(f"it indexes a {values.name_of(holder)}", "use a list, a tuple or a plain dict")
    if b.trusted and isinstance(holder, Const) and isinstance(index, Runtime):
        return items.item(index)
    return items.item(checked_index(b, index, items.length()))


@functools.cache
def _numbering(keys: tuple[Hashable, ...]) -> dict[Hashable, int]:
    return {key: place for place, key in enumerate(keys)}


def slice_range(b: Builder, index: Slice, length: Value) -> Value:
    """The indexes that a slice takes from something of this length."""
    parts = [index.start, index.stop, index.step, length]
    if all(isinstance(part, Const) for part in parts):
        return symbols.tabulate(b, lambda start, stop, step, n: range(n)[start:stop:step], parts)
    return calls.call_python(b, prelude.slice_range, *parts)


def _slice(b: Builder, holder: Value, index: Slice, cls: type | None) -> Value:
    parts = [holder, index.start, index.stop, index.step]
    if cls is None and text.is_string(holder) and not all(isinstance(part, Const) for part in parts[1:]):
        cls = str
    if cls is None or (cls not in (list, bytearray) and all(isinstance(part, Const) for part in parts)):
        return symbols.tabulate(b, lambda whole, *bounds: whole[slice(*bounds)], parts)
    if cls is range:
        return calls.call_python(
            b, prelude.sliced_range, holder, slice_range(b, index, iteration.length(b, holder))
        )
    items = iteration.indexed(b, holder) if cls in (list, tuple, str, bytearray) else None
    if items is None:
        raise Unsupported(f"it slices a {values.name_of(holder)}", "make a list of it first")
    taken = slice_range(b, index, items.length())
    if cls is tuple and isinstance(taken, Const) and len(taken.obj) <= iteration.LONGEST_UNROLLED:
        return containers.make_tuple(b, [items.item(Const(number)) for number in taken.obj])
    numbering = iteration.indexed(b, taken)
    assert numbering is not None

    def item(turn: Value) -> Value:
        place = numbering.item(turn)
        if isinstance(place, Const) and items.fixed is not None and not 0 <= place.obj < items.fixed:
            b.emit("unreachable")  # the slice is empty, though the range of its length does not show it
            raise Unreachable
        return items.item(place)

    chosen = iteration.Indexed(numbering.length, item, numbering.fixed)
    if items.origin is not None and values.is_none(index.step) and numbering.fixed is None:
        chosen.origin = items.origin[0], numbering.item(Const(0))
    return splicing.spliced(b, cls, [chosen])


def assign(b: Builder, container: Value, index: Value, value: Value) -> None:
    _for_each_case(b, container, index, lambda holder, key: _assign(b, holder, key, value))


def _assign(b: Builder, holder: Value, index: Value, value: Value) -> None:
    cls = containers.container_class(holder)
    if isinstance(holder, Runtime) and isinstance(holder.type, t.Pointer):
        kind, address, _ = _buffer_slot(b, holder, index)
        stores.store(b, kind, address, value, _alias(holder.type))
    elif method := objects.special_method(b, holder, "__setitem__"):
        calls.call(b, method, [index, value])
    elif arrays.is_array_value(holder):
        arrays.assign(b, holder, index, value)
    elif isinstance(holder, arrays.Flat):
        arrays.assign(b, holder.array, arrays.unravel(b, holder.array, index), value)
    elif cls is dict:
        calls.call_python(b, methods.DictMethods.set_item, holder, index, value)
    elif cls is list and isinstance(index, Slice):
        taken = slice_range(b, index, iteration.length(b, holder))
        calls.call_python(b, methods.ListMethods.set_slice, holder, taken, containers.collect(b, list, value))
    elif cls in (list, deque, bytearray) and not isinstance(index, Slice):
        sequence = convert.lower(b, holder)
        tracking.note_write(b, sequence)
        sequences.put_element(b, sequence, checked_index(b, index, sequences.length(b, sequence)), value)
    elif values.is_none(holder) or cls is tuple:
        b.fail(f"it assigns to an item of a {values.name_of(holder)}")
    else:
        raise Unsupported(
            f"it assigns to an item of a {values.name_of(holder)}", "use a list or a plain dict"
        )


def delete(b: Builder, container: Value, index: Value) -> None:
    def remove(holder: Value) -> None:
        cls = containers.container_class(holder)
        if cls is list and isinstance(index, Slice):
            taken = slice_range(b, index, iteration.length(b, holder))
            calls.call_python(b, methods.ListMethods.delete_slice, holder, taken)
        elif objects.class_of(holder) is Counter:
            calls.call_python(b, methods.DictMethods.pop, holder, index, Const(0))
        elif method := objects.special_method(b, holder, "__delitem__"):
            calls.call(b, method, [index])
        elif cls in (list, deque, dict):
            calls.call_python(
                b, methods.DictMethods.pop if cls is dict else methods.ListMethods.pop, holder, index
            )
        else:
            raise Unsupported(f"it deletes from a {values.name_of(holder)}")

    flow.split(b, container, remove)
