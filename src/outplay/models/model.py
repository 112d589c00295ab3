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

from outplay.compiler.intrinsics.vectors import LANES
from outplay.compiler.library.mixing import BITS, MASK
from outplay.errors import ModelError
from outplay.game import Game
from outplay.models import networks, storage, version_1
from outplay.models.behaviour import Behaviour
from outplay.models.encodings import Encoding, slot_width
from outplay.models.identity import Identity
from outplay.models.quantising import Seer
from outplay.rules import contract, hints
from outplay.rules.network import MOST_BITBOARDS, WIDEST

FORMAT, FILE = "outplay-model", "model.safetensors"
UNUSED, DEEP, SELECTIVE, GUIDED = CHOICES = "none", "full", "selective", "puct"
"""How `auto` may use a model: not at all, in the usual search, in that with pruning, or in `puct`."""


@dataclass(frozen=True)
class Verdict:
    """How the best use of a model fared against the untrained default, at equal time."""

    search: str
    score: float
    low: float
    high: float
    """The 95% interval."""
    games: int
    seconds: float
    """For each move."""
    is_used: bool


@dataclass(frozen=True, eq=False)
class Model:
    encoding: Encoding
    weights: networks.Weights = dataclasses.field(repr=False)
    verdict: Verdict | None = None
    """None until a run has been trained to its end."""
    original: networks.Weights | None = dataclasses.field(default=None, repr=False)
    """The arrays of a model in format version 1."""

    def check(self, game: Game) -> None:
        contract.check_game(game)
        self.encoding.check(game)

    @property
    def is_used(self) -> bool:
        """By `auto`, where no depth is given."""
        return self.verdict is None or self.verdict.is_used

    @property
    def gives_payoffs(self) -> bool:
        """Otherwise it corrects `evaluate`, and keeps to that one's units."""
        return not self.encoding.unit

    def choice(self, game: Game) -> str:
        if self.verdict is None:
            return GUIDED if hints.asks_for_mcts(game) else SELECTIVE if self.encoding.is_duel else DEEP
        return self.verdict.search if self.verdict.is_used else UNUSED

    @functools.cached_property
    def digest(self) -> str:
        return storage.checksum(json.dumps(self.description), self.arrays)[:16]

    @property
    def description(self) -> dict[str, Any]:
        return describe(self.encoding) | ({"verdict": vars(self.verdict)} if self.verdict else {})

    @property
    def arrays(self) -> networks.Weights:
        return self.original or self.weights

    @property
    def guide(self) -> version_1.Guide | None:
        return None if self.original is None else version_1.Guide(self.original, self.encoding.is_duel)

    @functools.cached_property
    def seer(self) -> Seer:
        return Seer(self.encoding, self.weights)

    @functools.cached_property
    def ordering_seer(self) -> Seer:
        return Seer(self.encoding, self.weights, orders_moves=self.original is None)

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def save(self, folder: Path) -> None:
        version = storage.VERSION if self.original is None else 1
        storage.write(folder / FILE, FORMAT, self.description, self.arrays, version)


def describe(encoding: Encoding) -> dict[str, Any]:
    fields = {field.name: getattr(encoding, field.name) for field in dataclasses.fields(encoding)}
    del fields["moves"], fields["behaviour"]
    if not encoding.unit:
        del fields["unit"]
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
        unit=float(description.get("unit", 0)),
    )
    _check_encoding(encoding)
    original = weights if "small.input.bias" in weights else None
    if original is not None:
        _check_weights(version_1.shapes(encoding, original), original)
        weights = version_1.migrated(encoding, original)
    if (width := len(weights["input.bias"])) % LANES or not 0 < width <= WIDEST:
        raise ValueError("the first layer has the wrong width")
    _check_weights(networks.shapes(encoding, width), weights)
    verdict = Verdict(**description["verdict"]) if "verdict" in description else None
    if verdict is not None and verdict.search not in CHOICES:
        raise ValueError("its search is unknown")
    return Model(encoding, weights, verdict, original)


def _check_encoding(encoding: Encoding) -> None:
    for path, low, span, first, buckets, bits in encoding.slots:
        is_inside = 0 <= first <= encoding.size - slot_width(span, buckets, bits)
        is_small = 0 <= buckets <= span and 1 <= span < 1 << 32 and abs(low) <= MASK
        if not (is_inside and is_small and 0 <= bits <= BITS and 0 <= path <= MASK):
            raise ValueError("a feature is out of range")
    if not all(0 <= code <= MASK for code in encoding.move_codes):
        raise ValueError("a move is out of range")
    if not (math.isfinite(encoding.centre) and 0 < encoding.scale < math.inf and min(encoding.shape) > 0):
        raise ValueError("a scale is out of range")
    if not 0 <= encoding.unit < math.inf or (encoding.unit and not encoding.is_duel):
        raise ValueError("its unit is out of range")
    if encoding.reads_bitboards and (
        encoding.shape[0] > MOST_BITBOARDS or encoding.shape[1] != 64 or encoding.attributes
    ):
        raise ValueError("its bitboards are out of range")
    if encoding.is_duel and encoding.identity.players != 2:
        raise ValueError("a duel has two players")


def _check_weights(shapes: dict[str, tuple[int, ...]], weights: storage.Arrays) -> None:
    for part, shape in shapes.items():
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
