"""Python objects as the bytes that compiled code reads.

A flat position is encoded for every search, so each type is first turned into a function that writes it.
"""

from __future__ import annotations

import functools
import operator
import struct
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any

from outplay.compiler.types import kinds as t
from outplay.compiler.types.describe import (
    dtype_name,
    entries,
    is_array,
    is_numpy_scalar,
    stored_attribute,
    tuple_items,
)
from outplay.compiler.types.facts import atom_key, is_same_factory
from outplay.compiler.types.problems import Misfit

MISSING: Any = object()
_INTEGER_CODES = {1: "b", 2: "h", 4: "i", 8: "q"}


class Constants:
    """The objects that compiled code reads as constants, by id. None of them may change in a position."""

    def __init__(self, parts: dict[int, Any]) -> None:
        self.parts = parts
        self.arrays = list(filter(is_array, parts.values()))


NO_CONSTANTS = Constants({})


Indexer = Callable[[t.Sequence, Any], bytes]
"""Gives the table by which compiled code finds the keys of a constant dict or set, if it can have one."""


class Image:
    """A block of memory being filled in. It refers only to itself, so it works at any address."""

    def __init__(self, size: int, constants: Constants, indexer: Indexer | None = None) -> None:
        self.data, self.indexer = bytearray(size), indexer
        self._constants = constants
        self._seen: dict[int, bool] = {}
        self._arrays: list[tuple[Any, bool]] = []

    def claim(self, obj: Any, changed: bool) -> None:
        """Each place gets its own copy of an object, so one that is changed may have only one place."""
        key = id(obj)
        if self._seen.get(key) or (changed and (key in self._seen or key in self._constants.parts)):
            raise Misfit(f"one {type(obj).__name__} is in two places at once, as in [[0] * 3] * 3")
        self._seen[key] = changed

    def claim_array(self, array: Any, changed: bool) -> None:
        """A view is one more place for the memory of its base."""
        import numpy

        self.claim(array, changed)
        others = [other for other, also_changed in self._arrays if changed or also_changed]
        for other in (*others, *self._constants.arrays) if changed else others:
            if (array.base is not None or other.base is not None) and numpy.may_share_memory(array, other):
                raise Misfit("two arrays share their memory")
        if changed and (not array.flags.writeable or (0 in array.strides and array.size > 1)):
            raise Misfit("an array that the rules change is read-only, or repeats its memory")
        self._arrays.append((array, changed))

    def refer(self, slot: int, size: int, prefix_size: int = 0) -> int:
        """Add room at the end, and point the slot at it."""
        start = len(self.data) + prefix_size
        self.data.extend(bytes(prefix_size + size))
        struct.pack_into("=q", self.data, slot, start - slot)
        return start


Writer = Callable[[Image, Any, int], None]
"""Puts an object at an offset, or raises `Misfit`."""


def recogniser(kind: t.Type) -> Callable[[Any], bool]:
    """Says whether an object is of this type's family."""
    if dtype := t.dtype_of(kind):
        return lambda obj: is_numpy_scalar(obj) and obj.dtype.name == dtype
    if isinstance(kind, t.Int):
        return lambda obj: type(obj) is int or (type(obj) is bool and kind.maybe_bool)
    if isinstance(kind, t.Symbol):
        keys = {atom_key(atom.obj) for atom in kind.atoms}
        return lambda obj: atom_key(obj) in keys
    if isinstance(kind, t.Tuple):
        return lambda obj: type(obj) is kind.cls and len(tuple_items(obj)) == len(kind.items)
    if isinstance(kind, t.Sequence | t.Instance):
        if kind.cls is defaultdict:
            return lambda obj: (
                type(obj) is defaultdict and is_same_factory(obj.default_factory, kind.usage.factory)
            )
        if kind.cls is deque:
            return lambda obj: type(obj) is deque and obj.maxlen == kind.usage.maxlen
        return lambda obj: type(obj) is kind.cls
    if isinstance(kind, t.Array):
        return lambda obj: is_array(obj) and (dtype_name(obj.dtype), obj.ndim) == (kind.dtype, kind.ndim)
    if kind is t.FLOAT:
        return lambda obj: type(obj) is float
    if kind is t.BOOL:
        return lambda obj: type(obj) is bool
    return lambda obj: (kind is t.NONE and obj is None) or (kind is t.UNSET and obj is MISSING)


def _slot_writer(kind: t.Type) -> Writer:
    tagged = isinstance(kind, t.Union)
    members = [(tag, recogniser(member), _writer(member)) for tag, member in enumerate(t.members(kind))]

    def write(image: Image, obj: Any, at: int) -> None:
        for tag, recognises, write_member in members:
            if recognises(obj):
                if tagged:
                    image.data[at] = tag
                return write_member(image, obj, at + tagged)
        raise Misfit(f"{obj!r:.80} is not a {kind.family}")

    if not isinstance(kind, t.Int) or (form := _flat_form(kind)) is None:
        return write
    low, high, pack_into = kind.low, kind.high, struct.Struct("=" + form[1]).pack_into

    def write_number(image: Image, obj: Any, at: int) -> None:
        if type(obj) is int and low <= obj <= high:
            pack_into(image.data, at, obj)
        else:
            write(image, obj, at)

    return write_number


def _writer(kind: t.Type) -> Writer:
    """For an object already known to be of the type's family."""
    if isinstance(kind, t.Int):
        return _integer_writer(kind)
    if isinstance(kind, t.Symbol):
        numbers, write_number = {atom_key(a.obj): a.number for a in kind.atoms}, _integer_writer(kind.numbers)
        return lambda image, obj, at: write_number(image, numbers[atom_key(obj)], at)
    if isinstance(kind, t.Tuple):
        return _tuple_writer(kind)
    if isinstance(kind, t.Array):
        return functools.partial(_write_array, kind, encoder(kind.element))
    if isinstance(kind, t.Mutable):
        write_body, size, prefix_size = _body_writer(kind), kind.body_size, kind.prefix_size
        if kind.inline:
            return write_body
        return lambda image, obj, at: write_body(image, obj, image.refer(at, size, prefix_size))
    if t.is_float(kind) or kind is t.BOOL:
        code = "=?" if kind is t.BOOL else "=f" if kind is t.SHORT_FLOAT else "=d"
        return lambda image, obj, at: struct.pack_into(code, image.data, at, obj)
    return lambda image, obj, at: None


def _integer_writer(kind: t.Int) -> Writer:
    low, high, size = kind.low, kind.high, kind.size

    def write(image: Image, obj: Any, at: int) -> None:
        if not low <= (number := int(obj)) <= high:
            raise Misfit(f"{number} is out of range")
        image.data[at : at + size] = number.to_bytes(size, "little", signed=low < 0)

    return write


def _tuple_writer(kind: t.Tuple) -> Writer:
    items = [(_slot_writer(item), item.size) for item in kind.items]

    def write(image: Image, obj: Any, at: int) -> None:
        for (write_item, size), value in zip(items, tuple_items(obj), strict=True):
            write_item(image, value, at)
            at += size

    return write


def _body_writer(kind: t.Mutable) -> Writer:
    write_contents = _sequence_writer(kind) if isinstance(kind, t.Sequence) else _instance_writer(kind)

    changed = kind.usage.mutated_at is not None

    def write(image: Image, obj: Any, at: int) -> None:
        image.claim(obj, changed)
        write_contents(image, obj, at)

    unchanging = isinstance(kind, t.Sequence) and kind.cls in (tuple, frozenset, str)
    return write_contents if unchanging and not changed else write


def field_reader(kind: t.Instance) -> Callable[[Any, str, Any], Any]:
    members = (getattr(kind.cls, name, None) for name in kind.usage.fields)
    read = stored_attribute if any(isinstance(m, functools.cached_property) for m in members) else getattr
    # A string that no rule reads, such as a note that another library leaves, is worth no compilation.
    stand_ins = {
        name: (recogniser(member), member.atoms[0].obj)
        for name, field in kind.usage.fields.items()
        for member in t.members(field)
        if isinstance(member, t.Symbol) and member.atoms and name not in kind.usage.seen
    }

    def read_or_stand_in(obj: Any, name: str, default: Any) -> Any:
        if type(value := read(obj, name, default)) is str and name in stand_ins:
            is_known, stand_in = stand_ins[name]
            return value if is_known(value) else stand_in
        return value

    return read_or_stand_in if stand_ins else read


def _instance_writer(kind: t.Mutable) -> Writer:
    assert isinstance(kind, t.Instance)
    fields = [(name, _slot_writer(field), offset) for name, field, offset in kind.layout()]
    read = field_reader(kind)

    def write(image: Image, obj: Any, at: int) -> None:
        for name, write_field, offset in fields:
            write_field(image, read(obj, name, MISSING), at + offset)

    return write


def _sequence_writer(kind: t.Sequence) -> Writer:
    element, length, size = kind.element, kind.length, kind.element.size
    write_item = _slot_writer(element)
    pack, pack_rows = _run_packer(element), _rows_packer(element)

    def write(image: Image, obj: Any, at: int) -> None:
        items = obj if type(obj) is list else entries(obj)
        if length is None:
            struct.pack_into("=ii", image.data, at, len(items), len(items))
            if kind.is_keyed and image.indexer and (table := image.indexer(kind, obj)):
                start = image.refer(at + t.HEADER_SIZE, len(table))
                image.data[start:] = table
            at = image.refer(at + 8, len(items) * size)
        elif len(items) != length:
            raise Misfit(f"a {kind.family} has {len(items)} items, not {length}")
        if packed := pack(items) if pack else pack_rows and pack_rows(image, items):
            image.data[at : at + len(packed)] = packed
            return
        for index, item in enumerate(items):
            write_item(image, item, at + index * size)

    return write


def _run_packer(element: t.Type) -> Callable[[Any], bytes | None] | None:
    """A shortcut for many plain numbers or marks, as on a board. It gives None where it does not apply."""
    if element.size == 1 and (table := _bytes_of_values(element)):
        classes = frozenset(map(type, table))

        def look_up(items: Any) -> bytes | None:
            try:
                return bytes(map(table.__getitem__, items)) if classes.issuperset(map(type, items)) else None
            except KeyError:
                return None

        return look_up
    if not isinstance(element, t.Int) or (form := _flat_form(element)) is None:
        return None
    _, code, low, high = form

    def pack(items: Any) -> bytes | None:
        fits = set(map(type, items)) == {int} and low <= min(items) and max(items) <= high
        return struct.pack(f"={len(items)}{code}", *items) if fits else None

    return pack


def _rows_packer(row: t.Type) -> Callable[[Image, Any], bytes | None] | None:
    """Likewise for lists of those, all of one length."""
    if not (isinstance(row, t.Sequence) and row.cls is list and row.inline and row.length):
        return None
    pack, lengths, changed = _run_packer(row.element), {row.length}, row.usage.mutated_at is not None
    if pack is None:
        return None

    def pack_rows(image: Image, rows: Any) -> bytes | None:
        if set(map(type, rows)) != {list} or set(map(len, rows)) != lengths:
            return None
        if packed := pack(functools.reduce(operator.iadd, rows, [])):
            for each in rows:
                image.claim(each, changed)
        return packed

    return pack_rows


def _bytes_of_values(kind: t.Type) -> dict[Any, int]:
    if isinstance(kind, t.Int) and not kind.dtype:
        return {n: n & 255 for n in range(kind.low, kind.high + 1)}
    atoms = kind.atoms if isinstance(kind, t.Symbol) else ()
    return {atom.obj: _fill(_writer(kind), 1, atom.obj)[0] for atom in atoms if type(atom.obj) is str}


def admit_array(kind: t.Array, image: Image, array: Any) -> None:
    image.claim_array(array, kind.usage.mutated_at is not None)
    if kind.usage.order_read and not kind.usage.order_lost and not array.flags.c_contiguous:
        raise Misfit("an array does not lie row by row")
    admit_shape(kind, array)


def admit_shape(kind: t.Array, array: Any) -> None:
    extents = kind.usage.shape if kind.inline and kind.usage.shape else kind.extents
    if any(known not in (None, own) for known, own in zip(extents, array.shape, strict=True)):
        raise Misfit(f"an array has the shape {array.shape}")


def _write_array(kind: t.Array, of_mark: Callable[[Any], bytes], image: Image, array: Any, at: int) -> None:
    admit_array(kind, image, array)
    data = b"".join(map(of_mark, array.ravel().tolist())) if kind.holds_marks else array.tobytes()
    if not kind.inline:
        strides = t.packed_strides(array.shape, kind.element.size)
        struct.pack_into(f"={2 * kind.ndim}q", image.data, at + 8, *array.shape, *strides)
        at = image.refer(at, len(data), kind.prefix_size)
    image.data[at : at + len(data)] = data


def _fill(write: Writer, size: int, obj: Any, constants: Constants = NO_CONSTANTS) -> bytes:
    image = Image(size, constants)
    write(image, obj, 0)
    return bytes(image.data)


def encoder(kind: t.Type) -> Callable[[Any], bytes]:
    return functools.partial(_fill, _slot_writer(kind), kind.size)


def encode(kind: t.Type, obj: Any, indexer: Indexer) -> bytes:
    _slot_writer(kind)(image := Image(kind.size, NO_CONSTANTS, indexer), obj, 0)
    return bytes(image.data)


def body_encoder(kind: t.Mutable) -> Callable[..., bytes]:
    """For a type whose facts have settled. It takes the object, and optionally the constants."""
    write, size = _body_writer(kind), kind.body_size
    pack = _packer(kind) if isinstance(kind, t.Instance) else None

    def encode_body(obj: Any, constants: Constants = NO_CONSTANTS) -> bytes:
        packed = pack(obj) if pack and id(obj) not in constants.parts else None
        return packed or _fill(write, size, obj, constants)

    return encode_body


def _packer(kind: t.Instance) -> Callable[[Any], bytes | None] | None:
    """A shortcut for an object of plain numbers, as bitboards are. It gives None where it does not apply."""
    fields = [(name, *flat) for name, field, _ in kind.layout() if (flat := _flat_form(field))]
    if len(fields) < 2 or len(fields) != len(kind.usage.fields):
        return None
    names, classes, codes, lows, highs = zip(*fields, strict=True)
    read, pack = operator.itemgetter(*names), struct.Struct("=" + "".join(codes)).pack

    def write(obj: Any) -> bytes | None:
        try:
            values = read(obj.__dict__)
        except (AttributeError, KeyError):
            return None
        is_plain = tuple(map(type, values)) == classes
        fits = is_plain and all(map(operator.le, lows, values)) and all(map(operator.le, values, highs))
        return pack(*values) if fits else None

    return write


def _flat_form(kind: t.Type) -> tuple[type, str, float, float] | None:
    """A number's class, its code for `struct`, and its range."""
    if isinstance(kind, t.Int) and not kind.dtype and (code := _INTEGER_CODES.get(kind.size)):
        return int, code if kind.low < 0 else code.upper(), kind.low, kind.high
    return (bool, "?", 0, 1) if kind is t.BOOL else None
