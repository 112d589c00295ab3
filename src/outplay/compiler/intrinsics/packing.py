"""Writes a compiled position in the form of `types/portable.py`, at the top of the arena."""

from __future__ import annotations

import functools
import itertools

from outplay.compiler.emit import convert, headers, looping, memory, routines, sequences, tracking
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.heap import slots
from outplay.compiler.emit.heap.worklist import Worklist
from outplay.compiler.emit.values import Runtime, Value
from outplay.compiler.frontend import calls, symbols
from outplay.compiler.intrinsics import words
from outplay.compiler.intrinsics.primitives import procedure
from outplay.compiler.library import array_order, arrays
from outplay.compiler.types import kinds as t
from outplay.compiler.types import portable, set_order, sharing
from outplay.compiler.types.portable import Tag


def numbered_kinds(position: t.Type) -> list[t.Mutable]:
    return [kind for kind in t.reachable(position) if not portable.is_spelled_out(kind)]


def _put(b: Builder, word: int | str) -> None:
    calls.call_python(b, words.put, Runtime(t.INT, (str(word),)))


def _put_head(b: Builder, tag: Tag, number: str) -> None:
    _put(b, b.op(f"or i64 {b.op(f'shl i64 {number}, {portable.TAG_BITS}')}, {int(tag)}"))


def _look_up(b: Builder, numbers: list[int], index: str) -> str:
    table = symbols.constant_table(b, tuple(numbers))
    return convert.lower(b, sequences.get_element(b, table, Runtime(t.NATURAL, (index,)))).ref


def _by_atom(b: Builder, symbol: Runtime, numbers: list[int]) -> str:
    """Of these, the one that goes with the atom."""
    assert isinstance(symbol.type, t.Symbol)
    places, span = (
        dict(zip((atom.number for atom in symbol.type.atoms), numbers, strict=True)),
        symbol.type.numbers,
    )
    table = [places.get(number, 0) for number in range(span.low, span.high + 1)]
    return _look_up(b, table, b.op(f"sub i64 {symbol.ref}, {span.low}"))


def _put_symbol(b: Builder, symbol: Runtime) -> None:
    assert isinstance(symbol.type, t.Symbol)
    spellings = portable.spellings(symbol.type)
    lengths, flat = list(map(len, spellings)), list(itertools.chain(*spellings))
    start = _by_atom(b, symbol, [0, *itertools.accumulate(lengths[:-1])])
    looping.count_words(
        b, _by_atom(b, symbol, lengths), lambda i: _put(b, _look_up(b, flat, b.op(f"add i64 {start}, {i}")))
    )


def _put_number(b: Builder, number: Runtime) -> None:
    if t.is_float(number.type):
        _put(b, int(Tag.FLOAT))
        _put(b, b.op(f"bitcast double {number.ref} to i64"))
    else:
        calls.call_python(b, words.put_integer, Runtime(t.WIDE, (convert.resize(b, number, 128),)))


class _Packer:
    def __init__(self, b: Builder, game: Runtime) -> None:
        self._b, self._shared = b, sharing.shared_kinds(game.type)
        self._met = Worklist(b, numbered_kinds(game.type), "arena_end")
        _put(b, portable.VERSION)
        self._met.add(game, marks=game.type in self._shared)
        self._met.each(lambda obj, _: self._body(obj))
        self._met.close()

    def _body(self, obj: Runtime) -> None:
        b, kind = self._b, obj.type
        if isinstance(kind, t.Instance):
            _put(b, len(kind.usage.fields))
            for _, field, offset in kind.layout():
                self._slot(field, memory.offset(b, obj.ref, offset))
        elif isinstance(kind, t.Sequence):
            _put(b, headers.count(b, obj))
            slots.each_element(b, obj, lambda address, _: self._slot(kind.element, address))
            if kind.usage.tabled:
                table, count = headers.set_table(b, obj)
                _put(b, cells := headers.slot_cell(b, count, set_order.HEAD))
                looping.count_words(b, cells, lambda cell: _put(b, headers.table_word(b, table, cell)))

    def _slot(self, kind: t.Type, address: str) -> None:
        b = self._b
        if isinstance(kind, t.Union):
            slots.by_member(b, kind, address, self._slot)
        elif isinstance(kind, t.Tuple):
            if kind.cls is not tuple:
                _put(b, portable.class_head(kind))
            _put(b, portable.head(Tag.TUPLE, len(kind.items)))
            for item, place in slots.items(b, kind, address):
                self._slot(item, place)
        elif kind in (t.NONE, t.UNSET):
            _put(b, portable.NONE if kind is t.NONE else portable.UNSET)
        else:
            self._value(memory.load_parts(b, kind, address, None))

    def _value(self, value: Runtime) -> None:
        b, kind = self._b, value.type
        if isinstance(kind, t.Symbol):
            routines.call(b, _put_symbol, value)
        elif isinstance(kind, t.Sequence) and portable.is_spelled_out(kind):
            _put_head(b, Tag.TUPLE if kind.cls is tuple else Tag.TEXT, headers.count(b, value))
            write = self._slot if kind.cls is tuple else self._letter
            slots.each_element(b, value, lambda address, _: write(kind.element, address))
        elif isinstance(kind, t.Mutable):
            self._mention(value, kind)
        else:
            if t.dtype_of(kind):
                _put(b, portable.class_head(kind))
            _put_number(b, value)

    def _letter(self, kind: t.Type, address: str) -> None:
        assert isinstance(kind, t.Symbol)
        letter = memory.load_parts(self._b, kind, address, None)
        _put(self._b, _by_atom(self._b, letter, [ord(atom.obj) for atom in kind.atoms]))

    def _mention(self, obj: Runtime, kind: t.Mutable) -> None:
        b = self._b
        if kind.usage.mutated_at is not None:  # a copy of it would hide a later change to it
            tracking.require_not_constant(b, obj)
        _put(b, portable.class_head(kind))
        if kind in self._shared:
            self._met.meet(
                obj, functools.partial(self._introduce, obj), lambda n: _put(b, b.op(f"add i64 {n}, 1"))
            )
        else:
            self._introduce(obj)

    def _introduce(self, obj: Runtime) -> None:
        b, kind = self._b, obj.type
        _put(b, 0)
        self._met.add(obj, marks=kind in self._shared)
        if isinstance(kind, t.Array):
            array_order.follow(b, kind, whole := arrays.view(b, obj), gaps_matter=True)
            for extent in whole.shape:
                _put(b, extent)
            slots.each_element(b, obj, lambda address, _: self._element(kind, address))

    def _element(self, kind: t.Array, address: str) -> None:
        if kind.holds_marks:
            self._slot(kind.element, address)
        else:
            _put_number(self._b, memory.load_parts(self._b, kind.element, address, None))


def _pack(b: Builder, game: Runtime) -> None:
    _Packer(b, game)


@procedure
def pack(b: Builder, game: Value) -> None:
    routines.call(b, _pack, convert.lower(b, game))
