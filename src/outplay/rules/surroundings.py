"""What a game that runs as Python depends on besides its position, as far as that can be seen."""

from __future__ import annotations

import threading
import types
from collections import deque
from collections.abc import Iterable
from typing import Any

from outplay.core import owners
from outplay.core.copying import ATOMS, anatomy, attributes, duplicate, per_class, views
from outplay.core.fingerprints import code_in, fingerprint
from outplay.core.owners import Owner
from outplay.core.reached_code import ABSENT, CODE, Place, ReachedCode, member_names
from outplay.game import Game
from outplay.rules.habits import Habits

MOST_KEPT = 10_000
"""Each new game may bring functions and markers of its own."""
LARGEST_KEPT = 1 << 16
"""The bytes of a fingerprint, beyond which no copy of the value is kept."""
_lock = threading.RLock()


class Reading:
    """What a place held at one time."""

    def __init__(self, place: Place) -> None:
        self.label, self.holder, self.read, self.write = place.label, place.holder, place.read, place.write
        value: Any = self.read()
        self.value = value
        self._content = fingerprint(value)
        held = [] if isinstance(value, CODE) else anatomy.parts(value)
        self.parts = [part for part in held if not anatomy.is_frozen(type(part))]
        """Those that can change."""
        self.is_kept = (
            len(self._content) < LARGEST_KEPT and all(map(_is_data, self.parts)) and value is not ABSENT
        )
        self.before: Any = duplicate(value) if self.is_kept and self.parts else value

    def has_changed(self) -> bool:
        now = self.read()
        return (now is not self.value or bool(self.parts)) and fingerprint(now) != self._content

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


class Surroundings:
    """A class's members, and the globals and helpers that they name, as they were at one time."""

    def __init__(self, cls: type) -> None:
        homes = (base.__module__ for base in cls.__mro__)
        libraries = {home.partition(".")[0] for home in homes if owners.of_module(home) is Owner.LIBRARY}

        def holds_rules(module: str | None) -> bool:
            is_a_game = owners.of_module(module) in (Owner.USER, Owner.BUILT_IN_GAME)
            return is_a_game or str(module).partition(".")[0] in libraries

        self._reached = ReachedCode(holds_rules, code_in)
        self._readings: list[Reading] = []
        self._cover([cls])

    def cover(self, parts: list[Any]) -> None:
        """Take in the code among the parts of a position. What its own functions hold is in its key."""
        leaves = [part for part in parts if not anatomy.held_by(part) and not views.is_array(type(part))]
        found = [*code_in(leaves), *dict.fromkeys(map(type, parts))]
        functions: list[Any] = [part for part in (*parts, *found) if _is_made_in_place(part)]
        with _lock:
            self._cover([obj for obj in found if not _is_made_in_place(obj)], functions)

    def changed(self) -> list[Reading]:
        return [reading for reading in self._readings if reading.has_changed()]

    def is_current(self) -> bool:
        has_same_members = all(member_names(cls) == names for cls, names in self._reached.members.items())
        return has_same_members and len(self._reached.found) <= MOST_KEPT and not self.changed()

    def _cover(self, objects: list[Any], bodies: Iterable[types.FunctionType] = ()) -> None:
        known = len(self._reached.found)
        self._reached.add(objects, bodies)
        self._readings += map(Reading, self._reached.places[len(self._readings) :])
        if len(self._reached.found) > known:
            self._sum_up()

    def _sum_up(self) -> None:
        self.habits = habits = Habits(self._reached.codes)
        helpers = (cls for cls in self._reached.members if not issubclass(cls, Game))
        self.has_objects_hashed_by_address = any(anatomy.inherits(cls, "__hash__") for cls in helpers)
        variables = (each for each in self._readings if each.parts and not callable(each.holder))
        self.variables = {
            id(part): each.label
            for each in variables
            if habits.read_variable(each.label)
            for part in each.parts
        }
        """What can change in the globals that the rules read, by its identity."""


def _is_made_in_place(obj: Any) -> bool:
    return type(obj) is types.FunctionType and anatomy.is_made_in_place(obj)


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
