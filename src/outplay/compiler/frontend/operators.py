"""Arithmetic operators, dispatched on the types of their operands."""

from __future__ import annotations

import enum
import operator as python
from collections import Counter, deque
from collections.abc import Callable
from functools import partial
from typing import Any

from outplay.compiler.emit import convert, flow, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Value
from outplay.compiler.frontend import (
    calls,
    containers,
    iteration,
    numbers,
    objects,
    splicing,
    symbols,
    text,
    views,
)
from outplay.compiler.library import arrays, methods, prelude, set_methods
from outplay.compiler.types import kinds as t
from outplay.compiler.types.holdings import never_changes
from outplay.compiler.types.problems import Unsupported

_DUNDERS = {
    "+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod", "**": "pow",
    "<<": "lshift", ">>": "rshift", "&": "and", "|": "or", "^": "xor", "@": "matmul",
}  # fmt: skip
_UNARY: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "-": ("__neg__", python.neg),
    "+": ("__pos__", python.pos),
    "~": ("__invert__", python.invert),
}
_SET_OPERATIONS = {"|": "union", "&": "intersection", "-": "difference", "^": "symmetric_difference"}
_IN_PLACE = {
    (list, "+"): "extend",
    (list, "*"): "repeat",
    (deque, "+"): "extend",
    (dict, "|"): "update",
    (set, "|"): "update",
    (set, "-"): "difference_update",
    (set, "&"): "intersection_update",
    (set, "^"): "symmetric_difference_update",
}
_REPEATABLE = (list, tuple, bytearray)
LONGEST_FOLDED_SHIFT = 4096


def binary(b: Builder, sign: str, left: Value, right: Value) -> Value:
    return flow.split_all(b, [left, right], lambda x, y: _binary(b, sign, x, y))


def _special_methods(b: Builder, sign: str, x: Value, y: Value) -> list[Callable[[], Value]]:
    """The calls to the operands' own methods, in the order in which Python tries them."""
    reflected, left, right = f"__r{_DUNDERS[sign]}__", objects.class_of(x), objects.class_of(y)
    first = objects.special_method(b, x, f"__{_DUNDERS[sign]}__")
    second = None if left is right else objects.special_method(b, y, reflected)
    calls_of = [(first, y), (second, x)]
    if objects.is_of_a_subclass(y, x) and getattr(left, reflected, None) is not getattr(
        right, reflected, None
    ):
        calls_of.reverse()
    elif first is None and numbers.is_number(x) and objects.answers_natively(x, y):
        return []
    return [partial(calls.call, b, method, [other]) for method, other in calls_of if method]


def _binary(b: Builder, sign: str, x: Value, y: Value) -> Value:
    if arrays.is_array_value(x) or arrays.is_array_value(y):
        return arrays.binary(b, sign, x, y)
    if attempts := _special_methods(b, sign, x, y):
        return objects.dispatch(b, attempts, lambda: b.fail(f"{sign} is not implemented for its operands"))
    if isinstance(x, Const) and isinstance(y, Const) and never_changes(x.obj) and never_changes(y.obj):
        if sign in ("<<", "**") and isinstance(y.obj, int) and y.obj > LONGEST_FOLDED_SHIFT:
            raise Unsupported("it uses an integer of more than 127 bits", "split it over a list of integers")
        return symbols.fold(b, numbers.FUNCTIONS[sign], x.obj, y.obj)
    first, second = objects.class_of(x), objects.class_of(y)
    flags = any(cls is not None and issubclass(cls, enum.Flag) for cls in (first, second))
    if numbers.is_number(x) and numbers.is_number(y) and not flags:
        return numbers.binary(b, sign, x, y)
    if values.is_none(x) or values.is_none(y):
        b.fail(f"it uses {sign} on None")
    if sign == "+" and text.is_string(x) and text.is_string(y):
        return text.concatenate(b, [x, y])
    if sign in _SET_OPERATIONS and views.are_sets_or_keys(x, y):
        x, y = views.as_set(b, x, 0), views.as_set(b, y, 1)
    first, second = containers.container_class(x), containers.container_class(y)
    if sign == "*" and any(text.is_string(word) and not symbols.are_few([x, y]) for word in (x, y)):
        return containers.gather(
            b, str, calls.call_python(b, prelude.repeated, *((x, y) if text.is_string(x) else (y, x)))
        )
    if sign == "+" and first in _REPEATABLE and first is second:
        return _concatenate(b, first, x, y)
    if sign == "*" and (first in _REPEATABLE or second in _REPEATABLE):
        items, count, cls = (x, y, first) if first else (y, x, second)
        assert cls is not None
        stream = calls.call_python(b, prelude.repeated, items, count)
        length = iteration.fixed_length(items)
        if isinstance(stream, values.Stream) and isinstance(count, Const) and length is not None:
            stream.length = length * max(int(count.obj), 0)
        return containers.collect(b, cls, stream)
    if sign in _SET_OPERATIONS and first in (set, frozenset) and second in (set, frozenset):
        return calls.call_python(b, getattr(set_methods.SetMethods, _SET_OPERATIONS[sign]), x, y)
    if sign in "+-" and objects.class_of(x) is objects.class_of(y) is Counter:
        return calls.call_python(b, methods.counter_sum, x, y, Const(1 if sign == "+" else -1))
    if sign == "|" and objects.class_of(x) is objects.class_of(y) is dict:
        return calls.call_python(b, methods.merged, x, y)
    if sign == "%" and text.is_string(x) and isinstance(values.type_of(y), t.Tuple):
        return text.filled_in_by_percent(b, x, convert.unpack(convert.lower(b, y)))
    if first or second:
        raise Unsupported(f"it uses {sign} on a {values.name_of(x)} and a {values.name_of(y)}")
    return symbols.tabulate(b, numbers.FUNCTIONS[sign], [x, y])


def _concatenate(b: Builder, cls: type, x: Value, y: Value) -> Value:
    lengths = [iteration.fixed_length(side) for side in (x, y)]
    by_value = not any(isinstance(values.type_of(side), t.Sequence) for side in (x, y))
    if cls is tuple and by_value and sum(length or 0 for length in lengths) <= iteration.LONGEST_UNROLLED:
        items = [
            item
            for side, n in zip((x, y), lengths, strict=True)
            for item in iteration.unpack(b, side, n or 0)
        ]
        return convert.pack(b, items)
    return splicing.joined(b, cls, [x, y])


def in_place(b: Builder, sign: str, left: Value, right: Value) -> Value:
    """`left op= right`. Gives `left` itself if it changed in place."""

    def update(x: Value) -> Value:
        if method := objects.special_method(b, x, f"__i{_DUNDERS[sign]}__"):
            return objects.dispatch(
                b, [partial(calls.call, b, method, [right])], lambda: binary(b, sign, x, right)
            )
        if arrays.is_array_value(x):
            arrays.update(b, x, binary(b, sign, x, right))
            return x
        cls = containers.container_class(x)
        if cls is None or cls not in (list, deque, set, dict, bytearray):
            return binary(b, sign, x, right)
        if (cls, sign) not in _IN_PLACE or objects.class_of(x) is Counter:
            raise Unsupported(f"it uses {sign}= on a {values.name_of(x)}", f"write x = x {sign} y")
        calls.call_python(b, getattr(methods.BY_CLASS[cls], _IN_PLACE[cls, sign]), x, right)
        return x

    return flow.split(b, left, update)


def unary(b: Builder, sign: str, operand: Value) -> Value:
    name, function = _UNARY[sign]

    def apply(x: Value) -> Value:
        if arrays.is_array_value(x):
            return arrays.elementwise(b, lambda p: unary(b, sign, p), x)
        if method := objects.special_method(b, x, name):
            return calls.call(b, method, [])
        if isinstance(x, Const) or isinstance(values.type_of(x), t.Symbol):
            return symbols.tabulate(b, function, [x])
        return numbers.unary(b, sign, x)

    return flow.split(b, operand, apply)
