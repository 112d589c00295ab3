"""NumPy's ways to put arrays together, written in Python for the compiler to inline."""

import operator
from typing import Any

from outplay.compiler.library import numpy_views as views
from outplay.compiler.library import storage
from outplay.compiler.library.numpy_prelude import array, asarray, flatten, full, result_dtype

__prelude__ = True


def _exchanged(numbers: Any, first: int, second: int, place: int = 0) -> Any:
    if place == len(numbers):
        return ()
    source = second if place == first else first if place == second else place
    return (numbers[source], *_exchanged(numbers, first, second, place + 1))


def swapaxes(a: Any, axis1: int, axis2: int) -> Any:
    if not (-a.ndim <= axis1 < a.ndim and -a.ndim <= axis2 < a.ndim):
        raise IndexError
    first, second = axis1 % a.ndim, axis2 % a.ndim
    return views.restride(a, (), _exchanged(a.shape, first, second), _exchanged(a.strides, first, second))


def concatenate(arrays: Any, axis: Any = 0) -> Any:
    given = [storage.by_type(asarray, part) for part in arrays]
    if any(views.is_untyped(part) for part in given):
        raise NotImplementedError("it concatenates an empty list, which NumPy takes for floats")
    dtype = result_dtype(given)
    alike = [part.astype(dtype) for part in given] if views.is_mixed(given) else given
    parts = [flatten(part) if axis is None else swapaxes(part, 0, axis) for part in alike]
    inner, along = parts[0].shape[1:], (axis or 0) % parts[0].ndim
    if any(part.shape[1:] != inner for part in parts):
        raise IndexError
    made = views.empty(_exchanged((sum(len(part) for part in parts), *inner), 0, along), dtype)
    target, start = swapaxes(made, 0, along), 0
    for part in parts:
        for place in views.indexes(part.shape):
            target[(start + place[0], *place[1:])] = part[place]
        start += len(part)
    for part in alike:
        views.ordered_like(made, part)
    return made


def _at_least(ndim: int, part: Any) -> Any:
    a = array([part]) if views.dimensions(part) == 0 else asarray(part)
    if views.is_untyped(a):
        raise NotImplementedError("it concatenates an empty list, which NumPy takes for floats")
    return a if a.ndim >= ndim else expand_dims(a, 0)


def hstack(tup: Any) -> Any:
    parts = [storage.by_type(_at_least, 1, part) for part in tup]
    return concatenate(parts, 0 if views.dimensions(parts) == 2 else 1)


def vstack(tup: Any) -> Any:
    return concatenate([storage.by_type(_at_least, 2, part) for part in tup])


def _with_depth(part: Any) -> Any:
    a = _at_least(2, part)
    return a if a.ndim > 2 else expand_dims(a, 2)


def dstack(tup: Any) -> Any:
    return concatenate([storage.by_type(_with_depth, part) for part in tup], 2)


def _inserted(numbers: Any, place: int, number: int) -> Any:
    return (*numbers[:place], number, *numbers[place:])


def expand_dims(a: Any, axis: int) -> Any:
    a = asarray(a)
    if not -a.ndim - 1 <= axis <= a.ndim or views.is_untyped(a):
        raise NotImplementedError("it uses arrays of shapes that do not compile")
    if not storage.is_constant(axis):
        storage.refuse("it gives NumPy an axis that varies", "write the number")
    place = axis % (a.ndim + 1)
    stride = a.itemsize if place == a.ndim else a.shape[place] * a.strides[place]
    return views.restride(a, (), _inserted(a.shape, place, 1), _inserted(a.strides, place, stride))


def stack(arrays: Any, axis: int = 0) -> Any:
    return concatenate([storage.by_type(expand_dims, part, axis) for part in arrays], axis)


def _cut(arr: Any, obj: Any, axis: Any, room: int) -> Any:
    """The array with that axis first, and the index counted from its front."""
    turned = flatten(asarray(arr)) if axis is None else swapaxes(asarray(arr), 0, axis)
    if not -len(turned) <= operator.index(obj) < len(turned) + room or isinstance(obj, bool):
        raise NotImplementedError("it inserts or deletes at something other than an index")
    return turned, obj + len(turned) if obj < 0 else obj + 0


def _joined_along(parts: Any, axis: Any) -> Any:
    made = concatenate([swapaxes(part, 0, axis or 0) for part in parts], axis or 0)
    return views.ordered_like(made) if made.ndim > 1 else made


def delete(arr: Any, obj: int, axis: Any = None) -> Any:
    turned, index = _cut(arr, obj, axis, 0)
    return _joined_along((turned[:index], turned[index + 1 :]), axis)


def insert(arr: Any, obj: int, values: Any, axis: Any = None) -> Any:
    if views.dimensions(values) > 0:
        storage.refuse("it inserts several values into an array", "use np.concatenate")
    turned, index = _cut(arr, obj, axis, 1)
    return _joined_along(
        (turned[:index], full((1, *turned.shape[1:]), values, turned.dtype), turned[index:]), axis
    )


def append(arr: Any, values: Any, axis: Any = None) -> Any:
    if axis is None:
        return concatenate((flatten(_at_least(1, arr)), flatten(_at_least(1, values))))
    return concatenate((arr, values), axis)


def _grown(shape: Any, by: int) -> Any:
    return () if len(shape) == 0 else (shape[0] + by, *_grown(shape[1:], by))


def pad(array: Any, pad_width: int, mode: str = "constant", constant_values: Any = 0) -> Any:
    a = asarray(array)
    if mode != "constant" or pad_width < 0 or views.is_untyped(a):
        raise NotImplementedError("it pads an array with something other than a constant")
    made = full(_grown(a.shape, 2 * pad_width), constant_values, a.dtype)
    for place in views.indexes(a.shape):
        made[_grown(place, pad_width)] = a[place]
    return views.ordered_like(made, a)


def column_stack(tup: Any) -> Any:
    return concatenate([storage.by_type(_as_columns, part) for part in tup], 1)


def _as_columns(part: Any) -> Any:
    a = _at_least(1, part)
    return a if a.ndim > 1 else expand_dims(a, 1)
