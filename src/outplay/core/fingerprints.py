"""Bytes that are equal for equal Python data."""

from __future__ import annotations

import enum
import itertools
import marshal
import sys
import types
import weakref
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from typing import Any

from outplay.core import generators, history, owners
from outplay.core.copying import anatomy, named, sets, views
from outplay.core.copying.anatomy import SCALARS as SCALARS
from outplay.core.copying.anatomy import attributes, per_class
from outplay.core.copying.copier import MAPPINGS
from outplay.core.copying.withheld import Withheld

MARSHAL_WITHOUT_IDENTITY = 2
DEEPEST = 32
"""What lies deeper is put off until the rest is done, so that a long chain needs no long recursion."""
RANKED_LEVELS = 6
_VERSIONS = itertools.repeat(MARSHAL_WITHOUT_IDENTITY)
_NOTHING: Mapping[Any, Any] = {}

_labels: weakref.WeakKeyDictionary[type, str] = weakref.WeakKeyDictionary()
_namesakes: defaultdict[str, itertools.count[int]] = defaultdict(itertools.count)
FREE_UNFOLDINGS, UNFOLDINGS_EACH = 2000, 20
_unique = itertools.count()


class _Tangled(Exception):
    """It is too costly to ignore which of these objects are one."""


def fingerprint(obj: Any) -> bytes:
    """For a constant, where the order of a dict matters because loops follow it."""
    try:
        return marshal.dumps(obj, MARSHAL_WITHOUT_IDENTITY) + _array_shape(obj)
    except ValueError:
        return Ordered().of(obj)


def value_fingerprint(obj: Any) -> bytes:
    """Whatever the order of its sets and dicts, and whichever of its parts are one object."""
    return _written(obj) if _is_flat(obj) else Flattener().of(obj)


def position_fingerprint(game: Any) -> bytes:
    """Likewise for a game's attributes: equal for positions that count as a repetition."""
    return Flattener().of_position(game)


def plain_fingerprint(game: Any) -> bytes | None:
    """A quicker `Exact`, for a position of only scalars, tuples and lists that it holds once each."""
    lists: list[int] = []
    own = attributes(game)
    for value in own.values():
        if type(value) not in SCALARS and not _is_plain(value, lists, DEEPEST):
            return None
    if len(lists) > 1 and len(set(lists)) < len(lists):
        return None
    return marshal.dumps((_way_to_flatten(type(game))[0], sorted(own.items())), MARSHAL_WITHOUT_IDENTITY)


def code_in(data: Any) -> Iterable[Any]:
    """The classes and functions in it, and the other things that only their identity describes."""
    finder = _CodeFinder()
    finder.of(data)
    return finder.found.values()


def _is_plain(obj: Any, lists: list[int], depth: int) -> bool:
    if type(obj) is list:
        lists.append(id(obj))
    elif type(obj) is not tuple:
        return False
    if not SCALARS.issuperset(map(type, obj)):
        for item in obj:
            if type(item) not in SCALARS and not (depth and _is_plain(item, lists, depth - 1)):
                return False
    return True


def _written(data: Any) -> bytes:
    return marshal.dumps(data, MARSHAL_WITHOUT_IDENTITY)


def _is_flat(obj: Any) -> bool:
    return type(obj) in SCALARS or (type(obj) is tuple and SCALARS.issuperset(map(type, obj)))


def _array_shape(obj: Any) -> bytes:
    return repr((obj.shape, obj.dtype.str)).encode() if hasattr(obj, "dtype") else b""


class Flattener:
    """Makes data into what `marshal` writes. Each is used once."""

    counts_sharing = counts_history = counts_layout = False

    def __init__(self, constants: Mapping[int, Any] = _NOTHING) -> None:
        """`constants` gives, by their identity, what stands for some parts."""
        self._constants = constants
        self._met: dict[int, tuple[int, Any]] = {}
        """The number of each object that a later mention refers back to."""
        self._later: list[tuple[Callable[[Any, Any], Any], Any, dict[int, tuple[int, Any]]]] = []
        self._depth = self._hidden = 0
        self._unfolded: set[int] = set()
        self._unfoldings_left = FREE_UNFOLDINGS

    def of(self, obj: Any) -> bytes:
        try:
            return self._finished(self.flat(obj))
        except _Tangled:
            return self._afresh().of(obj)

    def of_position(self, game: Any) -> bytes:
        try:
            return self._of_attributes(game)
        except _Tangled:
            return self._afresh().of_position(game)

    def _afresh(self) -> Flattener:
        self._met, self._later, self._depth, self.counts_sharing = {}, [], 0, True
        return self

    def _note_unfolding(self, identity: int) -> None:
        """Without sharing, an object is written once for each path to it. Linked cells have too many."""
        self._unfoldings_left += -1 if identity in self._unfolded else UNFOLDINGS_EACH
        self._unfolded.add(identity)
        if self._unfoldings_left < 0:
            raise _Tangled

    def _of_attributes(self, game: Any) -> bytes:
        self._met[id(game)] = 0, game
        own = (list if self.counts_layout else sorted)(attributes(game).items())
        fields = [(n, value if type(value) in SCALARS else self.attribute(n, value)) for n, value in own]
        return self._finished(
            (fields, self._past(game), self.counts_sharing and _way_to_flatten(type(game))[0])
        )

    def _past(self, obj: Any) -> Any:
        return self._items(history.unchained(history.history_of(obj))) if self.counts_history else None

    def _finished(self, data: Any) -> bytes:
        rest = []
        for way, obj, met in self._later:
            self._met = met
            rest.append(way(self, obj))
        return marshal.dumps((data, rest), MARSHAL_WITHOUT_IDENTITY)

    def _put_off(self, way: Callable[[Any, Any], Any], obj: Any) -> Any:
        self._later.append((way, obj, self._met if self.counts_sharing else self._met.copy()))
        return ...

    def flat(self, obj: Any) -> Any:
        cls = type(obj)
        if cls in SCALARS:
            return obj
        identity, met = id(obj), self._met
        if identity in met:
            return ..., met[identity][0]
        if identity in self._constants:
            return ..., ..., self._constants[identity]
        if (cls is list or cls is tuple) and SCALARS.issuperset(map(type, obj)):
            if cls is list and self.counts_sharing:
                met[identity] = len(met), obj
            return obj
        label, way, is_frozen = _way_to_flatten(cls)
        if not is_frozen:
            met[identity] = len(met), obj
        self._depth += 1
        contents = way(self, obj) if self._depth < DEEPEST else self._put_off(way, obj)
        self._depth -= 1
        if not is_frozen and not self.counts_sharing:
            del met[identity]
            self._note_unfolding(identity)
        return ..., label, contents

    def attribute(self, name: str, value: Any) -> Any:
        return self.flat(value)

    def in_order(self, container: Any, keys: list[Any]) -> Any:
        """What stands for the order of a dict or a set with these keys, or None if that is not to count."""
        return None

    def known_by_identity(self, obj: Any) -> Any:
        return id(obj)

    def _items(self, obj: Any) -> Any:
        return [item if type(item) in SCALARS else self.flat(item) for item in obj]

    def _mapping(self, obj: Any) -> Any:
        keys, values = [*dict.keys(obj)], [*dict.values(obj)]
        factory = self.flat(obj.default_factory) if isinstance(obj, defaultdict) else None
        is_flat = SCALARS.issuperset(map(type, values)) and anatomy.are_flat(keys)
        if self.in_order(obj, keys) is not None and len(keys) > 1:
            return (keys, values, factory) if is_flat else (self._items(keys), self._items(values), factory)
        if is_flat:
            return sorted(map(marshal.dumps, dict.items(obj), _VERSIONS)), factory
        if (written := self._as_values(keys)) is None:
            order = self._ranking(keys)
            return self._items([part for n in order for part in (keys[n], values[n])]), factory
        order = sorted(range(len(keys)), key=written.__getitem__)
        return sorted(written), self._items([values[n] for n in order]), factory, None

    def _set(self, obj: Any) -> Any:
        members = list((set if isinstance(obj, set) else frozenset).__iter__(obj))
        order = self.in_order(obj, members)
        if order is not None and (order or len(members) > 1):
            return order, self._items(members)
        if (written := self._as_values(members)) is not None:
            return sorted(written)
        # Equal members are told apart by the other places that hold them, so those come first.
        return self._put_off(Flattener._members, members) if self.counts_sharing else self._members(members)

    def _members(self, members: list[Any]) -> Any:
        return self._items([members[n] for n in self._ranking(members)])

    def _as_values(self, keys: list[Any]) -> list[bytes] | None:
        """Each written by itself, unless the order of doing so would leave a trace."""
        if anatomy.are_flat(keys):
            return list(map(marshal.dumps, keys, _VERSIONS))
        if self.counts_sharing and any(map(self._would_be_numbered, keys)):
            return None
        met, later = len(self._met), len(self._later)
        written = list(map(marshal.dumps, self._items(keys), _VERSIONS))
        if len(self._met) == met and len(self._later) == later:
            return written
        del self._later[later:]
        while len(self._met) > met:
            self._met.popitem()
        return None

    def _would_be_numbered(self, obj: Any) -> bool:
        is_known = type(obj) in SCALARS or id(obj) in self._met or id(obj) in self._constants
        return not is_known and not _way_to_flatten(type(obj))[2]

    def _ranking(self, keys: list[Any]) -> list[int]:
        """An order that does not depend on how they were added, from the first few levels of each."""
        outline = Flattener(self._constants)
        outline._depth, outline._met = DEEPEST - RANKED_LEVELS, self._met.copy()
        outline._unfoldings_left = sys.maxsize
        outline._put_off = lambda way, obj: ...  # type: ignore[method-assign]
        ranks = [_written(outline.flat(key)) for key in keys]
        return sorted(range(len(keys)), key=ranks.__getitem__)

    def _object(self, obj: Any) -> Any:
        own = attributes(obj)
        fields = (list if self.counts_layout else sorted)(own.items())
        if not SCALARS.issuperset(map(type, own.values())):
            fields = [(name, value if type(value) in SCALARS else self.flat(value)) for name, value in fields]
        if id(obj) in named.NUMBERS and anatomy.inherits(type(obj), "__eq__"):
            return fields, named.NUMBERS[id(obj)]
        return (fields, self._past(obj)) if self.counts_history else fields

    def _hooked_object(self, obj: Any) -> Any:
        """Its own recipe is needed only if it holds something that nothing else can see into."""
        before, fields = self._hidden, self._object(obj)
        if self._hidden == before:
            return fields
        if not anatomy.inherits(type(obj), "__getstate__"):
            return self._by_recipe(obj)
        return self._unknown(obj) if self.counts_sharing else fields

    def _unknown(self, obj: Any) -> Any:
        """Each copy has one of its own, and a later one may have the identity of one that is gone."""
        return next(_unique) if self.counts_sharing else id(obj)

    def _member(self, obj: Any) -> Any:
        return obj._name_, obj._value_ if _is_flat(obj._value_) else repr(obj._value_)

    def _identity(self, obj: Any) -> Any:
        return self.known_by_identity(obj.original if type(obj) is Withheld else obj)

    def _function(self, obj: Any) -> Any:
        if not anatomy.is_made_in_place(obj):
            return self.known_by_identity(obj)
        self.known_by_identity(obj)
        return id(obj.__code__), id(obj.__globals__), list(vars(obj)), self._items(anatomy.held_by(obj))

    def _holder(self, obj: Any) -> Any:
        return self._items(anatomy.held_by(obj))

    def _method(self, obj: Any) -> Any:
        return self.flat(getattr(obj, "__func__", obj.__name__)), self.flat(obj.__self__)

    def _cached_function(self, obj: Any) -> Any:
        return self.flat(obj.__wrapped__)

    def _weak_reference(self, obj: Any) -> Any:
        try:
            return self.flat(anatomy.viewed(obj))
        except ReferenceError:
            return None

    def _array(self, obj: Any) -> Any:
        if type(obj) is memoryview:
            return obj.shape, obj.format, obj.tobytes()
        return _array_shape(obj), self.flat(obj.tolist()) if obj.dtype.hasobject else obj.tobytes()

    def _by_recipe(self, obj: Any) -> Any:
        try:
            recipe = obj.__reduce_ex__(4)
        except Exception:  # such as a ctypes pointer, which has no recipe
            self._hidden += type(obj).__module__ not in ("builtins", "_thread", "_io")
            is_copied = any(
                hasattr(type(obj), name) for name in ("__deepcopy__", "__copy__", "clone", "copy")
            )
            return self._unknown(obj) if is_copied else self.known_by_identity(obj)
        if isinstance(recipe, str):
            return recipe
        return self._items([list(part) if hasattr(part, "__next__") else part for part in recipe[1:]])


class Ordered(Flattener):
    """Tells apart dicts and sets that are in different orders."""

    def in_order(self, container: Any, keys: list[Any]) -> Any:
        return ()


class _CodeFinder(Ordered):
    def __init__(self) -> None:
        super().__init__()
        self.found: dict[int, Any] = {}

    def flat(self, obj: Any) -> Any:
        if type(obj) not in SCALARS:
            self.found[id(type(obj))] = type(obj)
        return super().flat(obj)

    def known_by_identity(self, obj: Any) -> Any:
        self.found[id(obj)] = obj
        return None


class Exact(Ordered):
    """Also tells one object in two places from two equal ones. The rules can see no other difference."""

    counts_sharing = True

    def __init__(self, constants: Mapping[int, Any] = _NOTHING, unordered: Container[type] = ()) -> None:
        super().__init__(constants)
        self._unordered_classes = unordered
        self._memories: dict[int, tuple[int, Any, Any]] = {}

    def in_order(self, container: Any, keys: list[Any]) -> Any:
        if type(container) in self._unordered_classes:
            return None
        return sets.traces(container) if isinstance(container, set | frozenset) else ()

    def overlap(self, view: Any) -> Any:
        """How it lies over the first array met that has the same memory."""
        owner = views.owner_of(view)
        number, first, _ = self._memories.setdefault(id(owner), (len(self._memories), view, owner))
        if first is view and (view is owner or id(owner) not in self._met):
            return None
        return number, views.place_in(first, owner), views.place_in(view, owner)


def _view(flattener: Flattener, obj: Any) -> Any:
    layout = (
        flattener.counts_layout
        and type(obj) is not memoryview
        and (obj.flags.c_contiguous, obj.flags.f_contiguous)
    )
    return flattener._array(obj), layout, isinstance(flattener, Exact) and flattener.overlap(obj)


_WAYS: dict[type, Callable[[Any, Any], Any]] = {
    types.FunctionType: Flattener._function,
    anatomy.CACHED_FUNCTION: Flattener._cached_function,
    bytearray: lambda flattener, obj: bytes(obj),
    memoryview: _view,
    **dict.fromkeys((list, tuple), Flattener._items),
    **dict.fromkeys(MAPPINGS, Flattener._mapping),
    **dict.fromkeys((set, frozenset), Flattener._set),
    **dict.fromkeys(anatomy.METHODS, Flattener._method),
    **dict.fromkeys((weakref.ref, *weakref.ProxyTypes), Flattener._weak_reference),
    **dict.fromkeys((*anatomy.DICT_VIEWS, types.MappingProxyType, types.CellType), Flattener._holder),
    **dict.fromkeys((object, types.CodeType, Withheld), Flattener._identity),
}


@per_class
def _way_to_flatten(cls: type) -> tuple[str, Callable[[Any, Any], Any], bool]:
    """A label that no other class has, the way, and whether its objects are mere values."""
    cls = getattr(cls, anatomy.STANDS_FOR, cls)
    if cls not in _labels:
        _labels.setdefault(cls, f"{cls.__qualname__} {next(_namesakes[cls.__qualname__])}")
    is_value = anatomy.is_frozen(cls) and (
        not anatomy.is_open_class(cls) or not anatomy.inherits(cls, "__eq__")
    )
    is_value |= not owners.is_users_module(cls.__module__) and cls.__hash__ not in (None, object.__hash__)
    return _labels[cls], _WAYS.get(cls) or _general_way(cls), is_value and cls is not types.FunctionType


def _general_way(cls: type) -> Callable[[Any, Any], Any]:
    if issubclass(cls, enum.Enum):
        return Flattener._member
    if generators.kind_of_class(cls):
        return lambda flattener, generator: None
    if issubclass(cls, type | types.ModuleType):
        return Flattener._identity
    if anatomy.is_open_class(cls):
        return Flattener._object if anatomy.is_plain_class(cls) else Flattener._hooked_object
    if views.is_array(cls):
        return _view
    if cls.__module__ == "numpy" and hasattr(cls, "tobytes"):
        return Flattener._array
    return Flattener._by_recipe
