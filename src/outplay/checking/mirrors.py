"""Guesses a board's symmetries from its moves. Random games are no proof, so they are only suggested."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from outplay.algorithms.long_solves.symmetries import keeps_games
from outplay.core import history
from outplay.core.copying import duplicate
from outplay.game import Game
from outplay.rules import contract, playouts
from outplay.rules.board_hints import Symmetry
from outplay.rules.shape import shape_of

GAMES, LONGEST_GAME, MOST_CELLS = 12, 200, 400
_Candidates = Iterator[tuple[str, dict[Any, Any]]]
"""Each with its name, and the moves' images."""
_Turn = Callable[[int, int, int, int], tuple[int, int]]
"""From a row, a column, the last row and the last column."""
_TURNS: dict[str, _Turn] = {
    "mirrored left to right": lambda row, column, bottom, right: (row, right - column),
    "mirrored top to bottom": lambda row, column, bottom, right: (bottom - row, column),
    "turned half round": lambda row, column, bottom, right: (bottom - row, right - column),
    "mirrored in a diagonal": lambda row, column, bottom, right: (column, row),
    "mirrored in the other diagonal": lambda row, column, bottom, right: (right - column, bottom - row),
}


def advice_on(game: Game) -> tuple[str, ...]:
    is_hinted = contract.overrides(game, "hint_symmetries") or contract.overrides(game, "hint_key")
    if is_hinted or history.moves_played(game) or not shape_of(game).is_duel:
        return ()
    pick = playouts.evenly(random.Random(0))
    lines = (playouts.playout(duplicate(game), pick, LONGEST_GAME) for _ in range(GAMES))
    moves = {move for line in lines for _, listed in line for move in listed if _is_plain(move)}
    numbers = {move: own for move in moves if (own := _numbers(move))}
    found = _borne_out(game, _as_rows_and_columns(numbers)) or _borne_out(game, _as_cells(numbers))
    if not found:
        return ()
    return (
        f"In {GAMES} random games, the rules held with the board {', or '.join(found)}. "
        "If that is always so, give hint_symmetries, and solve will be quicker.",
    )


def _borne_out(game: Game, candidates: _Candidates) -> list[str]:
    found: dict[frozenset[Any], str] = {}
    for name, images in candidates:
        moved = frozenset((move, image) for move, image in images.items() if move != image)
        if moved and moved not in found and keeps_games(game, Symmetry(np.empty(0, np.intp), images), GAMES):
            found[moved] = name
    return list(dict.fromkeys(found.values()))


def _is_plain(move: Any) -> bool:
    return all(map(_is_plain, move)) if type(move) is tuple else move is None or type(move) in (int, str)


def _numbers(move: Any) -> list[int]:
    if type(move) is tuple:
        return [number for part in move for number in _numbers(part)]
    return [move] if type(move) is int and move >= 0 else []


def _rebuilt(move: Any, numbers: Iterator[int]) -> Any:
    if type(move) is tuple:
        return tuple(_rebuilt(part, numbers) for part in move)
    return next(numbers) if _numbers(move) else move


def _as_rows_and_columns(numbers: dict[Any, list[int]]) -> _Candidates:
    if numbers and all(len(own) % 2 == 0 for own in numbers.values()):
        places = {move: list(zip(own[::2], own[1::2], strict=True)) for move, own in numbers.items()}
        yield from _turned(places, lambda row, column: (row, column))


def _as_cells(numbers: dict[Any, list[int]]) -> _Candidates:
    """Of each board that has so many: a single row, and then the squarest first."""
    cells = 1 + max(map(max, numbers.values()), default=MOST_CELLS)
    widths = [width for width in range(2, cells + 1) if cells % width == 0] if cells <= MOST_CELLS else []
    for width in sorted(widths, key=lambda width: (width < cells, abs(width * width - cells))):
        places = {move: [divmod(cell, width) for cell in own] for move, own in numbers.items()}
        yield from _turned(places, lambda row, column, width=width: (row * width + column,))


def _turned(places: dict[Any, list[tuple[int, int]]], spell: Callable[..., tuple[int, ...]]) -> _Candidates:
    bottom, right = map(max, zip(*itertools.chain(*places.values()), strict=True))
    for name, turn in _TURNS.items():
        if bottom == right or "diagonal" not in name:
            parts = {move: [spell(*turn(*at, bottom, right)) for at in own] for move, own in places.items()}
            images = {move: _rebuilt(move, itertools.chain(*own)) for move, own in parts.items()}
            yield name if bottom else "numbered from its other end", images
