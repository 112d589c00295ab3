"""Python objects as the bytes that compiled code reads."""

from __future__ import annotations

import struct
from collections import defaultdict
from typing import Any

from outplay.compiler import types as t
from outplay.compiler.describe import entries, is_array, is_numpy_scalar, stored_attribute, tuple_items
from outplay.compiler.facts import atom_key
from outplay.compiler.problems import Misfit

MISSING: Any = object()
_INTEGER_CODES = {1: "b", 2: "h", 4: "i", 8: "q"}


def belongs(kind: t.Type, obj: Any) -> bool:
    """Whether the object is of this type's family."""
    cls = type(obj)
    if isinstance(kind, t.Int):
        if kind.dtype:
            return is_numpy_scalar(obj) and obj.dtype.name == kind.dtype
        return cls is int or (cls is bool and kind.maybe_bool)
    if isinstance(kind, t.Symbol):
        return any(atom_key(atom.obj) == atom_key(obj) for atom in kind.atoms)
    if isinstance(kind, t.Tuple):
        return cls is kind.cls and len(tuple_items(obj)) == len(kind.items)
    if isinstance(kind, t.Sequence | t.Instance):
        return cls is kind.cls and (cls is not defaultdict or obj.default_factory is kind.usage.factory)
    if isinstance(kind, t.Array):
        return is_array(obj) and (obj.dtype.name, obj.ndim) == (kind.dtype, kind.ndim)
    if kind is t.FLOAT:
        return isinstance(obj, float)
    if kind is t.BOOL:  # comparing NumPy's floats gives its own bool
        return cls is bool or (is_numpy_scalar(obj) and obj.dtype.name == "bool")
    return (kind is t.NONE and obj is None) or (kind is t.UNSET and obj is MISSING)


class Image:
    """A block of memory being filled in. It refers only to itself, so it works at any address."""

    def __init__(self, size: int) -> None:
        self.data = bytearray(size)
        self._seen: set[int] = set()
        self._arrays: list[Any] = []

    def write(self, kind: t.Type, obj: Any, at: int) -> None:
        if isinstance(kind, t.Union):
            tag = next((tag for tag, member in enumerate(kind.members) if belongs(member, obj)), None)
            if tag is None:
                raise Misfit(f"{obj!r} is not a {kind.family}")
            self.data[at] = tag
            kind, at = kind.members[tag], at + 1
        elif not belongs(kind, obj):
            raise Misfit(f"{obj!r} is not a {kind.family}")
        if isinstance(kind, t.Int):
            self._write_integer(kind, int(obj), at)
        elif isinstance(kind, t.Symbol):
            number = next(atom.number for atom in kind.atoms if atom_key(atom.obj) == atom_key(obj))
            self._write_integer(kind.numbers, number, at)
        elif isinstance(kind, t.Tuple):
            for item, value in zip(kind.items, tuple_items(obj), strict=True):
                self.write(item, value, at)
                at += item.size
        elif isinstance(kind, t.Array):
            self._write_array(kind, obj, at)
        elif isinstance(kind, t.Mutable):
            self.write_body(kind, obj, at if kind.inline else self._refer(kind, kind.body_size, at))
        elif kind is t.FLOAT:
            struct.pack_into("=d", self.data, at, obj)
        elif kind is t.BOOL:
            self.data[at] = bool(obj)

    def write_body(self, kind: t.Mutable, obj: Any, at: int) -> None:
        if kind.usage.mutated_at is not None:
            if id(obj) in self._seen:
                raise Misfit(f"one {type(obj).__name__} is in two places at once, as in [[0] * 3] * 3")
            self._seen.add(id(obj))
        if isinstance(kind, t.Instance):
            for name, field, offset in kind.layout():
                self.write(field, stored_attribute(obj, name, MISSING), at + offset)
            return
        assert isinstance(kind, t.Sequence)
        items = entries(obj)
        if kind.length is None:
            struct.pack_into("=ii", self.data, at, len(items), len(items))
            at = self._refer(None, len(items) * kind.element.size, at + 8)
        elif len(items) != kind.length:
            raise Misfit(f"a {kind.family} has {len(items)} items, not {kind.length}")
        self._write_items(kind.element, items, at)

    def _write_integer(self, kind: t.Int, number: int, at: int) -> None:
        if not kind.low <= number <= kind.high:
            raise Misfit(f"{number} is out of range")
        size = kind.size
        self.data[at : at + size] = number.to_bytes(size, "little", signed=kind.low < 0)

    def _write_items(self, element: t.Type, items: list[Any], at: int) -> None:
        size = element.size
        plain = isinstance(element, t.Int) and not element.dtype and size in _INTEGER_CODES
        if plain and isinstance(element, t.Int) and set(map(type, items)) == {int}:
            if not t.Int(min(items), max(items)).within(element.low, element.high):
                raise Misfit("an integer is out of range")
            code = _INTEGER_CODES[size] if element.low < 0 else _INTEGER_CODES[size].upper()
            struct.pack_into(f"={len(items)}{code}", self.data, at, *items)
            return
        for index, item in enumerate(items):
            self.write(element, item, at + index * size)

    def _write_array(self, kind: t.Array, array: Any, at: int) -> None:
        import numpy

        if kind.usage.mutated_at is not None:
            if any(numpy.may_share_memory(array, other) for other in self._arrays):
                raise Misfit("two arrays share their memory")
            self._arrays.append(array)
        if kind.inline and array.shape != kind.usage.shape:
            raise Misfit(f"an array has the shape {array.shape}")
        if not kind.inline:
            strides = contiguous_strides(array.shape, array.itemsize)
            struct.pack_into(f"={2 * kind.ndim}q", self.data, at + 8, *array.shape, *strides)
            at = self._refer(kind, array.nbytes, at)
        self.data[at : at + array.nbytes] = array.tobytes()

    def _refer(self, kind: t.Mutable | None, size: int, slot: int) -> int:
        """Add room at the end, and point the slot at it."""
        start = len(self.data) + (kind is not None and kind.marked)
        self.data.extend(bytes(start + size - len(self.data)))
        struct.pack_into("=q", self.data, slot, start - slot)
        return start


def contiguous_strides(shape: tuple[int, ...], itemsize: int) -> list[int]:
    strides = [itemsize]
    for extent in reversed(shape[1:]):
        strides.insert(0, strides[0] * extent)
    return strides


def encode(kind: t.Type, obj: Any) -> bytes:
    image = Image(kind.size)
    image.write(kind, obj, 0)
    return bytes(image.data)


def encode_body(kind: t.Mutable, obj: Any) -> bytes:
    image = Image(kind.body_size)
    image.write_body(kind, obj, 0)
    return bytes(image.data)
