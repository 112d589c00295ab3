"""How a game's positions become a network's inputs, and its moves the columns of a policy."""

from __future__ import annotations

import functools
import math
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from outplay.core import notation
from outplay.core.copying import MENDER, duplicate, per_class
from outplay.errors import ModelError
from outplay.game import CHANCE, Game
from outplay.models import features
from outplay.models.behaviour import Behaviour
from outplay.models.identity import Identity
from outplay.rules import board_hints, hints
from outplay.rules.features import EMPTY, LEAST_MEASURED, SLOT_SIZE, UNIT, find, of_leaf
from outplay.rules.network import OtherBitboards
from outplay.rules.walk import ACTION, FEATURES

Slot = tuple[int, int, int, int, int, int]
"""The first columns that `rules/features.py` names."""


class Gauge(NamedTuple):
    """A payoff is about `centre + scale * value`, for a value from -1 to 1."""

    is_duel: bool
    centre: float
    scale: float
    unit: float = 0.0
    """Where a network corrects `evaluate`, an estimate is `centre + unit * atanh(value)`. Otherwise 0."""
    steepness: float = 0.0
    """And there, `atanh` of what a win by `scale` is worth."""


@dataclass(frozen=True, eq=False)
class Encoding:
    identity: Identity = field(repr=False)
    shape: tuple[int, ...]
    """Of one position's features."""
    attributes: tuple[str, ...] = field(repr=False)
    """Those that the features come from. None of them if they come from planes or bitboards."""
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
    unit: float = field(default=0.0, repr=False)

    @property
    def reads_bitboards(self) -> bool:
        return len(self.shape) == 2

    @property
    def source(self) -> str:
        return (
            "hint_bitboards"
            if self.reads_bitboards
            else "its attributes"
            if self.attributes
            else "hint_planes"
        )

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def features(self, game: Game) -> NDArray[np.float32]:
        """What a network is given for this position."""
        self.identity.check(game)
        return self.features_of_observed(self.observed(game)).reshape(self.shape)

    def features_of_observed(self, position: Game) -> NDArray[np.float32]:
        row = np.zeros(self.size, np.float32)
        if self.reads_bitboards:
            if (bits := board_hints.bits(position)).shape != self.shape:
                raise OtherBitboards
            return bits.ravel().astype(np.float32)
        for key, number in getattr(position, FEATURES)():
            for index, amount in (
                self.slot_table.features(key, number) if self.attributes else [(key, number)]
            ):
                row[index] = amount / UNIT
        return row

    def check(self, game: Game, seconds: float = math.inf) -> None:
        self.identity.check(game)
        if self.reads_bitboards and not hints.is_given(game, "hint_bitboards"):
            raise ModelError(
                "the model is for other rules: it was trained on hint_bitboards, and these have none"
            )
        if self.behaviour is not None and (difference := self.behaviour.difference(game, self.view, seconds)):
            raise ModelError(f"the model is for other rules: {difference}")

    def view(self, game: Game) -> int:
        """A digest of what a network sees of a position, or 0 for one that it could not be given."""
        if self.identity.difference(game) or not notation.legal_moves(game):
            return 0
        is_seen = self.attributes or game.player != CHANCE
        features = self.features(game).astype("<f4").tobytes() if is_seen else b""
        return zlib.crc32(features + b"%d" % game.player)

    def observed(self, game: Game) -> Game:
        """A copy of the game that can list its leaves."""
        copy = duplicate(game)
        if self.reads_bitboards:
            return copy
        copy.__class__ = _subclasses(type(game))[bool(self.attributes)]
        vars(copy).update(_outplay_size=self.size, _outplay_attributes=self.attributes)
        return copy

    @functools.cached_property
    def slot_table(self) -> SlotTable:
        return SlotTable(self.slots)

    @property
    def gauge(self) -> Gauge:
        return Gauge(self.is_duel, self.centre, self.scale, self.unit)

    @property
    def values(self) -> int:
        """How many a network gives."""
        return 1 if self.is_duel else self.identity.players

    @property
    def heads(self) -> int:
        """Planes and bitboards are as the mover sees them. With attributes, each mover has later layers."""
        return self.identity.players if self.attributes else 1


class HashTable:
    """As `features.find` reads it."""

    def __init__(self, rows: Sequence[Sequence[int]], empty: Sequence[int]) -> None:
        self.size, self.mask = len(empty), (4 << len(rows).bit_length()) - 1
        self.words = list(empty) * (self.mask + 1)
        for row in rows:
            start = self.find(row[0])
            self.words[start : start + len(row)] = row

    def find(self, key: int) -> int:
        return find(self.words, self.mask, self.size, key)


class SlotTable(HashTable):
    def __init__(self, slots: Sequence[Slot]) -> None:
        super().__init__(slots, [EMPTY, *[0] * (SLOT_SIZE - 1)])

    def features(self, key: int, number: int) -> Iterable[tuple[int, int]]:
        return of_leaf(self.words, self.find(key), number)


def slot_width(span: int, buckets: int, bits: int) -> int:
    return buckets + (buckets > 0 and span >= LEAST_MEASURED) + bits


def mend_copy(game: Game, copy: Game) -> None:
    """A game's own way of copying knows nothing of what `observed` added."""
    copy.__class__ = type(game)
    vars(copy).update({name: value for name, value in vars(game).items() if name.startswith("_outplay_")})


@per_class
def _subclasses(cls: type) -> dict[bool, type]:
    """By whether the leaves come from the layout."""

    def subclass(leaves: object) -> type:
        members = {"__slots__": (), "__module__": cls.__module__, MENDER: mend_copy}
        made: type = type(cls)(
            cls.__name__, (cls,), {**members, FEATURES: leaves, ACTION: features.move_code}
        )
        return made

    return {False: subclass(features.from_planes), True: subclass(features.from_layout)}
