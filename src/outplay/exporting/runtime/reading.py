"""Lays out a position that is given as JSON, and lets in nothing that its `Form` has no room for."""

import math

from outplay.compiler.intrinsics.primitives import address_of, apart, inline, move_bytes, view
from outplay.compiler.types.kinds import HEADER_SIZE
from outplay.compiler.types.set_order import HEAD, MASK
from outplay.compiler.types.structs import Buffer, Half, Single, Wide
from outplay.exporting.runtime import scanning, shapes
from outplay.exporting.runtime.intrinsics import literal
from outplay.exporting.runtime.printing import put_span, say
from outplay.exporting.runtime.scanning import (
    ARRAY,
    OBJECT,
    QUOTE,
    at,
    first_in,
    following,
    items,
    member,
    same,
)
from outplay.exporting.runtime.shapes import MET_SIZE, Met, Words, inner, part_of
from outplay.exporting.runtime.state import Bytes, Form, desk, refuse, zero

__kernel__ = True

PREFIX = 16
"""Room before an object, for its mark."""


def read_whole(form: Form, value: int) -> int:
    """Gives its address, in the scratch memory."""
    desk().met.end = desk().met.start
    desk().text, desk().whole = value, 0
    _note(form, address := _new(form.size + 8), value, 0)
    if not _read(form, value, address, 0):
        out = desk().out
        out.end = out.start
        say(out, "that is no position of this game")
        if key := desk().whole:
            say(out, ": ")
            put_span(out, key, scanning.end_of(key, 0))
            say(out, " is missing, unknown, or holds what the rules would never put there")
        refuse(out.start)
    return address


def _new(size: int) -> int:
    zero(start := desk().scratch.take(PREFIX + size), PREFIX + size)
    return start + PREFIX


@inline
def _refer(slot: int, target: int) -> None:
    view(Words, slot)[0] = target - slot


def _note(form: Form, address: int, value: int, slot: int) -> None:
    met = view(Met, desk().met.take(MET_SIZE))
    met.address, met.place, met.slot, met.form = address, value, slot, address_of(form)


def _store(address: int, size: int, number: Wide) -> None:
    for place in range(size):
        view(Bytes, address)[place], number = number & 255, number >> 8


def _meant(value: int) -> int:
    """What a `$same` leads to, or 0."""
    if at(value) != OBJECT or (way := member(value, literal('"$same"'))) == 0:
        return value
    value = desk().text if at(way) == ARRAY else 0
    for key in items(way if value else literal("[]")):
        value = member(value, key) if value else 0
    return value


@apart
def _read(form: Form, value: int, address: int, depth: int) -> bool:
    """A `value` of 0 is one that was left out."""
    kind = form.kind
    if kind == shapes.UNION:
        return _read_union(form, value, address, depth)
    if value == 0 or kind == shapes.ABSENT:
        return value == 0 and kind == shapes.ABSENT
    if (value := _meant(value)) == 0 or depth > scanning.DEEPEST:
        return False
    if kind == shapes.CONSTANT:
        return same(value, form.parts)
    if kind in (shapes.TRUTH, shapes.INTEGER):
        is_whole, number = scanning.integer(value)
        _store(address, form.size, number)
        return is_whole and form.low <= number <= form.high
    if kind == shapes.REAL:
        return _read_real(form, value, address)
    if kind == shapes.CHOICE:
        for place in range(form.count):
            if same(value, part_of(form, place).text):
                _store(address, form.size, part_of(form, place).offset)
                return True
        return False
    if kind == shapes.ROW:
        return _read_row(form, value, address, depth + 1)
    if kind == shapes.FIELDS:
        return _read_fields(form, value, address, depth + 1)
    if kind in (shapes.LINK, shapes.ARRAY):
        return _read_link(form, value, address, depth)
    return _read_sequence(form, value, address, depth + 1)


def _read_union(form: Form, value: int, address: int, depth: int) -> bool:
    """The parts' offsets give the order in which to try them."""
    met = desk().met.end
    for place in range(form.count):
        zero(address, form.size)
        view(Bytes, address)[0] = tag = part_of(form, place).offset
        if _read(part_of(form, tag).form, value, address + 1, depth):
            return True
        desk().met.end = met
    return False


def _read_real(form: Form, value: int, address: int) -> bool:
    if scanning.is_number(value):
        number = scanning.number(value)
    elif same(value, literal('"Infinity"')) or same(value, literal('"-Infinity"')):
        number = -math.inf if at(value + 1) == scanning.MINUS else math.inf
    elif same(value, literal('"NaN"')):
        number = math.nan
    else:
        return False
    spare = desk().scratch.take(8)
    if form.size == 8:
        view(Buffer[float], spare)[0] = number
    else:
        view(Buffer[Single], spare)[0] = number
    move_bytes(address, spare, form.size)
    return True


def _read_row(form: Form, value: int, address: int, depth: int) -> bool:
    if at(value) != ARRAY or scanning.length(value) != form.count:
        return False
    for place, item in enumerate(items(value)):
        if not _read(part_of(form, place).form, item, address + part_of(form, place).offset, depth):
            return False
    return True


def _read_fields(form: Form, value: int, address: int, depth: int) -> bool:
    """The game's own constants may be left out. Any other key that does not fit is noted for the message."""
    if at(value) != OBJECT:
        return False
    for key in items(value):
        if not any(same(key, part_of(form, place).text) for place in range(form.count)):
            desk().whole = key
            return False
    for place in range(form.count):
        own = part_of(form, place)
        given = member(value, own.text)
        is_needed = given != 0 or depth > 1 or own.form.kind != shapes.CONSTANT
        if is_needed and not _read(own.form, given, address + own.offset, depth):
            desk().whole = own.text
            return False
    return True


def _read_link(form: Form, value: int, slot: int, depth: int) -> bool:
    cells = _measure(form, value, slot) if form.kind == shapes.ARRAY else 1
    if cells < 0:
        return False
    for place in range(desk().met.start, desk().met.end if form.flags & shapes.IS_SHARED else 0, MET_SIZE):
        if (met := view(Met, place)).place == value and met.form == form.inner:
            if met.slot:
                move_bytes(slot, met.slot, form.size)
            _refer(slot, met.address)
            return True
    _refer(slot, target := _new(inner(form).size * cells))
    if form.flags & shapes.IS_SHARED:
        _note(inner(form), target, value, slot)
    if form.kind == shapes.ARRAY:
        return _read_axis(form, value, slot, target, 0)
    return _read(inner(form), value, target, depth)


def _measure(form: Form, value: int, slot: int) -> int:
    """Fills in an array's extents and strides, by its first rows.

    Gives the number of its cells, or -1 if an extent is not the one that was compiled in.
    """
    words, cells = view(Words, slot), 1
    for axis in range(form.count):
        is_row = value != 0 and at(value) == ARRAY
        known = part_of(form, axis).offset
        words[1 + axis], value = (scanning.length(value), first_in(value)) if is_row else (max(known, 0), 0)
        if known != shapes.GROWS and words[1 + axis] != known:
            return -1
    for back in range(form.count):
        words[2 * form.count - back] = cells * inner(form).size
        cells = min(cells * words[form.count - back], 1 << 32)
    return cells


@apart
def _read_axis(form: Form, value: int, slot: int, address: int, axis: int) -> bool:
    if axis == form.count:
        return _read(inner(form), value, address, scanning.DEEPEST)
    if at(value) != ARRAY or scanning.length(value) != view(Words, slot)[1 + axis]:
        return False
    for place, item in enumerate(items(value)):
        if not _read_axis(
            form, item, slot, address + place * view(Words, slot)[1 + form.count + axis], axis + 1
        ):
            return False
    return True


def _read_sequence(form: Form, value: int, address: int, depth: int) -> bool:
    kind, item = form.kind, inner(form)
    if at(value) != (QUOTE if kind == shapes.TEXT else ARRAY if kind == shapes.LIST else OBJECT):
        return False
    count = scanning.length(value)
    if count > form.room or form.count not in (count, shapes.GROWS):
        return False
    if form.count == shapes.GROWS:
        view(Buffer[Half], address)[0] = view(Buffer[Half], address)[1] = count
        if form.flags & shapes.IS_TABLED:  # a table without slots is worked out when it is unpacked
            _refer(address + HEADER_SIZE, table := _new(8 * HEAD))
            view(Words, table)[MASK] = -1
        _refer(address + 8, elements := _new(count * item.size + 8))
        address = elements
    if kind == shapes.TEXT:
        return _read_letters(item, value, address)
    for place, given in enumerate(items(value)):
        entry = address + place * item.size
        if kind == shapes.LIST:
            fits = _read(item, given, entry, depth)
        else:
            key, own = part_of(item, 0), part_of(item, 1)
            fits = _read(key.form, given, entry, depth) and _read(
                own.form, following(given), entry + own.offset, depth
            )
        if not fits or (form.flags & shapes.IS_KEYED and _comes_earlier(form, value, given)):
            return False
    return True


def _comes_earlier(form: Form, holder: int, given: int) -> bool:
    has_pairs = form.flags & shapes.HAS_PAIRS
    for other in items(holder):
        if other == given:
            return False
        if same(first_in(other), first_in(given)) if has_pairs else same(other, given):
            return True
    return False


def _read_letters(letter: Form, value: int, address: int) -> bool:
    for code in scanning.letters(value):
        found = -1
        for place in range(letter.count):
            for own in scanning.letters(part_of(letter, place).text):
                found = part_of(letter, place).offset if own == code else found
        if found < 0:
            return False
        _store(address, letter.size, found)
        address += letter.size
    return True
