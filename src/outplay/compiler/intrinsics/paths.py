"""The arithmetic of `leaves`. It means the same as Python and as a kernel, whose integers wrap."""

from collections.abc import Iterator

from outplay.compiler.intrinsics.primitives import inline
from outplay.compiler.library.mixing import BITS, MASK, step
from outplay.compiler.types.structs import Wide

__kernel__ = True

ROOT = 1
ABSENT, UPPER, REAL, SHAPE = MASK, MASK - 1, MASK - 2, MASK - 3
"""Steps that no index takes: to None, to the rest of a long integer, to a float, and to a length."""
FRACTION, PLACE = MASK - 4, MASK - 5
"""To the bits of a float that is not whole, and to a key's place in its dict."""
FILLER = -1
"""The path of no leaf."""
REAL_UNIT = 1024
LARGEST_REAL = 1e12


def whole_leaves(path: int, number: int) -> Iterator[tuple[int, int]]:
    """A long integer comes in pieces."""
    while True:
        is_short = -MASK <= number <= MASK
        yield path, number if is_short else number & MASK
        if is_short:
            return
        path, number = step(path, UPPER), number >> BITS


def word_leaves(path: int, number: int) -> Iterator[tuple[int, int]]:
    """Always two, so that later leaves keep their places as a bitboard's top bits come and go."""
    is_short = -MASK <= number <= MASK
    yield path, number if is_short else number & MASK
    yield FILLER if is_short else step(path, UPPER), 0 if is_short else number >> BITS


def wide_leaves(path: int, number: Wide) -> Iterator[tuple[int, int]]:
    for inner, piece in whole_leaves(path, number):
        yield inner, _narrowed(piece)


@inline
def _narrowed(piece: int) -> int:
    return piece


@inline
def real_leaf(path: int, real: float) -> tuple[int, int]:
    return step(path, REAL), int(real * REAL_UNIT) if abs(real) < LARGEST_REAL else 0


def exact_real_leaves(path: int, real: float, bits: int) -> Iterator[tuple[int, int]]:
    if abs(real) < LARGEST_REAL and int(real) == real:
        yield step(path, REAL), int(real)
    else:
        yield from word_leaves(step(path, FRACTION), bits)


def summed(found: Iterator[tuple[int, int]]) -> int:
    total = 0
    for path, number in found:
        total = total if path == FILLER else (total + step(path, number)) & MASK
    return total
