"""Calls to the hints for planes, bitboards and symmetries, with the answers checked against the contract."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from outplay.core.copying import duplicate
from outplay.errors import GameError
from outplay.game import Game
from outplay.rules import contract, hints

LARGEST = 127

Planes = NDArray[np.float64]


class Symmetry(NamedTuple):
    cells: NDArray[np.intp]
    """Where each cell of a plane goes. Empty without planes."""
    moves: Mapping[Any, Any]

    def of_move(self, move: Any) -> Any:
        return self.moves.get(move, move)

    def of_planes(self, planes: Planes) -> Planes:
        image = np.empty((len(planes), len(self.cells)))
        image[:, self.cells] = planes.reshape(image.shape)
        return image.reshape(planes.shape)


def planes(game: Game) -> Planes:
    """Shaped (planes, rows, columns)."""
    given = duplicate(game).hint_planes()
    try:
        array = np.asarray(given)
    except ValueError:
        raise _bad_planes(game, "rows or planes of different sizes") from None
    if array.ndim != 3 or not array.size:
        raise _bad_planes(game, f"the shape {array.shape}" if array.ndim else f"{given!r:.60}")
    if array.dtype.kind not in "biuf" or not np.isfinite(array).all():
        raise _bad_planes(game, "something that is no finite number")
    if abs(array := array.astype(np.float64)).max() > LARGEST:
        raise _bad_planes(game, f"a number outside -{LARGEST} to {LARGEST}")
    return array


def bits(game: Game) -> Planes:
    """Shaped (bitboards, 64)."""
    words = np.array(hints.bitboards(duplicate(game)), "<i8")
    return np.unpackbits(words.view(np.uint8), bitorder="little").reshape(-1, 64).astype(np.float64)


def _bad_planes(game: Game, what: str) -> GameError:
    return GameError(
        f"{type(game).__name__}.hint_planes gave {what} {contract.place(game)}; "
        "it must give numbers in the shape (planes, rows, columns)"
    )


def symmetries(game: Game) -> list[Symmetry]:
    name, found = f"{type(game).__name__}.hint_symmetries", []
    given = duplicate(game).hint_symmetries()
    if not hasattr(given, "__iter__"):
        raise GameError(f"{name} must return or yield pairs (cells, moves), not {given!r:.60}")
    pairs: list[Any] = list(given)
    count = planes(game)[0].size if pairs and contract.overrides(game, "hint_planes") else 0
    if count > 64 and contract.overrides(game, "hint_bitboards"):
        raise GameError(f"{name} moves {count} cells, which a bitboard has no room for; drop hint_bitboards")
    for number, pair in enumerate(pairs, 1):
        if not isinstance(pair, tuple | list) or len(pair) != 2 or not isinstance(pair[1], Mapping):
            raise GameError(
                f"{name}: symmetry {number} must be a pair of a list of cells and a dict of moves"
            )
        if count and not _rearranges(pair[0], range(count)):
            raise GameError(f"{name}: symmetry {number} must list each cell from 0 to {count - 1} once")
        if not _rearranges(pair[1].values(), pair[1]):
            raise GameError(f"{name}: symmetry {number} gives two moves the same image")
        found.append(Symmetry(np.array(list(pair[0]) if count else [], np.intp), pair[1]))
    return found


def _rearranges(items: Any, originals: Any) -> bool:
    try:
        return len(items) == len(originals) and set(items) == set(originals)
    except TypeError:
        return False
