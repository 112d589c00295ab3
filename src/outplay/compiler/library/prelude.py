"""Built-in functions and operators on containers, written in Python for the compiler to inline."""

import math
import operator
import sys
from collections.abc import Iterator
from typing import Any

from outplay.compiler.library import ordering, storage
from outplay.compiler.types.encode import MISSING

__prelude__ = True

COMPENSATED_SUM = sys.version_info >= (3, 12)
COMPENSATED_INTEGERS = sys.version_info >= (3, 14)


def sum_(items: Any, start: Any = 0) -> Any:
    if isinstance(start, str):
        raise TypeError
    if COMPENSATED_SUM:
        return _compensated_sum(ordering.addends(items, start), start)
    total = start
    for item in ordering.addends(items, start):
        total = total + item
    return total


def _compensated_sum(items: Any, total: Any) -> Any:
    """CPython makes up for rounding while it meets only its own floats and small integers."""
    lost, is_usual = 0.0, storage.is_exactly(total, int) or storage.is_exactly(total, float)
    for item in items:
        result = total + item
        if not storage.is_exactly(item, float):
            is_small = storage.is_exactly(item, int, bool) and -(2**31) <= item < 2**31
            is_usual = is_usual and is_small
        is_made_up = storage.is_exactly(item, float) or (COMPENSATED_INTEGERS and isinstance(item, int))
        if is_made_up and storage.is_exactly(total, float):
            lost += _rounding(total, float(item), float(result))
        total = result
    if lost == 0 or not math.isfinite(lost):
        return total
    if not is_usual:
        raise NotImplementedError("it adds up floats among other kinds of number")
    return total + lost if isinstance(total, float) else total


def _rounding(first: float, second: float, total: float) -> float:
    return (first - total) + second if abs(first) >= abs(second) else (second - total) + first


def any_(items: Any) -> bool:
    for item in ordering.members(items):  # noqa: SIM110
        if item:
            return True
    return False


def all_(items: Any) -> bool:
    for item in ordering.members(items):  # noqa: SIM110
        if not item:
            return False
    return True


def _extreme(arguments: Any, key: Any, default: Any, largest: bool) -> Any:
    if len(arguments) == 2 and key is None:
        first, second = arguments
        return second if (second > first if largest else second < first) else first
    items = arguments[0] if len(arguments) == 1 else arguments
    best = best_rank = MISSING
    for item in ordering.candidates(items) if key is None else items:
        rank = item if key is None else key(item)
        if best is MISSING or (rank > best_rank if largest else rank < best_rank):
            best, best_rank = item, rank
    if best is not MISSING:
        return storage.present(best)
    if default is MISSING:
        raise ValueError
    return default


def max_(*arguments: Any, key: Any = None, default: Any = MISSING) -> Any:
    return _extreme(arguments, key, default, True)


def min_(*arguments: Any, key: Any = None, default: Any = MISSING) -> Any:
    return _extreme(arguments, key, default, False)


def max_of_several(arguments: Any, key: Any = None) -> Any:
    return max(_several(arguments), key=key)


def min_of_several(arguments: Any, key: Any = None) -> Any:
    return min(_several(arguments), key=key)


def _several(arguments: Any) -> Any:
    if len(arguments) < 2:
        raise NotImplementedError("it calls min or max with fewer than two *items")
    return arguments


def require_ranking(ranks: Any) -> None:
    """Unless `<` puts them in one line, the result of a sort depends on the algorithm."""
    if ordering.is_ordered(ranks):
        for rank in ranks:
            storage.require_no_nan(rank)
        return
    heights = [len([1 for lower in ranks if lower < rank]) for rank in ranks]
    for first, height in zip(ranks, heights):  # noqa: B905
        for second, other_height in zip(ranks, heights):  # noqa: B905
            if bool(first < second) != (height < other_height):
                raise NotImplementedError("it ranks things that are only partly ordered")


def without_rivals(items: Any) -> Any:
    """A list of the items, checked to have one order: those that tie must be the same."""
    found = list(items)
    require_ranking(found)
    for first in found:
        for second in found:
            if not (first < second or second < first or ordering.are_twins(first, second)):
                raise NotImplementedError("it ranks members of a set that tie, whose order only Python knows")
    return found


def require_no_rival(members: Any, item: Any) -> None:
    for member in storage.entries(members):
        if storage.same_member(member, item) and not ordering.are_twins(member, item):
            raise NotImplementedError("it keeps one of two equal members, and only Python knows which")


def next_(items: Any, default: Any = MISSING) -> Any:
    for item in storage.iterator(items):
        return item
    if default is MISSING:
        raise StopIteration
    return default


def iter_(items: Any) -> Any:
    return (item for item in items)


def _numbered(items: Any, number: Any) -> Iterator[Any]:
    for item in items:
        yield number, item
        number += 1


def enumerate_(iterable: Any, start: Any = 0) -> Any:
    return storage.fixed_like(_numbered(iterable, operator.index(start)), iterable)


def map_(function: Any, items: Any, *others: Any) -> Any:
    if len(others) == 0:
        return (function(item) for item in items)
    return (function(*group) for group in zip(items, *others))  # noqa: B905


def filter_(function: Any, items: Any) -> Any:
    return (item for item in items if (item if function is None else function(item)))


def sorted_(items: Any, key: Any = None, reverse: Any = False) -> Any:
    result = list(ordering.candidates(items) if key is None else items)
    storage.fill(lambda fresh: fresh.sort(key=key, reverse=reverse), result)
    return result


def transposed(rows: Any) -> Iterator[Any]:
    """`zip(*rows)`."""
    if not all(isinstance(row, (list, tuple, range, str)) for row in rows):
        raise NotImplementedError("it calls zip(*rows) on rows that are not lists or tuples")
    place = 0
    while len(rows) > 0 and all(place < len(row) for row in rows):
        yield tuple([row[place] for row in rows])
        place += 1


def reduce(function: Any, items: Any, initial: Any = MISSING) -> Any:
    result = initial
    for item in items:
        result = item if result is MISSING else function(storage.present(result), item)
    if result is MISSING:
        raise TypeError
    return storage.present(result)


def range_length(start: int, stop: int, step: int) -> int:
    if step == 1:
        return max(stop - start, 0)
    distance = stop - start if step > 0 else start - stop
    return 0 if distance <= 0 else (distance - 1) // abs(step) + 1


def in_range(numbers: range, item: int) -> bool:
    item = int(item)
    inside = (
        numbers.start <= item < numbers.stop if numbers.step > 0 else numbers.stop < item <= numbers.start
    )
    return inside and (item - numbers.start) % numbers.step == 0


def _slice_end(index: Any, length: int, lowest: int) -> Any:
    index = operator.index(index)
    return max(index + length, lowest) if index < 0 else min(index, length + lowest)


def slice_range(start: Any, stop: Any, step: Any, length: int) -> range:
    step = 1 if step is None else operator.index(step)
    if step > 0:
        first = 0 if start is None else _slice_end(start, length, 0)
        return range(first, length if stop is None else _slice_end(stop, length, 0), step)
    first = length - 1 if start is None else _slice_end(start, length, -1)
    return range(first, -1 if stop is None else _slice_end(stop, length, -1), step)


def sliced_range(numbers: range, places: range) -> range:
    start, step = numbers.start, numbers.step
    return range(start + places.start * step, start + places.stop * step, places.step * step)


def repeated(items: Any, count: int) -> Iterator[Any]:
    for _ in range(count):
        yield from items


def contains(items: Any, wanted: Any) -> bool:
    for item in items:  # noqa: SIM110
        if storage.same_member(item, wanted):
            return True
    return False


def equal_sequences(left: Any, right: Any) -> bool:
    return len(left) == len(right) and all(storage.same_member(x, y) for x, y in zip(left, right))  # noqa: B905


def order_sequences(left: Any, right: Any, in_order: Any) -> Any:
    for x, y in zip(left, right):  # noqa: B905
        if not storage.same_member(x, y):
            return in_order(x, y)
    return in_order(len(left), len(right))


def is_subset(smaller: Any, larger: Any, strictly: bool) -> bool:
    return all(item in larger for item in ordering.members(smaller)) and not (
        strictly and len(smaller) == len(larger)
    )


def equal_sets(left: Any, right: Any) -> bool:
    return len(left) == len(right) and is_subset(left, right, False)


def equal_dicts(left: Any, right: Any) -> bool:
    return len(left) == len(right) and all(
        key in right and storage.same_member(value, right[key]) for key, value in left.items()
    )


def equal_counters(left: Any, right: Any) -> bool:
    return all(left[key] == right[key] for key in left) and all(right[key] == left[key] for key in right)


def by_next(iterator: Any) -> Iterator[Any]:
    while True:
        try:
            item = iterator.__next__()
        except StopIteration:
            return
        yield item


def by_index(holder: Any) -> Iterator[Any]:
    """How Python loops over an object that has only `__getitem__`."""
    place = 0
    while True:
        try:
            item = holder[place]
        except IndexError:
            return
        yield item
        place += 1
