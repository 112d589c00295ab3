"""Fits weights to what self-play found, by damped Gauss-Newton steps."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]

NUDGE = 0.05
"""Of a weight's size. It is large enough to show through an `evaluate` that rounds."""
LOYALTY = 3.0
"""How many samples' worth of error it costs to move a weight by its own size."""
GAINS = np.geomspace(0.01, 30, 60)
SHRINKINGS = 4


def improved(
    estimate: Callable[[Vector], Vector],
    numbers: Vector,
    first: Vector,
    sizes: Vector,
    targets: Vector,
    is_duel: bool,
) -> Vector:
    """`estimate` gives a value for each target, less a draw's worth. `first` are the author's numbers."""
    now = estimate(numbers)
    if not (spread := float(np.abs(now).mean())):
        return numbers

    def guess(values: Vector, gain: float) -> Vector:
        return np.tanh(gain * values) if is_duel else gain * values

    # The weights keep their scale, which the author's other numbers may rely on.
    gain = min(GAINS / spread, key=lambda gain: float(np.square(guess(now, gain) - targets).sum()))
    errors = targets - guess(now, gain)
    nudges = np.diag(NUDGE * sizes)
    slopes = (
        np.stack([guess(estimate(numbers + nudge), gain) + errors - targets for nudge in nudges], axis=1)
        / NUDGE
    )
    loyalty = LOYALTY * float(np.square(errors).mean())
    damping = (loyalty + 1e-4 * np.square(slopes).sum() / len(numbers)) * np.eye(len(numbers))
    step = np.linalg.lstsq(
        slopes.T @ slopes + damping, slopes.T @ errors - loyalty * (numbers - first) / sizes
    )[0]
    for trial in (numbers + sizes * step / 2**shrinking for shrinking in range(SHRINKINGS)):
        if np.square(guess(estimate(trial), gain) - targets).sum() < np.square(errors).sum():
            return trial  # type: ignore[no-any-return]
    return numbers
