"""Stand-ins for the hashes of strings and other constants. They run as Python, and can be compiled too."""

import functools
import numbers
import struct
import zlib
from typing import Any

from outplay.compiler.library.mixing import step

__prelude__ = True

BITS_DROPPED = 24
"""So that a `__hash__` can multiply the rest."""
SHORT = (1 << 64 - BITS_DROPPED) - 1
HIGH_FACTOR = 0x2545F4914F6CDD1D


def of_text(text: str) -> int:
    code = 0
    for letter in text:
        code = step(code, ord(letter))
    return code >> BITS_DROPPED & SHORT


def of_constant(obj: Any) -> int:
    """For a class with an equality of its own. Where that is not known, all its objects get one hash."""
    if isinstance(obj, str):
        return of_text(obj)
    if isinstance(obj, numbers.Rational):
        whole = obj.denominator == 1
        return (
            int(obj.numerator) if whole else int.from_bytes(struct.pack("<d", obj), "little") >> BITS_DROPPED
        )
    return zlib.crc32(obj) if isinstance(obj, bytes) else 0


def word_of(key: Any) -> int | None:
    """What `links.code_of` gives for a plain constant. None for any other."""
    if type(key) is tuple:
        words = [word for item in key if (word := word_of(item)) is not None]
        return functools.reduce(step, words, 0) & SHORT if len(words) == len(key) else None
    code = of_constant(key) if type(key) in (int, bool, str) else None
    return None if code is None else code + (code >> 64) * HIGH_FACTOR
