"""Connects NumPy's names to the prelude. Imported only for games that use NumPy."""

from __future__ import annotations

import functools
import inspect
import operator
from typing import Any

import numpy

from outplay.compiler.emit import convert, flow
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Intrinsic, Method, Value
from outplay.compiler.frontend import calls, comparisons, containers, names, numbers, operators
from outplay.compiler.library import (
    arrays,
    numpy_counting,
    numpy_elementwise,
    numpy_joining,
    numpy_prelude,
    numpy_reductions,
    numpy_views,
)
from outplay.compiler.types import kinds as t
from outplay.compiler.types.problems import Unsupported

_OPERATORS = {
    "add": operator.add, "subtract": operator.sub, "multiply": operator.mul, "mod": operator.mod,
    "bitwise_and": operator.and_, "bitwise_or": operator.or_, "bitwise_xor": operator.xor,
    "equal": operator.eq, "not_equal": operator.ne, "less": operator.lt, "less_equal": operator.le,
    "greater": operator.gt, "greater_equal": operator.ge, "floor_divide": operator.floordiv,
}  # fmt: skip
_SCALAR_TYPES = (
    "int8",
    "int16",
    "int32",
    "int64",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
    "float32",
    "float64",
    "bool",
)


@functools.cache
def _functions() -> dict[str, Any]:
    modules = (numpy_counting, numpy_elementwise, numpy_joining, numpy_prelude, numpy_reductions)
    own = (pair for module in modules for pair in inspect.getmembers(module, inspect.isfunction))
    return {name.rstrip("_"): function for name, function in own if name not in ("take", "put")}


@functools.cache
def translations() -> dict[Any, Any]:
    table = {getattr(numpy, name): function for name, function in _functions().items() if name in vars(numpy)}
    table[numpy.amax], table[numpy.amin] = table[numpy.max], table[numpy.min]
    table[numpy.sort] = numpy_counting.sorted_copy
    for name, function in _OPERATORS.items():
        table[getattr(numpy, name)] = Intrinsic(functools.partial(_apply_operator, function))
    for dtype in _SCALAR_TYPES:
        table[numpy.dtype(dtype).type] = Intrinsic(functools.partial(numpy_views.cast_to, dtype))
    return table


def _apply_operator(function: Any, b: Builder, first: Value, second: Value) -> Value:
    def apply(x: Value, y: Value) -> Value:
        if numbers.is_number(x) and numbers.is_number(y) and not (numbers.is_numpy(x) or numbers.is_numpy(y)):
            x = numpy_views.scalar_of(b, x)
        return calls.call_python(b, numpy_views.apply, Const(function), x, y)

    with b.handling(()):
        return flow.split_all(b, [first, second], apply)


def attribute(b: Builder, array: Value, name: str) -> Value:
    whole = arrays.view(b, array)
    shape = [arrays.extent(length) for length in whole.shape]
    match name:
        case "shape":
            return containers.make_tuple(b, shape)
        case "strides" if names.is_ours(b.scope.function):  # NumPy's may be others
            return containers.make_tuple(b, [arrays.extent(stride, t.INT) for stride in whole.strides])
        case "size":
            return functools.reduce(lambda total, length: operators.binary(b, "*", total, length), shape)
        case "ndim":
            return Const(len(shape))
        case "itemsize":
            is_ours = names.is_ours(b.scope.function)
            return Const(whole.kind.element.size if is_ours else numpy.dtype(whole.kind.dtype).itemsize)
        case "dtype":
            if not names.is_ours(b.scope.function):
                is_typed = comparisons.negate(b, calls.call_python(b, numpy_views.is_untyped, array))
                b.require(convert.lower(b, is_typed).ref, "it asks for the dtype of an empty list")
            return Const(numpy.dtype(whole.kind.dtype))
        case "T":
            return calls.call_python(b, numpy_prelude.transpose, array)
        case "copy":  # unlike the function, it does not keep the order in memory
            return Intrinsic(lambda b: arrays.copy_as(b, array))
        case "flat":
            return arrays.flat(b, array)
    if name not in _functions() or not hasattr(numpy.ndarray, name):
        raise Unsupported(f"it uses an array's {name}", "write what it does as a loop")
    return Method(Const(_functions()[name]), array)
