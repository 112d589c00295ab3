"""The built-in and `math` functions that the compiler emits itself."""

from __future__ import annotations

import abc
import functools
import math
import operator
import typing
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from typing import Any

from outplay.compiler.caching.guards import class_attribute
from outplay.compiler.emit import convert, flow, integers, sequences, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import (
    FALSE,
    UNSET,
    Closure,
    Const,
    Intrinsic,
    Pack,
    Partial,
    Runtime,
    Super,
    Value,
)
from outplay.compiler.frontend import (
    attributes,
    calls,
    comparisons,
    containers,
    equality,
    iteration,
    names,
    numbers,
    objects,
    operators,
    subscripts,
    symbols,
)
from outplay.compiler.frontend.source import inner_function
from outplay.compiler.library import arrays, loops, methods, number_prelude, python_hashes
from outplay.compiler.types import kinds as t
from outplay.compiler.types.encode import MISSING
from outplay.compiler.types.problems import Unsupported

_C_FUNCTIONS = (
    "sqrt", "exp", "log2", "log10", "log1p", "expm1", "pow", "fmod", "copysign", "fabs",
    "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh",
)  # fmt: skip
_OPERATOR_NAMES = {
    "add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "and_": "&", "or_": "|",
    "xor": "^", "lshift": "<<", "rshift": ">>",
}  # fmt: skip
_COMPARISON_NAMES = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}

_NOTHING = Const(())
Emitter = Callable[..., Value | None]


def emitters() -> dict[Any, Emitter]:
    table: dict[Any, Emitter] = {
        len: iteration.length,
        bool: lambda b, value=FALSE: comparisons.truth(b, value),
        int: lambda b, value=FALSE: flow.split(b, value, lambda member: _int(b, member)),
        float: lambda b, value=FALSE: flow.split(b, value, lambda member: _float(b, member)),
        abs: _each(absolute),
        round: _round,
        range: _range,
        slice: _slice,
        typing.cast: lambda b, kind, value: value,
        zip: loops.zip_,
        enumerate: loops.enumerate_,
        reversed: loops.reversed_,
        dict: _dict,
        deque: _deque,
        defaultdict: _default_dict,
        Counter: _counter,
        functools.partial: lambda b, function, /, *arguments, **keywords: Partial(
            function, arguments, keywords
        ),
        operator.not_: lambda b, value: comparisons.negate(b, comparisons.truth(b, value)),
        operator.truth: comparisons.truth,
        operator.getitem: subscripts.read,
        operator.setitem: subscripts.assign,
        operator.contains: lambda b, holder, item: comparisons.compare(b, "in", item, holder),
        issubclass: _is_subclass,
        callable: _each(_is_callable),
        OrderedDict: lambda b, source=_NOTHING: containers.filled_from(b, OrderedDict, source),
        bytearray: lambda b, source=_NOTHING: flow.split(b, source, lambda member: _bytearray(b, member)),
        isinstance: objects.is_instance,
        hash: lambda b, value, /: (equality.stand_in_hash if b.hashing else python_hashes.hash_of)(b, value),
        id: equality.stand_in_id,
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
        math.trunc: _each(functools.partial(_rounded, "trunc")),
        operator.index: numbers.index,
        math.log: _log,
        operator.neg: lambda b, value: operators.unary(b, "-", value),
    }
    for cls in (list, tuple, set, frozenset):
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
        return calls.call(b, method, []) if function is abs else objects.checked_result(b, method, function)
    if isinstance(value, Const) or isinstance(values.type_of(value), t.Symbol):
        return symbols.tabulate(b, function, [value])
    return None


def _int(b: Builder, value: Value) -> Value:
    if (known := _converted(b, int, value)) is not None:
        return known
    number = numbers.number(b, value)
    return numbers.truncate(b, number) if t.is_float(number.type) else numbers.integer(b, number)


def _float(b: Builder, value: Value) -> Value:
    return _converted(b, float, value) or Runtime(t.FLOAT, (numbers.to_float(b, numbers.number(b, value)),))


def plain_number(b: Builder, value: Value) -> Value:
    """A NumPy scalar's `item()`."""
    number = numbers.number(b, value)
    if numbers.dtype_of(number) == "bool":
        return comparisons.truth(b, number)
    return Runtime(t.FLOAT, number.parts) if t.is_float(number.type) else numbers.integer(b, number)


def absolute(b: Builder, value: Value) -> Value:
    if arrays.is_array_value(value):
        return arrays.elementwise(b, lambda item: absolute(b, item), value)
    if (known := _converted(b, abs, value)) is not None:
        return known
    number = numbers.number(b, value)
    if t.is_float(number.type):
        return Runtime(number.type, (b.external("double", "llvm.fabs.f64", f"double {number.ref}"),))
    negative = numbers.compare(b, "<", number, Const(0))
    result = flow.choose(b, negative, lambda: numbers.unary(b, "-", number), lambda: number)
    if numbers.dtype_of(number) or b.trusted:
        return result
    lowered = numbers.integer(b, result)
    span = integers.span(lowered)
    kind = t.Int(0, max(span.high, 0))
    return values.typed(kind, convert.resize(b, lowered, kind.bits))


def _rounded(how: str, b: Builder, value: Value) -> Value:
    number = numbers.number(b, value)
    if not t.is_float(number.type):
        if numbers.dtype_of(number):
            symbols.fold(b, getattr(math, how, round), numbers.sample(number.type))  # NumPy lacks some
            if how != "roundeven":  # these go by way of a float
                number = integers.narrow(b, number, numbers.EXACT_IN_A_FLOAT, "it rounds a huge integer")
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
        whole = [integers.narrow(b, numbers.index(b, bound), t.INT, integers.OVERFLOW) for bound in bounds]
        b.require(
            convert.lower(b, numbers.compare(b, "!=", whole[2], Const(0))).ref, "a range has the step 0"
        )
        return convert.pack(b, whole, range)

    bounds = (Const(0), first) if stop is None else (first, stop)
    return flow.split_all(b, [*bounds, step or Const(1)], make)


def _slice(b: Builder, first: Value, stop: Value | None = None, step: Value = values.NONE) -> Value:
    return values.Slice(values.NONE, first, step) if stop is None else values.Slice(first, stop, step)


def _container(cls: type, b: Builder, source: Value | None = None, /) -> Value:
    if source is None:
        return Const(()) if cls is tuple else containers.from_items(b, cls, [])
    if cls is tuple and objects.class_of(source) is tuple:
        return source
    return containers.collect(b, cls, source)


def _deque(b: Builder, iterable: Value | None = None, maxlen: Value = values.NONE) -> Value:
    if not isinstance(maxlen, Const) or not (
        maxlen.obj is None or (type(maxlen.obj) is int and maxlen.obj >= 0)
    ):
        raise Unsupported("it makes a deque whose maxlen varies", "use a list")
    if maxlen.obj is None:
        made = convert.lower(b, _container(deque, b, iterable))
        b.facts.note_maxlen(sequences.sequence_type(made), None)
        return made
    made = containers.new(b, deque, None)
    b.facts.note_maxlen(sequences.sequence_type(made), maxlen.obj)
    with b.filling(made.ref):
        calls.call_python(b, methods.DequeMethods.extend, made, iterable or Const(()))
    return made


def _dict(b: Builder, source: Value | None = None, /, **named: Value) -> Value:
    pairs = [Pack([Const(name), value]) for name, value in named.items()]
    if source is None:
        return containers.from_items(b, dict, pairs)
    made = containers.collect(b, dict, source)
    for pair in pairs:
        calls.call_python(b, methods.DictMethods.set_item, made, *pair.items)
    return made


def _is_subclass(b: Builder, cls: Value, classes: Value) -> Value:
    for each in symbols.possibilities(cls) or ():
        if isinstance(each, type) and isinstance(classes, Const) and isinstance(classes.obj, abc.ABCMeta):
            b.program.guards.note(issubclass, each, classes.obj)
    return symbols.tabulate(b, issubclass, [cls, classes])


def _is_callable(b: Builder, value: Value) -> Value:
    if symbols.possibilities(value):
        return symbols.tabulate(b, callable, [value])
    cls = objects.class_of(value)
    if cls is None:
        return Const(isinstance(value, Closure | Partial | values.Method | values.Choice | Intrinsic))
    return Const(class_attribute(cls, "__call__") is not MISSING)


def _bytearray(b: Builder, source: Value) -> Value:
    if objects.class_of(source) is int:
        count = integers.narrow(
            b, numbers.integer(b, source), t.LENGTH, "a bytearray's length is out of range"
        )
        return containers.gather(
            b,
            bytearray,
            iteration.stream_of(
                b,
                iteration.Indexed(
                    lambda: count, lambda _: Const(0), source.obj if isinstance(source, Const) else None
                ),
            ),
        )
    if numbers.is_number(source) or arrays.is_array_value(source) or objects.class_of(source) is str:
        raise Unsupported(f"it makes a bytearray of a {values.name_of(source)}", "give it a list")
    return containers.gather(b, bytearray, source)


def _free_standing(closure: Closure) -> Value | None:
    """A lambda that uses no variable around it, as a function like any other."""
    function = closure.scope.function
    return (
        None if closure.defaults or (made := inner_function(function, closure.node)) is None else Const(made)
    )


def _default_dict(b: Builder, factory: Value, /) -> Value:
    if isinstance(factory, Closure):
        factory = _free_standing(factory) or factory
    if not isinstance(factory, Const):
        raise Unsupported("the default of a defaultdict uses local variables", "use dict.setdefault")
    made = containers.new(b, defaultdict, None)
    b.facts.note_factory(sequences.sequence_type(made), factory.obj)
    return made


def _counter(b: Builder, source: Value | None = None, /) -> Value:
    made = containers.new(b, Counter, None)
    if source is not None:
        calls.call_python(b, methods.CounterMethods.update, made, source)
    return made


def _round(b: Builder, value: Value, ndigits: Value = values.NONE) -> Value:
    def fused(b: Builder, *operands: Value) -> Value:
        doubles = [f"double {convert.lower(b, operand).ref}" for operand in operands]
        return Runtime(t.FLOAT, (b.external("double", "llvm.fma.f64", *doubles),))

    if values.is_none(ndigits):
        return flow.split(b, value, lambda member: _rounded("roundeven", b, member))

    def to_places(member: Value) -> Value:
        kind = numbers.number(b, member).type
        if kind is t.SHORT_FLOAT:
            raise Unsupported("it rounds a float32 to places", "use float() on it")
        symbols.fold(b, round, numbers.sample(kind), 0)  # NumPy's bool cannot be rounded
        # NumPy rounds the scaled number as it is, which is what no error in the scaling comes to.
        error = Intrinsic(lambda b, *_: Const(0.0)) if kind is t.NUMPY_FLOAT else Intrinsic(fused)
        rounded = calls.call_python(b, number_prelude.round_to, member, numbers.index(b, ndigits), error)
        return Runtime(kind, convert.lower(b, rounded).parts) if t.is_float(kind) else rounded

    return flow.split(b, value, to_places)


def _type(b: Builder, value: Value) -> Value:
    if isinstance(values.type_of(value), t.Symbol):
        return symbols.tabulate(b, type, [value])
    cls = objects.class_of(value)
    if cls in (None, t.KeptGenerator, t.KeptView) or t.is_int_or_bool(values.type_of(value)):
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
    return flow.split(b, found or UNSET, lambda member: default if values.is_unset(member) else member)


def call_getter(b: Builder, getter: Any, holder: Value) -> Value:
    """Call an `operator.itemgetter` or `attrgetter`."""
    by_item = isinstance(getter, operator.itemgetter)
    keys = getter.__reduce__()[1]
    found = [
        subscripts.read(b, holder, Const(key)) if by_item else attributes.read(b, holder, key) for key in keys
    ]
    return found[0] if len(found) == 1 else containers.make_tuple(b, found)
