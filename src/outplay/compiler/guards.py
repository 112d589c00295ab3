"""What compiled code assumed about the Python around it, so that it is not used once that changes."""

from __future__ import annotations

import enum
import operator
import types
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from outplay.compiler.encode import MISSING
from outplay.compiler.facts import is_fraction
from outplay.compiler.origins import is_machinery
from outplay.copying import ATOMS
from outplay.fingerprints import fingerprint

_UNCHANGING = (
    int, float, str, bytes, range, type(None), type, enum.Enum, property, staticmethod, classmethod,
    types.FunctionType, types.BuiltinFunctionType, types.ModuleType, types.CodeType,
)  # fmt: skip


def never_changes(obj: Any) -> bool:
    if isinstance(obj, tuple | frozenset):
        return ATOMS.issuperset(map(type, obj)) or all(map(never_changes, obj))
    return isinstance(obj, _UNCHANGING) or obj is MISSING or is_fraction(type(obj))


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
        self._contents: dict[int, tuple[Any, bytes]] = {}

    def read(self, reader: Callable[..., Any], holder: Any, *arguments: Any) -> Any:
        """Read a value now, and insist later that the same reading gives it again."""
        value = reader(holder, *arguments)
        # Outplay's own kernels and library do not change, and checking them would slow every search.
        if not is_machinery(holder) and self._is_new(reader, (holder, *arguments), value, is_guard=True):
            if reader is class_attribute and arguments[0] in vars(holder):
                reader, holder = types.MappingProxyType.get, vars(holder)
            row = (value, holder, *arguments)
            columns = self._columns.setdefault((reader, len(row)), [[] for _ in row])
            for column, item in zip(columns, row, strict=True):
                column.append(item)
            if id(value) not in self._contents and not never_changes(value):
                self._contents[id(value)] = (value, fingerprint(value))
        return value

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
        for (reader, _), (values, *arguments) in self._columns.copy().items():
            if not all(map(operator.is_, map(reader, *arguments), values)):
                return False
        return all(fingerprint(value) == before for value, before in self._contents.copy().values())
