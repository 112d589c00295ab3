"""The methods of lists, sets and dicts, written in Python for the compiler to inline.

Sets and dicts that rules build are small, so they are kept as lists and searched from the front.
"""

from typing import Any

from outplay.compiler.encode import MISSING
from outplay.compiler.library import prelude, storage

__prelude__ = True


def _remove_at(items: Any, index: int) -> None:
    for place in range(index, len(items) - 1):
        storage.set_entry(items, place, storage.entry(items, place + 1))
    storage.shorten(items, len(items) - 1)


class TupleMethods:
    def count(self: Any, wanted: Any) -> int:
        found = 0
        for item in self:
            if item == wanted:
                found += 1
        return found

    def index(self: Any, wanted: Any, start: Any = None, stop: Any = None) -> Any:
        for place in range(len(self)) if start is None else prelude.slice_range(start, stop, 1, len(self)):
            if self[place] == wanted:
                return place
        raise ValueError


class ListMethods(TupleMethods):
    def append(self: Any, item: Any) -> None:
        storage.push(self, item)

    def extend(self: Any, items: Any) -> None:
        # A list may be extended by itself, so its length is taken first.
        for item in (items[i] for i in range(len(items))) if isinstance(items, list) else items:
            storage.push(self, item)

    def insert(self: Any, index: int, item: Any) -> None:
        index = max(index + len(self), 0) if index < 0 else min(index, len(self))
        storage.push(self, item)
        for place in range(len(self) - 1, index, -1):
            storage.set_entry(self, place, storage.entry(self, place - 1))
        storage.set_entry(self, index, item)

    def pop(self: Any, index: int = -1) -> Any:
        item = self[index]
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
        ranks = self if key is None else [key(item) for item in self]
        for end in range(1, len(self)):
            item, rank, place = self[end], ranks[end], end
            while place > 0 and (ranks[place - 1] < rank if reverse else rank < ranks[place - 1]):
                self[place], ranks[place] = self[place - 1], ranks[place - 1]
                place -= 1
            self[place], ranks[place] = item, rank

    def set_slice(self: Any, places: range, items: Any) -> None:
        if len(places) == len(items):
            for place, item in zip(places, items):  # noqa: B905
                self[place] = item
        elif places.step != 1:
            raise ValueError
        else:
            storage.may_resize(self, "slice")
            rest = self[max(places.start, places.stop) :]
            storage.shorten(self, places.start)
            self.extend(items)
            self.extend(rest)

    def delete_slice(self: Any, places: range) -> None:
        kept = [item for place, item in enumerate(self) if place not in places]
        self.clear()
        self.extend(kept)


class DequeMethods(ListMethods):
    def popleft(self: Any) -> Any:
        return ListMethods.pop(self, 0)

    def appendleft(self: Any, item: Any) -> None:
        ListMethods.insert(self, 0, item)

    def rotate(self: Any, steps: int = 1) -> None:
        for _ in range(steps % len(self) if self else 0):
            self.appendleft(self.pop())


class FrozensetMethods:
    def copy(self: Any) -> Any:
        return storage.like(self, storage.members(self))

    def union(self: Any, other: Any) -> Any:
        result = storage.like(self, storage.members(self))
        SetMethods.update(result, other)
        return result

    def intersection(self: Any, other: Any) -> Any:
        other = _as_set(other)
        return storage.like(self, (item for item in storage.members(self) if item in other))

    def difference(self: Any, other: Any) -> Any:
        other = _as_set(other)
        return storage.like(self, (item for item in storage.members(self) if item not in other))

    def symmetric_difference(self: Any, other: Any) -> Any:
        other = _as_set(other)
        return self.difference(other).union(other.difference(self))

    def issubset(self: Any, other: Any) -> Any:
        return self <= _as_set(other)

    def issuperset(self: Any, other: Any) -> Any:
        return all(item in self for item in storage.members(other))

    def isdisjoint(self: Any, other: Any) -> Any:
        return not any(item in self for item in storage.members(other))


def _as_set(items: Any) -> Any:
    return items if isinstance(items, (set, frozenset)) else set(items)


class SetMethods(FrozensetMethods):
    def add(self: Any, item: Any) -> None:
        if item not in self:
            storage.push(self, item)

    def update(self: Any, items: Any) -> None:
        for item in storage.members(items):
            SetMethods.add(self, item)

    def discard(self: Any, item: Any) -> None:
        for place in range(len(self)):
            if storage.entry(self, place) == item:
                _remove_at(self, place)
                return

    def remove(self: Any, item: Any) -> None:
        if item not in self:
            raise KeyError
        self.discard(item)

    def pop(self: Any) -> Any:
        if len(self) != 1:  # which member comes out is otherwise for Python to say
            raise KeyError
        item = storage.entry(self, 0)
        storage.shorten(self, 0)
        return item

    def clear(self: Any) -> None:
        storage.shorten(self, 0)

    def difference_update(self: Any, other: Any) -> None:
        for item in list(storage.members(other)):
            self.discard(item)

    def intersection_update(self: Any, other: Any) -> None:
        self.difference_update(self.difference(other))


def _place(pairs: Any, key: Any) -> Any:
    known = storage.place_in_constant(pairs, key)
    if known is not None:
        return known + 0
    for place in range(len(pairs)):
        if storage.entry(pairs, place)[0] == key:
            return place
    return -1


class DictMethods:
    def item(self: Any, key: Any) -> Any:
        place = _place(self, key)
        if place < 0:
            raise KeyError
        return storage.entry(self, place)[1]

    def get(self: Any, key: Any, default: Any = None) -> Any:
        place = _place(self, key)
        return default if place < 0 else storage.entry(self, place)[1]

    def set_item(self: Any, key: Any, value: Any) -> None:
        place = _place(self, key)
        if place >= 0:
            storage.set_entry(self, place, (storage.entry(self, place)[0], value))
        else:
            storage.may_resize(self, "dict")
            storage.push(self, (key, value))

    def setdefault(self: Any, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self: Any, key: Any, default: Any = MISSING) -> Any:
        place = _place(self, key)
        if place < 0:
            return storage.present(default)
        value = storage.entry(self, place)[1]
        _remove_at(self, place)
        return value

    def update(self: Any, other: Any) -> None:
        for key, value in other.items() if isinstance(other, dict) else other:
            self[key] = value

    def clear(self: Any) -> None:
        storage.shorten(self, 0)

    def copy(self: Any) -> Any:
        return storage.like(self, storage.entries(self))

    def items(self: Any) -> Any:
        return storage.entries(self)

    def keys(self: Any) -> Any:
        return iter(self)

    def values(self: Any) -> Any:
        return (pair[1] for pair in storage.entries(self))
