"""Truth, equality, order, identity and membership."""

from __future__ import annotations

import dataclasses
import types
from collections import Counter, OrderedDict
from collections.abc import Callable, Sequence
from functools import partial

from outplay.compiler.emit import convert, flow, integers, routines, tracking, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import FALSE, TRUE, Const, DictView, FunctionTable, Pack, Runtime, Value
from outplay.compiler.frontend import (
    attributes,
    calls,
    containers,
    equality,
    functions,
    iteration,
    numbers,
    objects,
    symbols,
    text,
    views,
)
from outplay.compiler.library import arrays, methods, prelude, set_methods
from outplay.compiler.types import kinds as t
from outplay.compiler.types.facts import is_long_tuple
from outplay.compiler.types.flags import Flag
from outplay.compiler.types.holdings import never_changes
from outplay.compiler.types.origins import is_foreign
from outplay.compiler.types.problems import Unsupported

_DUNDERS = {"==": "__eq__", "!=": "__ne__", "<": "__lt__", "<=": "__le__", ">": "__gt__", ">=": "__ge__"}
_INTEGERS_MADE_ONCE = range(-5, 257)
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


def truth(b: Builder, value: Value) -> Value:
    if values.type_of(value) is t.BOOL:
        return value

    def test(x: Value) -> Value:
        if arrays.is_array_value(x):
            size = numbers.compare(b, "==", attributes.read(b, x, "size"), Const(1))
            b.require(convert.lower(b, size).ref, "it takes the truth of an array")
            return truth(b, calls.call(b, attributes.read(b, x, "any"), []))
        if objects.class_of(x) is t.KeptView or isinstance(x, DictView):
            return truth(b, iteration.length(b, x))
        if method := objects.special_method(b, x, "__bool__"):
            return truth(b, objects.checked_result(b, method, bool))
        if objects.special_method(b, x, "__len__"):
            return truth(b, iteration.length(b, x))
        if isinstance(x, Const) or isinstance(values.type_of(x), t.Symbol):
            return symbols.tabulate(b, bool, [x])
        if numbers.is_number(x):
            return numbers.compare(b, "!=", x, Const(0))
        return truth(b, iteration.length(b, x)) if containers.container_class(x) else TRUE

    return flow.split(b, value, test)


def negate(b: Builder, condition: Value) -> Value:
    if isinstance(condition, Const):
        return Const(not condition.obj)
    return Runtime(t.BOOL, (b.op(f"xor i1 {convert.lower(b, condition).ref}, true"),))


def all_hold(b: Builder, tests: Sequence[Callable[[], Value]]) -> Value:
    if not tests:
        return TRUE
    first = truth(b, tests[0]())
    return first if len(tests) == 1 else flow.choose(b, first, lambda: all_hold(b, tests[1:]), lambda: FALSE)


def compare(b: Builder, sign: str, left: Value, right: Value) -> Value:
    if sign in ("is not", "not in"):
        return negate(b, compare(b, sign.replace("not", "").strip(), left, right))
    if sign == "in":
        return truth(b, flow.split_all(b, [right, left], lambda holder, item: _contains(b, holder, item)))
    if sign == "is":
        return flow.split_all(b, [left, right], lambda x, y: _identical(b, x, y))
    return flow.split_all(b, [left, right], lambda x, y: _compare(b, sign, x, y))


def _is_symbolic(value: Value) -> bool:
    if isinstance(value, Const):
        return containers.container_class(value) is None and objects.value_fields(value) is None
    return isinstance(values.type_of(value), t.Symbol)


def _compare(b: Builder, sign: str, x: Value, y: Value) -> Value:
    if arrays.is_array_value(x) or arrays.is_array_value(y):
        return arrays.compare(b, lambda p, q: compare(b, sign, p, q), x, y)
    x, y = (convert.lower(b, side) if isinstance(side, values.Method) else side for side in (x, y))
    if views.are_sets_or_keys(x, y):
        x, y = views.as_set(b, x, 0), views.as_set(b, y, 1)
    for side, other in ((x, y), (y, x)):
        if objects.class_of(side) is bytearray and objects.class_of(other) in (bytes, None):
            raise Unsupported("it compares a bytearray with bytes", "compare lists")
        numbers.refuse_broadcast(side, other)
        if side is x and numbers.is_numpy(x) and text.is_string(y) and sign in ("==", "!="):
            # Whose bool it gives depends on NumPy's version.
            return symbols.fold(b, numbers.FUNCTIONS[sign], numbers.sample(convert.lower(b, x).type), "")
        if isinstance(side, DictView) or objects.class_of(side) is t.KeptView:
            raise Unsupported("it compares a view of a dict", "make a set or a list of it")
        if _is_symbolic(side) and objects.class_of(side) is None and not _is_symbolic(other):
            return objects.for_each_class(b, side, partial(_compare_part, b, sign, x, y, side))
    attempts: list[Callable[[], Value]] = []
    sides = [(sign, x, y), (_MIRRORED[sign], y, x)]
    for own, receiver, other in sides[::-1] if objects.is_of_a_subclass(y, x) else sides:
        if method := objects.special_method(b, receiver, _DUNDERS[own]):
            attempts.append(partial(calls.call, b, method, [other]))
        elif objects.answers_natively(receiver, other):
            return objects.dispatch(b, attempts, lambda: _compare_built_in(b, sign, x, y))
        elif own == "!=" and (method := objects.special_method(b, receiver, "__eq__")):
            attempts.append(partial(_not_equal, b, method, other))
    if not attempts:
        return _compare_built_in(b, sign, x, y)
    return objects.dispatch(b, attempts, lambda: _compare_declined(b, sign, x, y))


def _not_equal(b: Builder, equal: Value, other: Value) -> Value:
    """`object.__ne__`."""
    return objects.for_each_class(
        b, calls.call(b, equal, [other]), lambda x: x if objects.is_declined(x) else negate(b, truth(b, x))
    )


def _compare_part(b: Builder, sign: str, x: Value, y: Value, whole: Value, part: Value) -> Value:
    return _compare(b, sign, part, y) if whole is x else _compare(b, sign, x, part)


def _compare_declined(b: Builder, sign: str, x: Value, y: Value) -> Value:
    if sign not in ("==", "!=") or (containers.container_class(x) and containers.container_class(y)):
        b.fail("a comparison returns NotImplemented")
    return compare(b, "is" if sign == "==" else "is not", x, y)


def _compare_built_in(b: Builder, sign: str, x: Value, y: Value) -> Value:
    if isinstance(x, Const) and isinstance(y, Const):
        return symbols.fold(b, numbers.FUNCTIONS[sign], x.obj, y.obj)
    if _is_symbolic(x) and _is_symbolic(y):
        return _compare_symbols(b, sign, x, y)
    if text.is_string(x) and text.is_string(y):
        if sign in ("==", "!="):
            equal = calls.call_python(b, prelude.equal_sequences, x, y)
            return equal if sign == "==" else negate(b, equal)
        return calls.call_python(b, prelude.order_sequences, x, y, _ordering(sign))
    if numbers.is_number(x) and numbers.is_number(y):
        return numbers.compare_like_python(b, sign, x, y)
    if sign == "!=":
        return negate(b, truth(b, _equal_structures(b, x, y)))
    if sign == "==":
        return _equal_structures(b, x, y)
    return _order_structures(b, sign, x, y)


def _compare_symbols(b: Builder, sign: str, x: Value, y: Value) -> Value:
    first, second = convert.lower(b, x), convert.lower(b, y)
    both = isinstance(first.type, t.Symbol) and isinstance(second.type, t.Symbol)
    if sign in ("==", "!=") and both and symbols.has_distinct_atoms(first.type, second.type):
        return Runtime(
            t.BOOL, (b.op(f"icmp {'eq' if sign == '==' else 'ne'} i64 {first.ref}, {second.ref}"),)
        )
    words = [word for side in (x, y) for word in symbols.possibilities(side) or ()]
    if not symbols.are_few([x, y]) and all(
        isinstance(w, str) and type(w).__lt__ is str.__lt__ for w in words
    ):
        ranks = {word: rank for rank, word in enumerate(sorted(set(words)))}
        return numbers.compare(b, sign, *(symbols.tabulate(b, ranks.get, [side]) for side in (x, y)))
    return symbols.tabulate(b, numbers.FUNCTIONS[sign], [x, y])


def _compared_fields(b: Builder, x: Value, y: Value, feature: str) -> tuple[Pack, Pack] | None:
    """The fields by which two dataclass objects compare."""
    cls = objects.class_of(x)
    if cls is None or cls is not objects.class_of(y) or not dataclasses.is_dataclass(cls):
        return None
    owner = next(base for base in cls.__mro__ if feature in vars(base))
    if not dataclasses.is_dataclass(owner):
        return None
    names = [field.name for field in dataclasses.fields(owner) if field.compare]
    first, second = (Pack([attributes.read(b, side, name) for name in names]) for side in (x, y))
    return first, second


def _short_lengths(x: Value, y: Value) -> tuple[int, int] | None:
    first, second = iteration.fixed_length(x), iteration.fixed_length(y)
    if first is None or second is None or min(first, second) > iteration.LONGEST_UNROLLED:
        return None
    return first, second


def _has_foreign_equality(cls: type) -> bool:
    """Whether it may equal things of other classes by rules that are not compiled, as a `Fraction` does."""
    owner = next(base for base in cls.__mro__ if "__eq__" in vars(base))
    if owner in (object, str, bytes, int, float, type(None)) or owner.__module__ == "numpy":
        return False
    return is_foreign(owner)


def _is_recursive(value: Runtime) -> bool:
    return isinstance(value.type, t.Instance) and value.type.usage.recursive


def _equal_linked_objects(b: Builder, x: Runtime, y: Runtime) -> Value:
    """Python gets out of a circle by finding one object on both sides."""
    fields = _compared_fields(b, x, y, "__eq__")
    assert fields is not None
    return flow.choose(b, _identical(b, x, y), lambda: TRUE, lambda: truth(b, _equal_structures(b, *fields)))


def _equal_structures(b: Builder, x: Value, y: Value) -> Value:
    fields = _compared_fields(b, x, y, "__eq__")
    if fields and isinstance(x, Runtime) and isinstance(y, Runtime) and _is_recursive(x) and _is_recursive(y):
        with functions.one_call_deeper(b):
            return routines.call(b, _equal_linked_objects, x, y, returns=t.BOOL)
    if objects.class_of(x) is objects.class_of(y) is types.MethodType:
        ends = zip(objects.value_fields(x) or (), objects.value_fields(y) or (), strict=True)
        return all_hold(b, [partial(compare, b, "is", p, q) for p, q in ends])
    x, y = fields or (x, y)
    for side in (x, y):
        for option in (symbols.possibilities(side) or ()) if _is_symbolic(side) else ():
            if _has_foreign_equality(type(option)):
                raise Unsupported(f"it compares a {type(option).__name__} with something that varies")
    first, second = containers.container_class(x), containers.container_class(y)
    if first in (set, frozenset) and second in (set, frozenset):
        return calls.call_python(b, prelude.equal_sets, x, y)
    if first is not second:
        return FALSE
    if first is None:
        return _identical(b, x, y) if objects.class_of(x) is objects.class_of(y) else FALSE
    if first is dict:
        if objects.class_of(x) is objects.class_of(y) is Counter:
            return calls.call_python(b, prelude.equal_counters, x, y)
        if objects.class_of(x) is objects.class_of(y) is OrderedDict:
            raise Unsupported("it compares one OrderedDict with another", "compare plain dicts")
        return calls.call_python(b, prelude.equal_dicts, x, y)
    lengths = _short_lengths(x, y)
    if lengths is None:
        return calls.call_python(b, prelude.equal_sequences, x, y)
    if lengths[0] != lengths[1]:
        return FALSE
    pairs = zip(iteration.unpack(b, x, lengths[0]), iteration.unpack(b, y, lengths[0]), strict=True)
    return all_hold(b, [partial(equality.same_member, b, p, q) for p, q in pairs])


def _ordering(sign: str) -> Value:
    return values.Intrinsic(lambda b, p, q: compare(b, sign, p, q))


def _order_structures(b: Builder, sign: str, x: Value, y: Value) -> Value:
    if values.is_none(x) or values.is_none(y):
        b.fail(f"it uses {sign} on None")
    x, y = _compared_fields(b, x, y, _DUNDERS[sign]) or (x, y)
    first, second = containers.container_class(x), containers.container_class(y)
    if first in (set, frozenset) and second in (set, frozenset):
        smaller, larger = (x, y) if "<" in sign else (y, x)
        return calls.call_python(b, prelude.is_subset, smaller, larger, Const("=" not in sign))
    if first not in (list, tuple) or first is not second:
        raise Unsupported(f"it uses {sign} on a {values.name_of(x)} and a {values.name_of(y)}")
    lengths = _short_lengths(x, y)
    if lengths is None or max(lengths) > iteration.LONGEST_UNROLLED:
        return calls.call_python(b, prelude.order_sequences, x, y, _ordering(sign))

    def decide(left: list[Value], right: list[Value]) -> Value:
        if not left or not right:
            return Const(numbers.FUNCTIONS[sign](len(left), len(right)))
        tied = equality.same_member(b, left[0], right[0])
        return flow.choose(
            b, tied, lambda: decide(left[1:], right[1:]), lambda: compare(b, sign, left[0], right[0])
        )

    return decide(iteration.unpack(b, x, lengths[0]), iteration.unpack(b, y, lengths[1]))


def _identical(b: Builder, x: Value, y: Value) -> Value:
    if isinstance(x, Const) and isinstance(y, Const):
        if not never_changes(x.obj) and not never_changes(y.obj):
            b.facts.flag(Flag.CONSTANTS_IDENTIFIED)
        return Const(values.same(x, y))
    if x is y or any(values.is_none(side) or values.is_unset(side) for side in (x, y)):
        return Const(x is y)
    for side in (x, y):
        if not isinstance(side, Const | Runtime):
            raise Unsupported(
                f"it compares a {values.name_of(side)}", "compare something else that tells them apart"
            )
    for known, other in ((x, values.type_of(y)), (y, values.type_of(x))):
        is_plain = isinstance(other, t.Int) and not other.dtype and not other.maybe_bool
        if (
            is_plain
            and isinstance(known, Const)
            and type(known.obj) is int
            and known.obj in _INTEGERS_MADE_ONCE
        ):
            return numbers.compare(b, "==", x, y)
    first, second = convert.lower(b, x), convert.lower(b, y)
    if any(t.is_text(side.type) or is_long_tuple(side.type) for side in (first, second)):
        raise Unsupported("it uses `is` on a string or a tuple", "use ==")
    for constant, changing in ((first, second), (second, first)):
        if isinstance(constant.type, t.Symbol) and isinstance(changing.type, t.Instance):
            for atom in constant.type.atoms:  # the position may hold this very object
                if type(atom.obj) is changing.type.cls and changing.type.usage.existing:
                    symbols.note_change(b, Const(atom.obj))
    if first.type.family != second.type.family:
        return FALSE
    one_is_bool = (first.type is t.BOOL) != (second.type is t.BOOL)
    if one_is_bool and not any(integers.span(side).maybe_bool for side in (first, second)):
        return FALSE
    if isinstance(first.type, t.Symbol | t.Instance | t.Sequence) or first.type is second.type is t.BOOL:
        for side in (first, second):
            if isinstance(side.type, t.Mutable):
                tracking.note_identity(b, side.type)
        return Runtime(t.BOOL, (b.op(f"icmp eq {first.type.parts[0]} {first.ref}, {second.ref}"),))
    raise Unsupported(f"it uses `is` on a {values.name_of(x)}", "use ==")


def _contains(b: Builder, holder: Value, item: Value) -> Value:
    if isinstance(holder, FunctionTable):
        holder = Const(tuple(holder.entries))
    if method := objects.special_method(b, holder, "__contains__"):
        return calls.call(b, method, [item])
    cls = containers.container_class(holder)
    if arrays.is_array_value(holder):
        return calls.call(b, attributes.read(b, compare(b, "==", holder, item), "any"), [])
    if text.is_string(holder) and not symbols.are_few([holder, item]):
        if not text.is_string(item):
            b.fail("it looks in a string for something else")
        return numbers.compare(b, ">=", text.call_method(b, "find", holder, item), Const(0))
    if _is_symbolic(holder):
        return symbols.tabulate(b, lambda whole, part: part in whole, [holder, item])
    if isinstance(holder, DictView) and holder.part == "keys":
        return _contains(b, holder.holder, item)
    if cls is range and numbers.is_number(item) and not t.is_float(convert.lower(b, item).type):
        return calls.call_python(b, prelude.in_range, holder, item)
    if isinstance(holder, Const):
        if isinstance(item, Const):
            return symbols.fold(b, lambda whole, part: part in whole, holder.obj, item.obj)
        found = containers.find_constant(b, holder, item) if len(holder.obj) > 3 else None
        if found is not None:
            return numbers.compare(b, ">=", found, Const(0))
    if cls in (dict, set, frozenset):
        place = methods.place_in_dict if cls is dict else set_methods.place_in_set
        return numbers.compare(b, ">=", calls.call_python(b, place, holder, item), Const(0))
    if cls is bytearray:
        item = integers.narrow(b, numbers.index(b, item), t.OCTET, "a byte is out of range")
    is_view = isinstance(holder, DictView)
    return calls.call_python(b, prelude.contains, containers.members(b, holder) if is_view else holder, item)
