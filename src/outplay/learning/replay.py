"""The latest samples, in memory and on disk."""

from __future__ import annotations

import logging
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from outplay.compiler.intrinsics.leaves import code
from outplay.errors import ArgumentError, ModelError
from outplay.game import Game
from outplay.learning.checkpoint import Checkpoint
from outplay.learning.samples import Samples
from outplay.models.encodings import Encoding
from outplay.rules import board_hints, contract
from outplay.rules.features import UNIT

FOLDER = "samples"
RECENT_SHARE = 0.5
"""Batches come from this much of what was played, since the earliest games were the worst."""

log = logging.getLogger("outplay")


class Replay:
    def __init__(self, folder: Path, run: Checkpoint, most_bytes: int) -> None:
        self._folder, self._most_bytes, self._played = folder / FOLDER, most_bytes, run.latest.positions
        self._owner, last_round = run.owner, run.latest.round
        try:
            self._folder.mkdir(exist_ok=True)
        except OSError as error:
            raise ArgumentError(f"cannot keep samples in {self._folder}: {error.strerror}") from None
        self._rounds: dict[int, Samples] = {}
        names = (re.fullmatch(r"(\d{6,})\.safetensors", path.name) for path in self._folder.glob("*"))
        for number in sorted(int(name[1]) for name in names if name and int(name[1]) <= last_round):
            try:
                description, found = Samples.load(self._path(number))
            except ModelError as error:
                log.warning(f"Going on without some samples: {error}")
                continue
            if description.get("run") == run.owner and found.fit(run.best.encoding):
                self._rounds[number] = found

    def __len__(self) -> int:
        return sum(map(len, self._rounds.values()))

    def _path(self, number: int) -> Path:
        return self._folder / f"{number:06}.safetensors"

    def add(self, number: int, found: Samples) -> None:
        found.save(self._path(number), {"run": self._owner})
        self._played += len(found)
        self._rounds[number] = found
        while len(self._rounds) > 2 and self._can_spare(oldest := next(iter(self._rounds))):
            del self._rounds[oldest]
            self._path(oldest).unlink(missing_ok=True)

    def _can_spare(self, number: int) -> bool:
        is_full = sum(each.size for each in self._rounds.values()) > self._most_bytes
        return is_full or len(self) - len(self._rounds[number]) >= RECENT_SHARE * self._played

    @property
    def rounds(self) -> list[Samples]:
        return list(self._rounds.values())


def reach_of(found: Samples, size: int) -> NDArray[np.float32]:
    reach = np.ones(size, np.float32)
    reach[found.graded] = np.abs(found.values["amounts"]).max(axis=0, initial=UNIT) / UNIT
    return reach


def symmetries(game: Game, encoding: Encoding, moves: tuple[object, ...]) -> tuple[NDArray[np.int32], ...]:
    """For each symmetry, the identity first: where each feature goes, and each of the policy's columns.

    A move whose image has no column goes to -1.
    """
    columns = {move_code: column for column, move_code in enumerate(encoding.move_codes)}
    cells = np.arange(encoding.size).reshape(encoding.shape[0], -1)
    features, policies = [cells], [np.arange(len(columns))]
    has_cells = not encoding.attributes and contract.overrides(game, "hint_planes")
    for symmetry in board_hints.symmetries(game) if has_cells else []:
        features.append(cells.copy())
        features[-1][:, : len(symmetry.cells)] = cells[:, symmetry.cells]
        policies.append(np.full(len(columns), -1))
        for move in moves:
            if code(move) in columns:
                policies[-1][columns[code(move)]] = columns.get(code(symmetry.of_move(move)), -1)
    return np.array(features, np.int32).reshape(len(features), -1), np.array(policies, np.int32)
