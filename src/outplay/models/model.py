"""A trained model, and its file."""

from __future__ import annotations

import dataclasses
import functools
import json
import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from outplay.compiler.library.mixing import BITS, MASK
from outplay.errors import ModelError
from outplay.game import Game
from outplay.models import networks, storage
from outplay.models.behaviour import Behaviour
from outplay.models.encodings import Encoding, slot_width
from outplay.models.identity import Identity
from outplay.rules import contract

FORMAT, FILE = "outplay-model", "model.safetensors"
PLAYING_TEMPERATURE = 1.4
"""Flatter priors than self-play's let a longer search find what the policy overlooks."""


@dataclass(frozen=True, eq=False)
class Model:
    encoding: Encoding
    weights: networks.Weights = dataclasses.field(repr=False)

    def check(self, game: Game) -> None:
        contract.check_game(game)
        self.encoding.check(game)

    @functools.cached_property
    def digest(self) -> str:
        return storage.checksum(json.dumps(describe(self.encoding)), self.weights)[:16]

    @property
    def guide(self) -> networks.Guide:
        return networks.Guide(self.weights, self.encoding.is_duel, PLAYING_TEMPERATURE)

    def evaluating(self, game: Game) -> Game:
        """A copy of the game whose `evaluate` is the small network."""
        return self.encoding.observed(game, self._small_network)

    @functools.cached_property
    def _small_network(self) -> dict[str, Any]:
        return networks.in_integers(self.weights, self.encoding.is_duel)

    def save(self, folder: Path) -> None:
        storage.write(folder / FILE, FORMAT, describe(self.encoding), self.weights)


def describe(encoding: Encoding) -> dict[str, Any]:
    fields = {field.name: getattr(encoding, field.name) for field in dataclasses.fields(encoding)}
    del fields["moves"], fields["behaviour"]
    sample = {} if encoding.behaviour is None else {"behaviour": encoding.behaviour.describe()}
    return fields | {"identity": dataclasses.asdict(encoding.identity)} | sample


def rebuild(description: dict[str, Any], weights: storage.Arrays) -> Model:
    """Compiled code trusts these sizes, so they are checked. Call it within `storage.making_sense_of`."""
    about = description["identity"]
    encoding = Encoding(
        Identity(
            str(about["name"]),
            int(about["players"]),
            dict(about["parameters"]),
            dict(about["extents"]),
            about["planes"] and list(about["planes"]),
        ),
        tuple(map(int, description["shape"])),
        tuple(map(str, description["attributes"])),
        tuple(tuple(map(int, slot)) for slot in description["slots"]),  # type: ignore[misc]
        tuple(map(int, description["move_codes"])),
        bool(description["is_duel"]),
        bool(description["has_chance"]),
        float(description["centre"]),
        float(description["scale"]),
        behaviour=Behaviour.rebuild(description["behaviour"]) if "behaviour" in description else None,
    )
    _check_encoding(encoding)
    _check_weights(encoding, weights)
    return Model(encoding, weights)


def _check_encoding(encoding: Encoding) -> None:
    for path, low, span, first, buckets, bits in encoding.slots:
        is_inside = 0 <= first <= encoding.size - slot_width(span, buckets, bits)
        is_small = 0 <= buckets <= span and 1 <= span < 1 << 32 and abs(low) <= MASK
        if not (is_inside and is_small and 0 <= bits <= BITS and 0 <= path <= MASK):
            raise ValueError("a feature is out of range")
    if not encoding.move_codes or not all(0 <= code <= MASK for code in encoding.move_codes):
        raise ValueError("a move is out of range")
    if not (math.isfinite(encoding.centre) and 0 < encoding.scale < math.inf and min(encoding.shape) > 0):
        raise ValueError("a scale is out of range")
    if encoding.is_duel and encoding.identity.players != 2:
        raise ValueError("a duel has two players")


def _check_weights(encoding: Encoding, weights: storage.Arrays) -> None:
    widths = len(weights["input.bias"]), networks.depth_of(weights), len(weights["small.input.bias"])
    for name, (inputs, outputs) in networks.layer_sizes(encoding, *widths).items():
        for part, shape in ((f"{name}.weight", (inputs, outputs)), (f"{name}.bias", (outputs,))):
            if weights[part].shape != shape or weights[part].dtype != np.float32:
                raise ValueError(f"{part} has the wrong shape or type")
            if not np.isfinite(weights[part]).all():
                raise ValueError(f"{part} is not finite")


def load_model(place: str | os.PathLike[str]) -> Model:
    """From the folder of a training run, or from its model file."""
    if not os.fspath(place).strip():
        raise ModelError("the model's path is empty")
    path = Path(os.path.expanduser(place))
    try:
        if path.is_dir() and not (path := path / FILE).exists():
            raise ModelError(f"there is no {FILE} in {place}; `outplay train GAME --out {place}` makes one")
        status = path.stat()
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot read the model {place}: {getattr(error, 'strerror', error)}") from None
    if not path.is_file():
        raise ModelError(f"cannot read the model {place}: it is not an ordinary file")
    return _read(path, (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@functools.lru_cache(maxsize=8)
def _read(path: Path, stamp: tuple[int, ...]) -> Model:
    """The stamp changes with the file, and is only there for the cache."""
    description, weights = storage.read(path, FORMAT)
    with storage.making_sense_of(path):
        return rebuild(description, weights)
