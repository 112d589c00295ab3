"""Sets a game up from a position's text."""

from __future__ import annotations

from typing import Any

from outplay.core.copying import duplicate
from outplay.core.notation import quoted
from outplay.errors import ArgumentError, NotationError, OutplayError
from outplay.formats.protocol import format_of
from outplay.game import Game


def set_up(game: Game, position: Any) -> Game:
    """Bring a newly made game to a position."""
    if not isinstance(position, str):
        if (converted := format_of(game).convert(game, position)) is None:
            raise ArgumentError(f"a position is text, not {position!r}")
        return converted
    text = position.lstrip("\ufeff")
    if text != text.strip() and not format_of(game).positions_are_games:  # their errors count lines
        text = text.strip()
    try:
        made: Any = game.parse_position(text) if text.strip() else None  # type: ignore[func-returns-value]
    except NotationError:
        raise
    except ValueError as error:
        raise NotationError(f"cannot read the position {quoted(text)}: {error}") from error
    return made if isinstance(made, Game) else game


def position_or_error(start: Game, text: str) -> Game | OutplayError:
    """As a `Record` holds it. `start` is left as it is."""
    try:
        return set_up(duplicate(start), text)
    except OutplayError as error:
        return error
