"""The scores on a tape, which `algorithms/common/scores.py` lays out, to and from Python's numbers."""

import math
import struct

from outplay.algorithms.common.scores import DECIDED, PLY_BITS, WIN
from outplay.result import Outcome


def split_score(score: int) -> tuple[float, Outcome | None, int]:
    """A score's value, whether it is a win or a loss, and after how many plies."""
    side = (score > DECIDED) - (score < -DECIDED)
    rest = score - side * WIN
    rank = (rest + (1 << PLY_BITS - 1)) >> PLY_BITS
    value = math.copysign(struct.unpack("=d", abs(rank).to_bytes(8, "little"))[0], rank or 1)
    return value, "win" if side > 0 else "loss" if side else None, abs((rank << PLY_BITS) - rest)


def estimate_score(value: float) -> int:
    rank = int.from_bytes(struct.pack("=d", abs(value)), "little")
    return (rank if value > 0 else -rank) << PLY_BITS
