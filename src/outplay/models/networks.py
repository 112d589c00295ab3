"""The network in real numbers."""

import math

import numpy as np
from numpy.typing import NDArray

from outplay.compiler.intrinsics.vectors import SUMS
from outplay.models.encodings import Encoding
from outplay.rules.network import USUAL_WIDTH

REACH = "input.reach"
"""For each feature, the largest amount that training has met. It is not trained."""

Floats = NDArray[np.float32]
Weights = dict[str, Floats]
"""Each layer has `NAME.weight`, shaped (inputs, outputs), and `NAME.bias`. Later ones have a head's first."""


def shapes(encoding: Encoding, width: int) -> dict[str, tuple[int, ...]]:
    heads, values, moves = encoding.heads, encoding.values, len(encoding.move_codes)
    return {
        "input.weight": (encoding.size, width),
        "input.bias": (width,),
        REACH: (encoding.size,),
        "second.weight": (heads, width, SUMS),
        "second.bias": (heads, SUMS),
        "third.weight": (heads, SUMS, values),
        "value.weight": (heads, width, values),
        "value.bias": (heads, values),
        "policy.weight": (heads, width, moves),
        "policy.bias": (heads, moves),
    }


def random_weights(encoding: Encoding, dice: np.random.Generator, width: int = USUAL_WIDTH) -> Weights:
    """The last layers start near zero, so that the first games follow the search alone."""
    gains = {"input.weight": 1.4, "second.weight": 1.4, "third.weight": 0.1, "value.weight": 0.02}
    weights = {
        name: dice.normal(0, gains[name] / math.sqrt(shape[-2]), shape) if name in gains else np.zeros(shape)
        for name, shape in shapes(encoding, width).items()
    }
    return {name: array.astype(np.float32) for name, array in weights.items()}


def is_untrained(weights: Weights) -> bool:
    return not weights["input.bias"].any()


def units(weights: Weights, features: Floats) -> Floats:
    """The first layer's."""
    return np.maximum(features @ weights["input.weight"] + weights["input.bias"], 0)


def layer(weights: Weights, name: str, inputs: Floats, mover: int) -> Floats:
    head = mover % len(matrices := weights[f"{name}.weight"])
    return inputs @ matrices[head] + (0 if name == "third" else weights[f"{name}.bias"][head])  # type: ignore[no-any-return]


def totals(weights: Weights, features: Floats, mover: int) -> Floats:
    """The values, the mover's first. A duel's one is yet to go through `tanh`."""
    first = units(weights, features)
    second = np.maximum(layer(weights, "second", first, mover), 0)
    return layer(weights, "third", second, mover) + layer(weights, "value", first, mover)
