"""How a game's positions become a network's inputs, and its moves the columns of a policy."""

from __future__ import annotations

import functools
import math
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outplay.core import notation
from outplay.core.copying import MENDER, duplicate, per_class
from outplay.errors import ModelError
from outplay.game import CHANCE, Game
from outplay.models import features
from outplay.models.behaviour import Behaviour
from outplay.models.identity import Identity
from outplay.rules import contract
from outplay.rules.node import ACTION, FEATURES

Slot = tuple[int, int, int, int, int, int]
"""The columns that `features` names."""


@dataclass(frozen=True, eq=False)
class Encoding:
    identity: Identity = field(repr=False)
    shape: tuple[int, ...]
    """Of one position's features."""
    attributes: tuple[str, ...] = field(repr=False)
    """Those that the features come from. None of them if they come from `hint_planes`."""
    slots: tuple[Slot, ...] = field(repr=False)
    move_codes: tuple[int, ...] = field(repr=False)
    is_duel: bool = field(repr=False)
    has_chance: bool = field(repr=False)
    centre: float = field(repr=False)
    scale: float = field(repr=False)
    moves: tuple[Any, ...] = field(default=(), repr=False)
    """The move of each column. A stored model keeps only their codes."""
    behaviour: Behaviour | None = field(default=None, repr=False)
    """None in the first models, and where the game's start could not be found again."""

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def features(self, game: Game) -> NDArray[np.float32]:
        """What a network is given for this position."""
        self.identity.check(game)
        row = np.zeros(self.size, np.float32)
        for index, amount in getattr(self.observed(game), FEATURES)():
            row[index] = amount / features.UNIT
        return row.reshape(self.shape)

    def check(self, game: Game, seconds: float = math.inf) -> None:
        self.identity.check(game)
        if self.behaviour is not None and (difference := self.behaviour.difference(game, self.view, seconds)):
            raise ModelError(f"the model is for other rules: {difference}")

    def view(self, game: Game) -> int:
        """A digest of what a network sees of a position, or 0 for one that it could not be given."""
        if self.identity.difference(game) or not notation.legal_moves(game):
            return 0
        is_seen = self.attributes or game.player != CHANCE
        features = self.features(game).astype("<f4").tobytes() if is_seen else b""
        return zlib.crc32(features + b"%d" % game.player)

    def observed(self, game: Game, value_network: dict[str, Any] | None = None) -> Game:
        """A copy of the game that can list its features. A network, if given, gives its estimates."""
        copy = duplicate(game)
        copy.__class__ = _subclasses(type(game))[bool(self.attributes), value_network is not None]
        vars(copy).update(self._members | (value_network or {}))
        if value_network is not None:  # it is in the units of the author's estimates
            vars(copy).pop("hint_margin", None)
        return copy

    @functools.cached_property
    def _members(self) -> dict[str, Any]:
        columns = [(code, column) for column, code in enumerate(self.move_codes)]
        return {
            "_outplay_size": self.size,
            "_outplay_attributes": self.attributes,
            "_outplay_slots": _hash_table(self.slots, (features.EMPTY, 0, 0, 0, 0, 0)),
            "_outplay_actions": _hash_table(columns, (features.EMPTY, features.EMPTY)),
            "_outplay_is_duel": self.is_duel,
            "_outplay_centre": self.centre,
            "_outplay_scale": self.scale,
        }


def slot_width(span: int, buckets: int, bits: int) -> int:
    return buckets + (buckets > 0 and span >= features.LEAST_MEASURED) + bits


def _hash_table(rows: Iterable[Sequence[int]], empty: Sequence[int]) -> NDArray[np.int64]:
    rows = list(rows)
    table = np.array([empty] * (4 << len(rows).bit_length()), np.int64)
    for row in rows:
        table[features.find(table, row[0])] = row
    return table


def _mend_copy(game: Game, copy: Game) -> None:
    """A game's own way of copying knows nothing of what `observed` added."""
    copy.__class__ = type(game)
    vars(copy).update({name: value for name, value in vars(game).items() if name.startswith("_outplay_")})


@per_class
def _subclasses(cls: type) -> dict[tuple[bool, bool], type]:
    """By whether the features come from the layout, and whether the network evaluates."""

    def subclass(from_layout: bool, evaluates: bool) -> type:
        members: dict[str, Any] = {"__slots__": (), "__module__": cls.__module__, ACTION: features.action}
        members[MENDER] = _mend_copy
        members[FEATURES] = features.from_layout if from_layout else features.from_planes
        members |= {contract.LEARNED_VALUE: features.evaluate, "hint_margin": 0} if evaluates else {}
        made: type = type(cls)(cls.__name__, (cls,), members)
        return made

    return {(layout, value): subclass(layout, value) for layout in (False, True) for value in (False, True)}
