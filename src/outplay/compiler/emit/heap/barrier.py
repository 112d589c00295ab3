"""The write barrier. Every change to an object of a journalled position passes through here.

It saves the old bytes, and keeps the tallies right if the kernel asks for keys.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator

from outplay.compiler.emit import flow, headers, looping, memory
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.heap import journal, slots, terms
from outplay.compiler.emit.translation import Storage
from outplay.compiler.emit.values import Runtime
from outplay.compiler.types import kinds as t


def _is_watched(b: Builder, holder: Runtime) -> bool:
    kind = holder.type
    if b.program.storage is Storage.COPIED or not isinstance(kind, t.Mutable) or holder.ref in b.fresh:
        return False
    return kind.usage.in_position and kind.usage.mutated_at is not None


def _is_tallied(b: Builder, holder: Runtime) -> bool:
    return b.program.is_keyed and _is_watched(b, holder) and terms.is_tallied(holder.type)


def save(b: Builder, holder: Runtime, address: str, size: int | str) -> None:
    """Before a write that no key shows, as to a sequence's header or its index."""
    if _is_watched(b, holder):
        journal.save(b, address, size)


@contextlib.contextmanager
def replacing(
    b: Builder, holder: Runtime, slot: t.Type, address: str, part: str, index: str = "0"
) -> Iterator[None]:
    """Round a write to a slot, which is this field or these `ELEMENTS` of the holder."""
    save(b, holder, address, slot.size)
    if _is_tallied(b, holder):
        before = terms.of_entry(b, holder, address, index)
        yield
        _retally(b, holder, lambda: b.op(f"sub i64 {terms.of_entry(b, holder, address, index)}, {before}"))
    elif _may_be_in_the_record(b, holder, slot, part):
        assert b.program.subject is not None
        offset = memory.distance(b, memory.read(b, "ptr", *memory.machine_field(b, "game")), address)
        before = terms.of_record_slot(b, slot, address, offset)
        yield
        change = b.op(f"sub i64 {terms.of_record_slot(b, slot, address, offset)}, {before}")
        is_inside = b.op(f"icmp ult i64 {offset}, {b.program.subject.position.body_size}")
        change, tally = b.op(f"select i1 {is_inside}, i64 {change}, i64 0"), memory.machine_field(b, "tally")
        memory.write(b, "i64", b.op(f"add i64 {memory.read(b, 'i64', *tally)}, {change}"), *tally)
    else:
        yield


def _may_be_in_the_record(b: Builder, holder: Runtime, slot: t.Type, part: str) -> bool:
    kind, subject = holder.type, b.program.subject
    if not (b.program.tallies_record and _is_watched(b, holder) and slots.is_plain(slot)):
        return False
    assert isinstance(kind, t.Mutable) and subject is not None
    return part in kind.usage.seen and (kind.inline or kind == subject.position)


def _retally(b: Builder, sequence: Runtime, change: Callable[[], str]) -> None:
    address = headers.tally(b, sequence)
    known = memory.read(b, "i64", address, memory.TALLY)
    flow.when(
        b,
        b.op(f"icmp ne i64 {known}, 0"),
        lambda: _set_tally(b, address, b.op(f"add i64 {known}, {change()}")),
    )


def _set_tally(b: Builder, address: str, word: str) -> None:
    journal.save(b, address, t.TALLY_SIZE)
    memory.write(b, "i64", word, address, memory.TALLY)


def appended(b: Builder, sequence: Runtime, address: str, index: str) -> None:
    if _is_tallied(b, sequence):
        _retally(b, sequence, lambda: terms.of_entry(b, sequence, address, index))


def cutting(b: Builder, sequence: Runtime, length: str) -> None:
    """Before all but so many entries are dropped from its end."""

    def take_out(step: str) -> None:
        index = b.op(f"add i64 {length}, {step}")
        term = terms.of_entry(b, sequence, headers.element(b, sequence, index), index)
        _retally(b, sequence, lambda: b.op(f"sub i64 0, {term}"))

    if _is_tallied(b, sequence) and length == "0":
        _set_tally(b, headers.tally(b, sequence), terms.START)
    elif _is_tallied(b, sequence):
        looping.count_words(b, b.op(f"sub i64 {headers.count(b, sequence)}, {length}"), take_out)


def renumbered(b: Builder, sequence: Runtime) -> None:
    """Its entries have moved, so its tally must be worked out again."""
    if _is_tallied(b, sequence):
        _set_tally(b, headers.tally(b, sequence), "0")
