"""Help for writing `hint_key`."""

import random
from typing import Any

from outplay.errors import ArgumentError


def zobrist(*shape: int, seed: int = 0) -> tuple[Any, ...]:
    """Nested tuples of random 63-bit numbers, the same on every run.

    `zobrist(2, 9)[player][cell]` gives a number to XOR into a key when that cell is filled or emptied.
    """
    if not shape or not all(isinstance(length, int) and length >= 0 for length in shape):
        raise ArgumentError(f"zobrist needs one length for each dimension, not {shape!r}")
    dice = random.Random(f"{seed} {shape}")

    def table(lengths: tuple[int, ...]) -> Any:
        return tuple(table(lengths[1:]) for _ in range(lengths[0])) if lengths else dice.getrandbits(63)

    return table(shape)  # type: ignore[no-any-return]
