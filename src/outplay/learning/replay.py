"""The latest samples, in memory and on disk, and batches drawn from them."""

from __future__ import annotations

import logging
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from outplay.compiler.intrinsics.leaves import code
from outplay.errors import ArgumentError, ModelError
from outplay.game import Game
from outplay.learning import samples
from outplay.learning.samples import Samples, Table
from outplay.models.encodings import Encoding
from outplay.rules import board_hints
from outplay.rules.features import UNIT

FOLDER = "samples"
RECENT_SHARE = 0.5
"""Batches come from this much of what was played, since the earliest games were the worst."""

log = logging.getLogger("outplay")


class Replay:
    def __init__(self, folder: Path, owner: str, most_bytes: int, last_round: int, played: int) -> None:
        """`owner` tells this run's files from those that another left."""
        self._folder, self._owner, self._most_bytes, self._played = folder / FOLDER, owner, most_bytes, played
        try:
            self._folder.mkdir(exist_ok=True)
        except OSError as error:
            raise ArgumentError(f"cannot keep samples in {self._folder}: {error.strerror}") from None
        self._rounds: dict[int, Samples] = {}
        self.graded = np.zeros(0, np.int32)
        names = (re.fullmatch(r"(\d{6,})\.safetensors", path.name) for path in self._folder.glob("*"))
        for number in sorted(int(name[1]) for name in names if name and int(name[1]) <= last_round):
            try:
                description, found = Samples.load(self._path(number))
            except ModelError as error:
                log.warning(f"Going on without some samples: {error}")
                continue
            if description.get("run") == owner:
                self._keep(number, found)

    def __len__(self) -> int:
        return sum(map(len, self._rounds.values()))

    def _path(self, number: int) -> Path:
        return self._folder / f"{number:06}.safetensors"

    def add(self, number: int, found: Samples) -> None:
        found.save(self._path(number), {"run": self._owner})
        self._played += len(found)
        self._keep(number, found)
        while len(self._rounds) > 2 and self._can_spare(oldest := next(iter(self._rounds))):
            del self._rounds[oldest]
            self._path(oldest).unlink(missing_ok=True)

    def _keep(self, number: int, found: Samples) -> None:
        self._rounds[number], self.graded = found, np.union1d(self.graded, found.graded)

    def _can_spare(self, number: int) -> bool:
        is_full = sum(each.size for each in self._rounds.values()) > self._most_bytes
        return is_full or len(self) - len(self._rounds[number]) >= RECENT_SHARE * self._played

    def draw(self, dice: np.random.Generator, part: str, *shape: int) -> Table | None:
        """From the samples' `values` or `moves`. None if there are none."""
        tables = [(getattr(each, part), each.graded) for each in self._rounds.values()]
        sizes = np.array([len(table["movers"]) for table, _ in tables])
        if not sizes.sum():
            return None
        counts = dice.multinomial(total := int(np.prod(shape)), sizes / sizes.sum())
        drawn = [
            samples.regraded(samples.rows_of(table, dice.integers(size, size=count)), graded, self.graded)
            for (table, graded), size, count in zip(tables, sizes, counts, strict=True)
            if count
        ]
        return samples.rows_of(samples.stacked(drawn), dice.permutation(total).reshape(shape))


def reach_of(found: Samples, size: int) -> NDArray[np.float32]:
    reach = np.ones(size, np.float32)
    reach[found.graded] = np.abs(found.values["amounts"]).max(axis=0, initial=UNIT) / UNIT
    return reach


def symmetries(game: Game, encoding: Encoding, moves: tuple[object, ...]) -> tuple[NDArray[np.int32], ...]:
    """For each symmetry, the identity first: where each feature goes, and each of the policy's columns.

    A move whose image has no column goes to -1, and so does the column -1 itself.
    """
    columns = {move_code: column for column, move_code in enumerate(encoding.move_codes)}
    cells = np.arange(encoding.size, dtype=float)
    features, policies = [cells], [np.array([*range(len(columns)), -1])]
    for symmetry in [] if encoding.attributes else board_hints.symmetries(game):
        features.append(np.argsort(symmetry.of_planes(cells.reshape(encoding.shape)).ravel()))
        policies.append(np.full(len(columns) + 1, -1))
        for move in moves:
            if code(move) in columns:
                policies[-1][columns[code(move)]] = columns.get(code(symmetry.of_move(move)), -1)
    return np.array(features, np.int32), np.array(policies, np.int32)
