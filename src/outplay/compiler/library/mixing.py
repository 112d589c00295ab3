"""Folds one word into another. It means the same as Python and as a kernel, whose integers wrap."""

from outplay.compiler.emit.inlining import Inlining

__kernel__ = True

BITS = 62
MASK = (1 << BITS) - 1


@Inlining.ALWAYS.mark
def step(path: int, key: int) -> int:
    mixed = ((path ^ path >> 31) + key) * 0x2545F4914F6CDD1D & MASK
    return (mixed ^ mixed >> 29) * 0x1B03738712FAD5C9 & MASK
