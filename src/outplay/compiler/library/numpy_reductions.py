"""NumPy's sums, extremes and products, written in Python for the compiler to inline."""

from typing import Any

import numpy as np

from outplay.compiler.library import numpy_views as views
from outplay.compiler.library import storage
from outplay.compiler.library.numpy_prelude import array, asarray, diagonal, flatten, is_contiguous

__prelude__ = True

_COUNTS_IN_PLAIN_INTEGERS = type(np.count_nonzero([1])).__name__ == "int"
"""As older versions of NumPy do."""


def _reduce(function: Any, a: Any, axis: Any) -> Any:
    a = asarray(a)
    if isinstance(axis, tuple):
        storage.refuse("it gives NumPy several axes at once", "take them one by one")
    if axis is not None and not -a.ndim <= axis < a.ndim:
        raise ValueError
    if axis is None or a.ndim == 1:
        return function(a)
    along = axis % a.ndim
    shape, strides = _without(a.shape, along), _without(a.strides, along)
    corners = views.restride(a, (), shape, strides)

    def result(place: Any) -> Any:
        return function(views.restride(corners, place, a.shape[along], a.strides[along]))

    results = [result(place) for place in views.indexes(shape)]
    made = views.empty(shape, views.dtype_of(results))
    for index, place in enumerate(views.indexes(shape)):
        made[place] = results[index]
    return views.ordered_like(made, a) if made.ndim > 1 else made


def _without(numbers: Any, axis: int) -> Any:
    return tuple([numbers[place + (place >= axis)] for place in range(len(numbers) - 1)])


def _in_order(items: Any) -> Any:
    total = np.float64(0)
    for item in items:
        total += item
    return total


def _adds_exactly(a: Any) -> bool:
    """Whether every order gives the same sum, as it does for the marks on a board of floats."""
    return a.size < 4096 and all(abs(x) < 2.0**20 and (x * 2.0**20).is_integer() for x in views.flat(a))


def _float_total(a: Any, whole: bool) -> Any:
    """The order of addition changes the rounding. NumPy's is known for one short, contiguous run."""
    if _adds_exactly(a) or (a.ndim == 1 and len(a) < 8 and whole):
        return _in_order(views.flat(a))
    if not whole or not is_contiguous(a) or a.size > 128:
        raise NotImplementedError("it adds up floats in an order that only NumPy knows")
    items = flatten(a)
    done = len(items) - len(items) % 8
    p = [_in_order(items[lane:done:8]) for lane in range(8)]
    total = ((p[0] + p[1]) + (p[2] + p[3])) + ((p[4] + p[5]) + (p[6] + p[7]))
    for item in items[done:]:
        total += item
    return total


def _widest(a: Any, number: int) -> Any:
    """A number of the type in which NumPy adds or multiplies these."""
    views.require_numbers(a)
    if a.dtype == np.float32:
        storage.refuse("it multiplies or accumulates an array of float32", "use float64")
    if a.dtype == np.float64:
        return np.float64(number)
    return np.uint64(number) if a.dtype in (np.uint8, np.uint16, np.uint32, np.uint64) else np.int64(number)


def _total(a: Any, whole: bool) -> Any:
    if a.dtype == np.float64:
        return _float_total(a, whole)
    if a.dtype == np.float32:
        if a.size >= 4096 or not all(abs(x) < 256 and float(x * 16).is_integer() for x in views.flat(a)):
            raise NotImplementedError("it adds up floats in an order that only NumPy knows")
        return np.float32(_in_order(views.flat(a)))
    total = _widest(a, 0)
    for item in views.flat(a):
        total = total + item
    return total


def sum_(a: Any, axis: Any = None) -> Any:
    a = asarray(a)
    if axis is None and views.is_untyped(a):
        return np.float64(0)
    return _reduce(lambda line: _total(line, axis is None), a, axis)


def nansum(a: Any, axis: Any = None) -> Any:
    if np.any(np.isnan(a)):
        raise NotImplementedError("it adds up an array that holds NaN")
    return sum_(a, axis)


def mean(a: Any, axis: Any = None) -> Any:
    return _reduce(lambda line: _total(line, axis is None) / line.size, a, axis)


def _product(a: Any) -> Any:
    if a.dtype == np.float64 and a.ndim > 1 and not is_contiguous(a):
        raise NotImplementedError("it multiplies floats in an order that only NumPy knows")
    total = _widest(a, 1)
    for item in views.flat(a):
        total = total * item
    return total


def prod(a: Any, axis: Any = None) -> Any:
    a = asarray(a)
    return np.float64(1) if axis is None and views.is_untyped(a) else _reduce(_product, a, axis)


def cumsum(a: Any) -> Any:
    items = flatten(asarray(a))
    total = _widest(items, 0)
    made = views.empty(len(items), views.dtype_of(total))
    for index, item in enumerate(items):
        made[index] = total = total + item
    return made


def trace(a: Any, offset: int = 0) -> Any:
    return _total(diagonal(a, offset), False)


def any_(a: Any, axis: Any = None) -> Any:
    return _reduce(lambda line: np.bool_(any(views.flat(line))), a, axis)


def all_(a: Any, axis: Any = None) -> Any:
    return _reduce(lambda line: np.bool_(all(views.flat(line))), a, axis)


def _numbers(a: Any) -> Any:
    views.require_numbers(a)
    for item in views.flat(a):
        if item != item:
            raise NotImplementedError("it looks for an extreme in an array that holds NaN")
        yield item


def max_(a: Any, axis: Any = None) -> Any:
    return _reduce(lambda line: max(_numbers(line)), a, axis)


def min_(a: Any, axis: Any = None) -> Any:
    return _reduce(lambda line: min(_numbers(line)), a, axis)


def argmax(a: Any, axis: Any = None) -> Any:
    return _reduce(
        lambda line: np.int64(max(enumerate(_numbers(line)), key=lambda pair: pair[1])[0]), a, axis
    )


def argmin(a: Any, axis: Any = None) -> Any:
    return _reduce(
        lambda line: np.int64(min(enumerate(_numbers(line)), key=lambda pair: pair[1])[0]), a, axis
    )


def count_nonzero(a: Any, axis: Any = None) -> Any:
    counts = _reduce(lambda line: np.int64(sum(1 for item in views.flat(line) if item)), a, axis)
    return int(counts) if axis is None and _COUNTS_IN_PLAIN_INTEGERS else counts


def dot(a: Any, b: Any) -> Any:
    a, b = asarray(a), asarray(b)
    if a.ndim > 2 or b.ndim > 2 or a.shape[-1] != len(b):
        raise NotImplementedError("it uses arrays of shapes that do not compile")
    if a.ndim == 2:
        return array([dot(row, b) for row in a])
    if b.ndim == 2:
        return array([dot(a, column) for column in b.T])
    products = a * b
    if products.dtype == np.float32:
        storage.refuse("it multiplies or accumulates an array of float32", "use float64")
    if products.dtype == np.float64 and not (_adds_exactly(a) and _adds_exactly(b * 2.0**-10)):
        raise NotImplementedError("it adds up floats in an order that only NumPy knows")
    return views.cast(_total(products, False), products.dtype)
