"""Values as people read them."""

import math


def number(value: float) -> str:
    return f"{value:.0f}" if value == round(value, 0) and abs(value) < 1e15 else f"{value:.6g}"


def alike(estimate: float, low: float, high: float) -> tuple[str, ...]:
    """With as many decimals as show two digits of the interval."""
    width = high - low if 0 < high - low < math.inf else abs(estimate) / 10 or 1
    decimals = min(max(1 - math.floor(math.log10(min(width, 1e15))), 0), 9)
    return tuple(f"{round(value, decimals) + 0.0:.{decimals}f}" for value in (estimate, low, high))
