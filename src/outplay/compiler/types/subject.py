"""Sorts a game's attributes into its position and its constants.

Every attribute starts as a constant. One that the rules turn out to change moves into the position, and
translation starts again. Attributes that the rules never read play no part at all.
"""

from __future__ import annotations

import dis
import itertools
from collections.abc import Sequence
from typing import Any

from outplay.compiler.types import deals
from outplay.compiler.types import kinds as t
from outplay.compiler.types.describe import CONTAINERS, Describer, instance_type, is_array, stored_attribute
from outplay.compiler.types.encode import MISSING
from outplay.compiler.types.facts import Facts
from outplay.compiler.types.holdings import never_changes, parts_of, walk, weight
from outplay.compiler.types.problems import SHARED_STATE, Guess, Location, Unsupported, Widening
from outplay.core import generators
from outplay.core.copying import attributes
from outplay.core.history import unrecorded

LARGEST_COMPILED_IN = 256
SMALLEST_NARROWED = 6


class Shared:
    """Stands for the record of constants that are supplied with each search."""


def _assigned_by_play(game: Any) -> set[str]:
    """Numbers that `play` plainly assigns. Inference would find them too, but a pass or two later."""
    code = getattr(unrecorded(type(game).play), "__code__", None)
    stores = (
        {step.argval for step in dis.get_instructions(code) if step.opname == "STORE_ATTR"} if code else ()
    )
    return {name for name, value in attributes(game).items() if name in stores and type(value) in (int, bool)}


def _is_numeric(obj: Any) -> bool:
    return (
        type(obj) in (int, float, bool, list, tuple) or obj is None or (is_array(obj) and obj.dtype != object)
    )


class Subject:
    def __init__(self, game: Any, widened: frozenset[Widening], other_deals: Sequence[Any] = ()) -> None:
        """The position has room for `other_deals` too, and holds all that differs between deals."""
        self.game = game
        self.cls = type(game)
        self.changing = _assigned_by_play(game)
        self.constants: set[str] = set()
        """The attributes whose values are compiled in."""
        self._widened = widened
        self._shareable: dict[str, bool] = {}
        self._decks = deals.decks_of(self.cls)
        self._other_deals = other_deals
        self._dealt = deals.dealt_values(game)
        if self._dealt:
            self._decks = deals.decks_in(self._dealt, self._decks or [])
            self.changing |= {
                name for name in self._dealt if other_deals or self._is_dealt_into_position(name)
            }
        self._find_owners()

    def _is_plain(self, name: str) -> bool:
        return all(
            _is_numeric(x) or (self._is_deal(name) and deals.is_card(x))
            for x in walk(getattr(self.game, name))
        )

    def _is_deal(self, name: str) -> bool:
        return name in self._dealt or (type(getattr(self.game, name)) is list and self._decks is not None)

    def _is_dealt_into_position(self, name: str) -> bool:
        """What cannot be shared, and would otherwise be compiled in for one deal alone."""
        parts = list(itertools.islice(walk(getattr(self.game, name)), LARGEST_COMPILED_IN + 1))
        is_small = len(parts) <= LARGEST_COMPILED_IN and not any(map(generators.kind_of, parts))
        return is_small and not self._is_plain(name)

    def _find_owners(self) -> None:
        self.owners: dict[int, frozenset[str]] = {}
        self._other_games: dict[str, set[str]] = {}
        """For an attribute that holds other games of this class, such as earlier copies, their attributes."""
        for name, value in attributes(self.game).items():
            for obj in parts_of(value, closed=self.game):
                self.owners[id(obj)] = self.owners.get(id(obj), frozenset()) | {name}
                if type(obj) is self.cls and obj is not self.game:
                    self._other_games.setdefault(name, set()).update(attributes(obj))

    def leads_to_the_game(self, name: str) -> bool:
        return name in self.owners.get(id(self.game), ())

    def move_to(self, game: Any) -> bool:
        """Go on with another position of this game. False if its attributes share objects in another way."""
        before = {names for names in self.owners.values() if len(names) > 1}
        self.game = game
        self._find_owners()
        return before >= {names for names in self.owners.values() if len(names) > 1}

    def begin(self, facts: Facts) -> None:
        """Give fresh facts the types of the attributes known to change."""
        self._facts = facts
        self.constants = set()
        self.read: set[str] = set()
        """The attributes read as constants, whether compiled in or shared."""
        for name in self.changing & self._other_games.keys():  # which need not have this one's constants
            self.changing |= self._other_games[name] | attributes(self.game).keys()
        self._in_position = frozenset(self.changing)
        self.position = instance_type(facts, self.cls)
        self.shared = t.Instance(facts.usage(Shared), Shared)
        describer = Describer(
            facts, "position", self.owners, met={id(self.game): self.position}, decks=self._decks
        )
        for name in sorted(self.changing):
            value = stored_attribute(self.game, name, MISSING)
            if value is MISSING:
                facts.note_field(self.position, name, t.UNSET)
                continue
            if name not in attributes(self.game) and not never_changes(value):
                raise self._shared_state(None)
            many = isinstance(value, CONTAINERS) and weight(value) > SMALLEST_NARROWED
            overflowed = Widening(Guess.BYTE_ELEMENTS, name) in self._widened
            narrow = many and not isinstance(value, tuple) and not overflowed
            describer.narrow = name if narrow else ""
            try:
                values = [
                    value,
                    *(getattr(deal, name, value) for deal in self._other_deals if name in self._dealt),
                ]
                facts.note_field(self.position, name, describer.describe(values, ("position", name)))
            except Unsupported as refusal:  # to be raised at a line that uses it
                self.position.usage.foreign[name] = refusal.reason

    def is_shared(self, name: str) -> bool:
        """Large tables, floats and deals stay out of the code, so that changing them needs no compilation."""
        value = getattr(self.game, name)
        if name not in self._shareable:
            is_data = self._is_deal(name) or any(type(x) is float or is_array(x) for x in walk(value))
            varies = is_data or Widening(Guess.ONE_VALUE, name) in self._widened
            self._shareable[name] = self._is_plain(name) and (varies or weight(value) > LARGEST_COMPILED_IN)
        if self._shareable[name] and name not in self.shared.usage.fields:
            kind = Describer(self._facts, "shared", self.owners, decks=self._decks).describe(
                [value], ("shared", name)
            )
            self._facts.note_field(self.shared, name, kind)
        return self._shareable[name]

    def owners_of(self, obj: Any) -> frozenset[str]:
        return self.owners.get(id(obj), frozenset([t.GLOBAL_OWNER]))

    def can_move(self, obj: Any) -> bool:
        """Whether a constant could become a part of the position."""
        return bool((self.owners_of(obj) & self.read) - self._in_position)

    def note_change(self, owners: frozenset[str], location: Location | None) -> None:
        """A constant is changed: move the attributes through which it was reached into the position."""
        movable = (owners & self.read) - self._in_position
        if t.GLOBAL_OWNER in owners or not movable:
            raise self._shared_state(location)
        self.changing |= movable

    def _shared_state(self, location: Location | None) -> Unsupported:
        return Unsupported(
            SHARED_STATE,
            "make it in __init__, or copy it before changing it",
            location,
        )
