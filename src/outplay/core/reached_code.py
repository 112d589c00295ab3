"""Finds all the code that some objects can run, and every place outside them that this code can read."""

from __future__ import annotations

import functools
import sys
import types
from collections.abc import Callable, Iterable
from typing import Any

from outplay.core import bytecode

ABSENT = object()
CODE = (types.FunctionType, types.CodeType, *bytecode.WRAPPERS)
_ENTERED = (types.FunctionType, type, types.ModuleType)
FUNCTION_PARTS = ("__code__", "__defaults__", "__kwdefaults__", "__dict__")


class Place:
    """A global, an enclosing function's variable, or an attribute of a class, a module or a function."""

    def __init__(self, label: str, holder: Any, name: str) -> None:
        self.label, self.holder, self.name = label, holder, name
        self.read: Callable[[], Any]
        if isinstance(holder, type | dict):
            space = vars(holder) if isinstance(holder, type) else holder
            self.read = functools.partial(space.get, name, ABSENT)
        elif type(holder) is types.CellType:
            self.read = functools.partial(bytecode.cell_contents, holder, ABSENT)
        else:
            self.read = functools.partial(getattr, holder, name, ABSENT)

    def write(self, value: Any) -> None:
        if not isinstance(self.holder, dict):
            setattr(self.holder, self.name, value)
        elif value is ABSENT:
            self.holder.pop(self.name, None)
        else:
            self.holder[self.name] = value


def member_names(cls: type) -> list[str]:
    return [name for name, member in vars(cls).items() if name[:2] != "__" or callable(member)]


def _is_a(obj: Any, classes: tuple[type, ...]) -> bool:
    """`isinstance` asks the object for its `__class__`, and a proxy may raise."""
    return issubclass(type(obj), classes)


class ReachedCode:
    """It keeps all that it finds alive, so that no other object can take the identity of one."""

    def __init__(
        self, follows: Callable[[str | None], bool], look_into: Callable[[Any], Iterable[Any]]
    ) -> None:
        """`follows` says which modules to enter, since a library's globals can reach a whole program.

        `look_into` gives the classes, functions and modules that some data holds.
        """
        self._follows, self._look_into = follows, look_into
        self.found: dict[int, Any] = {}
        self.places: list[Place] = []
        self.codes: list[types.CodeType] = []
        self.members: dict[type, list[str]] = {}
        """The names in each class that was entered."""
        self.words: set[str] = set()
        """The names and the strings in the code."""
        self._known_places: set[tuple[int, str]] = set()
        self._modules: list[types.ModuleType] = []
        self._pending: list[Any] = []

    def add(self, objects: Iterable[Any], bodies: Iterable[types.FunctionType] = ()) -> None:
        """Of the `bodies`, only the code and its globals count, and not what the function itself holds."""
        known = len(self.found)
        self._pending = list(objects)
        for function in bodies:
            self._enter_body(function)
        while self._pending or len(self.found) > known:
            while self._pending:
                if id(obj := self._pending.pop()) not in self.found:
                    self.found[id(obj)] = obj
                    self._enter(obj)
            if len(self.found) > known:
                known = len(self.found)
                self._read_modules()

    def _enter(self, obj: Any) -> None:
        if isinstance(obj, types.FunctionType):
            self._enter_function(obj)
        elif isinstance(obj, types.ModuleType) and self._follows(obj.__name__):
            self._modules.append(obj)
        elif isinstance(obj, type) and self._follows(obj.__module__):
            self._pending += obj.__bases__
            self.members[obj] = member_names(obj)
            for name in self.members[obj]:
                self._read(f"{obj.__name__}.{name}", obj, name)
        else:
            self._pending += bytecode.wrapped_by(obj)

    def _enter_function(self, function: types.FunctionType) -> None:
        cells = function.__closure__ or ()
        if not self._follows(function.__globals__.get("__name__")):  # but it may be wrapped round one that is
            self._pending.append(getattr(function, "__wrapped__", None))
            self._pending += [each for each in map(bytecode.cell_contents, cells) if _is_a(each, _ENTERED)]
            return
        self._enter_body(function)
        for name in FUNCTION_PARTS:
            self._read(f"{function.__qualname__}.{name}", function, name)
        for name, cell in zip(function.__code__.co_freevars, cells, strict=True):
            self._read(name, cell, "cell_contents")

    def _enter_body(self, function: types.FunctionType) -> None:
        code, space = function.__code__, function.__globals__
        if id(code) not in self.found:
            self.found[id(code)] = code
            self.codes += (codes := bytecode.codes_in(code))
            self.words.update(
                word for each in codes for word in each.co_names + each.co_consts if type(word) is str
            )
        for name in bytecode.names_in(code):
            if name in space:
                self._read(name, space, name)
            elif name in sys.modules:  # which it may import
                self._pending.append(sys.modules[name])

    def _read_modules(self) -> None:
        """A module may be reached in many ways, so whatever any of the code mentions is read."""
        for module in self._modules:
            for name in sorted(self.words & vars(module).keys()):
                self._read(f"{module.__name__}.{name}", vars(module), name)

    def _read(self, label: str, holder: Any, name: str) -> None:
        if (id(holder), name) not in self._known_places:
            self._known_places.add((id(holder), name))
            self.places.append(place := Place(label, holder, name))
            value = place.read()
            self._pending += [value] if _is_a(value, CODE) else self._look_into(value)
