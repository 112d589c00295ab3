"""The laws of `hint_planes`, `hint_bitboards` and `hint_symmetries`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from outplay.core import history, notation
from outplay.core.copying import duplicate
from outplay.core.fingerprints import position_fingerprint
from outplay.errors import GameError
from outplay.game import CHANCE, Game
from outplay.rules import board_hints, contract
from outplay.rules.board_hints import Planes, Symmetry


class PlaneLaws:
    def __init__(self, start: Game) -> None:
        self._start = start
        self._shapes: dict[str, tuple[int, ...]] = {}

    def breaches(self, game: Game, moves: list[Any], move: Any) -> Iterator[tuple[str, str]]:
        try:
            if fault := self._fault(game, is_seen=bool(moves) and game.player != CHANCE):
                yield "bad planes", fault
        except GameError as error:
            yield "bad planes", str(error)

    def _fault(self, game: Game, is_seen: bool) -> str | None:
        """A network sees only the positions in which a player moves."""
        for name, look in _looks(game) if is_seen else ():
            shape = look(game).shape
            if shape != self._shapes.setdefault(name, shape):
                return f"{name}() changes its shape from {self._shapes[name]} to {shape}"
            asked = duplicate(game)
            list(getattr(asked, name)())
            if position_fingerprint(asked) != position_fingerprint(game):
                return f"{name}() changes the position; only play() may"
        for number, symmetry in self._testable:
            if difference := self._difference(game, symmetry, is_seen):
                return f"symmetry {number} of hint_symmetries() is untrue: {difference}"
        return None

    @cached_property
    def _testable(self) -> list[tuple[int, Symmetry]]:
        """A position's image is reached by playing the moves' images, so the start must be its own image."""
        given = board_hints.symmetries(self._start)
        if not given or not contract.overrides(self._start, "hint_planes"):
            return [] if history.moves_played(self._start) else list(enumerate(given, 1))
        planes = board_hints.planes(self._start)
        return [(n, own) for n, own in enumerate(given, 1) if np.allclose(own.of_planes(planes), planes)]

    def _difference(self, game: Game, symmetry: Symmetry, is_seen: bool) -> str | None:
        image = duplicate(self._start)
        for move in history.moves_played(game)[len(history.moves_played(image)) :]:
            if symmetry.of_move(move) not in notation.legal_moves(image):
                return f"the image of {move!r} is not legal"
            image.play(symmetry.of_move(move))
        moves = notation.legal_moves(duplicate(game))
        if image.player != game.player or {*map(symmetry.of_move, moves)} != {*notation.legal_moves(image)}:
            return "the images of the moves so far lead to other legal moves, or another mover"
        if not moves and not np.allclose(_payoffs(game), _payoffs(image)):
            return "the images of the moves so far lead to other payoffs"
        for name, look in _looks(game) if is_seen else ():
            cells = slice(len(symmetry.cells))
            own, found = (each.reshape(len(each), -1)[:, cells] for each in (look(game), look(image)))
            if own.shape != found.shape or not np.allclose(symmetry.of_planes(own), found):
                return f"the images of the moves so far lead to other {name.removeprefix('hint_')}"
        return None


def _looks(game: Game) -> list[tuple[str, Callable[[Game], Planes]]]:
    both = ("hint_planes", board_hints.planes), ("hint_bitboards", board_hints.bits)
    return [(name, look) for name, look in both if contract.overrides(game, name)]


def _payoffs(game: Game) -> list[float]:
    return [contract.payoff(duplicate(game), player) for player in range(game.players)]
