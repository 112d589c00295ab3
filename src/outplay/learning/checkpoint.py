"""All that a training run needs to go on, and the folder that holds it."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from outplay.core import safe_files
from outplay.errors import ArgumentError
from outplay.learning.history import Round
from outplay.models import model, storage
from outplay.models.model import Model
from outplay.models.networks import Weights

FORMAT, FILE = "outplay-checkpoint", "checkpoint.safetensors"
_PARTS = ("raw", "averaged", "first_moments", "second_moments")


@dataclass(frozen=True)
class Learner:
    raw: Weights
    """What the optimiser works on."""
    averaged: Weights
    """What plays."""
    first_moments: Weights
    second_moments: Weights
    steps: int

    @staticmethod
    def starting_from(weights: Weights) -> Learner:
        zeros = {name: np.zeros_like(array) for name, array in weights.items()}
        return Learner(weights, weights, zeros, zeros, 0)


@dataclass
class Checkpoint:
    best: Model
    learner: Learner
    rounds: list[Round]
    seed: int

    @property
    def latest(self) -> Round:
        return self.rounds[-1] if self.rounds else Round()

    @property
    def owner(self) -> str:
        """Equal for two runs only if the samples of one can train the other."""
        return storage.checksum(json.dumps(model.describe(self.best.encoding)), {})[:16]

    def save(self, folder: Path) -> None:
        parts = {"best": self.best.arrays, **{part: getattr(self.learner, part) for part in _PARTS}}
        arrays = {f"{part}/{name}": a for part, weights in parts.items() for name, a in weights.items()}
        description = {
            "encoding": model.describe(self.best.encoding),
            **({"verdict": vars(self.best.verdict)} if self.best.verdict else {}),
            "steps": self.learner.steps,
            "seed": self.seed,
            "rounds": [vars(each) for each in self.rounds],
        }
        storage.write(folder / FILE, FORMAT, description, arrays)

    @staticmethod
    def load(folder: Path) -> Checkpoint:
        description, arrays = storage.read(folder / FILE, FORMAT)

        def part(name: str) -> Model:
            weights = {key.partition("/")[2]: a for key, a in arrays.items() if key.startswith(f"{name}/")}
            verdict = {key: description[key] for key in description if key == "verdict"}
            return model.rebuild(description["encoding"] | verdict, weights)

        with storage.making_sense_of(folder / FILE):
            raw, averaged, first, second = (part(name) for name in _PARTS)
            learner = Learner(
                raw.weights, averaged.weights, first.weights, second.weights, int(description["steps"])
            )
            if averaged.original is not None:  # its optimiser's state is for another network
                learner = Learner.starting_from(averaged.weights)
            rounds = [Round(**each) for each in description["rounds"]]
            return Checkpoint(part("best"), learner, rounds, int(description["seed"]))


@contextlib.contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Make the folder, and keep other training runs out of it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise ArgumentError(f"cannot train in {folder}: it is a file, not a folder") from None
    except OSError as error:
        raise ArgumentError(f"cannot train in {folder}: {error.strerror}") from None
    with safe_files.locked(folder / FILE, f"another training run is using {folder}"):
        yield
