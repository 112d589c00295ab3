"""What the page needs to draw any game: a user's grid or text, or a built-in game's board."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

from outplay.core import notation
from outplay.core.copying import duplicate
from outplay.errors import GameError
from outplay.game import Game
from outplay.presenting import views, wording
from outplay.rules import contract

LONGEST_MARK = 12
MOST_CELLS = 2_500
LONGEST_TEXT = 20_000
_TERMINAL_STYLE = re.compile(r"\x1b\[[0-9;]*m")


@dataclass
class Picture:
    board: dict[str, Any]
    """`kind` chooses the drawing in static/boards."""
    clicks: Callable[[Any], list[str]] = lambda move: []
    """The cells to click, in turn, for a move. A move without any gets a button."""
    label: Callable[[Any], str] | None = None
    """A move as people write it, if that is not `format_move`."""
    sides: tuple[str, ...] = ()
    unit: float | None = None
    """A lead that counts as large, for the graph."""


def text(game: Game, viewer: int) -> Picture:
    is_hidden = contract.is_hidden(game)
    drawn = _TERMINAL_STYLE.sub("", views.drawing(game, viewer) if is_hidden else wording.drawing(game))
    has_own = (
        contract.overrides(game, "hint_describe_view")
        if is_hidden
        else type(game).__str__ is not object.__str__
    )
    return Picture({"kind": "text", "text": drawn[:LONGEST_TEXT], "wraps": not has_own})


def grid(game: Game) -> Picture | None:
    """From `hint_grid`, if the game has one."""
    given = duplicate(game).hint_grid()
    if given is None:
        return None
    names: dict[Hashable, str] = {}
    rows: list[list[tuple[str | None, str]]] = []
    count = 0
    for row in _items(game, given):
        rows.append([])
        if len(rows) > MOST_CELLS:
            raise _bad_grid(game, f"gives more than the limit of {MOST_CELLS:,} rows")
        for cell in _items(game, row):
            if (count := count + 1) > MOST_CELLS:
                raise _bad_grid(game, f"gives more than the limit of {MOST_CELLS:,} cells")
            mark, *target = cell if isinstance(cell, tuple | list) and cell else (cell,)
            if len(target) > 1 or not all(isinstance(move, Hashable) for move in target):
                raise _bad_grid(game, f"gives the cell {cell!r:.60}; write a mark or (mark, move)")
            name = names.setdefault(target[0], notation.plain_text(target[0])) if target else None
            rows[-1].append((name, "" if mark is None else str(mark)[:LONGEST_MARK]))

    def clicks(move: Any) -> list[str]:
        parts = move if isinstance(move, tuple) and move not in names else (move,)
        return [names[part] for part in parts] if all(part in names for part in parts) else []

    return Picture({"kind": "grid", "rows": rows}, clicks) if any(rows) else None


def _items(game: Game, given: Any) -> Iterable[Any]:
    if not isinstance(given, Iterable):
        raise _bad_grid(game, f"must give rows of cells, not {given!r:.60}")
    return given


def _bad_grid(game: Game, fault: str) -> GameError:
    return GameError(f"{type(game).__name__}.hint_grid() {fault}")
