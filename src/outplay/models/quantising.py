"""Lays a network out for kernels, in integers whose sums cannot overflow."""

from __future__ import annotations

import ctypes
import itertools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outplay.compiler.intrinsics.vectors import PARTS, SUMS
from outplay.compiler.types.structs import point
from outplay.game import Game
from outplay.models import networks
from outplay.models.encodings import Encoding, HashTable, slot_width
from outplay.models.networks import Weights
from outplay.rules import contract
from outplay.rules import features as f
from outplay.rules.network import BITBOARDS, CELLS, Network

LARGEST_UNIT = 32_000
LARGEST_SUM = (1 << 31) - (1 << 26)
"""The rest is for rounding."""
LONGEST_SPAN = 32
"""Of a number that gets a table."""
LINE = 64
GRAINS_A_UNIT = 256
"""At least half as many."""

_serials = itertools.count(1)


class Seer:
    """An encoding, with or without weights."""

    def __init__(
        self, encoding: Encoding, weights: Weights | None = None, orders_moves: bool = False
    ) -> None:
        self._encoding, self._weights = encoding, weights
        self.arrays: dict[str, tuple[NDArray[np.uint8], int]] = {}
        """By the network's field: its bytes, and how far into them it points."""
        self._network = network = Network(
            serial=next(_serials),
            size=encoding.size,
            orders_moves=orders_moves and bool(encoding.move_codes),
            unit=encoding.unit,
            grain=min(2.0 ** math.frexp(encoding.unit / GRAINS_A_UNIT)[1], 1),
        )
        self.address, self.has_weights = ctypes.addressof(network), weights is not None
        network.is_duel, network.centre, network.scale = encoding.is_duel, encoding.centre, encoding.scale
        actions = HashTable([(code, n) for n, code in enumerate(encoding.move_codes)], (f.EMPTY, f.EMPTY))
        self._attach("actions", actions.words, np.int64)
        slots = list(encoding.slot_table.words)
        if weights is not None:
            self._lay_out(weights, slots)
        self._attach("slots", [0] * f.SLOT_SIZE + slots, np.int64, f.SLOT_SIZE)
        network.action_mask = actions.mask
        network.slot_mask = (
            encoding.slot_table.mask
            if encoding.attributes
            else BITBOARDS
            if encoding.reads_bitboards
            else CELLS
        )

    def estimate(self, position: Game, player: int) -> float:
        """In real numbers, for the few that Python needs. The position is an observed one.

        A correction is left out, since real numbers might round it otherwise than a kernel does.
        """
        if self._encoding.unit:
            return contract.evaluate(position, player)
        assert self._weights is not None
        encoding, mover = self._encoding, max(position.player, 0)
        totals = networks.totals(self._weights, encoding.features_of_observed(position).ravel(), mover)
        total = float(totals[(player - mover) % len(totals)]) * (
            -1 if encoding.is_duel and player != mover else 1
        )
        return encoding.centre + encoding.scale * (math.tanh(total) if encoding.is_duel else total)

    def _attach(self, field: str, values: Any, dtype: Any, skipped: int = 0) -> None:
        """A vector that straddles two cache lines takes twice as long to read."""
        values = np.asarray(values)
        flat = (
            (np.rint(values) if np.dtype(dtype).kind != values.dtype.kind else values).astype(dtype).ravel()
        )
        room = np.zeros(flat.nbytes + LINE, np.uint8)
        start = -room.ctypes.data % LINE
        room[start : start + flat.nbytes] = flat.view(np.uint8)
        self.arrays[field] = room[start:], skipped * flat.itemsize
        point(self._network, field, room.ctypes.data + start + skipped * flat.itemsize)

    def _lay_out(self, weights: Weights, slots: list[int]) -> None:
        network, encoding = self._network, self._encoding
        w = {name: array.astype(np.float64) for name, array in weights.items()}
        rows, reach = _tables(w["input.weight"], slots) if encoding.attributes else _cells(w)
        scales = LARGEST_UNIT / np.maximum(np.abs(w["input.bias"]) + reach, 1e-3)
        self._attach("rows", rows * scales, np.int16)
        self._attach("biases", w["input.bias"] * scales, np.int16)

        second = w["second.weight"] / scales[:, None]
        second_scales = _fitting(second, w["second.bias"])
        heads, width, _ = second.shape
        pairs = (second * second_scales[:, None]).reshape(heads, width // 2, 2, SUMS)
        self._attach("second", pairs.transpose(0, 1, 3, 2), np.int16)
        in_parts = np.pad(w["second.bias"] * second_scales, ((0, 0), (0, (PARTS - 1) * SUMS)))
        self._attach("second_biases", in_parts, np.int32)
        third = w["third.weight"] / second_scales[:, :, None]
        third_scales = (1 << 24) / np.maximum(np.abs(third).max(axis=1), 1e-30)
        self._attach("third", (third * third_scales[:, None]).transpose(0, 2, 1), np.int32)

        direct = np.concatenate([w["value.weight"], w["policy.weight"]], axis=2) / scales[:, None]
        direct_scales = _fitting(direct, 0)
        self._attach("direct", (direct * direct_scales[:, None]).transpose(0, 2, 1), np.int16)
        deep = np.pad(1 / third_scales, ((0, 0), (0, len(encoding.move_codes))))
        biases = np.concatenate([w["value.bias"], w["policy.bias"]], axis=1)
        self._attach("outputs", np.stack([1 / direct_scales, deep, biases], axis=2), np.float64)
        network.has_weights, network.width, network.values = True, width, encoding.values
        network.head_size, network.head_step = direct.shape[2], int(heads > 1)


def _fitting(matrix: NDArray[np.float64], bias: Any) -> NDArray[np.float64]:
    """For each head and output, the largest scale at which its weights and any sum of theirs fit."""
    sizes = np.abs(matrix)
    by_sum = LARGEST_SUM / np.maximum(sizes.sum(axis=1) * (1 << 15) + np.abs(bias), 1e-9)
    return np.minimum(by_sum, LARGEST_UNIT / np.maximum(sizes.max(axis=1), 1e-15))  # type: ignore[no-any-return]


def _cells(weights: dict[str, NDArray[np.float64]]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The first layer's rows, and how far they could move each unit."""
    matrix = weights["input.weight"]
    reach = np.maximum(weights[networks.REACH], 1) @ np.abs(matrix)
    return np.vstack([np.zeros_like(matrix[:1]), matrix]), reach


def _tables(matrix: NDArray[np.float64], slots: list[int]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Likewise, with a row more for each value of a small number. Each slot is told where those are."""
    blocks, reach = [np.zeros_like(matrix[:1]), matrix], np.zeros(matrix.shape[1])
    count = 1 + len(matrix)
    for slot in range(0, len(slots), f.SLOT_SIZE):
        low, span, first, buckets, bits = slots[slot + f.LOW : slot + f.BITS + 1]
        if bits or span > LONGEST_SPAN:
            own = np.abs(matrix[first : first + slot_width(span, buckets, bits)])
            sized = buckets > 0 and span >= f.LEAST_MEASURED
            reach += own[:buckets].max(axis=0, initial=0) + own[buckets:].sum(axis=0)
            reach += f.FARTHEST * own[buckets] if sized else 0
            slots[slot + f.IS_WIDE] = True
        elif buckets:
            lowest, highest = (
                (low - span, low + f.FARTHEST * span) if span >= f.LEAST_MEASURED else (low, low + span - 1)
            )
            parts = np.array([list(f.of_size(slots, slot, number)) for number in range(lowest, highest + 1)])
            blocks.append((matrix[parts[:, :, 0]] * parts[:, :, 1:] / f.UNIT).sum(axis=1))
            slots[slot + f.TABLE : slot + f.HIGHEST + 1] = count, lowest, highest
            count, reach = count + len(parts), reach + np.abs(blocks[-1]).max(axis=0)
    return np.vstack(blocks), reach
