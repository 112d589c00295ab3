"""The built-in and `math` functions that the compiler emits itself."""

from __future__ import annotations

import functools
import math
import operator
from collections import deque
from collections.abc import Callable
from typing import Any

from outplay.compiler import convert, flow, integers, values
from outplay.compiler import types as t
from outplay.compiler.builder import Builder
from outplay.compiler.frontend import (
    attributes,
    calls,
    comparisons,
    containers,
    iteration,
    names,
    numbers,
    objects,
    operators,
    subscripts,
    symbols,
)
from outplay.compiler.library import arrays, prelude
from outplay.compiler.problems import Unsupported
from outplay.compiler.values import FALSE, UNSET, Const, Consumer, Runtime, Stream, Super, Value

_C_FUNCTIONS = (
    "sqrt", "exp", "log2", "log10", "log1p", "expm1", "pow", "fmod", "copysign", "fabs",
    "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh",
)  # fmt: skip
_OPERATOR_NAMES = {
    "add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "and_": "&", "or_": "|",
    "xor": "^", "lshift": "<<", "rshift": ">>",
}  # fmt: skip
_COMPARISON_NAMES = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}

Emitter = Callable[..., Value | None]


def emitters() -> dict[Any, Emitter]:
    table: dict[Any, Emitter] = {
        len: iteration.length,
        bool: lambda b, value=FALSE: comparisons.truth(b, value),
        int: _each(_int),
        float: _each(_float),
        abs: _each(absolute),
        round: _each(functools.partial(_rounded, "roundeven")),
        range: _range,
        zip: _zip,
        enumerate: _enumerate,
        reversed: _reversed,
        isinstance: objects.is_instance,
        type: _each(_type),
        super: _super,
        getattr: _getattr,
        setattr: lambda b, holder, name, value: _by_name(
            b, name, lambda n: attributes.assign(b, holder, n, value)
        ),
        hasattr: lambda b, holder, name: comparisons.compare(
            b, "is not", _getattr(b, holder, name, UNSET), UNSET
        ),
        math.floor: _each(functools.partial(_rounded, "floor")),
        math.ceil: _each(functools.partial(_rounded, "ceil")),
        math.trunc: _each(_int),
        math.log: _log,
        operator.neg: lambda b, value: operators.unary(b, "-", value),
    }
    for cls in (list, tuple, set, frozenset, dict, deque):
        table[cls] = functools.partial(_container, cls)
    for name in _C_FUNCTIONS:
        table[getattr(math, name)] = functools.partial(_math, name)
    for name, sign in _OPERATOR_NAMES.items():
        table[getattr(operator, name)] = lambda b, x, y, *, sign=sign: operators.binary(b, sign, x, y)
    for name, sign in _COMPARISON_NAMES.items():
        table[getattr(operator, name)] = lambda b, x, y, *, sign=sign: comparisons.compare(b, sign, x, y)
    return table


def _each(emit: Emitter) -> Emitter:
    return lambda b, value, /: flow.split(b, value, lambda member: emit(b, member))


def _converted(b: Builder, function: Callable[[Any], Any], value: Value) -> Value | None:
    """The result for text, constants and users' classes; None for a number in registers."""
    if method := objects.special_method(b, value, f"__{function.__name__}__"):
        return calls.call(b, method, [])
    if isinstance(value, Const) or isinstance(values.type_of(value), t.Symbol):
        return symbols.tabulate(b, function, [value])
    return None


def _int(b: Builder, value: Value) -> Value:
    if (known := _converted(b, int, value)) is not None:
        return known
    number = numbers.number(b, value)
    return numbers.truncate(b, number) if number.type is t.FLOAT else numbers.integer(b, number)


def _float(b: Builder, value: Value) -> Value:
    return _converted(b, float, value) or Runtime(t.FLOAT, (numbers.to_float(b, numbers.number(b, value)),))


def plain_number(b: Builder, value: Value) -> Value:
    """A NumPy scalar's `item()`."""
    number = numbers.number(b, value)
    if numbers.dtype_of(number) == "bool":
        return comparisons.truth(b, number)
    return number if number.type is t.FLOAT else numbers.integer(b, number)


def absolute(b: Builder, value: Value) -> Value:
    if arrays.is_array_value(value):
        return arrays.elementwise(b, lambda item: absolute(b, item), value)
    if (known := _converted(b, abs, value)) is not None:
        return known
    number = numbers.number(b, value)
    if number.type is t.FLOAT:
        return Runtime(t.FLOAT, (b.external("double", "llvm.fabs.f64", f"double {number.ref}"),))
    negative = numbers.compare(b, "<", number, Const(0))
    result = flow.choose(b, negative, lambda: numbers.unary(b, "-", number), lambda: number)
    if numbers.dtype_of(number) or b.trusted:
        return result
    lowered = numbers.integer(b, result)
    span = integers.span(lowered)
    kind = t.Int(0, span.high)
    return values.typed(kind, convert.resize(b, lowered, kind.bits))


def _rounded(how: str, b: Builder, value: Value) -> Value:
    number = numbers.number(b, value)
    if number.type is not t.FLOAT:
        return numbers.integer(b, number)
    return numbers.truncate(
        b, Runtime(t.FLOAT, (b.external("double", f"llvm.{how}.f64", f"double {number.ref}"),))
    )


def _math(name: str, b: Builder, *arguments: Value) -> Value:
    return flow.split_all(
        b, arguments, lambda *known: numbers.c_function(b, name, *(numbers.number(b, x) for x in known))
    )


def _log(b: Builder, value: Value, base: Value | None = None) -> Value:
    natural = _math("log", b, value)
    return natural if base is None else operators.binary(b, "/", natural, _math("log", b, base))


def _range(b: Builder, first: Value, stop: Value | None = None, step: Value | None = None) -> Value:
    def make(*bounds: Value) -> Value:
        whole = [integers.narrow(b, numbers.integer(b, bound), t.INT, integers.OVERFLOW) for bound in bounds]
        b.require(
            convert.lower(b, numbers.compare(b, "!=", whole[2], Const(0))).ref, "a range has the step 0"
        )
        return convert.pack(b, whole, range)

    bounds = (Const(0), first) if stop is None else (first, stop)
    return flow.split_all(b, [*bounds, step or Const(1)], make)


def _container(cls: type, b: Builder, source: Value | None = None, /) -> Value:
    if source is None:
        return Const(()) if cls is tuple else containers.from_items(b, cls, [])
    if cls is tuple and objects.class_of(source) is tuple:
        return convert.lower(b, source)
    return containers.collect(b, cls, source)


def _indexed(b: Builder, source: Value) -> iteration.Indexed:
    plain = not isinstance(source, Stream) and not isinstance(values.type_of(source), t.Union | t.Instance)
    items = iteration.indexed(b, source) if plain else None
    if items is None:
        stream = Stream(lambda consume: iteration.iterate(b, source, consume), b.loop_depth)
        items = iteration.indexed(b, iteration.drain(b, stream))
    assert items is not None
    return items


def _zip(b: Builder, *sources: Value, strict: Value = FALSE) -> Value:
    site, columns = b.site, []
    for number, source in enumerate(sources):
        b.site = (site, number)
        columns.append(_indexed(b, source))
    b.site = site

    def shortest() -> Value:
        lengths = [column.length() for column in columns] or [Const(0)]
        for other in lengths[1:]:
            differ = [lambda: strict, lambda: comparisons.compare(b, "!=", lengths[0], other)]  # noqa: B023
            b.require(
                convert.lower(b, comparisons.negate(b, comparisons.all_hold(b, differ))).ref,
                "zip's lengths differ",
            )
        return lengths[0] if len(lengths) == 1 else calls.call_python(b, prelude.min_, *lengths)

    def row(index: Value) -> Value:
        return containers.make_tuple(b, [column.item(index) for column in columns])

    lengths = [column.fixed for column in columns]
    fixed = None if None in lengths else min((length or 0 for length in lengths), default=0)
    return iteration.stream_of(b, iteration.Indexed(shortest, row, fixed))


def _enumerate(b: Builder, iterable: Value, start: Value | None = None) -> Value:
    plain = isinstance(iterable, Const) or isinstance(values.type_of(iterable), t.Sequence | t.Array)
    items = iteration.indexed(b, iterable) if plain else None
    if items is None:
        return calls.call_python(b, prelude.enumerate_, iterable, start or Const(0))

    def numbered(index: Value) -> Value:
        return containers.make_tuple(
            b, [operators.binary(b, "+", index, start or Const(0)), items.item(index)]
        )

    return iteration.stream_of(b, iteration.Indexed(items.length, numbered, items.fixed))


def _reversed(b: Builder, source: Value) -> Value:
    items = _indexed(b, source)
    count = items.length()

    def run(consume: Consumer) -> None:
        def backwards(index: Value) -> None:
            place = operators.binary(b, "-", count, operators.binary(b, "+", index, Const(1)))
            # A list may shrink while it is read, and Python then stops.
            inside = comparisons.compare(b, "<", place, items.length())
            b.require(convert.lower(b, inside).ref, "a list shrinks while it is read backwards")
            longest = integers.span(convert.lower(b, count)).high
            consume(
                items.item(
                    values.typed(t.Int(0, longest - 1), convert.resize(b, convert.lower(b, place), 64))
                )
            )

        flow.count_up(b, lambda: count, backwards)

    return Stream(run, b.loop_depth, items.fixed)


def _type(b: Builder, value: Value) -> Value:
    if isinstance(values.type_of(value), t.Symbol):
        return symbols.tabulate(b, type, [value])
    if (cls := objects.class_of(value)) is None:
        raise Unsupported(f"it asks for the class of a {values.name_of(value)}")
    return Const(cls)


def _super(b: Builder, cls: Value | None = None, receiver: Value | None = None) -> Value:
    cls, receiver = cls or names.read(b, "__class__"), receiver or b.scope.receiver
    assert isinstance(cls, Const) and receiver is not None
    return Super(cls.obj, receiver)


def _by_name(b: Builder, name: Value, action: Callable[[str], Value | None]) -> Value | None:
    if isinstance(name, Const):
        return action(name.obj)
    if isinstance(name, Runtime) and isinstance(name.type, t.Symbol):
        return symbols.for_each_atom(b, name, lambda atom: _by_name(b, atom, action))
    raise Unsupported("it names an attribute with a computed string")


def _getattr(b: Builder, holder: Value, name: Value, default: Value | None = None) -> Value:
    if default is None:
        return _by_name(b, name, lambda known: attributes.read(b, holder, known)) or values.NONE
    found = _by_name(
        b, name, lambda known: flow.split(b, holder, lambda x: attributes.read_or_unset(b, x, known))
    )
    return flow.split(b, found or UNSET, lambda member: default if member is UNSET else member)


def call_getter(b: Builder, getter: Any, holder: Value) -> Value:
    """Call an `operator.itemgetter` or `attrgetter`."""
    by_item = isinstance(getter, operator.itemgetter)
    keys = getter.__reduce__()[1]
    found = [
        subscripts.read(b, holder, Const(key)) if by_item else attributes.read(b, holder, key) for key in keys
    ]
    return found[0] if len(found) == 1 else containers.make_tuple(b, found)


def join_text(b: Builder, separator: Value, parts: Value) -> Value:
    count = iteration.fixed_length(parts)
    if count is None or count > iteration.LONGEST_UNROLLED:
        raise Unsupported("it builds strings while it plays", "compare the marks one by one")
    return symbols.tabulate(
        b, lambda glue, *words: glue.join(words), [separator, *iteration.unpack(b, parts, count)]
    )
