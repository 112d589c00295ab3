"""Reads the two networks of a model in format version 1."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outplay.compiler.intrinsics.vectors import LANES
from outplay.models import networks
from outplay.models.encodings import Encoding
from outplay.models.networks import Weights

TEMPERATURE = 1.4
ASSUMED_REACH = 2


def shapes(encoding: Encoding, weights: Weights) -> dict[str, tuple[int, ...]]:
    width, small = len(weights["input.bias"]), len(weights["small.input.bias"])
    layers = {
        "input": (encoding.size, width),
        **dict.fromkeys(_hidden(weights), (width, width)),
        "policy": (width, len(encoding.move_codes)),
        "value": (width, encoding.values),
        "small.input": (encoding.size, small),
        "small.value": (small, encoding.values),
    }
    return {
        f"{name}.{part}": size[part == "bias" :]
        for name, size in layers.items()
        for part in ("weight", "bias")
    }


def _hidden(weights: Weights) -> list[str]:
    return [f"hidden{number}" for number in range(sum(name.startswith("hidden") for name in weights) // 2)]


def migrated(encoding: Encoding, old: Weights) -> Weights:
    """The small network, with the same values. Its second layer has no say until it is trained."""
    width = len(old["small.input.bias"])
    weights = networks.random_weights(encoding, np.random.default_rng(0), -(-width // LANES) * LANES)
    weights["third.weight"][:], weights["value.weight"][:], weights[networks.REACH][:] = 0, 0, ASSUMED_REACH
    weights["input.weight"][:, :width], weights["input.bias"][:width] = (
        old["small.input.weight"],
        old["small.input.bias"],
    )
    weights["value.weight"][:, :width], weights["value.bias"][:] = (
        old["small.value.weight"],
        old["small.value.bias"],
    )
    return weights


@dataclass(frozen=True, eq=False)
class Guide:
    """The large network, as a callable for `puct`."""

    weights: Weights
    is_duel: bool

    def _layer(self, name: str, inputs: Any) -> Any:
        return inputs @ self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

    def __call__(self, features: NDArray[np.float32]) -> tuple[Any, Any]:
        hidden = self._layer("input", features.reshape(len(features), -1))
        for name in _hidden(self.weights):
            hidden += self._layer(name, np.maximum(hidden, 0))
        logits, values = (self._layer(name, np.maximum(hidden, 0)) for name in ("policy", "value"))
        logits -= logits.max(axis=1, keepdims=True)
        # Illegal moves are never trained, and may tower so far over the legal ones that 32 bits would give 0.
        return np.exp(logits / TEMPERATURE, dtype=np.float64), np.tanh(values) if self.is_duel else values
