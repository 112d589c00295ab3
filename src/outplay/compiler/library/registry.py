"""Finds what a library function or a built-in type's attribute compiles to."""

from __future__ import annotations

import bisect
import copy
import dataclasses
import functools
import heapq
import itertools
import math
import operator
import queue
import re
import sys
import types
import typing
from collections import deque
from typing import Any

from outplay.compiler.emit import flow, integers, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Intrinsic, Method, Pack, Stream, Value
from outplay.compiler.frontend import (
    attributes,
    calls,
    comparisons,
    containers,
    numbers,
    objects,
    subscripts,
    symbols,
    text,
)
from outplay.compiler.library import (
    arrays,
    builtins,
    deep_copy,
    draws,
    iterators,
    methods,
    number_prelude,
    ordered,
    prelude,
    queues,
    regular,
    storage,
    text_methods,
)
from outplay.compiler.types import kinds as t
from outplay.compiler.types.facts import is_fraction
from outplay.compiler.types.holdings import never_changes
from outplay.compiler.types.origins import is_foreign
from outplay.compiler.types.problems import Unsupported
from outplay.core import generators

# Called by Python while compiling when every argument is a constant that cannot change.
_FOLDED = {abs, all, any, bool, divmod, float, frozenset, int, len, max, min, pow, range, round, sum, tuple}
_FOLDED |= {operator.itemgetter, operator.attrgetter, operator.index}
_TABULATED = {ascii, bin, chr, format, hex, oct, ord, repr, str}

_BASES = {bin: (2, "0b"), oct: (8, "0o"), hex: (16, "0x")}
_SPELLED_AS_METHODS = {"__iter__": iter, "__next__": next, "__len__": len, "__int__": int}
_BUILT_IN = (types.GeneratorType, int, bool, list, tuple, set, dict)


@functools.cache
def _translations() -> dict[Any, Any]:
    """For each library function, an `Intrinsic` or a function of the prelude."""
    table: dict[Any, Any] = {function: Intrinsic(emit) for function, emit in builtins.emitters().items()}
    for function in (sum, any, all, max, min, next, iter, map, filter, sorted):
        table[function] = getattr(prelude, f"{function.__name__}_")
    table[divmod], table[pow] = number_prelude.divmod_, number_prelude.pow_
    for name in (
        "prod",
        "gcd",
        "lcm",
        "comb",
        "perm",
        "factorial",
        "isqrt",
        "isnan",
        "isinf",
        "isfinite",
        "isclose",
    ):
        table[getattr(math, name)] = getattr(number_prelude, name)
    for name in vars(iterators).keys() & vars(itertools).keys():
        if not name.startswith("_"):
            table[getattr(itertools, name)] = getattr(iterators, name)
    table[itertools.chain.from_iterable] = iterators.chain_from_iterable
    for name in ("bisect_left", "bisect_right", "insort"):
        table[getattr(bisect, name)] = getattr(ordered, name)
    for name in ("heappush", "heappop", "heapify", "nlargest", "nsmallest"):
        table[getattr(heapq, name)] = getattr(ordered, name)
    table[queue.Queue] = table[queue.SimpleQueue] = queues.Queue
    table[queue.LifoQueue], table[queue.PriorityQueue] = queues.LifoQueue, queues.PriorityQueue
    table[dict.fromkeys] = methods.fromkeys
    table[functools.reduce] = prelude.reduce
    table[copy.deepcopy] = Intrinsic(deep_copy.copy_as_python_does)
    table[copy.copy] = Intrinsic(objects.shallow_copy)
    table[dataclasses.replace] = Intrinsic(objects.replace)
    return table


def call(b: Builder, function: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value | None:
    """Compile a call to the library. None if the function is not part of it."""
    if isinstance(function, Intrinsic):
        return calls.call(b, function, arguments, keywords)
    if (generator := generators.owner_of(function)) is not None:
        return calls.call(b, draws.method(generator, function.__name__), arguments, keywords)
    if (made := draws.made(function, [*arguments, *keywords.values()])) is not None:
        return made
    if isinstance(function, typing.NewType) and len(arguments) == 1 and not keywords:
        return arguments[0]
    if isinstance(function, types.MethodDescriptorType) and arguments:
        return _call_unbound(b, function, arguments, keywords)
    if regular.is_search(function) and not keywords:
        return regular.search(b, function, arguments)
    if function is operator.itemgetter and len(arguments) == 1 and not isinstance(arguments[0], Const):
        return Intrinsic(lambda b, holder: subscripts.read(b, holder, arguments[0]))
    if isinstance(function, operator.itemgetter | operator.attrgetter):
        return builtins.call_getter(b, function, *arguments)
    if not isinstance(function, type | types.FunctionType | types.BuiltinFunctionType) and not is_foreign(
        function
    ):
        return None
    known = all(isinstance(value, Const) and never_changes(value.obj) for value in arguments) and not keywords
    is_math = getattr(function, "__module__", None) == "math"
    if known and function is not len and any(objects.value_fields(value) for value in arguments):
        known = False  # a named tuple's or a dataclass's own methods are compiled, not called
    if function in (int, ord) and len(arguments) == 1 and text.is_spelled(arguments[0]):
        reader = text_methods.as_integer if function is int else text_methods.code_of
        return calls.call_python(b, reader, *arguments)
    if function in _BASES and len(arguments) == 1 and not keywords and not symbols.are_few(arguments):
        return calls.call_python(
            b, text_methods.in_base, numbers.index(b, arguments[0]), *map(Const, _BASES[function])
        )
    if function is int and len(arguments) == 2 and text.is_string(arguments[0]) and not keywords:
        if symbols.are_few(arguments):
            return symbols.tabulate(b, int, arguments)
        return calls.call_python(b, text_methods.as_integer, *arguments)
    if function is format and len(arguments) == 2 and not keywords:
        return text.formatted(b, arguments[0], -1, arguments[1])
    if function in (str, repr) and len(arguments) == 1 and not keywords:
        return text.formatted(b, arguments[0], ord(function.__name__[0]), Const(""))
    if ((function in _TABULATED or is_fraction(function)) and not keywords) or (
        known and (function in _FOLDED or is_math)
    ):
        return symbols.tabulate(b, function, arguments)
    translation = _translations().get(function)
    if translation is None and "numpy" in sys.modules:
        from outplay.compiler.library import numpy_functions

        if (translation := numpy_functions.translations().get(function)) is not None:
            return flow.split_all(
                b, arguments, lambda *known: calls.call(b, Const(translation), list(known), keywords)
            )
    return None if translation is None else calls.call(b, Const(translation), arguments, keywords)


def _call_unbound(b: Builder, method: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    """Such as `int.bit_count(x)` or `str.upper(x)`."""

    def call_on(receiver: Value) -> Value:
        found: Any = getattr(objects.class_of(receiver), method.__name__, None)
        if found is not method:
            raise Unsupported(f"it calls {method.__qualname__} on a {values.name_of(receiver)}")
        return calls.call(b, attributes.read(b, receiver, method.__name__), arguments[1:], keywords)

    return objects.for_each_class(b, arguments[0], call_on)


def _container_method(holder: Value, cls: type, name: str) -> Value:
    if name == "__getitem__":
        return Method(Intrinsic(subscripts.read), holder)
    if name == "__contains__":
        return Intrinsic(lambda b, item: comparisons.compare(b, "in", item, holder))
    if name.startswith("_") or not hasattr(methods.BY_CLASS[cls], name):
        raise Unsupported(f"it calls {cls.__name__}.{name}")
    return Method(Const(getattr(methods.BY_CLASS[cls], name)), holder)


def builtin_attribute(b: Builder, holder: Value, name: str) -> Value | None:
    """An attribute that comes from a built-in type. None if it does not."""
    cls, container = objects.class_of(holder), containers.container_class(holder)
    if cls is not None and (kind := generators.kind_of_class(cls)):
        return draws.method(generators.shared(kind), name)
    if arrays.is_array_value(holder):
        from outplay.compiler.library import numpy_functions

        return numpy_functions.attribute(b, holder, name)
    plain = types.GeneratorType if isinstance(holder, Stream) or cls is t.KeptGenerator else cls
    if name in _SPELLED_AS_METHODS and plain in _BUILT_IN and hasattr(plain, name):
        return Method(Const(_SPELLED_AS_METHODS[name]), holder)
    if name in ("any", "all") and cls is not None and cls.__module__ == "numpy":
        return Intrinsic(lambda b: calls.call_python(b, sys.modules["numpy"].bool_, holder))
    if name == "is_integer" and cls is not None and issubclass(cls, float):
        return Method(Const(number_prelude.is_integer), holder)
    if cls is None or name == "__class__" or not hasattr(cls, name):
        return None
    if name == "maxlen" and container is deque:
        return calls.call_python(b, storage.maxlen, holder)
    if cls is re.Pattern and isinstance(holder, Const) and regular.is_search(getattr(holder.obj, name)):
        return Const(getattr(holder.obj, name))
    if name == "_asdict" and (fields := objects.value_fields(holder)) is not None:
        pairs = [Pack([Const(own), field]) for own, field in zip(cls._fields, fields, strict=True)]  # type: ignore[attr-defined]
        return Intrinsic(lambda b: containers.from_items(b, dict, pairs))
    if name == "_replace":
        return Method(Intrinsic(objects.replace), holder)
    if container is not None and container is not str and callable(getattr(cls, name)):
        own = cls if cls in methods.BY_CLASS else container
        if getattr(cls, name) is getattr(own, name, None):
            return _container_method(holder, own, name)
    if name == "format" and isinstance(holder, Const) and cls is str:
        return Intrinsic(
            lambda b, /, *arguments, **keywords: text.filled_in(b, holder.obj, arguments, keywords)
        )
    if issubclass(cls, str) and getattr(cls, name) is getattr(str, name, None):
        return Intrinsic(lambda b, *arguments: text.call_method(b, name, holder, *arguments))
    if name in ("bit_count", "bit_length"):
        return Intrinsic(lambda b: integers.count_bits(b, numbers.integer(b, holder), name == "bit_length"))
    if name == "astype" and numbers.is_numpy(holder):
        from outplay.compiler.library import numpy_views

        return Method(Const(numpy_views.cast), holder)
    if name == "item" and numbers.is_number(holder):
        return Intrinsic(lambda b: builtins.plain_number(b, holder))
    if cls in (int, float, bool) or numbers.is_numpy(holder):
        raise Unsupported(f"it uses {cls.__name__}.{name}")
    return None
