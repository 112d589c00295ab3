"""Reads JSON where it lies. A value is the address of its first byte, in a text that `checked` has passed."""

from collections.abc import Iterator

from outplay.compiler.intrinsics.primitives import apart, inline, view, wide
from outplay.compiler.types.structs import Wide
from outplay.exporting.runtime.intrinsics import literal, read_decimal
from outplay.exporting.runtime.state import Bytes, desk, refuse

__kernel__ = True

DEEPEST = 500
QUOTE, BACKSLASH, COMMA, COLON, MINUS, PLUS, POINT, ZERO = b'"\\,:-+.0'
ARRAY, ARRAY_END, OBJECT, OBJECT_END, TRUE, FALSE, NULL = b"[]{}tfn"
ESCAPES, ESCAPED = tuple(b"bfnrt"), tuple(b"\b\f\n\r\t")
LARGEST_TENTH = (1 << 127) // 10


@inline
def at(address: int) -> int:
    return view(Bytes, address)[0]


@inline
def _is_digit(address: int) -> bool:
    return ZERO <= at(address) <= ZERO + 9


@inline
def is_number(value: int) -> bool:
    return at(value) == MINUS or _is_digit(value)


def past_spaces(address: int) -> int:
    while at(address) in (9, 10, 13, 32):
        address += 1
    return address


def _past_digits(address: int) -> int:
    while _is_digit(address):
        address += 1
    return address


def _past_word(address: int, word: int) -> int:
    while at(word) != 0 and at(word) == at(address):
        address, word = address + 1, word + 1
    return 0 if at(word) else address


def _past_number(address: int) -> int:
    address += at(address) == MINUS
    if not _is_digit(address):
        return 0
    address = _past_digits(address)
    if at(address) == POINT and _is_digit(address + 1):
        address = _past_digits(address + 1)
    if at(address) | 32 == ord("e"):
        address += 1 + (at(address + 1) in (MINUS, PLUS))
        return _past_digits(address) if _is_digit(address) else 0
    return address


def _past_string(address: int) -> int:
    address += 1
    while at(address) != QUOTE:
        address += at(address) == BACKSLASH
        if at(address) == 0:
            return 0
        address += 1
    return address + 1


@apart
def end_of(value: int, depth: int) -> int:
    """0 if it is malformed."""
    first = at(value)
    if first == QUOTE:
        return _past_string(value)
    if first in (TRUE, FALSE, NULL):
        word = literal("true") if first == TRUE else literal("false") if first == FALSE else literal("null")
        return _past_word(value, word)
    if first not in (ARRAY, OBJECT):
        return _past_number(value)
    address, last = past_spaces(value + 1), ARRAY_END if first == ARRAY else OBJECT_END
    if at(address) == last:
        return address + 1
    while depth < DEEPEST:
        if first == OBJECT:
            address = _past_string(address) if at(address) == QUOTE else 0
            if address == 0 or at(past_spaces(address)) != COLON:
                return 0
            address = past_spaces(past_spaces(address) + 1)
        if (address := end_of(address, depth + 1)) == 0:
            return 0
        if at(address := past_spaces(address)) != COMMA:
            return address + 1 if at(address) == last else 0
        address = past_spaces(address + 1)
    return 0


def checked(text: int) -> int:
    end = end_of(past_spaces(text), 0) if text else 0
    if end == 0 or at(past_spaces(end)) != 0:
        refuse(literal("the text is not JSON, or is nested more than 500 deep"))
    return past_spaces(text)


@apart
def following(item: int) -> int:
    """In an array, or in an object, whose keys and values count alike. 0 after the last."""
    address = past_spaces(end_of(item, 0))
    return past_spaces(address + 1) if at(address) in (COMMA, COLON) else 0


@apart
def first_in(value: int) -> int:
    address = past_spaces(value + 1)
    return 0 if at(address) in (ARRAY_END, OBJECT_END) else address


def items(value: int) -> Iterator[int]:
    """Of an array, or the keys of an object."""
    item = first_in(value)
    while item:
        yield item
        item = following(following(item) if at(value) == OBJECT else item)


@apart
def length(value: int) -> int:
    return sum(1 for _ in (letters(value))) if at(value) == QUOTE else sum(1 for _ in items(value))


@apart
def member(holder: int, key: int) -> int:
    """Of an object by its name, or of an array by its index. 0 if there is none."""
    index = int(number(key)) if is_number(key) else -1
    for place, item in enumerate(items(holder if at(holder) in (ARRAY, OBJECT) else literal("[]"))):
        if same(item, key) if at(holder) == OBJECT else place == index:
            return following(item) if at(holder) == OBJECT else item
    return 0


def _hexadecimal(address: int) -> tuple[int, int]:
    code, end = 0, address + 4
    while address < end and at(address) != QUOTE and at(address) != BACKSLASH:
        code, address = code << 4 | (at(address) & 15) + 9 * (at(address) >> 6), address + 1
    return code, address


@apart
def _letter(address: int) -> tuple[int, int]:
    """Its code point, and where the next begins."""
    code, address = at(address), address + 1
    if code == BACKSLASH and at(address) == ord("u"):
        code, address = _hexadecimal(address + 1)
        if code >> 10 == 0x36 and at(address) == BACKSLASH and at(address + 1) == ord("u"):
            low, address = _hexadecimal(address + 2)
            code = 0x10000 + ((code & 1023) << 10 | low & 1023)
    elif code == BACKSLASH:
        code, address = (
            ESCAPED[ESCAPES.index(at(address))] if at(address) in ESCAPES else at(address),
            address + 1,
        )
    elif code >= 0xC0:
        code &= 31 if code < 0xE0 else 15 if code < 0xF0 else 7
        while at(address) >> 6 == 2:
            code, address = code << 6 | at(address) & 63, address + 1
    return code, address


def letters(value: int) -> Iterator[int]:
    address = value + 1
    while at(address) != QUOTE:
        code, address = _letter(address)
        yield code


@apart
def number(value: int) -> float:
    """C is given digits and a power of ten, since its decimal point depends on the locale."""
    scratch, end = desk().scratch, _past_number(value)
    digits = view(Bytes, start := scratch.take(end - value + 24))
    count = power = 0
    is_fraction = False
    while value < end and at(value) | 32 != ord("e"):
        if at(value) == POINT:
            is_fraction = True
        else:
            digits[count], count, power = at(value), count + 1, power - is_fraction
        value += 1
    stated = 0
    for address in range(value + 1, end):
        stated = min(10 * stated + at(address) - ZERO, 99_999) if _is_digit(address) else 0
    power += -stated if value < end and at(value + 1) == MINUS else stated
    digits[count], digits[count + 1], digits[count + 12] = ord("e"), MINUS if power < 0 else PLUS, 0
    power = abs(power)
    for place in range(11, 1, -1):
        digits[count + place], power = ZERO + power % 10, power // 10
    scratch.end = start
    return read_decimal(start)


@apart
def integer(value: int) -> tuple[bool, Wide]:
    """Whether it is one. It may be in quotes, as large ones must be for JavaScript."""
    if at(value) in (TRUE, FALSE):
        return True, wide(at(value) == TRUE)
    start = value + (at(value) == QUOTE)
    first, total = start + (at(start) == MINUS), wide(0)
    end = _past_digits(first)
    if end > first and end + (at(value) == QUOTE) == end_of(value, 0):
        for address in range(first, end):
            if total >= LARGEST_TENTH + (at(address) - ZERO < 8):
                return False, total
            total = 10 * total + (at(address) - ZERO)
        return True, -total if first > start else total
    real = number(value) if is_number(value) else 0.5
    is_whole = abs(real) < 2.0**53 and real == int(real)
    return is_whole, wide(int(real) if is_whole else 0)


@apart
def same(one: int, other: int) -> bool:
    if is_number(one) and is_number(other):
        (is_whole, own), (is_other_whole, others) = integer(one), integer(other)
        return own == others if is_whole and is_other_whole else number(one) == number(other)
    if at(one) != at(other):
        return False
    if at(one) == QUOTE:
        one, other = one + 1, other + 1
        while at(one) != QUOTE and at(other) != QUOTE:
            (code, one), (other_code, other) = _letter(one), _letter(other)
            if code != other_code:
                return False
        return at(one) == at(other)
    if at(one) not in (ARRAY, OBJECT):
        return True
    if length(one) != length(other):
        return False
    counterpart = first_in(other)
    for item in items(one):
        if at(one) == OBJECT:
            if (counterpart := member(other, item)) == 0 or not same(following(item), counterpart):
                return False
        elif same(item, counterpart):
            counterpart = following(counterpart)
        else:
            return False
    return True
