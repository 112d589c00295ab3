"""The same game with a kind of move denied to one seat. The rules change, so every search knows."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, ClassVar, cast

from outplay.core.copying import MENDER, duplicate
from outplay.game import Game
from outplay.models.encodings import mend_copy

Kind = Callable[[Any, Any], object]
"""Whether a move in a position is of the kind."""
_UNTRUE_HINTS = ("hint_candidates", "hint_noisy_moves", "hint_playout_move", "hint_bounds", "hint_symmetries")
"""They may name a denied move, or count on one."""


class _Denying(Game):
    _outplay_seat: ClassVar[int]
    _outplay_kind: ClassVar[Kind]

    def moves(self) -> list[Any]:
        """A player who has no other move keeps them, or the game would end."""
        legal = list(super().moves())
        if self.player != self._outplay_seat:
            return legal
        allowed = [move for move in legal if not self._outplay_kind(move)]
        return allowed if allowed else legal


@functools.lru_cache(maxsize=64)
def _subclass(cls: Any, kind: Kind, seat: int) -> type[Game]:
    def is_of_kind(self: Game, move: Any) -> object:
        return kind(self, move)

    members = {
        "__module__": cls.__module__,
        MENDER: mend_copy,
        "_outplay_seat": seat,
        "_outplay_kind": is_of_kind,
    }
    made: type[Game] = type(cls)(
        cls.__name__, (_Denying, cls), members | {name: getattr(Game, name) for name in _UNTRUE_HINTS}
    )
    return made


def denied(game: Game, kind: Kind, seat: int) -> Game:
    copy = duplicate(game)
    copy.__class__ = _subclass(cast("Any", type(game)), kind, seat)
    return copy
