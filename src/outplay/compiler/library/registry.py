"""Finds what a library function or a built-in type's attribute compiles to."""

from __future__ import annotations

import copy
import dataclasses
import functools
import itertools
import math
import operator
import sys
import types
from collections import deque
from typing import Any

from outplay.compiler import deep_copy, flow, integers, values
from outplay.compiler import types as t
from outplay.compiler.builder import Builder
from outplay.compiler.describe import is_numpy_scalar
from outplay.compiler.frontend import calls, containers, numbers, objects, symbols
from outplay.compiler.guards import never_changes
from outplay.compiler.library import arrays, builtins, iterators, methods, prelude
from outplay.compiler.problems import Unsupported
from outplay.compiler.values import Const, Intrinsic, Method, Value

# Called by Python while compiling when every argument is a constant that cannot change.
_FOLDED = {abs, all, any, bool, divmod, float, frozenset, int, len, max, min, pow, range, round, sum, tuple}
_FOLDED |= {operator.itemgetter, operator.attrgetter}
_TABULATED = {ascii, bin, chr, format, hex, oct, ord, repr, str}


@functools.cache
def _translations() -> dict[Any, Any]:
    """For each library function, an `Intrinsic` or a function of the prelude."""
    table: dict[Any, Any] = {function: Intrinsic(emit) for function, emit in builtins.emitters().items()}
    for function in (sum, any, all, max, min, next, iter, map, filter, sorted, divmod, pow):
        table[function] = getattr(prelude, f"{function.__name__}_")
    for name in ("prod", "gcd", "comb", "factorial", "isqrt", "isnan", "isinf", "isfinite", "isclose"):
        table[getattr(math, name)] = getattr(prelude, name)
    for name in vars(iterators).keys() & vars(itertools).keys():
        if not name.startswith("_"):
            table[getattr(itertools, name)] = getattr(iterators, name)
    table[itertools.chain.from_iterable] = iterators.chain_from_iterable
    table[functools.reduce] = prelude.reduce
    table[copy.deepcopy] = Intrinsic(deep_copy.deep_copy)
    table[copy.copy] = Intrinsic(objects.shallow_copy)
    table[dataclasses.replace] = Intrinsic(objects.replace)
    return table


def call(b: Builder, function: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value | None:
    """Compile a call to the library. None if the function is not part of it."""
    if isinstance(function, Intrinsic):
        return calls.call(b, function, arguments, keywords)
    if isinstance(function, operator.itemgetter | operator.attrgetter):
        return builtins.call_getter(b, function, *arguments)
    if not isinstance(
        function, type | types.FunctionType | types.BuiltinFunctionType
    ) and not calls.is_foreign(function):
        return None
    known = all(isinstance(value, Const) and never_changes(value.obj) for value in arguments) and not keywords
    is_math = getattr(function, "__module__", None) == "math"
    if function in _TABULATED or (known and (function in _FOLDED or is_math)):
        if (
            function in _TABULATED
            or not any(objects.value_fields(value) for value in arguments)
            or function is len
        ):
            return symbols.tabulate(b, function, arguments)
    translation = _translations().get(function)
    if translation is None and "numpy" in sys.modules:
        from outplay.compiler.library import numpy_functions

        translation = numpy_functions.translations().get(function)
    return None if translation is None else calls.call(b, Const(translation), arguments, keywords)


def _method_class(cls: type | None) -> type | None:
    return {
        list: methods.ListMethods,
        deque: methods.DequeMethods,
        tuple: methods.TupleMethods,
        range: methods.TupleMethods,
        set: methods.SetMethods,
        frozenset: methods.FrozensetMethods,
        dict: methods.DictMethods,
    }.get(cls)  # type: ignore[arg-type]


def builtin_attribute(b: Builder, holder: Value, name: str) -> Value | None:
    """An attribute that comes from a built-in type. None if it does not."""
    cls, container = objects.class_of(holder), containers.container_class(holder)
    if arrays.is_array_value(holder):
        from outplay.compiler.library import numpy_functions

        return numpy_functions.attribute(b, holder, name)
    if cls is None or name == "__class__" or not hasattr(cls, name):
        return None
    if name == "_replace":
        return Method(Intrinsic(objects.replace), holder)
    if (
        container is not None
        and getattr(cls, name) is getattr(container, name, None)
        and callable(getattr(cls, name))
    ):
        if container is dict and isinstance(holder, Const) and name in ("items", "keys", "values"):
            return Intrinsic(lambda b: Const(tuple(getattr(holder.obj, name)())))
        if name.startswith("_") or not hasattr(_method_class(container), name):
            raise Unsupported(f"it calls {container.__name__}.{name}")
        return Method(Const(getattr(_method_class(container), name)), holder)
    if issubclass(cls, str) and getattr(cls, name) is getattr(str, name, None):
        return Intrinsic(lambda b, *arguments: _call_text_method(b, name, holder, arguments))
    if name in ("bit_count", "bit_length"):
        return Intrinsic(lambda b: integers.count_bits(b, numbers.integer(b, holder), name == "bit_length"))
    if name == "item" and numbers.is_number(holder):
        return Intrinsic(lambda b: builtins.plain_number(b, holder))
    if (
        isinstance(values.type_of(holder), t.Int)
        or cls in (int, float, bool)
        or (isinstance(holder, Const) and is_numpy_scalar(holder.obj))
    ):
        raise Unsupported(f"it uses {cls.__name__}.{name}")
    return None


def _call_text_method(b: Builder, name: str, text: Value, arguments: tuple[Value, ...]) -> Value:
    def apply(*known: Any) -> Any:
        result = getattr(str, name)(*known)
        return tuple(result) if isinstance(result, list) else result

    if name == "join":
        return flow.split(
            b, containers.collect(b, tuple, arguments[0]), lambda parts: builtins.join_text(b, text, parts)
        )
    return symbols.tabulate(b, apply, [text, *arguments])
