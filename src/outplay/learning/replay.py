"""The latest samples, and batches drawn from them."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from outplay.compiler.intrinsics.leaves import code
from outplay.game import Game
from outplay.learning.self_play import Samples
from outplay.models.encodings import Encoding
from outplay.rules import board_hints

MOST_SAMPLES = 400_000
MOST_BYTES = 512 << 20
RECENT_SHARE = 0.5
"""Batches come from this much of what was played, since the earliest games were the worst."""


class Replay:
    def __init__(self, encoding: Encoding, played_before: int) -> None:
        actions, values = len(encoding.move_codes), 1 if encoding.is_duel else encoding.identity.players
        self._room = room = min(MOST_SAMPLES, MOST_BYTES // (2 * (encoding.size + actions)))
        self._ring = Samples(
            np.zeros((room, encoding.size), np.int16),
            np.zeros((room, actions), np.int16),
            np.zeros((room, values), np.float32),
        )
        self._played_before = played_before
        self._added, self._window = 0, 1

    def add(self, samples: Samples) -> None:
        rows = (self._added + np.arange(len(samples))) % self._room
        ring = self._ring
        ring.features[rows], ring.policies[rows] = samples.features, samples.policies
        ring.values[rows] = samples.values
        self._added += len(samples)
        recent = max(int(RECENT_SHARE * (self._played_before + self._added)), 2 * len(samples))
        self._window = min(recent, self._added, self._room)

    def draw(self, dice: np.random.Generator, *shape: int) -> Samples:
        rows = (self._added - 1 - dice.integers(self._window, size=shape)) % self._room
        ring = self._ring
        return Samples(ring.features[rows], ring.policies[rows], ring.values[rows])


def symmetries(game: Game, encoding: Encoding, moves: tuple[object, ...]) -> tuple[NDArray[np.int32], ...]:
    """For each symmetry, the identity first: the feature, and the policy's column, that each is read from.

    A move whose image has no column reads from the one past the last, which stands for an illegal move.
    """
    columns = {move_code: column for column, move_code in enumerate(encoding.move_codes)}
    features, policies = [np.arange(encoding.size, dtype=float)], [np.arange(len(columns))]
    for symmetry in [] if encoding.attributes else board_hints.symmetries(game):
        features.append(symmetry.of_planes(features[0].reshape(encoding.shape)).ravel())
        policies.append(np.full(len(columns), len(columns)))
        for move in moves:
            if code(move) in columns and (image := columns.get(code(symmetry.of_move(move)))) is not None:
                policies[-1][image] = columns[code(move)]
    return np.array(features, np.int32), np.array(policies, np.int32)
