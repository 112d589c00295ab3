"""Passes batches of leaves through a callable."""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outplay.algorithms.hosting.arrays import attach
from outplay.algorithms.puct.tree import Batch
from outplay.errors import ModelError, ModelWarning
from outplay.game import Game
from outplay.models.encodings import Encoding
from outplay.rules.features import UNIT

Evaluator = Callable[[NDArray[np.float32]], Any]
ROOM = 16


class Batches:
    def __init__(self, game: Game, encoding: Encoding, evaluator: Evaluator) -> None:
        self._game, self._evaluator = game, evaluator
        self.batch = batch = Batch(room=ROOM, inputs=encoding.size, actions=len(encoding.move_codes))
        self._branches = attach(batch, "branches", np.int64, ROOM)
        self._features = attach(batch, "features", np.int16, ROOM, *encoding.shape)
        self._priors = attach(batch, "priors", np.float64, ROOM, batch.actions)
        self._estimates = attach(batch, "estimates", np.float64, ROOM, game.players)

    def answer(self) -> None:
        count = self.batch.count
        inputs = np.multiply(self._features[:count], 1 / UNIT, dtype=np.float32)
        self._store(count, self._evaluator(inputs))

    def _store(self, count: int, answer: Any) -> None:
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise ModelError(f"a model must return a pair (priors, values), not a {type(answer).__name__}")
        priors, values = map(_as_array, answer)
        if priors.shape != (wanted := (count, self.batch.actions)):
            raise ModelError(
                f"the model's priors have the shape {priors.shape}, not {wanted}: "
                "a row for each position, and a column for each of outplay.encoding(game).moves"
            )
        game = self._game
        has_one_value = game.players == 1 or (game.players == 2 and game.zero_sum)
        if values.shape in ((count,), (count, 1)) and has_one_value:
            values = values.reshape(count, 1) * (1, -1)[: game.players]
        elif values.shape != (count, game.players):
            wanted = (count, 1 if has_one_value else game.players)
            raise ModelError(f"the model's values have the shape {values.shape}, not {wanted}")
        self._priors[:count], self._estimates[:count] = priors, values

    def warn(self) -> None:
        """Of what the kernel noticed in the answers."""
        if self.batch.bad_priors:
            message = "the model's priors for the legal moves were all zero, negative or not finite"
            warnings.warn(f"{message}; equal ones were used instead", ModelWarning, stacklevel=1)
        if self.batch.bad_values:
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
