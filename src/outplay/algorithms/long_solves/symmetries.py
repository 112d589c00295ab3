"""Which of a game's symmetries a solve may use: those that leave its position as it is."""

from __future__ import annotations

import contextlib
import ctypes
import random
from typing import Any

import numpy as np

from outplay.algorithms.solver.notes import NO_NAME
from outplay.compiler.intrinsics.leaves import code_in_python
from outplay.core import history, notation, remaking
from outplay.core.copying import duplicate
from outplay.core.fingerprints import position_fingerprint
from outplay.game import Game
from outplay.rules import board_hints, playouts
from outplay.rules.board_hints import Symmetry
from outplay.rules.walk import MAX_PLIES

TRIAL_GAMES = 4


def of_position(game: Game) -> list[Symmetry]:
    """A position's image is reached by playing the moves' images, from a start that is its own image."""
    given, played = board_hints.symmetries(game), history.moves_played(game)
    with contextlib.suppress(Exception):  # the constructor's arguments are a guess
        start, own = remaking.remade(game, 0), position_fingerprint(game)
        if _fingerprint_after(start, played) == own:
            return [
                symmetry
                for symmetry in given
                if any(move != image for move, image in symmetry.moves.items())
                and _fingerprint_after(start, list(map(symmetry.of_move, played))) == own
                and _keeps_planes(start, symmetry)
                and keeps_games(game, symmetry)
            ]
    return []


def _fingerprint_after(start: Game, moves: list[Any]) -> bytes | None:
    position = duplicate(start)
    for move in moves:
        if move not in notation.legal_moves(position):
            return None
        position.play(move)
    return position_fingerprint(position)


def _keeps_planes(start: Game, symmetry: Symmetry) -> bool:
    if not len(symmetry.cells):
        return True
    planes = board_hints.planes(start)
    return bool(np.array_equal(symmetry.of_planes(planes), planes))


def keeps_games(game: Game, symmetry: Symmetry, games: int = TRIAL_GAMES) -> bool:
    """No proof, but it catches a constructor's argument that has made the board lopsided."""
    dice = random.Random(0)
    for _ in range(games):
        image = duplicate(game)

        def pick(position: Game, moves: list[Any], image: Game = image) -> Any:
            image.play(symmetry.of_move(move := dice.choice(moves)))
            return move

        for position, moves in playouts.playout(duplicate(game), pick, MAX_PLIES // 8):
            if {*map(symmetry.of_move, moves)} != {*notation.legal_moves(image)}:
                return False
            if position.player != image.player if moves else position.payoff(0) != image.payoff(0):
                return False
    return True


def table_of(symmetries: list[Symmetry]) -> tuple[ctypes.Array[ctypes.c_int64], int]:
    """As `SolverSearch.images`, and the number of its rows."""
    moves = {move for symmetry in symmetries for move in symmetry.moves}
    rows, width = 2 * len(moves) + 1, len(symmetries) + 1
    words = [NO_NAME] * (rows * width)
    for move in moves:
        names = [code_in_python(each, True) for each in (move, *(own.of_move(move) for own in symmetries))]
        row = names[0] % rows
        while words[row * width] != NO_NAME:
            row = (row + 1) % rows
        words[row * width : (row + 1) * width] = names
    return (ctypes.c_int64 * len(words))(*words), rows
