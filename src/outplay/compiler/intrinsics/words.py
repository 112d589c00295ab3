"""Writes and reads the words of a portable position, seven bits to a byte."""

from outplay.compiler.intrinsics.primitives import allocate, apart, inline, view, wide
from outplay.compiler.types.portable import SMALL, TAG_BITS, Tag
from outplay.compiler.types.structs import Buffer, Byte, Struct, Wide, struct

__kernel__ = True

Bytes = Buffer[Byte]
_LOWEST, _HIGHEST = SMALL.low, SMALL.high
_INTEGER, _WIDE = int(Tag.INTEGER), int(Tag.WIDE)


@struct
class Cursor(Struct):
    address: int


@apart
def put(word: int) -> None:
    """At the top of the arena."""
    while word >> 7 != 0:
        view(Bytes, allocate(1))[0] = word & 127 | 128
        word = word >> 7 & (1 << 57) - 1
    view(Bytes, allocate(1))[0] = word


@inline
def put_integer(number: Wide) -> None:
    if _LOWEST <= number <= _HIGHEST:
        put((number << 1 ^ number >> 63) << TAG_BITS | _INTEGER)
    else:
        put(_WIDE)
        put(number)
        put(number >> 64)


@apart
def get(cursor: Cursor) -> int:
    word = shift = 0
    while True:
        byte = view(Bytes, cursor.address)[0]
        cursor.address += 1
        word, shift = word | (byte & 127) << (shift & 63), shift + 7
        if byte < 128:
            return word


@inline
def get_integer(cursor: Cursor, head: int) -> Wide:
    if head == _WIDE:
        low = wide(get(cursor)) & (1 << 64) - 1
        return wide(get(cursor)) << 64 | low
    doubled = head >> TAG_BITS & (1 << 64 - TAG_BITS) - 1
    return doubled >> 1 ^ -(doubled & 1)
