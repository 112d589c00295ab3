"""What one player may be shown of a game of hidden information."""

from __future__ import annotations

import dataclasses
import enum
from collections.abc import Iterable
from typing import Any, NamedTuple

from outplay.core import notation
from outplay.core.copying import duplicate
from outplay.errors import GameError
from outplay.game import Game
from outplay.presenting import telling
from outplay.rules import contract, twins

REDEALS, OTHER_PASTS = 6, 40


class Told(NamedTuple):
    """A move, as far as some players can tell."""

    text: str | None
    words: str | None
    """From `hint_describe_move`."""


def told(game: Game, move: Any, viewers: Iterable[int]) -> Told:
    """Nothing is told that would be otherwise after a move which looks the same to one of them."""
    text, words = game.format_move(move), telling.move_words(game, move)
    is_seen, count = True, REDEALS if contract.overrides(game, "hint_redeal") else OTHER_PASTS
    for viewer in viewers if contract.is_hidden(game) else ():
        for twin, other in twins.lookalikes(game, move, viewer, count) if viewer != game.player else ():
            is_seen = is_seen and twin.format_move(other) == text
            words = words if words is None or telling.move_words(twin, other) == words else None
            if not is_seen and words is None:
                break
    return Told(text if is_seen else None, words)


def drawing(game: Game, player: int) -> str:
    """In the game's own words, or else the parts of the view, a line each."""
    own = duplicate(game).hint_describe_view(player)
    if own is not None and not isinstance(own, str):
        raise GameError(f"{type(game).__name__}.hint_describe_view() must return text, not {own!r:.60}")
    if own is not None:
        return own
    view: Any = duplicate(game).hint_view(player)
    if _names_of(view):
        return "\n".join(f"{name}: {_line(getattr(view, name))}" for name in _names_of(view))
    return "\n".join(map(_line, view)) if type(view) is tuple else _line(view)


def _has_own_text(value: Any) -> bool:
    return any("__str__" in vars(cls) for cls in type(value).__mro__[:-1])


def _names_of(view: Any) -> list[str]:
    if _has_own_text(view):
        return []
    is_dataclass = dataclasses.is_dataclass(view)
    return (
        [field.name for field in dataclasses.fields(view)] if is_dataclass else getattr(view, "_fields", [])
    )


def _line(part: Any) -> str:
    if isinstance(part, enum.Enum):
        return notation.plain_text(part)
    if isinstance(part, tuple | frozenset) and not _has_own_text(part):
        words = [f"({text})" if " " in (text := _line(item)) else text for item in part]
        return " ".join(words if isinstance(part, tuple) else sorted(words)) or "-"
    return "-" if part is None else str(part)
