"""What a game that runs as Python depends on besides its position, as far as that can be seen."""

from __future__ import annotations

import contextlib
import dis
import functools
import sys
import threading
import types
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from outplay.copying import ATOMS, anatomy, attributes, duplicate, per_class, views
from outplay.fingerprints import Ordered, fingerprint
from outplay.game import Game
from outplay.rules.constants import Constants

MOST_KEPT = 10_000
"""Each new game may bring functions and markers of its own."""
LARGEST_RESTORED = 1 << 16
_LISTING = ("moves", "hint_candidates", "hint_noisy_moves")
_LUCK = frozenset({"shuffle", "sample", "permutation", "random", "choice", "choices", "randrange", "randint"})
_ABSENT = object()
_lock = threading.RLock()


class Reading(NamedTuple):
    label: str
    read: Callable[[], Any]
    value: Any
    content: bytes
    can_change: bool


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
        self._cls = cls
        self._packages = {base.__module__.partition(".")[0] for base in cls.__mro__} - {
            "outplay",
            *sys.stdlib_module_names,
        }
        self._readings: dict[tuple[int, str], Reading] = {}
        self._kept: dict[int, Any] = {}
        self._codes: list[types.CodeType] = []
        self._modules: list[types.ModuleType] = []
        self._members: list[tuple[type, str, Any, Any]] = []
        """Each class's data, with a copy."""
        self._pending: list[Any] = []
        self._cover([cls])

    def cover(self, parts: list[Any]) -> None:
        """Take in the code among the parts of a position. What its own functions hold is in its key."""
        functions = [
            part for part in parts if type(part) is types.FunctionType and anatomy.is_made_in_place(part)
        ]
        leaves = [part for part in parts if not anatomy.held_by(part) and not views.is_array(type(part))]
        with _lock:
            self._cover([*_Finder(leaves).found.values(), *dict.fromkeys(map(type, parts))], functions)

    def changed(self) -> list[Reading]:
        return [
            reading
            for reading in tuple(self._readings.values())
            if ((now := reading.read()) is not reading.value or reading.can_change)
            and fingerprint(now) != reading.content
        ]

    def restore_members(self) -> None:
        """What a class holds is part of every game of it, the caller's too."""
        for cls, name, value, before in self._members:
            if vars(cls).get(name) is not value:
                setattr(cls, name, value)
            if fingerprint(value) == fingerprint(before):
                continue
            if isinstance(value, dict | set):
                value.clear()
                value.update(duplicate(before))
            elif isinstance(value, list) or views.is_array(type(value)):
                value[:] = duplicate(before)

    def is_full(self) -> bool:
        return len(self._kept) > MOST_KEPT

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
            self._judge_code()

    def _is_followed(self, module: str | None) -> bool:
        """An installed function's globals can reach a whole program, as pytest's do from an `assert`."""
        name = module or "builtins"
        is_a_game = name.startswith("outplay.games") or name.partition(".")[0] in self._packages
        return is_a_game or not anatomy.is_installed(name)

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
            self._read(obj.__name__, obj, "", functools.partial(_member_names, obj))
            for name in _member_names(obj):
                reading = self._read(
                    f"{obj.__name__}.{name}", obj, name, functools.partial(vars(obj).get, name)
                )
                if (
                    obj in self._cls.__mro__
                    and not callable(reading.value)
                    and len(reading.content) < LARGEST_RESTORED
                ):
                    is_data = type(reading.value) in (list, dict, set) or views.is_array(type(reading.value))
                    self._members.append(
                        (obj, name, reading.value, duplicate(reading.value) if is_data else reading.value)
                    )

    def _take_in_code(self, function: types.FunctionType) -> None:
        code, space = function.__code__, function.__globals__
        if id(code) not in self._kept:
            self._kept[id(code)] = code
            self._codes += anatomy.codes_in(code)
        for name in {name for inner in anatomy.codes_in(code) for name in inner.co_names}:
            if name in space:
                self._read(name, space, name, functools.partial(space.get, name, _ABSENT))
            elif name in sys.modules:  # which it may import
                self._pending.append(sys.modules[name])

    def _take_in_function(self, function: types.FunctionType) -> None:
        if not self._is_followed(function.__globals__.get("__name__")):
            self._pending.append(getattr(function, "__wrapped__", None))
            return
        self._take_in_code(function)
        for name in ("__code__", "__defaults__", "__kwdefaults__", "__dict__"):
            label = f"{function.__qualname__}.{name}"
            self._read(label, function, name, functools.partial(getattr, function, name))
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            self._read(name, cell, "", functools.partial(_in_cell, cell))

    def _read_modules(self) -> None:
        """A module may be reached in many ways, so whatever any of the code mentions is read."""
        if self._modules:
            words = {
                word
                for code in self._codes
                for word in (*code.co_names, *code.co_consts)
                if type(word) is str
            }
            for module in self._modules:
                space = vars(module)
                for name in sorted(words & space.keys()):
                    self._read(
                        f"{module.__name__}.{name}", space, name, functools.partial(space.get, name, _ABSENT)
                    )

    def _read(self, label: str, holder: Any, name: str, read: Callable[[], Any]) -> Reading:
        if (id(holder), name) not in self._readings:
            value = read()
            is_code = isinstance(
                value, types.FunctionType | types.CodeType | property | staticmethod | classmethod
            )
            can_change = not is_code and not all(anatomy.is_frozen(type(p)) for p in anatomy.parts(value))
            self._readings[id(holder), name] = Reading(label, read, value, fingerprint(value), can_change)
            self._pending += [value] if is_code else _Finder(value).found.values()
        return self._readings[id(holder), name]

    def _judge_code(self) -> None:
        names, listing = set(_LISTING), list[types.CodeType]()
        while reached := [code for code in self._codes if code.co_name in names and code not in listing]:
            listing += (inner for code in reached for inner in anatomy.codes_in(code))
            names.update(name for code in listing for name in code.co_names)
        self.may_shuffle = not _LUCK.isdisjoint(names)
        """Whether the code that lists moves mentions a random generator."""
        names.update(dis.opname[step] for code in listing for step in code.co_code[::2])
        self.lists_from_new_sets = not names.isdisjoint({"set", "frozenset", "BUILD_SET"})
        self.removes_while_listing = not names.isdisjoint({"pop", "remove", "discard", "DELETE_SUBSCR"})
        self.has_objects_hashed_by_address = any(
            isinstance(cls, type)
            and self._is_followed(cls.__module__)
            and not issubclass(cls, Game)
            and anatomy.inherits(cls, "__hash__")
            for cls in self._kept.values()
        )
        self.compares_types = any(
            {"type", "__class__"} & {*code.co_names} and {"dict", "set", "frozenset"} & {*code.co_names}
            for code in self._codes
        )
        """Whether it could tell a subclass of dict or set from the class itself."""


def _member_names(cls: type) -> list[str]:
    return [name for name, member in vars(cls).items() if name[:2] != "__" or callable(member)]


def _in_cell(cell: types.CellType) -> Any:
    with contextlib.suppress(ValueError):
        return cell.cell_contents
    return _ABSENT


@per_class
def _latest(cls: type) -> list[Surroundings]:
    return [Surroundings(cls)]


def of(cls: type) -> Surroundings:
    """The same object for as long as nothing in it changes."""
    with _lock:
        latest = _latest(cls)
        if latest[0].is_full() or latest[0].changed():
            latest[0] = Surroundings(cls)
        return latest[0]


def forget(cls: type) -> None:
    with _lock:
        _latest(cls)[0] = Surroundings(cls)


code_fingerprint = of


def large_constants(game: Game) -> dict[str, Any]:
    return {name: getattr(game, name) for name in Constants(game, shares=True).values}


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
