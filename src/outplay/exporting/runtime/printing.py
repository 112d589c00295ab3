"""Writes the pieces of JSON."""

import math

from outplay.compiler.intrinsics.primitives import apart, inline, move_bytes, view, wide
from outplay.compiler.types.structs import Wide
from outplay.exporting.runtime import scanning
from outplay.exporting.runtime.intrinsics import literal, write_decimal
from outplay.exporting.runtime.scanning import COMMA, MINUS, POINT, QUOTE, ZERO, at
from outplay.exporting.runtime.state import Bytes, Text, desk

__kernel__ = True

LARGEST_EXACT = (1 << 53) - 1
"""In JavaScript."""


@apart
def put(out: Text, byte: int) -> None:
    """What has been written always ends with a zero."""
    written = view(Bytes, out.take(2))
    written[0], written[1] = byte, 0
    out.end -= 1


@apart
def put_span(out: Text, start: int, end: int) -> None:
    for address in range(start, end):
        put(out, at(address))


@apart
def put_text(out: Text, address: int) -> None:
    while at(address):
        put(out, at(address))
        address += 1


@inline
def say(out: Text, text: str) -> None:
    put_text(out, literal(text))


@apart
def part(out: Text) -> None:
    """A comma, unless this is the first item."""
    if at(out.end - 1) not in (scanning.ARRAY, scanning.OBJECT):
        put(out, COMMA)


@apart
def put_truth(out: Text, truth: bool) -> None:
    put_text(out, literal("true") if truth else literal("false"))


@apart
def _put_digits(out: Text, number: Wide) -> None:
    """Of one that is not positive, since those go one further. A wide number is divided in halves."""
    tenth = remainder = wide(0)
    for shift in (96, 64, 32, 0):
        piece = (int(remainder) << 32 | -number >> shift & 0xFFFFFFFF) & (1 << 36) - 1
        tenth, remainder = tenth << 32 | piece // 10, wide(piece % 10)
    if tenth:
        _put_digits(out, -tenth)
    put(out, ZERO + remainder)


@apart
def put_integer(out: Text, number: Wide) -> None:
    is_large = not -LARGEST_EXACT <= number <= LARGEST_EXACT
    if is_large:
        put(out, QUOTE)
    if number < 0:
        put(out, MINUS)
    _put_digits(out, min(number, -number))
    if is_large:
        put(out, QUOTE)


@apart
def put_real(out: Text, number: float) -> None:
    """With the fewest digits that read back. JavaScript reads the largest as infinite."""
    if math.isinf(number):
        put_text(out, literal("1e999") if number > 0 else literal("-1e999"))
        return
    scratch = desk().scratch
    start = scratch.take(40)
    for digits in range(15, 18):
        write_decimal(start, digits, number)
        length = 0
        while at(start + length):
            if at(start + length) == COMMA:
                view(Bytes, start)[length] = POINT
            length += 1
        if scanning.number(start) == number:
            break
    scratch.end = start
    move_bytes(out.take(length + 1), start, length + 1)
    out.end -= 1
