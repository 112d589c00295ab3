"""The methods of lists and dicts, written in Python for the compiler to inline."""

import operator
from collections import Counter, OrderedDict, defaultdict, deque
from typing import Any

from outplay.compiler.library import keyed, ordering, prelude, set_methods, storage
from outplay.compiler.types.encode import MISSING

__prelude__ = True


def _remove_at(items: Any, index: int) -> None:
    last = storage.size(items) - 1
    storage.shift(items, index, index + 1, last - index)
    storage.shorten(items, last)


def _ranks(items: Any, key: Any) -> Any:
    if not ordering.is_seen_while_sorted(items):
        return [ordering.rank(items, key, item) for item in items]
    taken = items.copy()  # Python empties a list while it sorts it
    items.clear()
    ranks = [key(item) for item in taken]
    if len(items) > 0:
        raise NotImplementedError("it changes a list while it sorts it")
    items.extend(taken)
    return ranks


class TupleMethods:
    def count(self: Any, wanted: Any) -> int:
        found = 0
        for item in self:
            if storage.same_member(item, wanted):
                found += 1
        return found

    def index(self: Any, wanted: Any, start: Any = MISSING, stop: Any = MISSING) -> Any:
        if start is None or stop is None:
            raise TypeError
        end = None if stop is MISSING else stop
        for place in range(len(self)) if start is MISSING else prelude.slice_range(start, end, 1, len(self)):
            if storage.same_member(self[place], wanted):
                return place
        raise ValueError


class ListMethods(TupleMethods):
    def append(self: Any, item: Any) -> None:
        storage.push(self, item)

    def extend(self: Any, items: Any) -> None:
        # A list may be extended by itself, so its length is taken first.
        may_be_itself = storage.may_be_one(self, items) and isinstance(items, (list, deque))
        for item in (items[i] for i in range(len(items))) if may_be_itself else items:
            storage.push(self, item)

    def insert(self: Any, index: int, item: Any) -> None:
        index = operator.index(index)
        count = storage.size(self)
        index = max(index + count, 0) if index < 0 else min(index, count)
        storage.push(self, item)
        storage.shift(self, index + 1, index, count - index)
        storage.set_entry(self, index, item)

    def pop(self: Any, index: int = -1) -> Any:
        index = operator.index(index)
        item = self[index]
        if storage.is_constant(index) and index == 0:
            storage.drop_first(self)
        else:
            _remove_at(self, index + len(self) if index < 0 else index)
        return item

    def remove(self: Any, item: Any) -> None:
        _remove_at(self, self.index(item))

    def clear(self: Any) -> None:
        storage.shorten(self, 0)

    def copy(self: Any) -> Any:
        return storage.like(self, storage.entries(self))

    def reverse(self: Any) -> None:
        for place in range(len(self) // 2):
            self[place], self[-1 - place] = self[-1 - place], self[place]

    def sort(self: Any, *, key: Any = None, reverse: Any = False) -> None:
        """Insertion sort: stable like Python's, and quick on the short lists of a game."""
        ranks = self if key is None else _ranks(self, key)
        prelude.require_ranking(ranks)
        for end in range(1, len(self)):
            item, rank, place = self[end], ranks[end], end
            while place > 0 and (ranks[place - 1] < rank if reverse else rank < ranks[place - 1]):
                self[place], ranks[place] = self[place - 1], ranks[place - 1]
                place -= 1
            self[place], ranks[place] = item, rank

    def repeat(self: Any, times: int) -> None:
        self[:] = self * times

    def set_slice(self: Any, places: range, items: Any) -> None:
        if len(places) == len(items):
            for place, item in zip(places, items):  # noqa: B905
                self[place] = item
        elif places.step != 1:
            raise ValueError
        else:
            storage.may_resize(self)
            rest = self[max(places.start, places.stop) :]
            storage.shorten(self, places.start)
            self.extend(items)
            self.extend(rest)

    def delete_slice(self: Any, places: range) -> None:
        kept = [item for place, item in enumerate(self) if place not in places]
        self.clear()
        self.extend(kept)


def _is_longer_by(queue: Any, count: int) -> bool:
    """Than its `maxlen`."""
    return storage.maxlen(queue) is not None and len(queue) == storage.maxlen(queue) + count


class DequeMethods(ListMethods):
    def popleft(self: Any) -> Any:
        return ListMethods.pop(self, 0)

    def append(self: Any, item: Any) -> None:
        storage.push(self, item)
        if _is_longer_by(self, 1):
            storage.drop_first(self)

    def appendleft(self: Any, item: Any) -> None:
        storage.push_first(self, item)
        if _is_longer_by(self, 1):
            storage.shorten(self, storage.size(self) - 1)

    def extend(self: Any, items: Any) -> None:
        for item in list(items) if storage.may_be_one(self, items) else items:
            DequeMethods.append(self, item)

    def insert(self: Any, index: int, item: Any) -> None:
        if _is_longer_by(self, 0):
            raise IndexError
        ListMethods.insert(self, index, item)

    def extendleft(self: Any, items: Any) -> None:
        for item in list(items):
            self.appendleft(item)

    def rotate(self: Any, steps: int = 1) -> None:
        if len(self) > 1:
            self.append(self.pop())  # even a whole turn counts as a change
            for _ in range(operator.index(steps) % len(self)):
                self.appendleft(self.pop())

    def reverse(self: Any) -> None:
        ListMethods.reverse(self)
        self.rotate(0)


def place_in_dict(pairs: Any, key: Any) -> Any:
    place = _place_to_write(pairs, key)
    storage.look(pairs)
    return place


def _place_to_write(pairs: Any, key: Any) -> Any:
    storage.require_hashable(key)
    known = storage.place_in_constant(pairs, key)
    return keyed.place_of(pairs, key) if known is None else known + 0


class DictMethods:
    def item(self: Any, key: Any) -> Any:
        place = place_in_dict(self, key)
        if place >= 0:
            return storage.entry(self, place)[1]
        if isinstance(self, Counter):
            return 0
        if storage.factory(self) is None:
            raise KeyError
        storage.may_resize(self)
        value = storage.factory(self)()
        storage.push(self, (key, value))
        return value

    def get(self: Any, key: Any, default: Any = None) -> Any:
        place = place_in_dict(self, key)
        return default if place < 0 else storage.entry(self, place)[1]

    def set_item(self: Any, key: Any, value: Any) -> None:
        place = _place_to_write(self, key)
        if place >= 0:
            storage.set_entry(self, place, (storage.peek(self, place)[0], value))
        else:
            storage.may_resize(self)
            storage.push(self, (key, value))

    def setdefault(self: Any, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self: Any, key: Any, default: Any = MISSING) -> Any:
        place = place_in_dict(self, key)
        if place < 0:
            if default is MISSING:
                raise KeyError
            return default
        value = storage.entry(self, place)[1]
        keyed.remove_entry(self, place)
        return value

    def update(self: Any, other: Any = (), /, **named: Any) -> None:
        for key, value in ordering.pairs_to_add(self, other) if isinstance(other, dict) else other:
            self[key] = value
        for key, value in storage.named_pairs(named):
            self[key] = value

    def clear(self: Any) -> None:
        keyed.clear(self)

    def copy(self: Any) -> Any:
        return storage.like(self, storage.entries(self))

    def popitem(self: Any) -> Any:
        if len(self) == 0:
            raise KeyError
        ordering.note_read(self)
        pair = storage.entry(self, len(self) - 1)
        keyed.remove_entry(self, len(self) - 1)
        return pair

    def items(self: Any) -> Any:
        return storage.view(self, "items")

    def keys(self: Any) -> Any:
        return storage.view(self, "keys")

    def values(self: Any) -> Any:
        return storage.view(self, "values")


class OrderedDictMethods(DictMethods):
    def move_to_end(self: Any, key: Any) -> None:
        pair = storage.entry(self, _present(place_in_dict(self, key)))
        DictMethods.pop(self, key)
        storage.push(self, pair)

    def popitem(self: Any, last: Any = True) -> Any:
        place = _present(len(self) - 1 if last else min(len(self) - 1, 0))
        pair = storage.entry(self, place)
        keyed.remove_entry(self, place)
        return pair


def _present(place: int) -> int:
    if place < 0:
        raise KeyError
    return place


class BytearrayMethods:
    append, extend, insert, pop = ListMethods.append, ListMethods.extend, ListMethods.insert, ListMethods.pop
    clear, copy, reverse = ListMethods.clear, ListMethods.copy, ListMethods.reverse

    def count(self: Any, wanted: int) -> int:
        return TupleMethods.count(self, wanted) if wanted in self else 0

    def index(self: Any, wanted: int) -> Any:
        return TupleMethods.index(self, wanted if wanted in self else -1)

    def find(self: Any, wanted: int) -> Any:
        return TupleMethods.index(self, wanted) if wanted in self else -1


def _counts(target: Any, other: Any) -> Any:
    return ordering.pairs_to_add(target, other) if isinstance(other, dict) else ((item, 1) for item in other)


class CounterMethods(DictMethods):
    def update(self: Any, other: Any, /) -> None:  # type: ignore[override]
        for key, count in _counts(self, other):
            self[key] += count

    def subtract(self: Any, other: Any) -> None:
        for key, count in _counts(self, other):
            self[key] -= count

    def elements(self: Any) -> Any:
        return (key for key, count in self.items() for _ in range(count))

    def total(self: Any) -> Any:
        return sum(self.values())

    def most_common(self: Any, n: Any = None) -> Any:
        pairs = sorted(self.items(), key=lambda pair: pair[1], reverse=True)
        return pairs if n is None else pairs[: max(n, 0)]


def counter_sum(first: Any, second: Any, sign: int) -> Any:
    counts: Any = Counter()
    for key, count in first.items():
        if (total := count + sign * second[key]) > 0:
            counts[key] = total
    for key, count in second.items():
        if key not in first and sign * count > 0:
            counts[key] = sign * count
    return counts


def merged(first: Any, second: Any) -> Any:
    result = first.copy()
    storage.fill(DictMethods.update, result, second)
    return result


def fromkeys(keys: Any, value: Any = None) -> Any:
    return {key: value for key in keys}  # noqa: C420


BY_CLASS: dict[type, type] = {
    list: ListMethods,
    deque: DequeMethods,
    tuple: TupleMethods,
    range: TupleMethods,
    set: set_methods.SetMethods,
    frozenset: set_methods.FrozensetMethods,
    dict: DictMethods,
    defaultdict: DictMethods,
    OrderedDict: OrderedDictMethods,
    bytearray: BytearrayMethods,
    Counter: CounterMethods,
}
