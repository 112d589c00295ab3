"""Dicts and sets that tell the bridge when the rules go through them, and can change their order.

Only the bridge's own positions hold them. While nothing depends on their order, keys leave it out.
"""

from __future__ import annotations

import copy
import functools
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import Any

from outplay.core.copying import Copier, anatomy, attributes, sets
from outplay.core.copying.anatomy import STANDS_FOR
from outplay.core.fingerprints import Exact
from outplay.game import Game
from outplay.rules import sites
from outplay.rules.caution import Caution
from outplay.rules.sites import Use

_SET_MAKERS = (
    "copy", "difference", "intersection", "symmetric_difference", "union", "__and__", "__or__", "__sub__",
    "__xor__", "__rand__", "__ror__", "__rsub__", "__rxor__",
)  # fmt: skip


class Watch:
    """What the rules have gone through since it last forgot."""

    def __init__(self, caution: Caution) -> None:
        self._caution = caution
        self.read: set[str] = set()
        self.read_a_set = self.made_a_set = self.is_doubtful = self.lists_moves = False
        self.twist = 0
        """Chooses another order. 1 to 5 give every other order of three things."""

    def forget(self) -> None:
        self.read.clear()
        self.twist = 0
        self.read_a_set = self.made_a_set = self.is_doubtful = False

    def twisted(self, items: Any) -> list[Any]:
        own = list(items)[:: -1 if self.twist % 2 else 1]
        start = self.twist // 2 % len(own)
        return own[start:] + own[:start]

    def depends_on(self, names: set[str]) -> None:
        self._caution.ordered |= names
        self._caution.restart()


WATCH: ContextVar[Watch | None] = ContextVar("watch", default=None)


def _twisting(container: Any) -> Watch | None:
    """Note that the caller's caller reads the order. Gives the watch if that is to be another order."""
    watch = WATCH.get()
    if watch is None or len(container) < 2:
        return None
    frame, name, is_dict = sys._getframe(2), container._outplay_attribute, isinstance(container, dict)
    use = sites.use_at(frame.f_code, frame.f_lasti, frame.f_code.co_filename, watch.lists_moves)
    if use is Use.BLIND or (use is Use.RANKS and anatomy.are_flat(anatomy.held_by(container))):
        return None
    # Python promises a dict's order, so rules may rely on it. Hardly any rely on a set's.
    if is_dict and use is Use.UNKNOWN:
        watch.depends_on({name})
    watch.read.add(name)
    watch.is_doubtful |= use in (Use.COPIES, Use.UNKNOWN) and not watch.lists_moves
    watch.read_a_set |= not is_dict
    watch.made_a_set |= is_dict and use is Use.MAKES_A_SET
    return watch if watch.twist else None


def _reader(base: Any, name: str) -> Callable[..., Any]:
    method = getattr(base, name)

    def read(self: Any, *arguments: Any) -> Any:
        watch = _twisting(self)
        if name in ("__repr__", "__reduce_ex__"):  # they must not show the subclass
            plain = Unwatcher({id(part): part for part in anatomy.held_by(self)}).whole(self)
            if watch is not None and name == "__repr__":
                return repr(plain).replace(repr([*plain])[1:-1], repr(watch.twisted(plain))[1:-1])
            return method(plain, *arguments)
        if watch is None:
            return method(self, *arguments)
        if name == "pop":
            self.remove(member := watch.twisted(base.__iter__(self))[0])
            return member
        if issubclass(base, dict) and name in ("__iter__", "keys", "values", "items"):
            return getattr(dict(watch.twisted(dict.items(self))), name)()
        if name == "__iter__":
            return iter(watch.twisted(base.__iter__(self)))
        return method(self, *arguments)

    return read


def _maker(base: Any, name: str) -> Callable[..., Any]:
    """A set that is made from a watched one takes some of its order."""
    method = getattr(base, name)
    least = 2 if "and" in name or name == "intersection" else 1  # a small overlap is mostly just a test

    def make(self: Any, *others: Any) -> Any:
        made = method(self, *others)
        if type(made) is not base or len(made) < least:
            return made
        return sets.alike(made, type(self), members := list(made), members)

    return make


def _shallow_copy(self: Any) -> Any:
    made: Any = dict.__new__(type(self))
    dict.update(made, dict.items(self))
    if isinstance(self, defaultdict):
        made.default_factory = self.default_factory
    return made


def _deep_copy(self: Any, memo: dict[int, Any]) -> Any:
    if not isinstance(self, dict):
        members = (set if isinstance(self, set) else frozenset).__iter__(self)
        return type(self)([copy.deepcopy(member, memo) for member in members])
    made = memo[id(self)] = _shallow_copy(self)
    made.clear()
    dict.update(made, copy.deepcopy(list(dict.items(self)), memo))
    return made


@functools.lru_cache(maxsize=256)
def _classes_for(attribute: str) -> Mapping[type, type]:
    def watched(base: type) -> type:
        members = {
            "__slots__": (),
            "__deepcopy__": _deep_copy,
            "_outplay_attribute": attribute,
            STANDS_FOR: base,
        }
        if issubclass(base, dict):
            readers = ["__reversed__", "__or__", "__ror__", "keys", "values", "items", "popitem"]
            members |= {"copy": _shallow_copy, "__copy__": _shallow_copy}
        else:
            readers = ["pop"] * (base is set)
            members |= {name: _maker(base, name) for name in _SET_MAKERS}
        members |= {name: _reader(base, name) for name in ("__iter__", "__repr__", "__reduce_ex__", *readers)}
        return type(base.__name__, (base,), members)

    return {base: watched(base) for base in (dict, defaultdict, Counter, set, frozenset)}


class Watcher(Copier):
    """Makes a copy of a game in which the dicts and sets of some attributes are watched."""

    def __init__(self, game: Game, names: set[str], shared: Mapping[int, Any]) -> None:
        super().__init__(shared)
        self._game, self._names = game, names
        self._classes: Mapping[type, type] = {}

    def class_for(self, cls: type) -> type:
        return self._classes.get(cls, cls)

    def fill_object(self, made: Any, obj: Any) -> Any:
        for name, value in attributes(obj).items() if obj is self._game else ():
            self._classes = _classes_for(name) if name in self._names else {}
            self.copy(value)
        return super().fill_object(made, obj)


class Unwatcher(Copier):
    def class_for(self, cls: type) -> type:
        return getattr(cls, STANDS_FOR, cls)


class Key(Exact):
    """All that the rules could tell of a position, but the order of what is watched."""

    def __init__(self, constants: Mapping[int, Any], caution: Caution, counts_layout: bool) -> None:
        super().__init__(constants)
        self.counts_layout = counts_layout
        self.counts_history, self._ordered = caution.keys_history, caution.ordered
        self.unwatched: dict[str, list[list[Any]]] = {}
        """For each attribute, the keys of its other dicts and sets."""
        self._name = ""

    def attribute(self, name: str, value: Any) -> Any:
        self._name = name
        return self.flat(value)

    def in_order(self, container: Any, keys: list[Any]) -> Any:
        if hasattr(container, STANDS_FOR):
            return None
        if self._name in self._ordered:
            return super().in_order(container, keys)
        if keys:
            self.unwatched.setdefault(self._name, []).append(keys)
        return ()
