"""The bytes that compiled code writes, as plain data that can be compared."""

from __future__ import annotations

import ctypes
import itertools
from collections import Counter
from collections.abc import Iterable
from typing import Any

from outplay.compiler.types import kinds as t
from outplay.compiler.types import sharing
from outplay.compiler.types.encode import MISSING, encoder


def _integer(address: int, size: int, signed: bool = True) -> int:
    return int.from_bytes(ctypes.string_at(address, size), "little", signed=signed)


def _follow(slot: int) -> int:
    return slot + _integer(slot, t.REFERENCE_SIZE)


class _Decoder:
    def __init__(self, shared: Iterable[t.Mutable] = ()) -> None:
        self._shared = {kind.usage for kind in shared}
        self.objects: list[tuple[t.Mutable, int]] = []
        """Those of the shared kinds, for each of which only a colour is given."""
        self.mentions: Counter[int] = Counter()
        self.colours: dict[int, int] = {}

    def value(self, kind: t.Type, address: int) -> Any:
        if isinstance(kind, t.Union):
            return self.value(kind.members[_integer(address, 1, signed=False)], address + 1)
        if isinstance(kind, t.Int) or kind is t.BOOL:
            return _integer(address, kind.size, signed=isinstance(kind, t.Int) and kind.low < 0)
        if isinstance(kind, t.Symbol):
            number = _integer(address, kind.size, signed=False)
            return next(atom.obj for atom in kind.atoms if atom.number == number)
        if isinstance(kind, t.Tuple):
            offsets = itertools.accumulate((item.size for item in kind.items), initial=address)
            return tuple(map(self.value, kind.items, offsets))
        if isinstance(kind, t.Array):
            return _decode_array(kind, address)
        if isinstance(kind, t.Mutable):
            return self._object(kind, address if kind.inline else _follow(address))
        if t.is_float(kind):
            real = (ctypes.c_float if kind is t.SHORT_FLOAT else ctypes.c_double).from_address(address).value
            return real if real == real else "NaN"
        return None if kind is t.NONE else MISSING

    def values(self, kind: t.Type, address: int, count: int) -> list[Any]:
        size = kind.size
        return [self.value(kind, address + index * size) for index in range(count)]

    def _object(self, kind: t.Mutable, address: int) -> Any:
        if kind.usage not in self._shared:
            return self.body(kind, address)
        if address not in self.mentions:
            self.objects.append((kind, address))
        self.mentions[address] += 1
        return self.colours.get(address)

    def body(self, kind: t.Mutable, address: int) -> Any:
        if isinstance(kind, t.Instance):
            return {name: self.value(field, address + offset) for name, field, offset in kind.layout()}
        assert isinstance(kind, t.Sequence)
        length = kind.length
        if length is None:
            length, address = _integer(address, 4), _follow(address + 8)
        items = self.values(kind.element, address, length)
        return tuple(sorted(items, key=repr) if t.is_unordered(kind) else items)


decode, decode_all = _Decoder().value, _Decoder().values


def decode_position(kind: t.Instance, address: int) -> dict[str, Any]:
    """By attribute. An object that may be shared is told by its contents, and by how often it is held."""
    decoder = _Decoder(sharing.shared_kinds(kind))
    fields: dict[str, Any] = decoder.body(kind, address)
    if not decoder.objects:
        return fields
    outlines = {at: repr(decoder.body(held, at)) for held, at in decoder.objects}
    decoder.colours = {at: hash((outline, decoder.mentions[at])) for at, outline in outlines.items()}
    objects = sorted(hash(repr(decoder.body(held, at))) for held, at in decoder.objects)
    return {**decoder.body(kind, address), "its objects": objects}


def _decode_array(kind: t.Array, address: int) -> Any:
    if kind.inline:
        return ctypes.string_at(address, kind.size)
    shape = [_integer(address + 8 + 8 * axis, 8) for axis in range(kind.ndim)]
    size = kind.element.size
    for extent in shape:
        size *= extent
    return shape, ctypes.string_at(_follow(address), size)  # unpacked positions hold contiguous arrays


def as_decoded(kind: t.Type, objects: Iterable[Any]) -> list[Any]:
    """What `decode_all` would give for compiled code's versions of some Python objects."""
    buffers = map(ctypes.create_string_buffer, map(encoder(kind), objects))
    return [decode(kind, ctypes.addressof(data)) for data in buffers]
