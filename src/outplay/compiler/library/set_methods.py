"""The methods of sets, written in Python for the compiler to inline."""

from typing import Any

from outplay.compiler.library import keyed, ordering, sets, storage, tabled

__prelude__ = True


class FrozensetMethods:
    def copy(self: Any) -> Any:
        return self if isinstance(self, frozenset) else storage.like(self, ordering.members(self))

    def union(self: Any, *others: Any) -> Any:
        result = storage.like(self, ordering.members(self))
        storage.fill(_unite, result, self, *others)
        return result

    def intersection(self: Any, other: Any, *others: Any) -> Any:
        common = storage.empty_like(self)
        storage.fill(tabled.intersect if sets.is_tabled(common) else _intersect, common, self, other)
        return common.intersection(*others) if len(others) > 0 else common

    def difference(self: Any, other: Any, *others: Any) -> Any:
        rest = storage.empty_like(self)
        storage.fill(tabled.subtract if sets.is_tabled(rest) else _subtract, rest, self, other)
        storage.fill(SetMethods.difference_update, rest, *others)
        return rest

    def symmetric_difference(self: Any, other: Any) -> Any:
        result = storage.empty_like(self)
        storage.fill(SetMethods.update, result, other)
        storage.fill(_toggle, result, self)
        return result

    def issubset(self: Any, other: Any) -> Any:
        return self <= _as_set(other)

    def issuperset(self: Any, other: Any) -> Any:
        return all(item in self for item in ordering.members(other))

    def isdisjoint(self: Any, other: Any) -> Any:
        return not any(item in self for item in ordering.members(other))


def _unite(result: Any, first: Any, *others: Any) -> None:
    if len(others) > 0:
        may_be_skipped = sets.is_tabled(result) and isinstance(others[0], (set, frozenset))
        if not (
            may_be_skipped and tabled.is_crowded(result, len(first)) and tabled.are_one(first, others[0])
        ):
            SetMethods.update(result, others[0])
        _unite(result, first, *others[1:])


def _intersect(common: Any, first: Any, second: Any) -> None:
    others = _as_set(second)
    if ordering.are_alike(first, others) or (
        isinstance(second, (set, frozenset)) and len(second) > len(first)
    ):
        _add_where(common, ordering.members(first), others, True)
    else:  # of two equal members, Python keeps that of the set it loops over
        _add_where(common, ordering.members(others), first, True)


def _subtract(rest: Any, first: Any, second: Any) -> None:
    _add_where(rest, ordering.members(first), _as_set(second), False)


def _add_where(target: Any, items: Any, tested: Any, wanted: bool) -> None:
    for item in items:
        if (item in tested) == wanted and item not in target:
            storage.push(target, item)


def _toggle(members: Any, items: Any) -> None:
    for item in list(items if sets.is_tabled(members) else ordering.members(items)):
        if item in members:
            SetMethods.discard(members, item)
        else:
            SetMethods.add(members, item)


def _as_key(wanted: Any) -> Any:
    key = frozenset(wanted) if isinstance(wanted, set) else wanted
    storage.require_hashable(key)
    return key


def place_in_set(members: Any, wanted: Any) -> Any:
    storage.look(members)
    return keyed.place_of(members, _as_key(wanted))


def _as_set(items: Any) -> Any:
    return items if isinstance(items, (set, frozenset)) else set(items)


class SetMethods(FrozensetMethods):
    def add(self: Any, item: Any) -> None:
        storage.require_hashable(item)
        if sets.is_tabled(self):
            tabled.add(self, item)
        elif keyed.place_of(self, item) < 0:
            storage.push(self, item)

    def update(self: Any, *groups: Any) -> None:
        if len(groups) == 0:
            return
        if sets.is_tabled(self):
            storage.by_type(tabled.update, self, groups[0])
        else:
            for item in ordering.members_to_add(self, groups[0]):
                SetMethods.add(self, item)
        SetMethods.update(self, *groups[1:])

    def discard(self: Any, item: Any) -> None:
        if sets.is_tabled(self):
            tabled.discard(self, _as_key(item))
        elif (place := place_in_set(self, item)) >= 0:
            keyed.remove_entry(self, place)

    def remove(self: Any, item: Any) -> None:
        if item not in self:
            raise KeyError
        self.discard(item)

    def pop(self: Any) -> Any:
        if len(self) == 0:
            raise KeyError
        if sets.can_be_tabled(self):
            return tabled.pop(self)
        if len(self) > 1:
            raise NotImplementedError("it pops from a set, whose order only Python knows")
        item = storage.entry(self, 0)
        keyed.clear(self)
        return item

    def clear(self: Any) -> None:
        if sets.is_tabled(self):
            tabled.clear(self)
        else:
            keyed.clear(self)

    def difference_update(self: Any, *groups: Any) -> None:
        if len(groups) == 0:
            return
        if sets.is_tabled(self):
            storage.by_type(tabled.take_away, self, groups[0])
        else:
            is_set = isinstance(groups[0], (set, frozenset))  # which may be this one
            for item in list(ordering.members(groups[0])) if is_set else ordering.members(groups[0]):
                SetMethods.discard(self, item)
        SetMethods.difference_update(self, *groups[1:])

    def intersection_update(self: Any, other: Any) -> None:
        common = self.intersection(other)
        if sets.is_tabled(self):
            tabled.become(self, common)
        else:
            self.clear()
            self.update(common)

    def symmetric_difference_update(self: Any, other: Any) -> None:
        if sets.is_tabled(self) and isinstance(other, set) and tabled.are_one(self, other):
            self.clear()
        else:
            _toggle(self, other if storage.is_exactly(other, dict) else _as_set(other))


def union_with_each(first: Any, groups: Any) -> Any:
    result = first.union()
    if sets.is_tabled(result) and any(group == first for group in groups if len(first) > 0):
        raise NotImplementedError("it unites equal sets, whose order only Python knows")
    for group in groups:
        storage.fill(SetMethods.update, result, group)
    return result


def union_of_several(groups: Any) -> Any:
    if not isinstance(groups[0], set):
        raise TypeError
    return union_with_each(groups[0], groups[1:])


def intersection_of_several(groups: Any) -> Any:
    if not isinstance(groups[0], set):
        raise TypeError
    common = groups[0].copy() if len(groups) == 1 else groups[0]
    for group in groups[1:]:
        common = common.intersection(group)
    return common
