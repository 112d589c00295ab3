"""What one compilation assumed about a game, and how it lays that game's positions out."""

from __future__ import annotations

import ctypes
import itertools
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from outplay.compiler.caching.guards import Guards
from outplay.compiler.caching.reach import can_change, reached_from, sharing
from outplay.compiler.emit.translation import Storage
from outplay.compiler.intrinsics import positions
from outplay.compiler.program import Program
from outplay.compiler.types import kinds as t
from outplay.compiler.types import portable
from outplay.compiler.types.encode import MISSING, Constants, body_encoder
from outplay.compiler.types.flags import Flag
from outplay.compiler.types.holdings import never_changes, parts_of
from outplay.compiler.types.problems import (
    Fault,
    Misfit,
    Widening,
)
from outplay.core.copying import ATOMS, anatomy, attributes, duplicate, sets
from outplay.core.fingerprints import SCALARS, fingerprint
from outplay.game import Game
from outplay.rules.workspace import Workspace

_NOTHING = object()
_ALWAYS_MISSING = itertools.repeat(MISSING)


class Plan(NamedTuple):
    """What a translation settled, without the values that it compiled in."""

    position: t.Instance
    shared: t.Instance
    move: t.Type
    capacity: int
    is_journalled: bool
    vocabulary: list[Any] | None
    """The codes of its portable form. None for a flat position, which is handed over as it is laid out."""
    constants: list[str]
    """The attributes that are compiled in, or that must stay absent."""
    follows_sets: bool
    identifies: bool
    """Whether the rules ask if two constants are one object."""
    widened: frozenset[Widening]
    lists_quietly: bool
    """Whether `moves()` changes nothing and gives plain values, so that the game itself can be asked."""


class _Held:
    """A value as it once was. One that cannot change is known again by its identity alone."""

    def __init__(self, value: Any, describe: Callable[[Any], object]) -> None:
        self._describe, self._description = describe, describe(value)
        self.can_change = not never_changes(value) or any(
            getattr(part, "__closure__", None) for part in parts_of(value)
        )
        self.unchanging = _NOTHING if self.can_change else value

    def matches(self, value: Any) -> bool:
        if value is self.unchanging:
            return True
        same = self._describe(value) == self._description
        if same and not self.can_change:
            self.unchanging = value
        return same


def _sets_in(values: list[Any]) -> list[Any]:
    return [part for part in reached_from(values).values() if isinstance(part, set | frozenset)]


def _orders(found: list[Any]) -> object:
    """An equal set in another order would renumber the moves. Its table decides that of sets made from it."""
    return [(list(members), sets.traces(members)) for members in found]


def _with_order(value: Any) -> object:
    return fingerprint(value), _orders(_sets_in([value]))


def _can_lead_to_change(values: list[Any]) -> bool:
    """A function does not change, but a list in its closure may."""
    return any(map(can_change, reached_from(values).values()))


def _is_known_by_identity(obj: Any) -> bool:
    return can_change(obj) and anatomy.is_open_class(type(obj))


def _atoms_in(position: t.Instance) -> list[Any]:
    return [atom.obj for kind in t.nested(position) if isinstance(kind, t.Symbol) for atom in kind.atoms]


class Layout:
    def __init__(self, game: Game, plan: Plan, guards: Guards, faults: list[Fault]) -> None:
        self.plan, self.faults = plan, faults
        self.position, self.move, self.capacity = plan.position, plan.move, plan.capacity
        self.move_size = self.move.size
        self.has_plain_moves = not any(
            kind.usage.in_position or isinstance(kind, t.Instance) for kind in t.reachable(self.move)
        )
        """Whether a move of one copy of the game serves for any other."""
        held = t.reachable(self.position)
        self._copies_may_reorder = any(kind.usage.tabled for kind in held) and any(
            isinstance(kind, t.Instance) and not anatomy.is_plain_class(kind.cls) for kind in held
        )
        """A class with its own way of copying may build its sets anew, and so renumber the moves."""
        self._guards = guards
        read = [reading.value for reading in guards.readings if reading.is_guard]
        self._global_sets = [x for x in _sets_in(read) if isinstance(x, set)] if plan.follows_sets else []
        self._global_orders = _orders(self._global_sets)
        self._encode_position = (body_encoder if plan.vocabulary is None else portable.Writer)(plan.position)
        self._encode_shared = body_encoder(plan.shared)
        self._shared_names = sorted(plan.shared.usage.fields)
        self._shared_image: tuple[list[_Held], Any] | None = None
        self._parts: tuple[list[Any] | None, Constants] = (None, Constants({}))
        own, describe = attributes(game), _with_order if plan.follows_sets else fingerprint
        self._absent = set(plan.constants) - own.keys()
        """Members of the class, which an attribute must not start to hide."""
        self._constants = {name: _Held(own[name], describe) for name in plan.constants if name in own}
        self._unchanging = [held.unchanging for held in self._constants.values()]
        mutable = [name for name in self._constants if _can_lead_to_change([own[name]])]
        self._marks = [obj for obj in _atoms_in(plan.position) if _can_lead_to_change([obj])]
        """Such as the functions that an attribute switches between."""
        self._aliasable_names = [*mutable, *self._shared_names]
        parts = self._constant_parts(game).parts.values()
        self._identifies = plan.identifies or any(map(_is_known_by_identity, parts))
        self._globals = reached_from(read) if self._identifies else {}
        self._sharing, self._shares_alike = self._sharing_in(game), self._constant_parts(game)
        """Which constants are one object, and the latest that were found to be so."""

    @classmethod
    def of(cls, program: Program) -> Layout:
        subject = program.subject
        assert subject is not None
        plan = Plan(
            subject.position,
            subject.shared,
            positions.move_type(program.facts),
            positions.capacity(program),
            program.storage is not Storage.COPIED,
            portable.vocabulary(subject.position) if program.storage is Storage.HEAP else None,
            sorted(subject.constants - subject.changing),
            program.facts.has(Flag.CONSTANT_ORDER_READ),
            program.facts.has(Flag.CONSTANTS_IDENTIFIED),
            program.widened,
            positions.lists_quietly(program.facts),
        )
        return cls(subject.game, plan, program.guards, list(program.faults))

    def differences(self, game: Game) -> list[str] | None:
        """The constant attributes that are not as they were compiled in; None if the code has changed."""
        reordered = self._global_sets and _orders(self._global_sets) != self._global_orders
        if reordered or not self._guards.hold():
            return None
        differing = self.other_constants(game)
        if (
            self._identifies
            and not differing
            and (parts := self._constant_parts(game)) is not self._shares_alike
        ):
            if self._sharing_in(game) != self._sharing:
                return None
            self._shares_alike = parts
        return differing

    def _sharing_in(self, game: Game) -> list[int]:
        values = map(attributes(game).get, self._aliasable_names)
        return sharing(values, self._globals) if self._identifies else []

    def other_constants(self, game: Game) -> list[str]:
        own = attributes(game)
        differing = [*self._absent.intersection(own)]
        if not all(map(operator.is_, map(own.get, self._constants, _ALWAYS_MISSING), self._unchanging)):
            held = self._constants.items()
            differing += [name for name, value in held if not value.matches(own.get(name, MISSING))]
            self._unchanging = [value.unchanging for _, value in held]
        return differing

    def unchanged_parts(self, game: Game) -> list[Any]:
        """The attributes that the rules never change, which a copy of the game can therefore share."""
        changing, own = self.position.usage.fields, attributes(game)
        kept = {
            name: value for name, value in own.items() if name not in changing and type(value) not in ATOMS
        }
        if any(can_change(kept[name]) for name in kept.keys() - {*self.plan.constants, *self._shared_names}):
            # An attribute that no rule reads may be another name for a part of the position.
            held = set(map(id, parts_of([own.get(name) for name in changing], closed=game)))
            return [value for value in kept.values() if id(value) not in held]
        return list(kept.values())

    def copy_in_order(self, game: Game) -> Game:
        """A copy of a set can come out in another order, so constant sets that moves follow are shared."""
        constants = self.unchanged_parts(game) if self.plan.follows_sets else []
        return duplicate(game, {id(members): members for members in _sets_in(constants)})

    def begin(self, workspace: Workspace, record: bytes, player: int) -> None:
        workspace.begin(record, self.capacity, self.move_size, player, self.plan.is_journalled)

    @property
    def largest_packed(self) -> int:
        return (
            self.position.body_size + 8 & -8 if self.plan.vocabulary is None else positions.LARGEST_POSITION
        )

    def record(self, game: Game) -> bytes:
        """Raises `Misfit`."""
        record = self._encode_position(game, self._constant_parts(game))
        if len(record) > positions.LARGEST_POSITION:
            raise Misfit(f"the position takes {len(record):,} bytes")
        if self._copies_may_reorder and self._encode_position(duplicate(game)) != record:
            raise Misfit("a copy of it has a set in another order")
        return record

    def _constant_parts(self, game: Game) -> Constants:
        """A game may hold one list in its position, and also as a constant or in a function that is one."""
        if not self._aliasable_names and self._parts[0] is not None:
            return self._parts[1]
        named = map(attributes(game).get, self._aliasable_names)
        values = [value for value in named if type(value) not in SCALARS]
        known, parts = self._parts
        if known is None or len(known) != len(values) or not all(map(operator.is_, known, values)):
            parts = Constants(reached_from([*values, *self._marks]))
            self._parts = values, parts
        return parts

    def fitted(self, game: Game) -> tuple[bytes, Any] | None:
        """The game's record and its shared constants, if their types are those that were compiled for."""
        try:
            return self.record(game), self.shared(game)
        except Misfit:
            return None

    def shared(self, game: Game) -> Any:
        """A buffer of the constants that are not compiled in: the same object while they stay the same."""
        image = self._shared_image
        if image is not None and not self._shared_names:
            return image[1]
        values = [getattr(game, name, MISSING) for name in self._shared_names]
        if image is None or not all(map(_Held.matches, image[0], values)):
            data = self._encode_shared(game)
            held = [_Held(value, fingerprint) for value in values]
            image = self._shared_image = (held, ctypes.create_string_buffer(data, len(data) + 8))
        return image[1]
