"""Scores for two-player zero-sum games, as integers that compare, negate and step exactly.

A *rank* is a float's bits, rearranged to order like the float. A *score* is 128 bits wide:

    | win: +1, loss: -1, else 0 | rank of the payoff or estimate | plies: negative in a win |
      bit 82 and up               bits 16 to 79                    bits 0 to 15

So any win beats any estimate whatever their scales, and a larger margin comes before a quicker win.
"""

import math

from outplay.compiler.intrinsics.primitives import bits_float, float_bits, inline, low_word, wide
from outplay.compiler.types.structs import Wide

__kernel__ = True

PLY_BITS = 16
WIN = 1 << 82
DECIDED = 1 << 81
"""Wins are above this, and losses below its negative."""
INFINITE = 1 << 84
MAGNITUDE = (1 << 63) - 1


@inline
def rank_of(value: float) -> int:
    bits = float_bits(value)
    return bits if bits >= 0 else -(bits & MAGNITUDE)


@inline
def value_of(rank: int) -> float:
    return bits_float(rank) if rank >= 0 else -bits_float(-rank)


@inline
def estimate_score(value: float) -> Wide:
    return wide(rank_of(value)) << PLY_BITS


@inline
def estimate_of(score: Wide) -> float:
    """The estimate at or just below a score; infinite for a win or a loss."""
    if -DECIDED < score < DECIDED:
        return value_of(low_word(score >> PLY_BITS))
    return math.inf if score > 0 else -math.inf


@inline
def next_above(value: float) -> float:
    return value if value == math.inf else value_of(rank_of(value) + 1)


@inline
def next_below(value: float) -> float:
    return -next_above(-value)


@inline
def split(score: Wide) -> tuple[int, int, int]:
    """Its three parts, with the plies counted upwards."""
    side = 1 if score > DECIDED else -1 if score < -DECIDED else 0
    rest = score - side * WIN
    rank = low_word((rest + (1 << (PLY_BITS - 1))) >> PLY_BITS)
    return side, rank, abs(low_word((wide(rank) << PLY_BITS) - rest))


@inline
def shifted(score: Wide, plies: int) -> Wide:
    """The score with a win or loss put off by that many plies."""
    if score > DECIDED:
        return score - plies
    return score + plies if score < -DECIDED else score
