"""A hash that is a sum, with a term for each value that the rules can see and the place that holds it.

So a write can take one term out and put another in. Two kinds of sum are kept up to date in that way, and
are called tallies: that of the plain slots in the position's own record, and that of each sequence whose
entries never change in themselves.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable

from outplay.compiler.emit import convert, flow, headers, looping, memory, routines, tracking
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.heap import journal, slots
from outplay.compiler.emit.heap.worklist import Variable
from outplay.compiler.emit.values import Runtime
from outplay.compiler.types import kinds as t
from outplay.compiler.types import set_order, visibility

LARGEST_UNTALLIED = 64
"""A list of so few bytes is hashed more quickly than it is tallied."""


def _constant(*words: object) -> str:
    digest = hashlib.blake2b(repr(words).encode(), digest_size=8).digest()
    return convert.integer_literal(int.from_bytes(digest, "little") | 1, 64)


START, _STEP, _FIRST, _SECOND = map(_constant, range(4))
"""`START` is the tally of nothing, since 0 stands for one that is not known."""


def scramble(b: Builder, word: str) -> str:
    for factor in (_FIRST, _SECOND):
        word = b.op(f"mul i64 {_folded(b, word)}, {factor}")
    return _folded(b, word)


def _folded(b: Builder, word: str) -> str:
    return b.op(f"xor i64 {word}, {b.op(f'lshr i64 {word}, 32')}")


def join(b: Builder, place: str, word: str) -> str:
    return scramble(b, b.op(f"add i64 {place}, {word}"))


def _numbered(b: Builder, place: str, index: str) -> str:
    return b.op(f"add i64 {place}, {b.op(f'mul i64 {index}, {_STEP}')}")


def _of_bytes(b: Builder, address: str, size: int, place: str) -> str:
    for start in range(0, size, 8):
        part = f"i{8 * min(size - start, 8)}"
        word = memory.read(b, part, memory.offset(b, address, start), None)
        place = join(b, place, word if part == "i64" else b.op(f"zext {part} {word} to i64"))
    return place if size else scramble(b, place)


def _of_run(b: Builder, address: str, size: str) -> str:
    """It reads up to eight bytes past the end, and ignores them."""
    total, words = Variable(b), b.op(f"lshr i64 {size}, 3")

    def word(index: str) -> str:
        return memory.read(b, "i64", memory.offset(b, address, b.op(f"shl i64 {index}, 3")), None)

    looping.count_words(b, words, lambda index: total.add(join(b, _numbered(b, START, index), word(index))))
    bits_left = b.op(f"shl i64 {b.op(f'and i64 {size}, 7')}, 3")
    beyond = b.op(f"shl i64 -1, {bits_left}")
    total.add(join(b, _numbered(b, START, words), b.op(f"or i64 {word(words)}, {beyond}")))
    return total.get()


def has_identity(kind: t.Type) -> bool:
    """Whether the rules can get from it to an object that changes, or go round a circle."""
    held = t.reachable(kind, t.seen_contents)
    return any(k.usage.mutated_at or (k.usage.recursive and t.leads_back(k, t.seen_contents)) for k in held)


def is_tallied(kind: t.Type) -> bool:
    if not isinstance(kind, t.Sequence) or kind.prefix_size <= t.MARK_SIZE or not kind.usage.mutated_at:
        return False
    is_small = kind.length is not None and kind.body_size <= LARGEST_UNTALLIED
    return (
        t.ELEMENTS in kind.usage.seen
        and not (is_small or kind.usage.tabled)
        and not has_identity(kind.element)
    )


def _is_all_in_the_record(kind: t.Type) -> bool:
    """Whether the hash of the record has all of it, if it lies there."""
    if not isinstance(kind, t.Mutable):
        return slots.is_plain(kind)
    return kind.inline and all(map(_is_all_in_the_record, (kind.usage.element, *kind.usage.fields.values())))


def of_record_slot(b: Builder, kind: t.Type, address: str, offset: str) -> str:
    return _of_bytes(b, address, kind.size, _numbered(b, START, offset))


def of_entry(b: Builder, sequence: Runtime, address: str, index: str) -> str:
    kind = headers.sequence_type(sequence)
    return _of_value(b, kind.element, address, START if t.is_unordered(kind) else _numbered(b, START, index))


def _of_value(b: Builder, kind: t.Type, address: str, place: str) -> str:
    """For one without identity."""
    if slots.is_plain(kind):
        return _of_bytes(b, address, kind.size, place)

    def body(b: Builder, slot: Runtime) -> str:
        (inner := Sum(b)).slot(kind, slot.ref, START)
        return inner.total.get()

    return join(b, place, routines.word_from(b, body, Runtime(t.Pointer(None), (address,)), about=kind))


def _of_entries(b: Builder, sequence: Runtime) -> str:
    total = Variable(b, START)
    slots.each_element(b, sequence, lambda address, index: total.add(of_entry(b, sequence, address, index)))
    return total.get()


def _of_table(b: Builder, members: Runtime) -> str:
    """Which member is in which slot of a tabled set, and which slots have been given up."""
    table, count = headers.set_table(b, members)
    total = Variable(b, join(b, scramble(b, count), headers.table_word(b, table, str(set_order.FINGER))))

    def take(slot: str) -> None:
        link = headers.table_word(b, table, headers.slot_cell(b, slot, set_order.link_cell(0)))
        place, element = _numbered(b, START, slot), headers.sequence_type(members).element
        address = headers.element(b, members, b.op(f"sub i64 {link}, 1"))
        flow.when(
            b, b.op(f"icmp sgt i64 {link}, 0"), lambda: total.add(_of_value(b, element, address, place))
        )
        flow.when(b, b.op(f"icmp slt i64 {link}, 0"), lambda: total.add(join(b, place, _FIRST)))

    looping.count_words(b, count, take)
    return total.get()


def _tally(b: Builder, sequence: Runtime) -> str:
    address = headers.tally(b, sequence)

    def work_out() -> None:
        journal.save(b, address, t.TALLY_SIZE)
        memory.write(b, "i64", routines.word_from(b, _of_entries, sequence), address, memory.TALLY)

    flow.when(b, b.op(f"icmp eq i64 {memory.read(b, 'i64', address, memory.TALLY)}, 0"), work_out)
    return memory.read(b, "i64", address, memory.TALLY)


class Sum:
    """A place is a word that stands for the way to a slot. `link` may take over an object that is met."""

    def __init__(self, b: Builder, link: Callable[[Runtime, str], bool] = lambda obj, place: False) -> None:
        self._b, self._link = b, link
        self.total = Variable(b)
        self._steps = 0

    def _inside(self, place: str) -> str:
        self._steps += 1
        return self._b.op(f"add i64 {place}, {_constant('step', self._steps)}")

    def slot(self, kind: t.Type, address: str, place: str, in_record: bool = False) -> None:
        b = self._b

        def member(own: t.Type, payload: str) -> None:
            self.total.add(scramble(b, tagged := self._inside(place)))
            self.slot(own, payload, self._inside(tagged))

        if slots.is_plain(kind):
            self.total.add(_of_bytes(b, address, kind.size, place))
        elif isinstance(kind, t.Tuple):
            for item, at in slots.items(b, kind, address):
                self.slot(item, at, self._inside(place))
        elif isinstance(kind, t.Union):
            slots.by_member(b, kind, address, member)
        elif not self._link(obj := memory.load_parts(b, kind, address, None), place):
            assert isinstance(kind, t.Mutable)
            self.body(obj, place, in_record and kind.inline)

    def body(self, obj: Runtime, place: str, in_record: bool = False) -> None:
        b, kind = self._b, obj.type
        assert isinstance(kind, t.Mutable)
        if in_record and _is_all_in_the_record(kind):
            return
        if kind.usage.mutated_at is not None:  # to change a constant is a fault, but not to change its like
            tracking.require_not_constant(b, obj)
        if isinstance(kind, t.Instance):
            for name, field, offset in kind.layout():
                is_left_out = visibility.is_blank(field) or (in_record and _is_all_in_the_record(field))
                if name in kind.usage.seen and not is_left_out:
                    self.slot(field, memory.offset(b, obj.ref, offset), self._inside(place), in_record)
        elif isinstance(kind, t.Array):
            self._array(obj, kind, place)
        elif kind.usage.seen:
            self.total.add(place := join(b, place, headers.count(b, obj)))
            if t.ELEMENTS in kind.usage.seen:
                self._entries(obj, headers.sequence_type(obj), place, in_record)

    def _array(self, array: Runtime, kind: t.Array, place: str) -> None:
        b, size = self._b, str(kind.element.size)
        for word in () if kind.inline else array.parts[1:]:
            place = join(b, place, word)
        self.total.add(scramble(b, place))
        if t.ELEMENTS not in kind.usage.seen:
            return
        if not kind.is_whole:
            slots.each_element(b, array, lambda at, i: self.slot(kind.element, at, _numbered(b, place, i)))
            return
        for extent in array.parts[1 : 1 + kind.ndim]:
            size = b.op(f"mul i64 {size}, {extent}")
        self.total.add(join(b, place, _of_run(b, array.ref, size)))

    def _entries(self, sequence: Runtime, kind: t.Sequence, place: str, in_record: bool) -> None:
        b, element = self._b, kind.element
        if kind.usage.tabled and not has_identity(element):
            self.total.add(join(b, place, routines.word_from(b, _of_table, sequence)))
        elif is_tallied(kind):
            self.total.add(join(b, place, _tally(b, sequence)))
        elif slots.is_plain(element) and not t.is_unordered(kind):
            size = headers.size_of(b, sequence, headers.count(b, sequence))
            self.total.add(join(b, place, _of_run(b, headers.elements(b, sequence), size)))
        elif not has_identity(element):
            self.total.add(join(b, place, routines.word_from(b, _of_entries, sequence)))
        elif _is_placed_by_its_keys(kind):
            slots.each_element(b, sequence, lambda address, _: self._pair(element, address, place))
        else:
            slots.each_element(
                b, sequence, lambda at, i: self.slot(element, at, _numbered(b, place, i), in_record)
            )

    def _pair(self, kind: t.Type, address: str, place: str) -> None:
        assert isinstance(kind, t.Tuple)
        key, value = slots.items(self._b, kind, address)
        self.total.add(place := _of_value(self._b, *key, place))
        self.slot(*value, self._inside(place))


def _is_placed_by_its_keys(kind: t.Sequence) -> bool:
    """Else a set or a dict of changing objects counts as ordered, which can only cost transpositions."""
    is_dict = issubclass(kind.cls, dict) and t.is_unordered(kind)
    return is_dict and isinstance(kind.element, t.Tuple) and not has_identity(kind.element.items[0])
