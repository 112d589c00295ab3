"""NumPy's ways to sort, count and repeat, written in Python for the compiler to inline."""

from typing import Any

import numpy as np

from outplay.compiler.library import numpy_views as views
from outplay.compiler.library import storage
from outplay.compiler.library.numpy_prelude import array, as_line, asarray, flatten, zeros

__prelude__ = True


def sorted_copy(a: Any) -> Any:
    return array(sorted(as_line(a)), views.dtype_of(a))


def sort(a: Any) -> None:
    a[:] = sorted_copy(a)


def argsort(a: Any, kind: Any = None) -> Any:
    line = as_line(a)
    order = sorted(range(len(line)), key=lambda place: line[place])
    if kind != "stable" and len(set(line)) < len(line):
        raise NotImplementedError("it sorts indexes that tie, whose order only NumPy knows")
    return array(order, np.int64)


def unique(a: Any, *, return_counts: bool = False) -> Any:
    items = flatten(asarray(a))
    distinct = array(sorted(set(items)), items.dtype)
    if return_counts:
        return distinct, array([np.count_nonzero(items == item) for item in distinct], np.int64)
    return distinct


def setdiff1d(a: Any, b: Any) -> Any:
    distinct, others = unique(a), asarray(b)
    return array([item for item in distinct if item not in others], distinct.dtype)


def bincount(a: Any, *, minlength: int = 0) -> Any:
    line = as_line(a)
    if min(line, default=0) < 0 or minlength < 0 or views.is_untyped(line):
        raise NotImplementedError("it counts something other than natural numbers")
    counts = zeros(max(int(max(line, default=-1)) + 1, minlength), np.int64)
    for number in line:
        counts[number] += 1
    return counts


def _require_count(count: Any, line: Any) -> None:
    if views.dimensions(count) > 0:
        storage.refuse("it repeats an array by several counts", "use a loop")
    if count < 0 or views.is_untyped(line):
        raise NotImplementedError("it repeats an empty list, or a negative number of times")


def repeat(a: Any, repeats: int) -> Any:
    items = array([a]) if views.dimensions(a) == 0 else flatten(asarray(a))
    _require_count(repeats, items if views.dimensions(a) == 0 else asarray(a))
    return array([item for item in items for _ in range(repeats)], items.dtype)


def tile(a: Any, reps: int) -> Any:
    line = as_line(a)
    _require_count(reps, line)
    return array([item for _ in range(reps) for item in line], line.dtype)


def fromiter(items: Any, dtype: Any) -> Any:
    return array(list(items), dtype)
