"""The memory of a forest, and the passing of its batches through an evaluator."""

from __future__ import annotations

import contextlib
import ctypes
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outplay.algorithms.hosting.findings import steps_of
from outplay.algorithms.hosting.job import Job
from outplay.algorithms.puct.forest import Forest, PuctSearch, Tree
from outplay.compiler.types.structs import Struct, address_in, point
from outplay.errors import ModelError, ModelWarning
from outplay.models.encodings import Encoding
from outplay.models.features import UNIT
from outplay.rules.node import MAX_PLIES
from outplay.rules.workspace import Region, Steps

Evaluator = Callable[[NDArray[np.float32]], Any]
ASKER = 2
"""The column of a `Leaf` that names its network."""


class Batches:
    def __init__(self, job: Job, search: PuctSearch, forest: Forest, encoding: Encoding, room: int) -> None:
        self._job, self.forest, self._encoding = job, forest, encoding
        self._held: list[Region] = []
        forest.is_duel, forest.has_chance = encoding.is_duel, encoding.has_chance
        forest.centre, forest.scale = encoding.centre, encoding.scale
        forest.inputs, forest.actions, forest.room = encoding.size, len(encoding.move_codes), room
        self._leaves = self.attach(forest, "leaves", np.int64, room, 3)
        self._features = self.attach(forest, "features", np.int16, room, *encoding.shape)
        self._priors = self.attach(forest, "priors", np.float64, room, forest.actions)
        self._estimates = self.attach(forest, "estimates", np.float64, room, job.game.players)
        self.attach(forest, "values", np.float64, job.game.players)
        search.forest, search.nodes = ctypes.addressof(forest), 0
        job.session.line_to_root = self._line

    def reserve(self, size: int) -> Region:
        """Memory that costs nothing until it is touched."""
        self._held.append(Region(max(size, 1)))
        return self._held[-1]

    def attach(self, record: Struct, field: str, dtype: Any, *shape: int) -> NDArray[Any]:
        count = int(np.prod(shape))
        region = self.reserve(count * np.dtype(dtype).itemsize)
        point(record, field, region.address)
        return np.frombuffer(region.memory, dtype, count).reshape(shape)

    def equip(self, tree: Tree, size: int, longest_game: int = 0) -> None:
        parts = {
            "sums": 8 * self._job.game.players,
            "position": self._job.session.slot_size,
            "line": 4 * (longest_game + MAX_PLIES + 2),
            "start": size,
        }
        address, tree.size = self.reserve(sum(parts.values())).address, size
        for field, length in parts.items():
            point(tree, field, address)
            address += length

    def _line(self) -> Steps:
        tree = Tree.from_address(self.forest.current)
        line = (ctypes.c_int32 * tree.length).from_address(address_in(tree, "line"))
        return steps_of(line)

    def answer(self, *evaluators: Evaluator) -> None:
        """Evaluate the leaves that wait, each by the network that it asks for."""
        count = self.forest.count
        inputs = np.multiply(self._features[:count], 1 / UNIT, dtype=np.float32)
        self._features[:count] = 0
        if len(evaluators) == 1:
            self._store(slice(count), count, evaluators[0](inputs))
            return
        for number, evaluator in enumerate(evaluators):
            if len(rows := np.flatnonzero(self._leaves[:count, ASKER] == number)):
                self._store(rows, len(rows), evaluator(inputs[rows]))

    def _store(self, rows: Any, count: int, answer: Any) -> None:
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise ModelError(f"a model must return a pair (priors, values), not a {type(answer).__name__}")
        priors, values = map(_as_array, answer)
        if priors.shape != (wanted := (count, self.forest.actions)):
            raise ModelError(
                f"the model's priors have the shape {priors.shape}, not {wanted}: "
                "a row for each position, and a column for each of outplay.encoding(game).moves"
            )
        game = self._job.game
        has_one_value = game.players == 1 or (game.players == 2 and game.zero_sum)
        if values.shape in ((count,), (count, 1)) and has_one_value:
            values = values.reshape(count, 1) * (1, -1)[: game.players]
        elif values.shape != (count, game.players):
            wanted = (count, 1 if has_one_value else game.players)
            raise ModelError(f"the model's values have the shape {values.shape}, not {wanted}")
        self._priors[rows], self._estimates[rows] = priors, values

    def warn(self) -> None:
        """Of what the kernel noticed in the answers."""
        if self.forest.bad_priors:
            message = "the model's priors for the legal moves were all zero, negative or not finite"
            warnings.warn(f"{message}; equal ones were used instead", ModelWarning, stacklevel=1)
        if self.forest.bad_values:
            warnings.warn(
                "the model's values were not finite; 0 was used instead", ModelWarning, stacklevel=1
            )


def _as_array(part: Any) -> NDArray[Any]:
    if hasattr(part, "detach"):  # a PyTorch tensor, which may be on a GPU or carry gradients
        part = part.detach().cpu().double()
    with contextlib.suppress(ValueError):
        if (array := np.asarray(part)).dtype.kind in "biuf":
            return array
    raise ModelError(f"a model must return arrays of numbers, not {part!r:.60}")
