"""What happened in a game, in its own words where it has any."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from outplay.core import notation
from outplay.core.copying import duplicate
from outplay.errors import GameError
from outplay.game import Game

LONGEST = 300


def move_words(game: Game, move: Any) -> str | None:
    """To follow the mover's name, or for chance a sentence. None if the game says nothing of this move."""
    position, own = notation.copy_for(game, move)
    words = position.hint_describe_move(own)
    if words is None and is_forced_pass(game):
        return "had no move, and had to pass"
    return _checked(game, "hint_describe_move", words)


def is_forced_pass(game: Game) -> bool:
    moves = notation.legal_moves(duplicate(game))
    return len(moves) == 1 and game.format_move(moves[0]) == "pass"


def end_words(game: Game) -> tuple[str | None, set[tuple[int, int]]]:
    """And the cells that show it."""
    told: Any = duplicate(game).hint_describe_end()
    words, cells = told if isinstance(told, tuple) and len(told) == 2 else (told, ())
    places = list(cells) if isinstance(cells, Iterable) else [cells]
    if not all(isinstance(place, tuple | list) and len(place) == 2 for place in places):
        raise GameError(f"{type(game).__name__}.hint_describe_end() must give each cell as (row, column)")
    return _checked(game, "hint_describe_end", words), set(map(tuple, places))


def _checked(game: Game, hint: str, words: Any) -> str | None:
    if words is not None and not isinstance(words, str):
        raise GameError(f"{type(game).__name__}.{hint}() must return text or None, not {words!r:.60}")
    return (words or "").strip().rstrip(".")[:LONGEST] or None
