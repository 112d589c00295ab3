"""The types of existing Python objects: constants, and the position that a search starts from."""

from __future__ import annotations

import dataclasses
import enum
import functools
import sys
import types
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, Literal

from outplay.compiler.types import kinds as t
from outplay.compiler.types.facts import Facts, widen
from outplay.compiler.types.origins import is_foreign
from outplay.compiler.types.problems import Unsupported
from outplay.core import owners
from outplay.core.copying import anatomy, attributes

DICTS = (dict, defaultdict, Counter, OrderedDict)
CONTAINERS = (list, tuple, set, frozenset, deque, bytearray, *DICTS)
LONGEST_VALUE_TUPLE = 8
MAX_NESTING = 16
LONGEST_SCANNED = 16
"""A dict or a set with more entries than this has an index."""
_NAMED_CONSTANTS = (str, bytes, enum.Enum, type, types.FunctionType, types.BuiltinFunctionType)


def is_array(obj: Any) -> bool:
    return "numpy" in sys.modules and type(obj) is sys.modules["numpy"].ndarray


def is_numpy_scalar(obj: Any) -> bool:
    """Its strings count as other strings do."""
    return (
        "numpy" in sys.modules and isinstance(obj, sys.modules["numpy"].generic) and not isinstance(obj, str)
    )


def dtype_name(dtype: Any) -> str:
    """One that NumPy reads back."""
    return f"U{dtype.itemsize // 4}" if dtype.kind == "U" else str(dtype.name)


def require_marks(kind: t.Type) -> t.Type:
    for member in t.members(kind):
        if isinstance(member, t.Mutable | t.Tuple):
            raise Unsupported(f"it keeps a {member.family} in a NumPy array", "use nested lists")
    return kind


def stored_attribute(obj: Any, name: str, default: Any) -> Any:
    """Like `getattr`, but it never runs a `cached_property`."""
    if isinstance(getattr(type(obj), name, None), functools.cached_property):
        return attributes(obj).get(name, default)
    return getattr(obj, name, default)


def field_names(cls: type) -> tuple[str, ...] | None:
    """The fields of a class of values: a named tuple, a frozen dataclass, a range or a method."""
    if cls is range:
        return ("start", "stop", "step")
    if cls is types.MethodType:
        return ("__func__", "__self__")
    if issubclass(cls, tuple):
        return getattr(cls, "_fields", None)
    if dataclasses.is_dataclass(cls) and cls.__dataclass_params__.frozen:  # type: ignore[attr-defined]
        return tuple(field.name for field in dataclasses.fields(cls))
    return None


def _is_own_tuple(cls: type) -> bool:
    return issubclass(cls, tuple) and not is_foreign(cls) and not issubclass(cls, enum.Enum)


def tuple_items(obj: Any) -> tuple[Any, ...]:
    if isinstance(obj, tuple):
        return obj
    return tuple(getattr(obj, name) for name in field_names(type(obj)) or ())


def _has_fixed_order(members: Iterable[Any]) -> bool:
    return all(
        type(item) in (int, bool) or (isinstance(item, tuple) and _has_fixed_order(item)) for item in members
    )


def has_passing_order(obj: Any) -> bool:
    """Whether it is a set whose order may be another in the next process."""
    return isinstance(obj, set | frozenset) and not _has_fixed_order(obj)


def entries(obj: Any) -> list[Any]:
    """A container's contents as the compiler lays them out."""
    if has_passing_order(obj):
        return sorted(obj, key=repr)  # the same in every process, unlike the order of hashed strings
    return list(obj.items() if isinstance(obj, dict) else obj)


def scalar_type(obj: Any) -> t.Type | None:
    cls = type(obj)
    if cls is int:
        if not t.I128_MIN <= obj <= t.I128_MAX:
            raise Unsupported("it uses an integer of more than 127 bits", "split it over a list of integers")
        return t.Int(obj, obj)
    if cls is bool:
        return t.BOOL
    if cls is float:
        return t.FLOAT
    if obj is None:
        return t.NONE
    return t.numpy_scalar(obj.dtype.name) if is_numpy_scalar(obj) else None


@dataclass
class Describer:
    """Finds one type for a group of objects, such as all the rows of a board."""

    facts: Facts
    role: Literal["constant", "shared", "position"]
    """Constants are compiled in. Shared values are constant too, but are supplied with each search."""
    owners: dict[int, frozenset[str]]
    narrow: str = ""
    met: dict[int, t.Mutable] = dataclasses.field(default_factory=dict)
    """By their ids, the parts of a position that can change. It is shared by all of its attributes."""
    decks: list[frozenset[str]] | None = None
    """If the objects were dealt, the strings that they may have come from. The next deal then fits too."""
    _waiting: list[tuple[t.Instance, list[Any]]] = dataclasses.field(default_factory=list)
    """Objects whose fields are put off, so that a long chain needs no long recursion."""
    always_set: dict[t.Instance, set[str]] = dataclasses.field(default_factory=dict)
    """The fields that every object of a class has. It is shared likewise."""

    def describe(self, objects: Iterable[Any], key: Hashable) -> t.Type:
        kind = self._describe(objects, key, 0)
        while self._waiting:
            dataclasses.replace(self, narrow="")._fields(*self._waiting.pop())
        return kind

    def _describe(self, objects: Iterable[Any], key: Hashable, depth: int) -> t.Type:
        if depth > MAX_NESTING:
            raise Unsupported("its data is nested too deeply, or contains itself", "link objects of a class")
        groups: dict[type, list[Any]] = {}
        for obj in objects:
            groups.setdefault(type(obj), []).append(obj)
        return self.facts.join_all(
            self._describe_class(cls, group, (key, cls), depth + 1) for cls, group in groups.items()
        )

    def describe_sequence(self, objects: list[Any], key: Hashable) -> t.Type:
        """Like `describe`, but even a short tuple is laid out for indexing."""
        return self._sequences(tuple, objects, key, 1)

    def _describe_class(self, cls: type, group: list[Any], key: Hashable, depth: int) -> t.Type:
        if cls is int:
            return self._integers(group)
        scalar = scalar_type(group[0])
        if scalar is not None:
            return scalar
        is_record = field_names(cls) is not None or (_is_own_tuple(cls) and not any(map(attributes, group)))
        if is_record or (cls is tuple and self._are_short(group)):
            return self._tuples(cls, group, key, depth)
        is_plain = cls in CONTAINERS or is_array(group[0])
        if not is_plain and (self.role == "constant" or issubclass(cls, _NAMED_CONSTANTS)):
            atoms = set(map(self.facts.atom, [*group, *self._rest_of_the_deck(cls, group)]))
            return t.Symbol(tuple(sorted(atoms, key=lambda atom: atom.number)))
        if self.role != "position" or cls in (tuple, frozenset):
            return self._objects(cls, group, key, depth)
        new, again = {}, []
        for obj in group:
            if id(obj) in self.met or id(obj) in new:
                again.append(id(obj))
            else:
                new[id(obj)] = obj
        kinds = [self._objects(cls, list(new.values()), key, depth)] if new else []
        for identity in again:
            self.met[identity].usage.aliased = True
        return self.facts.join_all([*kinds, *map(self.met.__getitem__, again)])

    def _rest_of_the_deck(self, cls: type, dealt: list[Any]) -> Iterable[Any]:
        if self.decks is None:
            return ()
        if issubclass(cls, enum.Enum):
            return cls
        return sorted(min((deck for deck in self.decks if deck.issuperset(dealt)), key=len, default=()))

    def _objects(self, cls: type, group: list[Any], key: Hashable, depth: int) -> t.Type:
        if is_array(group[0]):
            return self.facts.join_all(self._array(array, key) for array in group)
        if cls in CONTAINERS:
            return self._sequences(cls, group, key, depth)
        kind = instance_type(self.facts, cls)
        self._waiting.append((kind, group))
        return self._owned(kind, group)

    def _integers(self, group: list[int]) -> t.Type:
        low, high = min(group), max(group)
        scalar_type(low), scalar_type(high)
        found = t.Int(low, high)
        if self.role == "constant":
            return found
        return t.BYTE if self.narrow and found.within(t.BYTE.low, t.BYTE.high) else widen(found)

    def _are_short(self, group: list[tuple[Any, ...]]) -> bool:
        lengths = {len(obj) for obj in group}
        if len(lengths) > 1 or max(lengths) > LONGEST_VALUE_TUPLE:
            return False
        return sum(len(item) if type(item) is tuple else 1 for item in group[0]) <= 2 * LONGEST_VALUE_TUPLE

    def _tuples(self, cls: type, group: list[Any], key: Hashable, depth: int) -> t.Type:
        if len({len(tuple_items(obj)) for obj in group}) > 1:
            raise Unsupported(f"its {cls.__name__} objects differ in length", "use plain tuples")
        columns = zip(*map(tuple_items, group), strict=True)
        return t.Tuple(tuple(self._describe(items, (key, i), depth) for i, items in enumerate(columns)), cls)

    def _sequences(self, cls: type, group: list[Any], key: Hashable, depth: int) -> t.Type:
        kind = t.Sequence(self.facts.usage(key), cls)
        for obj in group if cls is defaultdict else ():
            self.facts.note_factory(kind, obj.default_factory)
        for obj in group if cls is deque else ():
            self.facts.note_maxlen(kind, obj.maxlen)
        if cls in (set, frozenset) and not all(map(_has_fixed_order, group)):
            kind.usage.order_lost = True
        self._owned(kind, group)
        for length in {len(obj) for obj in group}:
            kind.usage.indexed |= kind.is_keyed and length > LONGEST_SCANNED
            is_free = kind.usage.indexed or (self.role == "shared" and depth == 1)
            self.facts.note_length(kind, None if is_free else length)
        if cls is bytearray:
            self.facts.note_element(kind, t.OCTET)
            return kind
        self.facts.note_element(kind, self._describe((e for obj in group for e in entries(obj)), key, depth))
        if self.narrow and all(m.within(-128, 127) for m in t.members(kind.element) if isinstance(m, t.Int)):
            kind.usage.narrow = self.narrow
        return kind

    def _array(self, array: Any, key: Hashable) -> t.Type:
        if array.ndim == 0 or not array.dtype.isnative:
            raise Unsupported(
                "it uses an unusual NumPy array", "use an ordinary one with a dimension or more"
            )
        dtype = dtype_name(array.dtype)
        extents = (None,) * array.ndim if self.role == "shared" else array.shape
        kind = t.Array(self.facts.usage((key, dtype, array.ndim)), dtype, extents, True, True)
        if kind.holds_marks:
            self.facts.note_element(kind, require_marks(self._describe(array.ravel().tolist(), key, 1)))
        else:
            t.numpy_scalar(dtype)
        kind.usage.order_lost |= not array.flags.c_contiguous
        self.facts.note_shape(kind, None if self.role == "shared" else array.shape)
        return self._owned(kind, [array])

    def _fields(self, kind: t.Instance, group: list[Any]) -> None:
        known = [attributes(obj) for obj in group]
        for name in sorted({name for fields in known for name in fields}):
            values = [fields[name] for fields in known if name in fields]
            try:
                self.facts.note_field(kind, name, self._describe(values, (kind.cls, name), 0))
            except Unsupported as refusal:
                if name in kind.usage.fields:
                    raise
                kind.usage.foreign[name] = refusal.reason
        always = self.always_set.setdefault(kind, set(known[0]))
        always.intersection_update(*known)
        for name in sorted(kind.usage.fields.keys() - always):
            self.facts.note_field(kind, name, t.UNSET)

    def _owned(self, kind: t.Mutable, group: list[Any]) -> t.Type:
        kind.usage.existing = True
        for obj in group:
            if self.role == "position":
                self.met[id(obj)] = kind
                kind.usage.co_owners |= self.owners.get(id(obj), frozenset())
            else:
                kind.usage.owners |= self.owners.get(id(obj), frozenset([t.GLOBAL_OWNER]))
        return kind


def keeping(name: str) -> str:
    return f"it keeps a {name}"


def instance_type(facts: Facts, cls: type) -> t.Instance:
    native_base = any(not base.__flags__ & (1 << 9) for base in cls.__mro__[:-1])  # not a heap type
    library = owners.of_module(cls.__module__) is owners.Owner.PYTHON
    if native_base or library or cls is object:
        raise Unsupported(keeping(cls.__name__), "keep numbers, lists, tuples and your own classes")
    if not anatomy.inherits(cls, "__getattribute__"):
        raise Unsupported(f"{cls.__name__} customises attribute access", "use plain attributes")
    return t.Instance(facts.usage(cls), cls)
