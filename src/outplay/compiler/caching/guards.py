"""What compiled code assumed about the Python around it, so that it is not used once that changes."""

from __future__ import annotations

import operator
import types
from collections.abc import Callable, Hashable, KeysView
from typing import Any, NamedTuple

from outplay.compiler.types import holdings
from outplay.compiler.types.describe import is_array
from outplay.compiler.types.encode import MISSING
from outplay.compiler.types.origins import is_machinery
from outplay.core.fingerprints import fingerprint
from outplay.game import Game


def class_attribute(cls: type, name: str) -> Any:
    for base in cls.__mro__:
        if name in base.__dict__:
            return base.__dict__[name]
    return MISSING


class Reading(NamedTuple):
    reader: Callable[..., Any]
    arguments: tuple[Any, ...]
    value: Any
    is_guard: bool
    """Whether it is checked before every search, and not only when a process takes the code from disk."""


class Guards:
    """They are checked before every search, so reads are kept in columns that `map` can run through."""

    def __init__(self) -> None:
        self.readings: list[Reading] = []
        self.unrepeatable = ""
        """What the translation relied on that no reading covers, so that it holds only in this process."""
        self._known: set[Hashable] = set()
        self._columns: dict[tuple[Callable[..., Any], int], list[list[Any]]] = {}
        """For each reader and number of arguments: the values read, then each of the arguments."""
        self._rows: list[tuple[Callable[..., Any], list[Any], list[list[Any]]]] = []
        self._absent: dict[type, list[str]] = {}
        self._absences: list[tuple[KeysView[str], list[str]]] = []
        self._contents: dict[int, tuple[Any, object]] = {}

    def read(self, reader: Callable[..., Any], holder: Any, *arguments: Any) -> Any:
        """Read a value now, and insist later that the same reading gives it again."""
        value = reader(holder, *arguments)
        # Outplay's own kernels and library do not change, and checking them would slow every search.
        if not is_machinery(holder) and self._is_new(reader, (holder, *arguments), value, is_guard=True):
            if reader is class_attribute:
                self._guard_member(holder, *arguments)
            else:
                self._add_row(reader, value, holder, *arguments)
            if id(value) not in self._contents and not holdings.never_changes(value):
                self._contents[id(value)] = (value, _content(value))
        return value

    def _add_row(self, reader: Callable[..., Any], *row: Any) -> None:
        if (key := (reader, len(row))) not in self._columns:
            values, *arguments = self._columns[key] = [[] for _ in row]
            self._rows.append((reader, values, arguments))
        for column, item in zip(self._columns[key], row, strict=True):
            column.append(item)

    def _guard_member(self, cls: type, name: str) -> None:
        """The class that has it must keep it, and none before that one may gain it. Default hints stay."""
        if name not in vars(cls) and (cls, "bases") not in self._known:
            self._known.add((cls, "bases"))
            self._add_row(getattr, cls.__mro__, cls, "__mro__")
        for base in cls.__mro__[:-1]:
            if name in vars(base):
                if base is not Game or not name.startswith("hint_"):
                    self._add_row(types.MappingProxyType.get, vars(base)[name], vars(base), name)
                return
            if base not in self._absent:
                self._absences.append((vars(base).keys(), self._absent.setdefault(base, [])))
            self._absent[base].append(name)

    def note(self, reader: Callable[..., Any], *arguments: Any) -> Any:
        """Read a value that another process must find the same, though this one does not look again."""
        value = reader(*arguments)
        self._is_new(reader, arguments, value, is_guard=False)
        return value

    def _is_new(
        self, reader: Callable[..., Any], arguments: tuple[Any, ...], value: Any, is_guard: bool
    ) -> bool:
        key = (reader, is_guard, id(arguments[0]), *arguments[1:])
        if key in self._known:
            return False
        self._known.add(key)
        self.readings.append(Reading(reader, arguments, value, is_guard))
        return True

    def hold(self) -> bool:
        # Another thread may be adding to them, as it translates a further kernel for the game.
        for reader, values, arguments in self._rows:
            if not all(map(operator.is_, map(reader, *arguments), values)):
                return False
        for members, names in self._absences:
            if not members.isdisjoint(names):
                return False
        return not self._contents or all(
            _content(x) == before for x, before in self._contents.copy().values()
        )


def _content(obj: Any) -> object:
    """An array over `bytes` can never be written to, so only its form need be compared."""
    if is_array(obj) and type(obj.base) is bytes:
        return obj.shape, obj.strides, obj.dtype
    return fingerprint(obj)
