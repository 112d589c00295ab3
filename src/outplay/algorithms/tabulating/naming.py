"""Which attributes name a position, and how their leaves are laid out in bits. Stored tables rely on it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from outplay.algorithms.common import lookup
from outplay.algorithms.common.lookup import COLUMN_SIZE, NO_PATH
from outplay.algorithms.common.table_state import LONGEST_NAME
from outplay.algorithms.perft import driver as perft
from outplay.compiler.intrinsics.leaves import EXACT, ORDERED, Leaf, leaves
from outplay.compiler.library.mixing import MASK
from outplay.compiler.types import kinds as t
from outplay.core.copying import MENDER, attributes, duplicate, per_class
from outplay.core.rule_code import RuleCode
from outplay.errors import GameError, LimitError
from outplay.game import Game
from outplay.models.encodings import mend_copy
from outplay.models.identity import assigned_names
from outplay.rules import catalogue
from outplay.rules.walk import FEATURES, NAMED

_READS_ORDER = {"popitem", "next", "reversed"}
"""By these, rules that run as Python are taken to depend on the order of a dict."""


def _exact_leaves(game: Any) -> Iterator[Leaf]:
    yield from leaves(game, game._outplay_named, game._outplay_wholeness)


@per_class
def _subclass(cls: type) -> type:
    members = {"__slots__": (), "__module__": cls.__module__, MENDER: mend_copy, FEATURES: _exact_leaves}
    made: type = type(cls)(cls.__name__, (cls,), members)
    return made


def left_out(game: Game) -> tuple[str, ...]:
    names = game.hint_left_out
    if not isinstance(names, tuple | list | set | frozenset) or not all(
        isinstance(name, str) for name in names
    ):
        raise GameError(
            f"{type(game).__name__}.hint_left_out must be a tuple of attributes' names, not {names!r:.60}"
        )
    if absent := [name for name in names if not hasattr(game, name)]:
        raise GameError(f"{type(game).__name__}.hint_left_out names {absent[0]!r}, which is no attribute")
    return tuple(names)


@dataclass
class Naming:
    attributes: list[str]
    wholeness: int
    spans: list[list[int]] = field(default_factory=list)
    """For each column: its path, its lowest number and its bits."""

    def __post_init__(self) -> None:
        self.mask = (4 << len(self.spans).bit_length()) - 1
        self.columns, offset = [NO_PATH, 1, 0, 0] * (self.mask + 1), 0
        for path, low, bits in self.spans:
            slot = path & self.mask
            while self.columns[COLUMN_SIZE * slot] != NO_PATH:
                slot = (slot + 1) & self.mask
            self.columns[COLUMN_SIZE * slot : COLUMN_SIZE * (slot + 1)] = (
                path,
                low,
                _highest(low, bits),
                offset,
            )
            offset += bits
        self.words = max(-(-offset // 64), 1)
        if self.words > LONGEST_NAME:
            raise LimitError(
                f"a position's name needs more than the limit of {8 * LONGEST_NAME:,} bytes; "
                "list its history in hint_left_out"
            )

    @staticmethod
    def of(game: Game, code: RuleCode) -> Naming:
        """The attributes that the rules both change and read, as far as that is known."""
        layout = catalogue.kernel_for(game, perft.KERNEL.entry)[0].layout
        if layout is None:
            names = {*attributes(game), *assigned_names(type(game))}
            names &= names if code.names & {"getattr", "vars", "__dict__"} else code.names
            is_ordered = bool(code.names & _READS_ORDER)
        else:
            names = layout.position.usage.fields.keys() & layout.position.usage.seen
            held = (kind for kind in t.reachable(layout.position) if isinstance(kind, t.Sequence))
            is_ordered = any(issubclass(kind.cls, dict) and kind.usage.order_read for kind in held)
        return Naming(sorted({*names, "player"} - {*left_out(game)}), ORDERED if is_ordered else EXACT)

    def named(self, game: Game) -> Game:
        """A copy of the game, whose leaves a kernel can list."""
        copy = duplicate(game)
        copy.__class__ = _subclass(type(game))
        vars(copy).update({NAMED: tuple(self.attributes), "_outplay_wholeness": self.wholeness})
        return copy

    def leaves(self, game: Game) -> Iterator[Leaf]:
        return leaves(game, tuple(self.attributes), self.wholeness)

    def name(self, game: Game) -> list[int] | None:
        """In signed words, as a kernel has it. None if it does not fit."""
        name = [0] * (self.words + 1)
        if not lookup.encode(self.columns, self.mask, self.leaves(game), name, 0):
            return None
        return [(word + (1 << 63)) % (1 << 64) - (1 << 63) for word in name[:-1]]

    def widened(self, found: Iterable[Leaf]) -> Naming:
        ranges = {path: (low, _highest(low, bits)) for path, low, bits in self.spans}
        for path, number in found:
            low, high = ranges.get(path, (number, number))
            ranges[path] = min(low, number), max(high, number)
        spans = []
        for path, (low, high) in ranges.items():
            if high - low > 255:  # such as a bitboard, which goes down to 0
                low = 0 if low >= 0 else max(-1 << (-low).bit_length(), -MASK)
            spans.append([path, low, (high - low + 1).bit_length()])
        return Naming(self.attributes, self.wholeness, spans)


def _highest(low: int, bits: int) -> int:
    return min(low + (1 << bits) - 2, MASK)
