"""Gradient descent: lays the weights and the samples out for the kernel in `descent.py`, and runs it."""

from __future__ import annotations

import ctypes
import functools
import logging
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outplay.algorithms.hosting.arrays import attach
from outplay.compiler.emit import backend
from outplay.compiler.intrinsics.vectors import SUMS
from outplay.compiler.program import Program
from outplay.compiler.types.structs import Struct, point
from outplay.errors import ModelError
from outplay.learning import descent
from outplay.learning.checkpoint import Learner
from outplay.learning.descent import Bench, Pile
from outplay.learning.samples import Samples, words_for
from outplay.models import networks
from outplay.models.encodings import Encoding
from outplay.models.networks import Weights

BATCH, MOVE_BATCH = 512, 64
SAMPLES_A_CALL = 1 << 16
SMALL_WINDOW, MOST_GROWTH = 1_000_000, 8
"""With more samples to draw on, batches grow and the decay shrinks, each by the square root."""
LEARNING_RATE = 4e-3
LAST_RATE_SHARE = 0.03
WARM_UP_STEPS = 30
WEIGHT_DECAY, CORRECTING_DECAY = 0.2, 2.0
"""Most of what a good `evaluate` fails to foretell is luck, which a correction must not learn."""
AVERAGED_SHARE, MOST_AVERAGED = 1 / 16, 200
"""The weights that play are a running mean over so many of the latest steps, which evens out their noise."""
POLICY_WEIGHT = 0.05

_PARTS = {"raw": "weights", **{name: name for name in ("averaged", "first_moments", "second_moments")}}
"""Those of a `Learner`, with their fields in a `Bench`."""
_OUTPUTS = ("second", "value", "policy")

log = logging.getLogger("outplay")


@functools.cache
def _kernel(width: int) -> Callable[[int, int], int]:
    scratch = type("Scratch", (Struct,), {"_fields_": [("floats", ctypes.c_float * width)]})
    sized = type("Bench", (Bench,), {"width": width, "Scratch": scratch})

    def entry(bench: Any, _: Any) -> None:
        descent.run(bench)

    entry.__annotations__["bench"] = sized
    assembly = Program().translate([entry], Bench)
    return backend.load(assembly, lambda: log.info("Compiling the training")).entry(0)


class Fitter:
    def __init__(self, encoding: Encoding, width: int, symmetries: tuple[NDArray[np.int32], ...]) -> None:
        heads, values, moves = encoding.heads, encoding.values, len(encoding.move_codes)
        self._encoding, self._width, self._symmetries, self._run = encoding, width, symmetries, _kernel(width)
        self._outputs = heads * (SUMS + values + moves)
        first_small = 1 + encoding.size + self._outputs
        rows = first_small - (self._outputs + heads * values * SUMS) // -width
        self._bench = bench = Bench(
            size=encoding.size,
            words=words_for(encoding.size),
            heads=heads,
            values=values,
            moves=moves,
            is_duel=encoding.is_duel,
            first_small=first_small,
            row_count=rows,
            policy_weight=POLICY_WEIGHT,
        )
        for field, images in zip(("feature_images", "column_images"), symmetries, strict=True):
            point(bench, field, images.ctypes.data)
        self._sheets = {part: attach(bench, field, np.float32, rows, width) for part, field in _PARTS.items()}
        self._held = [
            attach(bench, "slopes", np.float32, rows, width),
            attach(bench, "is_touched", np.uint8, rows),
            attach(bench, "active", np.int64, encoding.size + 1, 2),
            attach(bench, "logits", np.float64, 1 << 15),
            *(attach(bench, field, np.int64, SUMS) for field in ("sums", "blames", "awake")),
        ]

    def _views(self, sheet: NDArray[np.float32]) -> Weights:
        """Each array of a network's weights, where it lies in a sheet of rows."""
        encoding, first_small = self._encoding, self._bench.first_small
        heads, small = encoding.heads, sheet[first_small:].reshape(-1)
        cuts = [SUMS, SUMS + encoding.values]
        matrices = sheet[1 + encoding.size : first_small].reshape(heads, -1, self._width).transpose(0, 2, 1)
        biases = small[: self._outputs].reshape(heads, -1)
        third = small[self._outputs :][: heads * encoding.values * SUMS].reshape(heads, -1, SUMS)
        return {
            "input.bias": sheet[0],
            "input.weight": sheet[1 : 1 + encoding.size],
            "third.weight": third.transpose(0, 2, 1),
            **{f"{n}.weight": a for n, a in zip(_OUTPUTS, np.split(matrices, cuts, axis=2), strict=True)},
            **{f"{n}.bias": a for n, a in zip(_OUTPUTS, np.split(biases, cuts, axis=1), strict=True)},
        }

    def fit(
        self,
        learner: Learner,
        rounds: list[Samples],
        samples: int,
        progress: float,
        dice: np.random.Generator,
    ) -> tuple[Learner, float, float]:
        """Train on about so many samples, more gently as `progress` nears 1. Also gives the two losses."""
        bench, window = self._bench, sum(map(len, rounds))
        growth = min(max(math.sqrt(window / SMALL_WINDOW), 1), MOST_GROWTH)
        bench.value_batch = round(BATCH * growth)
        steps, steps_a_call = max(round(samples / bench.value_batch), 1), SAMPLES_A_CALL // bench.value_batch
        for part, sheet in self._sheets.items():
            for name, array in self._views(sheet).items():
                array[:] = getattr(learner, part)[name]
        decay = (CORRECTING_DECAY if self._encoding.unit else WEIGHT_DECAY) / growth
        values, moves = (_Piles(rounds, part, len(self._symmetries[0])) for part in ("values", "moves"))
        bench.value_loss, bench.policy_loss, bench.move_batch = (
            0,
            0,
            round(MOVE_BATCH * growth) if moves.total else 0,
        )
        for first in range(0, steps, steps_a_call):
            bench.steps = min(steps - first, steps_a_call)
            arrays = {
                "paces": _paces(learner.steps + first + 1 + np.arange(bench.steps), progress, decay),
                "value_picks": values.picks(dice, bench.steps * bench.value_batch),
                "move_picks": moves.picks(dice, bench.steps * bench.move_batch),
            }
            for field, given in arrays.items():
                point(bench, field, given.ctypes.data)
            has_failed = self._run(ctypes.addressof(bench), ctypes.addressof(bench))
            if has_failed or not np.isfinite(self._sheets["raw"]).all():
                raise ModelError("training has diverged; the last checkpoint is kept")
        reach = {networks.REACH: learner.raw[networks.REACH]}
        parts = {
            part: {name: array.copy() for name, array in self._views(sheet).items()} | reach
            for part, sheet in self._sheets.items()
        }
        return (
            Learner(**parts, steps=learner.steps + steps),
            bench.policy_loss / steps,
            bench.value_loss / steps,
        )


def _paces(steps: NDArray[np.int64], progress: float, decay: float) -> NDArray[np.float64]:
    rate = LEARNING_RATE * max(1 - progress, LAST_RATE_SHARE) * np.minimum(steps / WARM_UP_STEPS, 1)
    unbiased = np.sqrt(1 - descent.SECOND_MEMORY**steps) / (1 - descent.FIRST_MEMORY**steps)
    shares = 1 / np.clip(AVERAGED_SHARE * steps, 1, MOST_AVERAGED)
    return np.stack([rate * unbiased, rate * decay, shares], axis=1)


class _Piles:
    """The `values` or the `moves` of some rounds. Their arrays are read where they lie."""

    def __init__(self, rounds: list[Samples], part: str, symmetries: int) -> None:
        self._piles, self._symmetries = (Pile * len(rounds))(), symmetries
        for pile, each in zip(self._piles, rounds, strict=True):
            table = getattr(each, part)
            for field, array in {**table, "graded": each.graded}.items():
                point(pile, field, array.ctypes.data)
            pile.graded_count, pile.widest = len(each.graded), table.get("columns", np.empty((0, 0))).shape[1]
        self._starts = np.cumsum([0, *(len(getattr(each, part)["movers"]) for each in rounds)])
        self.total = int(self._starts[-1])

    def picks(self, dice: np.random.Generator, count: int) -> NDArray[np.int64]:
        drawn = dice.integers(max(self.total, 1), size=count)
        piles = np.searchsorted(self._starts, drawn, side="right") - 1
        addresses = ctypes.addressof(self._piles) + piles * ctypes.sizeof(Pile)
        return np.stack(
            [addresses, drawn - self._starts[piles], dice.integers(self._symmetries, size=count)], 1
        )
