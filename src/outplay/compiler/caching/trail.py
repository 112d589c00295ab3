"""The readings that a translation made, written so that another process can make them again.

Each step names its reader and arguments by their numbers in a `Portrait`, and holds the digest of the
portrait with its value added. A process stops at the first step that differs, so it reads and calls only
what its own translation would. No name in a trail is ever imported.
"""

from __future__ import annotations

import builtins
import enum
import io
import operator
import pickle
import sys
import types
from collections.abc import Callable, Sequence
from typing import Any

from outplay.compiler.caching.guards import Guards, Reading, class_attribute
from outplay.compiler.caching.portrait import Portrait, Undrawable
from outplay.compiler.types import kinds as t
from outplay.compiler.types import origins
from outplay.compiler.types.encode import MISSING
from outplay.compiler.types.facts import is_fraction
from outplay.compiler.types.problems import Fault, Guess, Location, Widening
from outplay.core.bytecode import cell_contents
from outplay.core.fingerprints import SCALARS

Step = tuple[bytes, bytes]
"""A pickled reading, and the digest after it."""

_READERS = (getattr, issubclass, dict.get, operator.call, class_attribute, cell_contents)
_SINGLETONS = (MISSING, t.NEVER, t.NONE, t.UNSET, t.BOOL, t.FLOAT, t.NUMPY_FLOAT, t.SHORT_FLOAT, *Guess)
_COPIED = (
    tuple, list, dict, frozenset, range, Fault, Location, Widening,
    t.Int, t.Atom, t.Symbol, t.Tuple, t.Union, t.Usage, t.Sequence, t.Instance, t.Array,
)  # fmt: skip


class _Writer(pickle.Pickler):
    number_of: Callable[[Any], int | None]

    def persistent_id(self, obj: Any) -> int | None:
        return None if type(obj) in SCALARS else self.number_of(obj)


class _Reader(pickle.Unpickler):
    objects: list[Any]

    def persistent_load(self, pid: int) -> Any:
        return self.objects[pid]

    def find_class(self, module_name: str, global_name: str, /) -> Any:
        raise pickle.UnpicklingError(f"a trail may not name {module_name}.{global_name}")


class Trail:
    def __init__(self, game_class: type, starts: Sequence[Any]) -> None:
        """Readings may begin at the game's class, or at one of the `starts`."""
        known = (*_READERS, *_SINGLETONS, *_COPIED, sys.modules, builtins, *starts)
        self.portrait = Portrait(known, game_class)
        self.beginning = self.portrait.add(game_class)
        self.steps: list[Step] = []

    def lay(self, reading: Reading) -> None:
        """Raises `Undrawable`."""
        step = self.dump((reading.reader, reading.arguments, reading.is_guard))
        self.steps.append((step, self.portrait.add(reading.value)))

    def follow(self, steps: Sequence[Step], found: dict[tuple[bytes, bytes], bytes]) -> Guards | None:
        """Make the readings again, and give their guards if every value is as it was.

        `found` gathers where each step led from each digest, which rules out most other trails unread.
        """
        starts = [self.beginning, *(digest for _, digest in steps)]
        legs = [((start, step), digest) for start, (step, digest) in zip(starts, steps, strict=False)]
        if any(found.get(leg, digest) != digest for leg, digest in legs):
            return None
        guards = Guards()
        for leg, digest in legs:
            reader, arguments, is_guard = self.load(leg[1])
            found[leg] = self.portrait.add((guards.read if is_guard else operator.call)(reader, *arguments))
            if found[leg] != digest:
                return None
        return guards

    def dump(self, data: Any) -> bytes:
        """Lays the steps that lead to each class or function in it. Raises `Undrawable`."""
        writer = _Writer(file := io.BytesIO())
        writer.number_of = self._number_of
        writer.dump(data)
        return file.getvalue()

    def load(self, data: bytes) -> Any:
        reader = _Reader(io.BytesIO(data))
        reader.objects = self.portrait.objects
        return reader.load()

    def _number_of(self, obj: Any) -> int | None:
        numbers = self.portrait.numbers
        if id(obj) not in numbers:
            if type(obj) in _COPIED or is_fraction(type(obj)):
                return None
            self._reach(type(obj) if isinstance(obj, enum.Enum) else obj)
        if id(obj) not in numbers:
            raise Undrawable(type(obj))
        return numbers[id(obj)]

    def _reach(self, obj: Any) -> None:
        """Lay steps to what was met without a reading, such as the class of an object in the position."""
        if not origins.is_found_by_name(obj):
            return
        module = origins.module_name(obj)
        holder = sys.modules[module]
        self.lay(Reading(dict.get, (sys.modules, module), holder, is_guard=False))
        for name in () if isinstance(obj, types.ModuleType) else obj.__qualname__.split("."):
            self.lay(Reading(getattr, (holder, name), vars(holder)[name], is_guard=False))
            holder = vars(holder)[name]
