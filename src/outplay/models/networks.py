"""The two networks. Their arithmetic is written once, for NumPy and for JAX."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outplay.models.encodings import Encoding
from outplay.models.features import UNIT, WEIGHT_UNIT

WIDTH, DEPTH = 192, 3
SMALL_WIDTH = 128

Weights = dict[str, NDArray[np.float32]]
"""Each layer has a matrix, `NAME.weight`, shaped (inputs, outputs), and a vector, `NAME.bias`."""


def layer_sizes(encoding: Encoding, width: int, depth: int, small_width: int) -> dict[str, tuple[int, int]]:
    values = 1 if encoding.is_duel else encoding.identity.players
    return {
        "input": (encoding.size, width),
        **{f"hidden{number}": (width, width) for number in range(depth)},
        "policy": (width, len(encoding.move_codes)),
        "value": (width, values),
        "small.input": (encoding.size, small_width),
        "small.value": (small_width, values),
    }


def random_weights(encoding: Encoding, dice: np.random.Generator) -> Weights:
    """The last layers start near zero, so that the first games follow the search alone."""
    weights: Weights = {}
    for name, (inputs, outputs) in layer_sizes(encoding, WIDTH, DEPTH, SMALL_WIDTH).items():
        gain = 0.02 if name.endswith(("policy", "value")) else 0.7 if name.startswith("hidden") else 1.4
        weights[f"{name}.weight"] = dice.normal(0, gain / math.sqrt(inputs), (inputs, outputs)).astype("f4")
        weights[f"{name}.bias"] = np.zeros(outputs, np.float32)
    return weights


def is_untrained(weights: Weights) -> bool:
    return not weights["input.bias"].any()


def depth_of(weights: dict[str, Any]) -> int:
    return sum(name.startswith("hidden") for name in weights) // 2


def _layer(weights: dict[str, Any], name: str, inputs: Any) -> Any:
    outputs = inputs @ weights[f"{name}.weight"]
    outputs += weights[f"{name}.bias"]
    return outputs


def guide(arrays: Any, weights: dict[str, Any], inputs: Any, is_duel: bool) -> tuple[Any, Any]:
    """The policy's logits and the values. `arrays` is `numpy` or `jax.numpy`."""
    hidden = _layer(weights, "input", inputs)
    for number in range(depth_of(weights)):
        hidden += _layer(weights, f"hidden{number}", arrays.maximum(hidden, 0))
    hidden = arrays.maximum(hidden, 0)
    values = _layer(weights, "value", hidden)
    return _layer(weights, "policy", hidden), arrays.tanh(values) if is_duel else values


def small_value(arrays: Any, weights: dict[str, Any], inputs: Any, is_duel: bool) -> Any:
    values = _layer(weights, "small.value", arrays.maximum(_layer(weights, "small.input", inputs), 0))
    return arrays.tanh(values) if is_duel else values


@dataclass(frozen=True, eq=False)
class Guide:
    """The large network, as an evaluator for `puct`."""

    weights: Weights
    is_duel: bool
    temperature: float = 1.0

    def __call__(self, features: NDArray[np.float32]) -> tuple[Any, Any]:
        logits, values = guide(np, self.weights, features.reshape(len(features), -1), self.is_duel)
        logits -= logits.max(axis=1, keepdims=True)
        # Illegal moves are never trained, and may tower so far over the legal ones that 32 bits would give 0.
        return np.exp(logits / self.temperature, dtype=np.float64), values


def in_integers(weights: Weights, is_duel: bool) -> dict[str, NDArray[np.int32] | NDArray[np.int64]]:
    """The small network as `features.evaluate` reads it. Each row of outputs ends with its bias."""
    hidden_unit = UNIT * WEIGHT_UNIT
    outputs = np.vstack([weights["small.value.weight"], weights["small.value.bias"] * hidden_unit]).T
    outputs = np.vstack([outputs, -outputs]) if is_duel else outputs
    return {
        "_outplay_inputs": np.rint(weights["small.input.weight"] * WEIGHT_UNIT).astype(np.int32),
        "_outplay_biases": np.rint(weights["small.input.bias"] * hidden_unit).astype(np.int32),
        "_outplay_outputs": np.rint(outputs * WEIGHT_UNIT).astype(np.int64, order="C"),
    }
