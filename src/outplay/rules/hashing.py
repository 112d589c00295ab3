"""The hashes of kernels, whose integers wrap at 64 bits."""

from outplay.compiler.intrinsics.primitives import inline, multiply_high

__kernel__ = True


@inline
def mix(key: int) -> int:
    key = (key ^ ((key >> 32) & 0xFFFFFFFF)) * 0xD6E8FEB86659FD93
    key = (key ^ ((key >> 32) & 0xFFFFFFFF)) * 0xD6E8FEB86659FD93
    return key ^ ((key >> 32) & 0xFFFFFFFF)


@inline
def absorb(total: int, word: int) -> int:
    """One step of a hash: fold the two halves of a 128-bit product."""
    mixed = total ^ word ^ 0xA0761D6478BD642F
    return multiply_high(mixed, 0xE7037ED1A0B428DB) ^ (mixed * 0xE7037ED1A0B428DB)
