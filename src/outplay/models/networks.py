"""The network in real numbers. Its arithmetic is written once, for NumPy and for JAX."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outplay.compiler.intrinsics.vectors import SUMS
from outplay.models.encodings import Encoding

WIDTH = 128
REACH = "input.reach"
"""For each feature, the largest amount that training has met. It is not trained."""

Weights = dict[str, NDArray[np.float32]]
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


def random_weights(encoding: Encoding, dice: np.random.Generator, width: int = WIDTH) -> Weights:
    """The last layers start near zero, so that the first games follow the search alone."""
    gains = {"input.weight": 1.4, "second.weight": 1.4, "third.weight": 0.1, "value.weight": 0.02}
    weights = {
        name: dice.normal(0, gains[name] / math.sqrt(shape[-2]), shape) if name in gains else np.zeros(shape)
        for name, shape in shapes(encoding, width).items()
    }
    return {name: array.astype(np.float32) for name, array in weights.items()}


def is_untrained(weights: Weights) -> bool:
    return not weights["input.bias"].any()


def units(arrays: Any, weights: dict[str, Any], inputs: Any) -> Any:
    """The first layer's. `arrays` is `numpy` or `jax.numpy`."""
    return arrays.maximum(inputs @ weights["input.weight"] + weights["input.bias"], 0)


def _layer(arrays: Any, weights: dict[str, Any], name: str, inputs: Any, heads: Any) -> Any:
    """`heads` has a row for each position, with a 1 for its own."""
    matrix, bias = weights[f"{name}.weight"], weights.get(f"{name}.bias")
    count, size, outputs = matrix.shape
    every = (inputs @ matrix.transpose(1, 0, 2).reshape(size, -1)).reshape(-1, count, outputs)
    return ((every if bias is None else every + bias) * heads[:, :, None]).sum(axis=1)


def values(arrays: Any, weights: dict[str, Any], first: Any, heads: Any, is_duel: bool) -> Any:
    second = arrays.maximum(_layer(arrays, weights, "second", first, heads), 0)
    total = _layer(arrays, weights, "third", second, heads) + _layer(arrays, weights, "value", first, heads)
    return arrays.tanh(total) if is_duel else total


def logits(arrays: Any, weights: dict[str, Any], first: Any, heads: Any) -> Any:
    return _layer(arrays, weights, "policy", first, heads)


def own_heads(arrays: Any, movers: Any, count: int) -> Any:
    return (movers[:, None] % count == arrays.arange(count)).astype("float32")
