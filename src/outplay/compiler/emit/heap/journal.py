"""Notes the old bytes of what a rule overwrites, so that leaving its node can put them back.

An entry is an address and the eight bytes that were there. Entries are undone from the last to the first,
so it does no harm that one covers more than was changed.
"""

from __future__ import annotations

from outplay.compiler.emit import flow, looping, memory
from outplay.compiler.emit.builder import Builder

ENTRY_SIZE = 16
FULL = "the changes along one line of play fill the arena"
_ALIAS = "journal"


def _machine(b: Builder, name: str, part: str = "ptr") -> str:
    return memory.read(b, part, *memory.machine_field(b, name))


def save(b: Builder, address: str, size: int | str) -> None:
    """Nothing is kept of an object that this call made, or of one that lies outside the arena."""

    def note(end: str, word: int | str) -> None:
        entry = memory.offset(b, end, b.op(f"mul i64 {word}, {ENTRY_SIZE}"))
        place = memory.offset(b, address, b.op(f"shl i64 {word}, 3"))
        memory.write(b, "i64", memory.as_word(b, place), entry, _ALIAS)
        memory.write(b, "i64", memory.read(b, "i64", place, None), memory.offset(b, entry, 8), _ALIAS)

    def note_all() -> None:
        words = b.op(f"lshr i64 {b.op(f'add i64 {size}, 7')}, 3")
        end = memory.offset(b, _machine(b, "arena_end"), b.op(f"mul i64 {words}, {-ENTRY_SIZE}"))
        b.require(b.op(f"icmp uge ptr {end}, {_machine(b, 'arena_top')}"), FULL)
        memory.write(b, "ptr", end, *memory.machine_field(b, "arena_end"))
        if isinstance(size, int) and size <= 32:
            for word in range(-(-size // 8)):
                note(end, word)
        else:
            looping.count_words(b, words, lambda word: note(end, word))

    if size != 0:
        flow.when(
            b,
            memory.is_within(b, address, _machine(b, "arena_start"), _machine(b, "settled", "i64")),
            note_all,
        )
