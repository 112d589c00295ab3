"""What a game that runs as Python depends on besides its position, as far as that can be seen."""

from __future__ import annotations

import functools
import sys
import threading
import types
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from outplay.core import owners
from outplay.core.copying import ATOMS, anatomy, attributes, duplicate, per_class, views
from outplay.core.fingerprints import Ordered, fingerprint
from outplay.game import Game
from outplay.rules.habits import Habits

MOST_KEPT = 10_000
"""Each new game may bring functions and markers of its own."""
LARGEST_KEPT = 1 << 16
"""The bytes of a fingerprint, beyond which no copy of the value is kept."""
_CODE = (types.FunctionType, types.CodeType, property, staticmethod, classmethod)
_ABSENT = object()
_lock = threading.RLock()


class Reading:
    """A global, an enclosing function's variable, or an attribute of a class, a module or a function."""

    def __init__(self, label: str, holder: Any, name: str) -> None:
        self.label, self.holder, self.name = label, holder, name
        space = vars(holder) if isinstance(holder, type) else holder
        self.read: Callable[[], Any] = functools.partial(getattr, holder, name, _ABSENT)
        if isinstance(holder, type | dict):
            self.read = functools.partial(space.get, name, _ABSENT)
        elif type(holder) is types.CellType:
            self.read = lambda: next(iter(anatomy.cell_value(holder)), _ABSENT)
        value: Any = self.read()
        self.value = value
        self._content = fingerprint(value)
        held = [] if isinstance(value, _CODE) else anatomy.parts(value)
        self.parts = [part for part in held if not anatomy.is_frozen(type(part))]
        """Those that can change."""
        self.is_kept = (
            len(self._content) < LARGEST_KEPT and all(map(_is_data, self.parts)) and value is not _ABSENT
        )
        self.before: Any = duplicate(value) if self.is_kept and self.parts else value

    def has_changed(self) -> bool:
        now = self.read()
        return (now is not self.value or bool(self.parts)) and fingerprint(now) != self._content

    def write(self, value: Any) -> None:
        if not isinstance(self.holder, dict):
            setattr(self.holder, self.name, value)
        elif value is _ABSENT:
            self.holder.pop(self.name, None)
        else:
            self.holder[self.name] = value

    def restore(self) -> None:
        """It is part of the caller's game."""
        if self.is_kept:
            self.write(value := self.value)
            if isinstance(value, list | bytearray) or views.is_array(type(value)):
                value[:] = duplicate(self.before)
            elif isinstance(value, dict | set):
                value.clear()
                value.update(duplicate(self.before))
            elif self.parts and hasattr(value, "__dict__"):
                vars(value).update(vars(duplicate(self.before)))


def _is_data(part: Any) -> bool:
    cls = type(part)
    is_own = anatomy.is_open_class(cls) and owners.is_users_module(cls.__module__)
    return is_own or isinstance(part, list | dict | set | deque | bytearray) or views.is_array(cls)


class _Finder(Ordered):
    """Finds the code, and the other things that only their identity describes, in some data."""

    def __init__(self, data: Any) -> None:
        super().__init__()
        self.found: dict[int, Any] = {}
        self.of(data)

    def flat(self, obj: Any) -> Any:
        if type(obj) not in anatomy.SCALARS:
            self.found[id(type(obj))] = type(obj)
        return super().flat(obj)

    def known_by_identity(self, obj: Any) -> Any:
        self.found[id(obj)] = obj
        return None


class Surroundings:
    """A class's members, and the globals and helpers that they name, as they were at one time.

    It keeps all of them alive, so that no other object can take the identity of one.
    """

    def __init__(self, cls: type) -> None:
        homes = [base.__module__ for base in cls.__mro__]
        self._libraries = {
            home.partition(".")[0] for home in homes if owners.of_module(home) is owners.Owner.LIBRARY
        }
        self._readings: dict[tuple[int, str], Reading] = {}
        self._members: dict[type, list[str]] = {}
        self._kept: dict[int, Any] = {}
        self._codes: list[types.CodeType] = []
        self._modules: list[types.ModuleType] = []
        self._pending: list[Any] = []
        self._cover([cls])

    def cover(self, parts: list[Any]) -> None:
        """Take in the code among the parts of a position. What its own functions hold is in its key."""
        leaves = [part for part in parts if not anatomy.held_by(part) and not views.is_array(type(part))]
        found = [*_Finder(leaves).found.values(), *dict.fromkeys(map(type, parts))]
        functions: list[Any] = [part for part in (*parts, *found) if _is_made_in_place(part)]
        with _lock:
            self._cover([obj for obj in found if not _is_made_in_place(obj)], functions)

    def changed(self) -> list[Reading]:
        return [reading for reading in tuple(self._readings.values()) if reading.has_changed()]

    def is_current(self) -> bool:
        has_same_members = all(_member_names(cls) == names for cls, names in self._members.items())
        return has_same_members and len(self._kept) <= MOST_KEPT and not self.changed()

    def _cover(self, objects: list[Any], functions: Iterable[types.FunctionType] = ()) -> None:
        self._pending, known = objects, len(self._kept)
        for function in functions:
            self._take_in_code(function)
        while self._pending:
            if id(obj := self._pending.pop()) not in self._kept:
                self._kept[id(obj)] = obj
                self._take_in(obj)
            if not self._pending and len(self._kept) > known:
                self._read_modules()
        if len(self._kept) > known:
            self._sum_up()

    def _is_followed(self, module: str | None) -> bool:
        """An installed function's globals can reach a whole program, as pytest's do from an `assert`."""
        is_a_game = owners.of_module(module) in (owners.Owner.USER, owners.Owner.BUILT_IN_GAME)
        return is_a_game or str(module).partition(".")[0] in self._libraries

    def _take_in(self, obj: Any) -> None:
        if isinstance(obj, property):
            self._pending += [obj.fget, obj.fset]
        elif isinstance(obj, staticmethod | classmethod):
            self._pending.append(obj.__func__)
        elif isinstance(obj, types.FunctionType):
            self._take_in_function(obj)
        elif isinstance(obj, types.ModuleType) and self._is_followed(obj.__name__):
            self._modules.append(obj)
        elif isinstance(obj, type) and self._is_followed(obj.__module__):
            self._pending += obj.__bases__
            self._members[obj] = _member_names(obj)
            for name in self._members[obj]:
                self._read(f"{obj.__name__}.{name}", obj, name)

    def _take_in_code(self, function: types.FunctionType) -> None:
        code, space = function.__code__, function.__globals__
        if id(code) not in self._kept:
            self._kept[id(code)] = code
            self._codes += anatomy.codes_in(code)
        for name in {name for inner in anatomy.codes_in(code) for name in inner.co_names}:
            if name in space:
                self._read(name, space, name)
            elif name in sys.modules:  # which it may import
                self._pending.append(sys.modules[name])

    def _take_in_function(self, function: types.FunctionType) -> None:
        if not self._is_followed(function.__globals__.get("__name__")):
            self._pending.append(getattr(function, "__wrapped__", None))
            return
        self._take_in_code(function)
        for name in ("__code__", "__defaults__", "__kwdefaults__", "__dict__"):
            self._read(f"{function.__qualname__}.{name}", function, name)
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            self._read(name, cell, "cell_contents")

    def _read_modules(self) -> None:
        """A module may be reached in many ways, so whatever any of the code mentions is read."""
        words = {word for code in self._codes for word in code.co_names + code.co_consts if type(word) is str}
        for module in self._modules:
            for name in sorted(words & vars(module).keys()):
                self._read(f"{module.__name__}.{name}", vars(module), name)

    def _read(self, label: str, holder: Any, name: str) -> None:
        if (id(holder), name) not in self._readings:
            value = self._readings.setdefault((id(holder), name), Reading(label, holder, name)).value
            self._pending += [value] if isinstance(value, _CODE) else _Finder(value).found.values()

    def _sum_up(self) -> None:
        self.habits = habits = Habits(self._codes)
        helpers = (cls for cls in self._members if not issubclass(cls, Game))
        self.has_objects_hashed_by_address = any(anatomy.inherits(cls, "__hash__") for cls in helpers)
        variables = (each for each in self._readings.values() if each.parts and not callable(each.holder))
        self.variables = {
            id(part): each.label
            for each in variables
            if habits.read_variable(each.label)
            for part in each.parts
        }
        """What can change in the globals that the rules read, by its identity."""


def _is_made_in_place(obj: Any) -> bool:
    return type(obj) is types.FunctionType and anatomy.is_made_in_place(obj)


def _member_names(cls: type) -> list[str]:
    return [name for name, member in vars(cls).items() if name[:2] != "__" or callable(member)]


@per_class
def _latest(cls: type) -> list[Surroundings]:
    return [Surroundings(cls)]


def of(cls: type) -> Surroundings:
    """The same object for as long as nothing in it changes."""
    with _lock:
        latest = _latest(cls)
        if not latest[0].is_current():
            latest[0] = Surroundings(cls)
        return latest[0]


def forget(cls: type) -> None:
    with _lock:
        _latest(cls)[0] = Surroundings(cls)


def outline(game: Game) -> bytes:
    """The same for positions of one game, and different for most variants, which may compile differently."""
    parts = [
        (name, type(value).__name__) for name, value in attributes(game).items() if type(value) not in ATOMS
    ]
    sizes = [
        (name, value.bit_length() > 64) for name, value in attributes(game).items() if type(value) is int
    ]
    methods = [
        id(member) for base in type(game).__mro__ for member in vars(base).values() if callable(member)
    ]
    return repr((parts, [name for name, huge in sizes if huge], methods)).encode()
