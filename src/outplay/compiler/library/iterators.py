"""`itertools`, written in Python for the compiler to inline. It never runs as Python."""

import math
import operator
from collections.abc import Iterator
from typing import Any

from outplay.compiler.library import storage
from outplay.compiler.types.encode import MISSING

__prelude__ = True


def _kept(items: Any) -> Any:
    return items if isinstance(items, (range, tuple)) else tuple(items)


def _keep_all(pools: Any) -> Any:
    return () if len(pools) == 0 else (_kept(pools[0]), *_keep_all(pools[1:]))


def _product(pools: Any, chosen: Any) -> Iterator[Any]:
    if len(chosen) == len(pools):
        yield chosen
    else:
        for item in pools[len(chosen)]:
            yield from _product(pools, (*chosen, item))


def _product_any(pools: Any, repeat: int) -> Iterator[Any]:
    """The same for a `repeat` that is known only at run time."""
    columns = [list(pool) for _ in range(repeat) for pool in pools]
    for number in range(math.prod(len(column) for column in columns)):
        chosen = []
        for column in reversed(columns):
            number, place = divmod(number, len(column))
            chosen.append(column[place])
        yield tuple(chosen[::-1])


def product(*iterables: Any, repeat: int = 1) -> Any:
    if repeat < 0:
        raise ValueError
    pools = _keep_all(iterables)
    return _product(_times(pools, repeat), ()) if storage.is_constant(repeat) else _product_any(pools, repeat)


def _times(pools: Any, count: int) -> Any:
    return () if count == 0 else (*pools, *_times(pools, count - 1))


def _choose(pool: Any, count: int, first: int, skip: int, chosen: Any) -> Iterator[Any]:
    if len(chosen) == count:
        yield chosen
    else:
        for index in range(first, len(pool)):
            yield from _choose(pool, count, index + skip, skip, (*chosen, pool[index]))


def _choose_any(pool: Any, count: int, skip: int) -> Iterator[Any]:
    """The same for a count that is known only at run time."""
    places = [skip * index for index in range(count)]
    while count == 0 or places[-1] < len(pool):
        yield tuple([pool[place] for place in places])
        moving = count - 1
        while moving >= 0 and places[moving] == len(pool) - 1 - skip * (count - 1 - moving):
            moving -= 1
        if moving < 0:
            return
        places[moving] += 1
        for later in range(moving + 1, count):
            places[later] = places[later - 1] + skip


def _combinations(pool: Any, count: int, skip: int) -> Any:
    if count < 0:
        raise ValueError
    return _choose(pool, count, 0, skip, ()) if storage.is_constant(count) else _choose_any(pool, count, skip)


def combinations(iterable: Any, r: int) -> Any:
    return _combinations(_kept(iterable), r, 1)


def combinations_with_replacement(iterable: Any, r: int) -> Any:
    return _combinations(_kept(iterable), r, 0)


def _arrange(pool: Any, count: int, used: Any, chosen: Any) -> Iterator[Any]:
    if len(chosen) == count:
        yield chosen
    else:
        for index in range(len(pool)):
            if index not in used:
                yield from _arrange(pool, count, (*used, index), (*chosen, pool[index]))


def _arrange_any(pool: Any, count: int) -> Iterator[Any]:
    for number in range(math.perm(len(pool), count)):
        rest, chosen = list(pool), []
        for taken in range(1, count + 1):
            place, number = divmod(number, math.perm(len(pool) - taken, count - taken))
            chosen.append(rest.pop(place))
        yield tuple(chosen)


def permutations(iterable: Any, r: Any = None) -> Any:
    pool = _kept(iterable)
    count = len(pool) if r is None else r
    if count < 0:
        raise ValueError
    return _arrange(pool, count, (), ()) if storage.is_constant(count) else _arrange_any(pool, count)


def zip_longest(first: Any, second: Any, *, fillvalue: Any = None) -> Any:
    pairs = _zip_longest(first, second, fillvalue)
    return (
        pairs
        if isinstance(first, (list, tuple)) and isinstance(second, (list, tuple, range))
        else storage.reading_ahead(pairs)
    )


def _zip_longest(first: Any, second: Any, fillvalue: Any) -> Iterator[Any]:
    left, right = _indexable(first), _indexable(second)
    place, has_left, has_right = 0, True, True
    while True:  # a list may grow meanwhile, but one that has run out is not asked again
        has_left, has_right = has_left and place < len(left), has_right and place < len(right)
        if not has_left and not has_right:
            return
        yield left[place] if has_left else fillvalue, right[place] if has_right else fillvalue
        place += 1


def _indexable(items: Any) -> Any:
    return items if isinstance(items, list) else _kept(items)


def chain(*iterables: Any) -> Iterator[Any]:
    if len(iterables) > 0:
        yield from iterables[0]
        yield from chain(*iterables[1:])


def chain_from_iterable(iterables: Any) -> Iterator[Any]:
    for items in iterables:
        yield from items


def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start = start + step


def repeat(item: Any, times: Any = None) -> Iterator[Any]:
    times = times if times is None else operator.index(times)
    while times is None or times > 0:
        yield item
        times = times and times - 1


def cycle(iterable: Any) -> Iterator[Any]:
    items = []
    for item in iterable:
        items.append(item)
        yield item
    while len(items) > 0:
        yield from items


def islice(items: Any, first: Any, stop: Any = MISSING, step: Any = None) -> Iterator[Any]:
    if stop is MISSING:
        first, stop = 0, first
    wanted = 0 if first is None else operator.index(first)
    stop, step = None if stop is None else operator.index(stop), 1 if step is None else operator.index(step)
    if wanted < 0 or (stop is not None and stop < 0) or step <= 0:
        raise ValueError
    if stop is not None and stop == 0:
        return
    for index, item in enumerate(items):
        if index == wanted and (stop is None or index < stop):
            yield item
            wanted += step
        if stop is not None and index + 1 >= stop:
            return


def takewhile(predicate: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if not predicate(item):
            return
        yield item


def dropwhile(predicate: Any, items: Any) -> Iterator[Any]:
    dropping = True
    for item in items:
        dropping = dropping and bool(predicate(item))
        if not dropping:
            yield item


def filterfalse(predicate: Any, items: Any) -> Any:
    return (item for item in items if not (item if predicate is None else predicate(item)))


def compress(items: Any, selectors: Any) -> Any:
    return (item for item, selected in zip(items, selectors) if selected)  # noqa: B905


def starmap(function: Any, groups: Any) -> Any:
    return (function(*group) for group in groups)


def accumulate(items: Any, func: Any = None, initial: Any = None) -> Iterator[Any]:
    total = MISSING if initial is None else initial
    if initial is not None:
        yield initial
    for item in items:
        if total is MISSING:
            total = item
        else:
            total = storage.present(total) + item if func is None else func(storage.present(total), item)
        yield total


def pairwise(items: Any) -> Iterator[Any]:
    earlier = MISSING
    for item in items:
        if earlier is not MISSING:
            yield storage.present(earlier), item
        earlier = item


def groupby(items: Any, key: Any = None) -> Any:
    groups = _groups(items, key)
    return groups if isinstance(items, list) and key is None else storage.reading_ahead(groups)


def _require_still_there(items: Any, run: Any, following: Any, count: int) -> None:
    """Python would read a group, and the item after it, only while the loop's body takes the group."""
    if isinstance(items, list):
        start = count - len(run) - (following is not MISSING)
        ends_alike = (
            len(items) == count
            if following is MISSING
            else len(items) >= count and items[count - 1] == following
        )
        if not ends_alike or any(items[start + place] != item for place, item in enumerate(run)):
            raise NotImplementedError("it changes a list under groupby")


def _groups(items: Any, key: Any) -> Iterator[Any]:
    run: list[Any] = []
    label, count = MISSING, 0
    for item in items:
        count += 1
        own = item if key is None else key(item)
        if label is not MISSING and not storage.same_member(storage.present(label), own):
            yield storage.present(label), iter(run)
            _require_still_there(items, run, item, count)
            run = []
        if not run:
            label = own
        run.append(item)
    if run:
        yield storage.present(label), iter(run)
        _require_still_there(items, run, MISSING, count)


def product_of_several(iterables: Any) -> Any:
    return _product_any([list(items) for items in iterables], 1)
