"""NumPy's common functions, written in Python for the compiler to inline. They never run as Python."""

import math
from typing import Any

import numpy as np

from outplay.compiler.library import numpy_views as views

__prelude__ = True


def array(source: Any, dtype: Any = None) -> Any:
    dtype = views.dtype_of(source) if dtype is None else dtype
    if isinstance(source, np.ndarray):
        return astype(source, dtype)
    if views.dimensions(source) == 1:
        made = views.empty(len(source), dtype)
        for index, item in enumerate(source):
            made[index] = item
        return made
    made = views.empty((len(source), len(source[0])), dtype)
    for index, row in enumerate(source):
        if len(row) != made.shape[1]:
            raise ValueError
        made[index] = row
    return made


def asarray(source: Any) -> Any:
    return source if isinstance(source, np.ndarray) else array(source)


def astype(a: Any, dtype: Any) -> Any:
    return views.apply(lambda item: views.cast(item, dtype), a)


def copy(a: Any) -> Any:
    return array(a)


def full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    made = views.empty(shape, views.dtype_of(fill_value) if dtype is None else dtype)
    made[:] = fill_value
    return made


def zeros(shape: Any, dtype: Any = float) -> Any:
    return full(shape, 0, dtype)


def ones(shape: Any, dtype: Any = float) -> Any:
    return full(shape, 1, dtype)


def zeros_like(a: Any, dtype: Any = None) -> Any:
    return full(a.shape, 0, a.dtype if dtype is None else dtype)


def arange(*bounds: int) -> Any:
    return array(range(*bounds))


def fill(a: Any, value: Any) -> None:
    a[:] = value


def tolist(a: Any) -> Any:
    if a.ndim == 1:
        return [item.item() for item in a]
    return [tolist(row) for row in a]


def transpose(a: Any) -> Any:
    return views.restride(a, (), a.shape[::-1], a.strides[::-1])


def fliplr(a: Any) -> Any:
    return a[:, ::-1]


def flipud(a: Any) -> Any:
    return a[::-1]


def flip(a: Any, axis: Any = None) -> Any:
    if a.ndim == 1 or axis == 0:
        return a[::-1]
    if a.ndim > 2:
        raise ValueError
    return a[::-1, ::-1] if axis is None else a[:, ::-1] if axis % 2 else a[::-1]


def rot90(a: Any, k: int = 1) -> Any:
    for _ in range(k % 4):
        a = transpose(a[:, ::-1])
    return a


def diagonal(a: Any, offset: int = 0) -> Any:
    rows, columns = a.shape
    row, column = max(-offset, 0), max(offset, 0)
    length = max(min(rows - row, columns - column), 0)
    return views.restride(a, (row, column), length, a.strides[0] + a.strides[1])


def diag(v: Any, k: int = 0) -> Any:
    return diagonal(v, k)


def trace(a: Any, offset: int = 0) -> Any:
    return sum_(diagonal(a, offset))


def flatten(a: Any) -> Any:
    made = views.empty(a.size, a.dtype)
    for index, item in enumerate(views.flat(a)):
        made[index] = item
    return made


def _is_contiguous(a: Any) -> Any:
    if a.ndim == 1:
        return a.strides[0] == a.itemsize
    return a.strides[0] == a.strides[1] * a.shape[1] and _is_contiguous(
        views.restride(a, (), a.shape[1:], a.strides[1:])
    )


def ravel(a: Any) -> Any:
    return views.restride(a, (), a.size, a.itemsize) if _is_contiguous(a) else flatten(a)


def reshape(a: Any, *shape: Any) -> Any:
    wanted = shape[0] if isinstance(shape[0], tuple) else shape
    if not _is_contiguous(a):  # whether NumPy would copy is for NumPy to say
        raise ValueError
    if len(wanted) == 1:
        if wanted[0] not in (-1, a.size):
            raise ValueError
        return ravel(a)
    rows, columns = wanted
    rows, columns = a.size // columns if rows == -1 else rows, a.size // rows if columns == -1 else columns
    if rows * columns != a.size or rows < 0:
        raise ValueError
    return views.restride(a, (), (rows, columns), (columns * a.itemsize, a.itemsize))


def roll(a: Any, shift: int, axis: Any = None) -> Any:
    if axis is None and a.ndim > 1:
        raise ValueError
    made = copy(a)
    source, target = (a, made) if a.ndim == 1 or axis == 0 else (_columns(a), _columns(made))
    for index in range(len(source)):
        target[(index + shift) % len(source)] = source[index]
    return made


def _columns(a: Any) -> Any:
    if a.ndim != 2:
        raise ValueError
    return transpose(a)


def _reduce(function: Any, a: Any, axis: Any) -> Any:
    a = asarray(a)
    if axis is None or a.ndim == 1:
        return function(a)
    return array([function(line) for line in (_columns(a) if axis % 2 == 0 else _columns(_columns(a)))])


def _pairwise(items: Any) -> Any:
    """Floats, added in the order that NumPy adds them, since the order changes the rounding."""
    count = len(items)
    if count > 128:
        raise ValueError
    total, done = 0.0, 0
    if count >= 8:
        done = count - count % 8
        p = [_in_order(items[lane:done:8]) for lane in range(8)]
        total = ((p[0] + p[1]) + (p[2] + p[3])) + ((p[4] + p[5]) + (p[6] + p[7]))
    for item in items[done:]:
        total += item
    return total


def _in_order(items: Any) -> Any:
    total = 0.0
    for item in items:
        total += item
    return total


def _total(a: Any) -> Any:
    if a.dtype == np.float64:
        return _pairwise(flatten(a))
    total = np.uint64(0) if a.dtype in (np.uint8, np.uint16, np.uint32, np.uint64) else np.int64(0)
    for item in views.flat(a):
        total = total + item
    return total


def sum_(a: Any, axis: Any = None) -> Any:
    return _reduce(_total, a, axis)


def any_(a: Any, axis: Any = None) -> Any:
    return _reduce(lambda line: np.bool_(any(views.flat(line))), a, axis)


def all_(a: Any, axis: Any = None) -> Any:
    return _reduce(lambda line: np.bool_(all(views.flat(line))), a, axis)


def max_(a: Any, axis: Any = None) -> Any:
    return _reduce(lambda line: max(views.flat(line)), a, axis)


def min_(a: Any, axis: Any = None) -> Any:
    return _reduce(lambda line: min(views.flat(line)), a, axis)


def argmax(a: Any, axis: Any = None) -> Any:
    return _reduce(
        lambda line: np.int64(max(enumerate(views.flat(line)), key=lambda pair: pair[1])[0]), a, axis
    )


def argmin(a: Any, axis: Any = None) -> Any:
    return _reduce(
        lambda line: np.int64(min(enumerate(views.flat(line)), key=lambda pair: pair[1])[0]), a, axis
    )


def count_nonzero(a: Any, axis: Any = None) -> Any:
    return _reduce(lambda line: np.int64(sum(1 for item in views.flat(line) if item)), a, axis)


def dot(a: Any, b: Any) -> Any:
    a, b = asarray(a), asarray(b)
    if a.ndim != 1 or b.ndim != 1 or len(a) != len(b):
        raise ValueError
    products = a * b
    return views.cast(sum_(products), products.dtype)


def array_equal(a: Any, b: Any) -> Any:
    a, b = asarray(a), asarray(b)
    return a.shape == b.shape and bool(all_(a == b))


def argwhere(a: Any) -> Any:
    made = views.empty((count_nonzero(a), a.ndim), np.int64)
    for row, place in enumerate(place for place in views.indexes(a.shape) if a[place]):
        for axis, index in enumerate(place):
            made[row, axis] = index
    return made


def nonzero(a: Any) -> Any:
    places = argwhere(a)
    return tuple([places[:, axis] for axis in range(a.ndim)])


def flatnonzero(a: Any) -> Any:
    return argwhere(flatten(asarray(a)))[:, 0]


def where(condition: Any, x: Any = None, y: Any = None) -> Any:
    if x is None:
        return nonzero(condition)
    return views.apply(
        lambda test, p, q: views.cast(p if test else q, views.dtype_of(p + q)), condition, x, y
    )


def ndindex(*shape: Any) -> Any:
    return views.indexes(shape[0] if isinstance(shape[0], tuple) else shape)


def ndenumerate(a: Any) -> Any:
    return ((place, a[place]) for place in views.indexes(a.shape))


def _places(a: Any, indexes: Any) -> Any:
    if len(indexes) == 1 and views.is_mask(indexes[0]):
        if indexes[0].shape != a.shape:
            raise IndexError
        return (place for place in views.indexes(a.shape) if indexes[0][place])
    if len(indexes) != a.ndim or views.dtype_of(indexes[0]) == np.bool_:
        raise IndexError
    return zip(*indexes, strict=True)


def take(a: Any, *indexes: Any) -> Any:
    return array([a[place] for place in _places(a, indexes)], a.dtype)


def put(a: Any, value: Any, *indexes: Any) -> None:
    places = list(_places(a, indexes))
    items = full(len(places), value, a.dtype)
    for place, item in zip(places, items):  # noqa: B905
        a[place] = item


def abs_(a: Any) -> Any:
    return views.apply(abs, a)


def sign(a: Any) -> Any:
    return views.apply(lambda x: views.cast(int(x > 0) - int(x < 0), views.dtype_of(x)), a)


def maximum(a: Any, b: Any) -> Any:
    return views.apply(lambda x, y: views.cast(max(x, y), views.dtype_of(x + y)), a, b)


def minimum(a: Any, b: Any) -> Any:
    return views.apply(lambda x, y: views.cast(min(x, y), views.dtype_of(x + y)), a, b)


def clip(a: Any, low: Any, high: Any) -> Any:
    return minimum(maximum(a, low), high)


def logical_and(a: Any, b: Any) -> Any:
    return views.apply(lambda x, y: np.bool_(bool(x) and bool(y)), a, b)


def logical_or(a: Any, b: Any) -> Any:
    return views.apply(lambda x, y: np.bool_(bool(x) or bool(y)), a, b)


def logical_not(a: Any) -> Any:
    return views.apply(lambda x: np.bool_(not x), a)


def sqrt(a: Any) -> Any:
    return views.apply(math.sqrt, a)
