"""NumPy's functions of each element, for the compiler to inline. They never run as Python."""

import math
from typing import Any

import numpy as np

from outplay.compiler.library import numpy_views as views
from outplay.compiler.library import storage

__prelude__ = True


def abs_(a: Any) -> Any:
    return views.apply(lambda x: abs(views.cast(x, views.dtype_of(x))), a)


def sign(a: Any) -> Any:
    if views.dtype_of(a) == np.bool_:
        raise TypeError
    return views.apply(lambda x: views.cast(int(x > 0) - int(x < 0) if x == x else x, views.dtype_of(x)), a)


def _extreme(choose: Any, x: Any, y: Any) -> Any:
    dtype = views.common(x, y)
    x, y = views.cast(x, dtype), views.cast(y, dtype)
    return choose(x, y) if y == y else y


def maximum(a: Any, b: Any) -> Any:
    return views.apply(lambda x, y: _extreme(max, x, y), a, b)


def minimum(a: Any, b: Any) -> Any:
    return views.apply(lambda x, y: _extreme(min, x, y), a, b)


def clip(a: Any, low: Any, high: Any) -> Any:
    return minimum(maximum(a, low), high)


def logical_and(a: Any, b: Any) -> Any:
    return views.apply(lambda x, y: np.bool_(bool(x) and bool(y)), a, b)


def logical_or(a: Any, b: Any) -> Any:
    return views.apply(lambda x, y: np.bool_(bool(x) or bool(y)), a, b)


def logical_not(a: Any) -> Any:
    return views.apply(lambda x: np.bool_(not x), a)


def logical_xor(a: Any, b: Any) -> Any:
    return views.apply(lambda x, y: np.bool_(bool(x) != bool(y)), a, b)


def invert(a: Any) -> Any:
    return views.apply(lambda x: ~views.cast(x, views.dtype_of(x)), a)


def negative(a: Any) -> Any:
    return views.apply(lambda x: -views.cast(x, views.dtype_of(x)), a)


def sqrt(a: Any) -> Any:
    if views.dtype_of(a) in (np.bool_, np.int8, np.uint8, np.int16, np.uint16, np.float32):
        storage.refuse("it takes a root that NumPy gives as a short float", "use astype(float) first")
    return views.apply(math.sqrt, a)


def square(a: Any) -> Any:
    return views.apply(lambda x: _small_if_bool(x) * _small_if_bool(x), a)


def _small_if_bool(x: Any) -> Any:
    return np.int8(x) if views.dtype_of(x) == np.bool_ else x


def _rounded(function: Any, a: Any) -> Any:
    if views.dtype_of(a) != np.float64:
        storage.refuse("it gives NumPy something other than a float to round", "use float() first")
    return views.apply(lambda x: math.copysign(function(x), x), a)


def floor(a: Any) -> Any:
    return _rounded(math.floor, a)


def ceil(a: Any) -> Any:
    return _rounded(math.ceil, a)


def isnan(a: Any) -> Any:
    return views.apply(lambda x: np.bool_(x != x), a)
