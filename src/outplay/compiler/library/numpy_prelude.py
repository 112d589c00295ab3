"""NumPy's ways to make, shape and index arrays, for the compiler to inline. They never run as Python."""

import copy as copying
import operator
from typing import Any

import numpy as np

from outplay.compiler.library import numpy_views as views
from outplay.compiler.library import storage

__prelude__ = True


def array(source: Any, dtype: Any = None, *, copy: Any = True) -> Any:
    if copy is not True:
        storage.refuse("it leaves it to NumPy whether to copy an array", "use np.asarray")
    if dtype is None:
        made = array(source, result_dtype(source))
        return made if isinstance(source, np.ndarray) else views.untyped_if_empty(made)
    if isinstance(source, np.ndarray):
        return astype(source, dtype)
    if views.dimensions(source) == 1:
        made = views.empty(len(source), dtype)
        for index, item in enumerate(source):
            made[index] = item
        return made
    rows = [storage.by_type(array, row, dtype) for row in source]
    if len(rows) == 0 or any(row.shape != rows[0].shape for row in rows):
        raise NotImplementedError("it makes an array from no rows, or uneven ones")
    made = views.empty((len(rows), *rows[0].shape), dtype)
    for index, row in enumerate(rows):
        made[index] = row
    return made


def result_dtype(source: Any) -> Any:
    dtype = views.dtype_of(source)
    if views.is_mixed(source) and not _holds(source, dtype):
        raise NotImplementedError("it makes an array whose dtype depends on the numbers in it")
    return dtype


def _holds(source: Any, dtype: Any) -> Any:
    if views.dimensions(source) == 0:
        return views.has_dtype(source, dtype)
    return any(_holds(part, dtype) for part in source)


def asarray(source: Any, dtype: Any = None) -> Any:
    if isinstance(source, np.ndarray) and (dtype is None or source.dtype == dtype):
        return source
    return array(source, dtype)


def astype(a: Any, dtype: Any, *, copy: bool = True) -> Any:
    if not copy and a.dtype == dtype:
        return a
    if views.holds_marks(a) and a.dtype == dtype:
        return copying.copy(a)
    return views.apply(lambda item: views.cast(item, dtype), a)


def copy(a: Any) -> Any:
    return array(a)


def full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    if dtype is None:
        return full(shape, fill_value, object if fill_value is None else result_dtype(fill_value))
    made = views.empty(shape, "U1" if dtype is str else dtype)
    made[:] = fill_value
    return made


def zeros(shape: Any, dtype: Any = float) -> Any:
    return full(shape, "" if views.kind_of(dtype) == "U" else 0, dtype)


def empty(shape: Any, dtype: Any = float) -> Any:
    return full(shape, None) if views.kind_of(dtype) == "O" else zeros(shape, dtype)


def ones(shape: Any, dtype: Any = float) -> Any:
    return full(shape, 1, dtype)


def zeros_like(a: Any, dtype: Any = None) -> Any:
    return full_like(a, "" if views.kind_of(a.dtype if dtype is None else dtype) == "U" else 0, dtype)


def ones_like(a: Any, dtype: Any = None) -> Any:
    return full_like(a, 1, dtype)


def full_like(a: Any, fill_value: Any, dtype: Any = None) -> Any:
    return views.ordered_like(full(a.shape, fill_value, a.dtype if dtype is None else dtype), a)


def arange(*bounds: int) -> Any:
    if any(isinstance(bound, np.uint64) for bound in bounds):
        raise NotImplementedError("it calls arange with a uint64, which gives floats")
    return array(range(*bounds), np.int64)


def fill(a: Any, value: Any) -> None:
    a[:] = value


def tolist(a: Any) -> Any:
    if a.ndim == 1:
        return [views.plain(a, item) for item in a]
    return [tolist(row) for row in a]


def _picked(numbers: Any, places: Any) -> Any:
    return () if len(places) == 0 else (numbers[places[0]], *_picked(numbers, places[1:]))


def transpose(a: Any, *axes: Any) -> Any:
    a = asarray(a)
    if len(axes) == 0:
        return views.restride(a, (), a.shape[::-1], a.strides[::-1])
    order = tuple(axes[0]) if isinstance(axes[0], (tuple, list)) else axes
    if len(order) != a.ndim or not all(axis in order for axis in range(a.ndim)):
        raise NotImplementedError("it uses arrays of shapes that do not compile")
    return views.restride(a, (), _picked(a.shape, order), _picked(a.strides, order))


def fliplr(a: Any) -> Any:
    return a[:, ::-1]


def flipud(a: Any) -> Any:
    return a[::-1]


def _flipped(a: Any, axis: Any, place: int = 0) -> Any:
    """For each axis from this one on, where to start, and then the strides."""
    if place == a.ndim:
        return (), ()
    starts, strides = _flipped(a, axis, place + 1)
    if axis is None or axis % a.ndim == place:
        return (max(a.shape[place] - 1, 0), *starts), (-a.strides[place], *strides)
    return (0, *starts), (a.strides[place], *strides)


def flip(a: Any, axis: Any = None) -> Any:
    a = asarray(a)
    if axis is not None and not -a.ndim <= axis < a.ndim:
        raise NotImplementedError("it uses arrays of shapes that do not compile")
    starts, strides = _flipped(a, axis)
    return views.restride(a, starts, a.shape, strides)


def rot90(a: Any, k: int = 1, axes: Any = (0, 1)) -> Any:
    if axes != (0, 1):
        raise NotImplementedError("it uses arrays of shapes that do not compile")
    for _ in range(k % 4):
        a = _columns(a[:, ::-1])
    return a


def diagonal(a: Any, offset: int = 0) -> Any:
    rows, columns = a.shape
    row, column = max(-offset, 0), max(offset, 0)
    length = max(min(rows - row, columns - column), 0)
    return views.read_only(views.restride(a, (row, column), length, a.strides[0] + a.strides[1]))


def diag(v: Any, k: int = 0) -> Any:
    if v.ndim != 2:
        storage.refuse("it makes a diagonal matrix", "fill in np.zeros with a loop")
    return diagonal(v, k)


def eye(size: int, *, dtype: Any = float) -> Any:
    made = zeros((size, size), dtype)
    for index in range(size):
        made[index, index] = 1
    return made


def isin(element: Any, test_elements: Any) -> Any:
    if isinstance(test_elements, (set, frozenset, dict)):
        storage.refuse("it gives np.isin a set, which NumPy takes for one object", "make a list of it")
    wanted = asarray(test_elements)
    found = views.apply(lambda item: np.bool_(item in wanted), element)
    return found if views.dimensions(element) < 2 else found.copy()


def diff(a: Any) -> Any:
    line = as_line(a)
    return line[1:] != line[:-1] if line.dtype == np.bool_ else line[1:] - line[:-1]


def as_line(a: Any) -> Any:
    if views.dimensions(a) != 1:
        storage.refuse("it sorts or differences an array of several dimensions", "do it row by row")
    return asarray(a)


def flatten(a: Any) -> Any:
    made = views.empty(a.size, a.dtype)
    for index, item in enumerate(views.flat(a)):
        made[index] = item
    return made


def is_contiguous(a: Any) -> Any:
    """False also where only NumPy knows. As there, the stride of an axis of one element does not count."""
    return views.order_is_known(a) and (a.size == 0 or _is_packed(a.shape, a.strides, a.itemsize))


def _is_packed(shape: Any, strides: Any, size: int) -> Any:
    if len(shape) == 0:
        return True
    return (strides[-1] == size or shape[-1] == 1) and _is_packed(shape[:-1], strides[:-1], size * shape[-1])


def ravel(a: Any) -> Any:
    if not views.order_is_known(a):
        return views.restride(views.view_or_copy(a), (), a.size, a.itemsize)
    return views.restride(a, (), a.size, a.itemsize) if is_contiguous(a) else flatten(a)


def _product(extents: Any) -> Any:
    return 1 if len(extents) == 0 else extents[0] * _product(extents[1:])


def _completed(extents: Any, missing: int) -> Any:
    return (
        ()
        if len(extents) == 0
        else (missing if extents[0] == -1 else extents[0], *_completed(extents[1:], missing))
    )


def _packed_strides(shape: Any, itemsize: int) -> Any:
    return () if len(shape) == 0 else (itemsize * _product(shape[1:]), *_packed_strides(shape[1:], itemsize))


def reshape(a: Any, *shape: Any) -> Any:
    a, wanted = asarray(a), tuple(shape[0]) if isinstance(shape[0], (tuple, list)) else shape
    if not views.order_is_known(a):
        a = views.view_or_copy(a)
    elif not is_contiguous(a):  # whether NumPy would copy is for NumPy to say
        raise NotImplementedError("it uses arrays of shapes that do not compile")
    known, unknowns = abs(_product(wanted)), wanted.count(-1)
    extents = _completed(wanted, a.size // (known or 1))
    if _product(extents) != a.size or min(wanted) < -1 or unknowns > (known > 0):
        raise NotImplementedError("it uses arrays of shapes that do not compile")
    return views.restride(a, (), extents, _packed_strides(extents, a.itemsize))


def roll(a: Any, shift: int, axis: Any = None) -> Any:
    if axis is None and a.ndim > 1:
        raise NotImplementedError("it uses arrays of shapes that do not compile")
    made = copy(a)
    source, target = (a, made) if a.ndim == 1 or axis % a.ndim == 0 else (_columns(a), _columns(made))
    for index in range(len(source)):
        target[(index + shift) % len(source)] = source[index]
    return made


def _columns(a: Any) -> Any:
    if a.ndim != 2:
        raise NotImplementedError("it uses arrays of shapes that do not compile")
    return transpose(a)


def array_equal(a: Any, b: Any) -> Any:
    a, b = asarray(a), asarray(b)
    return a.shape == b.shape and bool((a == b).all())


def argwhere(a: Any) -> Any:
    a = asarray(a)
    made = views.empty((np.count_nonzero(a), a.ndim), np.int64)
    for row, place in enumerate(place for place in views.indexes(a.shape) if a[place]):
        for axis, index in enumerate(place):
            made[row, axis] = index
    return views.ordered_like(made)


def nonzero(a: Any) -> Any:
    places = argwhere(a)
    return tuple([places[:, axis] for axis in range(asarray(a).ndim)])


def flatnonzero(a: Any) -> Any:
    return argwhere(flatten(asarray(a)))[:, 0]


def where(condition: Any, x: Any = None, y: Any = None) -> Any:
    if x is None:
        return nonzero(condition)
    if views.dimensions(condition) + views.dimensions(x) + views.dimensions(y) == 0:
        storage.refuse("it calls np.where on plain numbers", "use x if condition else y")
    return views.apply(lambda test, p, q: views.cast(p if test else q, views.common(p, q)), condition, x, y)


def ndindex(*shape: Any) -> Any:
    return views.indexes(shape[0] if isinstance(shape[0], tuple) else shape)


def ndenumerate(a: Any) -> Any:
    return ((place, a[place]) for place in views.indexes(a.shape))


def _places(a: Any, indexes: Any) -> Any:
    """What a mask, or lists of indexes, pick out."""
    first = asarray(indexes[0]) if len(indexes) == 1 else None
    if first is not None and first.dtype == np.bool_:
        if first.shape != a.shape[: first.ndim]:
            raise IndexError
        return [place for place in views.indexes(first.shape) if first[place]]
    if isinstance(indexes[0], np.ndarray) and views.is_untyped(indexes[0]):
        raise IndexError
    if first is not None:
        return [(index,) for index in views.flat(first)]
    rows, columns = views.apply(lambda r, c: r, *indexes), views.apply(lambda r, c: c, *indexes)
    if rows.ndim != 1 or rows.dtype == np.bool_ or columns.dtype == np.bool_:
        storage.refuse("it indexes an array with two masks or two grids", "write what it does as a loop")
    return list(zip(rows, columns))  # noqa: B905


def take(a: Any, *indexes: Any) -> Any:
    picked = array([a[place] for place in _places(a, indexes)], a.dtype)
    if views.dimensions(indexes[0]) > 1 and views.dtype_of(indexes[0]) != np.bool_:
        return views.ordered_like(reshape(picked, *asarray(indexes[0]).shape, *a.shape[1:]), a, indexes[0])
    return views.ordered_like(picked, a) if picked.ndim > 1 else picked


def put(a: Any, value: Any, *indexes: Any) -> None:
    if a.dtype == object and isinstance(value, np.generic):
        storage.refuse("it fills an array of objects from NumPy's own values", "use a loop")
    places = _places(a, indexes)
    if views.dimensions(value) == 0:
        for place in places:
            a[place] = value
    elif views.dimensions(value) == 1 and views.dimensions(take(a, *indexes)) == 1:
        for place, item in zip(places, full(len(places), value, a.dtype)):  # noqa: B905
            a[place] = item
    else:
        storage.refuse("it assigns rows through a mask or a list of indexes", "write it as a loop")


def identity(size: int, dtype: Any = float) -> Any:
    return eye(size, dtype=dtype)


def shape(a: Any) -> Any:
    return asarray(a).shape


def size(a: Any) -> Any:
    return asarray(a).size


def item(a: Any, *place: int) -> Any:
    if len(place) == 0 and a.size != 1:
        raise ValueError
    return views.plain(a, a[place] if len(place) > 1 else a.flat[place[0] if len(place) == 1 else 0])


def unravel_index(index: int, shape: Any) -> Any:
    if not 0 <= index < _product(shape):
        raise ValueError
    rest = _product(shape[1:])
    first = np.int64(operator.index(index) // rest)
    return (first, *unravel_index(index % rest, shape[1:])) if len(shape) > 1 else (first,)


def convolve(a: Any, v: Any, mode: str = "full") -> Any:
    first, second = as_line(a), as_line(v)
    dtype = views.common(first[0], second[0])
    if mode not in ("full", "valid") or dtype in (np.float64, np.float32, np.bool_):
        raise NotImplementedError("it convolves floats or bools, or in the mode 'same'")
    made = zeros(len(first) + len(second) - 1, dtype)
    for start, weight in enumerate(second):
        for place, number in enumerate(first):
            made[start + place] += number * weight
    edge = 0 if mode == "full" else min(len(first), len(second)) - 1
    return made[edge : len(made) - edge]


def ravel_multi_index(multi_index: Any, dims: Any) -> Any:
    place = 0
    for index, extent in zip(multi_index, dims, strict=True):
        if not 0 <= operator.index(index) < extent:
            raise ValueError
        place = place * int(extent) + int(index)
    return np.int64(place)


def ascontiguousarray(a: Any) -> Any:
    a = asarray(a)
    if not views.order_is_known(a):
        return views.view_or_copy(a)
    return a if is_contiguous(a) else a.copy()
