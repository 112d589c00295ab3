"""Builds a compiled position in the arena, from the form of `types/portable.py`.

Its writer has made sure that it fits the types, so nothing is checked again.
"""

from __future__ import annotations

import functools
from collections import deque
from collections.abc import Callable

from outplay.compiler.emit import convert, flow, headers, looping, memory, routines, stores
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.heap import slots
from outplay.compiler.emit.heap.worklist import Variable, Worklist
from outplay.compiler.emit.values import Const, Runtime, Value, intrinsic
from outplay.compiler.frontend import calls
from outplay.compiler.intrinsics import words
from outplay.compiler.intrinsics.packing import numbered_kinds
from outplay.compiler.intrinsics.primitives import word
from outplay.compiler.library import arrays, links, mixing, sets, tabled
from outplay.compiler.types import kinds as t
from outplay.compiler.types import portable
from outplay.compiler.types.portable import TAG_BITS, Tag
from outplay.compiler.types.problems import Unsupported

_CURSOR = t.Pointer(words.Cursor)


def _get(b: Builder, cursor: Runtime) -> str:
    return word(b, calls.call_python(b, words.get, cursor))


def _has_tag(b: Builder, head: str, tag: Tag) -> str:
    return b.op(f"icmp eq i64 {b.op(f'and i64 {head}, {(1 << TAG_BITS) - 1}')}, {int(tag)}")


def _number_in(b: Builder, head: str) -> str:
    return b.op(f"lshr i64 {head}, {TAG_BITS}")


def _atom_with(b: Builder, kind: t.Symbol, codes: list[int], code: str) -> str:
    cases = {own: functools.partial(Const, atom.number) for own, atom in zip(codes, kind.atoms, strict=True)}
    if len(cases) < len(codes):
        raise Unsupported("two of its constants have the same code", "rename one")
    return word(b, flow.switch(b, f"i64 {code}", cases))


def _get_symbol(b: Builder, kind: t.Symbol, cursor: Runtime, head: str) -> str:
    code = Variable(b, head)

    def take_letter(_: str) -> None:
        both = (Runtime(t.INT, (each,)) for each in (code.get(), _get(b, cursor)))
        code.set(word(b, calls.call_python(b, mixing.step, *both)))

    letters = b.op(f"select i1 {_has_tag(b, head, Tag.TEXT)}, i64 {_number_in(b, head)}, i64 0")
    looping.count_words(b, letters, take_letter)
    return _atom_with(
        b, kind, [functools.reduce(mixing.step, each) for each in portable.spellings(kind)], code.get()
    )


def _begins(b: Builder, kind: t.Type, head: str) -> str:
    """Whether a value with this head is of the type's family, if it is no symbol."""
    if isinstance(kind, t.Sequence) and portable.is_spelled_out(kind):
        return _has_tag(b, head, Tag.TUPLE if kind.cls is tuple else Tag.TEXT)
    if isinstance(kind, t.Tuple) and kind.cls is tuple:
        wanted = portable.head(Tag.TUPLE, len(kind.items))
    elif isinstance(kind, t.Mutable | t.Tuple) or t.dtype_of(kind):
        wanted = portable.class_head(kind)
    elif isinstance(kind, t.Int) or kind is t.BOOL:
        return b.op(f"or i1 {_has_tag(b, head, Tag.INTEGER)}, {_has_tag(b, head, Tag.WIDE)}")
    else:
        wanted = int(Tag.FLOAT) if kind is t.FLOAT else portable.NONE if kind is t.NONE else portable.UNSET
    return b.op(f"icmp eq i64 {head}, {wanted}")


class _Unpacker:
    def __init__(self, b: Builder, position: t.Instance, source: str) -> None:
        self._b, self._cursor = b, Runtime(_CURSOR, (b.stack_slot(8),))
        self._made = Worklist(b, numbered_kinds(position), "arena_end")
        """The word of an array is the slot that has its shape."""
        memory.write(b, "i64", source, self._cursor.ref, None)
        self._get()  # the version
        self.game = memory.new_lasting_object(b, position, position.body_size)
        self._made.add(Runtime(position, (self.game,)), marks=False)
        self._made.each(lambda obj, _: self._body(obj))
        if any(map(links.is_indexable, t.reachable(position))):  # only now are all the keys whole
            self._made.each(lambda obj, _: links.cover_all(b, obj))
        if b.program.traits and any(
            kind.usage.tabled for kind in t.reachable(position)
        ):  # JSON has no tables
            self._made.each(lambda obj, _: self._index(obj))
        self._made.close()

    def _index(self, obj: Runtime) -> None:
        if isinstance(obj.type, t.Sequence) and obj.type.usage.tabled:
            calls.call_python(self._b, tabled.index_afresh, obj)

    def _get(self) -> str:
        return _get(self._b, self._cursor)

    def _body(self, obj: Runtime) -> None:
        kind = obj.type
        if isinstance(kind, t.Instance):
            self._get()
            for _, field, offset in kind.layout():
                self._slot(field, memory.offset(self._b, obj.ref, offset))
        elif isinstance(kind, t.Sequence):
            self._fill(obj, self._get(), self._slot)
            if kind.usage.tabled:
                self._table(obj)

    def _table(self, members: Runtime) -> None:
        b, cells = self._b, self._get()
        table = sets.attach(b, members, cells)

        def read(cell: str) -> None:
            memory.write(b, "i64", self._get(), b.op(f"getelementptr i64, ptr {table}, i64 {cell}"), None)

        looping.count_words(b, cells, read)

    def _fill(self, sequence: Runtime, count: str, read: Callable[[t.Type, str], None]) -> None:
        """One that can grow gets room to, or every child of this position would have to move it."""
        b, kind = self._b, headers.sequence_type(sequence)
        if kind.length is None:
            capacity = count if kind.usage.mutated_at is None else headers.roomy(b, count)
            before = capacity if kind.cls is deque else "0"
            storage = memory.allocate(b, headers.size_of(b, sequence, b.op(f"add i64 {before}, {capacity}")))
            headers.begin(b, sequence, count, capacity, headers.past(b, sequence, storage, before))
            if kind.cls is deque:
                headers.write(b, sequence, "extra", before)
        slots.each_element(b, sequence, lambda address, _: read(kind.element, address))

    def _slot(self, kind: t.Type, address: str) -> None:
        b, head = self._b, self._get()

        def choose(members: list[t.Type]) -> None:
            def take() -> None:
                memory.write(b, "i8", str(t.members(kind).index(members[0])), address, None)
                self._value(members[0], memory.offset(b, address, 1), head)

            if len(members) == 1:
                take()
            else:
                flow.when(b, _begins(b, members[0], head), take, lambda: choose(members[1:]))

        if not portable.are_told_apart(kind):
            raise Unsupported("it keeps objects of two classes with one name in the same place", "rename one")
        if isinstance(kind, t.Union):
            memory.zero_bytes(b, address, kind.size)
            choose(sorted(kind.members, key=lambda member: isinstance(member, t.Symbol)))
        else:
            self._value(kind, address, head)

    def _value(self, kind: t.Type, address: str, head: str) -> None:
        b = self._b
        if isinstance(kind, t.Symbol):
            operands = self._cursor, Runtime(t.INT, (head,))
            number = routines.word_from(
                b, lambda b, at, own: _get_symbol(b, kind, at, own.ref), *operands, about=kind
            )
            stores.store(b, kind, address, Runtime(kind, (number,)), None)
        elif isinstance(kind, t.Tuple):
            if kind.cls is not tuple:
                self._get()
            for item, place in slots.items(b, kind, address):
                self._slot(item, place)
        elif isinstance(kind, t.Sequence) and portable.is_spelled_out(kind):
            self._fill(
                self._shell(kind, address),
                _number_in(b, head),
                self._slot if kind.cls is tuple else self._letter,
            )
        elif isinstance(kind, t.Mutable):
            self._mention(kind, address)
        elif kind.parts:
            self._number(kind, address, self._get() if t.dtype_of(kind) else head)

    def _number(self, kind: t.Type, address: str, head: str) -> None:
        b = self._b
        if t.is_float(kind):
            stores.store(
                b, kind, address, Runtime(kind, (b.op(f"bitcast i64 {self._get()} to double"),)), None
            )
            return
        number = calls.call_python(b, words.get_integer, self._cursor, Runtime(t.INT, (head,)))
        whole, part = convert.resize(b, convert.lower(b, number), 128), f"i{8 * kind.size}"
        memory.write(
            b, part, whole if kind.size == 16 else b.op(f"trunc i128 {whole} to {part}"), address, None
        )

    def _letter(self, kind: t.Type, address: str) -> None:
        assert isinstance(kind, t.Symbol)
        number = _atom_with(self._b, kind, [ord(atom.obj) for atom in kind.atoms], self._get())
        stores.store(self._b, kind, address, Runtime(kind, (number,)), None)

    def _shell(self, kind: t.Mutable, slot: str) -> Runtime:
        if kind.inline:
            return memory.load_parts(self._b, kind, slot, None)
        memory.refer(self._b, slot, made := memory.new_lasting_object(self._b, kind, kind.body_size), None)
        return Runtime(kind, (made,))

    def _mention(self, kind: t.Mutable, slot: str) -> None:
        b, number = self._b, self._get()

        def make() -> None:
            made = self._array(kind, slot) if isinstance(kind, t.Array) else self._shell(kind, slot)
            self._made.add(made, memory.as_word(b, slot), marks=False)

        def refer() -> None:
            place = b.op(f"sub i64 {number}, 1")
            if isinstance(kind, t.Array):
                memory.copy_bytes(b, slot, b.op(f"inttoptr i64 {self._made.word(place)} to ptr"), kind.size)
            memory.refer(b, slot, self._made.address(place), None)

        flow.when(b, b.op(f"icmp eq i64 {number}, 0") if kind.marked else "true", make, refer)

    def _array(self, kind: t.Array, slot: str) -> Runtime:
        b, shape = self._b, [self._get() for _ in range(kind.ndim)]
        if not kind.inline:
            size, *strides = arrays.packed_strides(b, shape, kind.element.size)
            stores.store(
                b,
                kind,
                slot,
                Runtime(kind, (memory.new_lasting_object(b, kind, size), *shape, *strides)),
                None,
            )
        made = memory.load_parts(b, kind, slot, None)
        if kind.holds_marks:
            slots.each_element(b, made, lambda address, _: self._slot(kind.element, address))
        else:
            slots.each_element(b, made, lambda address, _: self._number(kind.element, address, self._get()))
        return made


@intrinsic(int)
def unpack(b: Builder, source: Value) -> Value:
    """Gives the address of the game."""

    def body(b: Builder, address: Runtime) -> str:
        assert b.program.subject is not None
        return memory.as_word(b, _Unpacker(b, b.program.subject.position, address.ref).game)

    return Runtime(t.INT, (routines.word_from(b, body, Runtime(t.INT, (word(b, source),))),))
