"""Writes a position, a move or a view as JSON, by its `Form`."""

import math

from outplay.compiler.intrinsics.primitives import address_of, apart, inline, move_bytes, view, wide
from outplay.compiler.types.structs import Buffer, Half, Single, Struct, Wide, struct
from outplay.exporting.runtime import scanning, shapes
from outplay.exporting.runtime.intrinsics import literal
from outplay.exporting.runtime.printing import (
    part,
    put,
    put_integer,
    put_real,
    put_span,
    put_text,
    put_truth,
    say,
)
from outplay.exporting.runtime.scanning import ARRAY, ARRAY_END, COLON, OBJECT, OBJECT_END, QUOTE, at
from outplay.exporting.runtime.shapes import MET_SIZE, Met, Words, inner, part_of
from outplay.exporting.runtime.state import Form, Text, TextFull, desk

__kernel__ = True


@struct
class Path(Struct):
    """The way from the top to a value."""

    outer: int
    name: int
    """The address of a key, or 0 for an index."""
    index: int
    depth: int


PATH_SIZE = 32


@apart
def write_whole(out: Text, form: Form, address: int) -> None:
    scratch, met = desk().scratch, desk().met
    kept, met.end = scratch.end, met.start
    top = view(Path, scratch.take(PATH_SIZE))
    top.outer = top.depth = 0
    _note(form, address, top)
    _write(out, form, address, top)
    scratch.end = kept


def _within(path: Path, name: int, index: int) -> Path:
    own = view(Path, desk().scratch.take(PATH_SIZE))
    own.outer, own.name, own.index, own.depth = address_of(path), name, index, path.depth + 1
    if own.depth >= scanning.DEEPEST:
        raise TextFull
    return own


@apart
def _put_path(out: Text, path: Path) -> None:
    if path.outer:
        _put_path(out, view(Path, path.outer))
        part(out)
        if path.name:
            put_span(out, path.name, scanning.end_of(path.name, 0))
        else:
            put_integer(out, path.index)


def _note(form: Form, address: int, path: Path) -> None:
    met = view(Met, desk().met.take(MET_SIZE))
    met.address, met.place, met.form = address, address_of(path), address_of(form)


def _is_written(out: Text, form: Form, address: int, path: Path) -> bool:
    """An object that has come before is written as the way to it."""
    for place in range(desk().met.start, desk().met.end, MET_SIZE):
        if (met := view(Met, place)).address == address and met.form == form.inner:
            say(out, '{"$same":[')
            _put_path(out, view(Path, met.place))
            say(out, "]}")
            return True
    _note(inner(form), address, path)
    return False


def _whole_number(form: Form, address: int) -> Wide:
    total = wide(-1 if form.low < 0 and at(address + form.size - 1) > 127 else 0)
    for place in range(form.size):
        total = total << 8 | at(address + form.size - 1 - place)
    return total


def _chosen(form: Form, address: int) -> int:
    number = _whole_number(form, address)
    for place in range(form.count):
        if part_of(form, place).offset == number:
            return part_of(form, place).text
    return literal("null")


@inline
def _is_absent(form: Form, address: int) -> bool:
    return (part_of(form, at(address)).form.kind if form.kind == shapes.UNION else form.kind) == shapes.ABSENT


def _put_real(out: Text, form: Form, address: int) -> None:
    move_bytes(spare := desk().scratch.take(8), address, form.size)
    number = view(Buffer[float], spare)[0] if form.size == 8 else float(view(Buffer[Single], spare)[0])
    if math.isfinite(number):
        put_real(out, number)
    else:
        put_text(
            out,
            literal('"Infinity"')
            if number > 0
            else literal('"-Infinity"')
            if number < 0
            else literal('"NaN"'),
        )


@apart
def _write(out: Text, form: Form, address: int, path: Path) -> None:
    kind = form.kind
    if kind == shapes.CONSTANT:
        put_text(out, form.parts)
    elif kind == shapes.TRUTH:
        put_truth(out, at(address) != 0)
    elif kind == shapes.INTEGER:
        put_integer(out, _whole_number(form, address))
    elif kind == shapes.REAL:
        _put_real(out, form, address)
    elif kind == shapes.CHOICE:
        put_text(out, _chosen(form, address))
    elif kind == shapes.UNION:
        _write(out, part_of(form, at(address)).form, address + 1, path)
    elif kind in (shapes.ROW, shapes.FIELDS):
        _write_parts(out, form, address, path)
    elif kind in (shapes.LIST, shapes.TEXT, shapes.MAPPING):
        _write_sequence(out, form, address, path)
    elif kind in (shapes.LINK, shapes.ARRAY):
        target = address + view(Words, address)[0]
        if form.flags & shapes.IS_SHARED and _is_written(out, form, target, path):
            return
        if kind == shapes.LINK:
            _write(out, inner(form), target, path)
        else:
            _write_axis(out, form, address, target, 0, path)


def _write_parts(out: Text, form: Form, address: int, path: Path) -> None:
    put(out, ARRAY if form.kind == shapes.ROW else OBJECT)
    for place in range(form.count):
        own = part_of(form, place)
        if not _is_absent(own.form, address + own.offset):
            part(out)
            if own.text:
                put_text(out, own.text)
                put(out, COLON)
            _write(out, own.form, address + own.offset, _within(path, own.text, place))
    put(out, ARRAY_END if form.kind == shapes.ROW else OBJECT_END)


def _write_sequence(out: Text, form: Form, address: int, path: Path) -> None:
    count, item, kind = form.count, inner(form), form.kind
    if count == shapes.GROWS:
        count, address = view(Buffer[Half], address)[0], address + 8 + view(Words, address)[1]
    put(out, QUOTE if kind == shapes.TEXT else ARRAY if kind == shapes.LIST else OBJECT)
    for place in range(count):
        entry = address + place * item.size
        if kind == shapes.TEXT:
            letter = _chosen(item, entry)
            put_span(out, letter + 1, scanning.end_of(letter, 0) - 1)
            continue
        part(out)
        if kind == shapes.LIST:
            _write(out, item, entry, _within(path, 0, place))
        else:
            key, value = out.end, part_of(item, 1)
            _write(out, part_of(item, 0).form, entry, path)
            put(out, COLON)
            _write(out, value.form, entry + value.offset, _within(path, key, place))
    put(out, QUOTE if kind == shapes.TEXT else ARRAY_END if kind == shapes.LIST else OBJECT_END)


@apart
def _write_axis(out: Text, form: Form, slot: int, address: int, axis: int, path: Path) -> None:
    if axis == form.count:
        _write(out, inner(form), address, path)
        return
    put(out, ARRAY)
    for place in range(view(Words, slot)[1 + axis]):
        part(out)
        _write_axis(
            out, form, slot, address + place * view(Words, slot)[1 + form.count + axis], axis + 1, path
        )
    put(out, ARRAY_END)
