"""Generators that cannot be inlined where they are consumed, such as recursive ones.

Such a generator is run to its end at once and its items are kept. That is the same as running it bit by
bit only if it and the code around it leave each other's objects and variables alone, which is checked while
compiling.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from outplay.compiler.emit import convert, looping, memory, sequences, tracking, values
from outplay.compiler.emit.builder import Builder, Moment
from outplay.compiler.emit.values import Consumer, DictView, Runtime, Stream, Value, Variable
from outplay.compiler.frontend import containers, iteration
from outplay.compiler.types import kinds as t
from outplay.compiler.types.flags import Flag
from outplay.compiler.types.problems import Unsupported

_ADVICE = "build a list and return that"
_DISTURBED = "a generator and the loop over it change what the other uses"


def kept_types(kind: t.Type | None) -> list[t.Sequence]:
    held = t.references(kind or t.NEVER)
    return [k for k in held if isinstance(k, t.Sequence) and k.cls in (t.KeptGenerator, t.KeptView)]


def is_kept(value: Value) -> bool:
    kind = values.type_of(value)
    return isinstance(kind, t.Sequence) and kind.cls in (t.KeptGenerator, t.KeptView)


def keep(b: Builder, source: Value, is_recursive: bool = False) -> Runtime:
    site, start, serial = b.site, b.moment(), b.serial()
    visible = [value for value in b.variables.values() if isinstance(value, Runtime)]
    b.site = (site, "kept")
    try:
        with b.handling(()):
            cls = t.KeptView if isinstance(source, DictView) else t.KeptGenerator
            kept = convert.lower(b, containers.gather(b, cls, source, fixed=False))
    finally:
        b.site = site
    memory.write(b, "i32", "0", *sequences.cursor(b, kept))
    b.facts.note_accesses(sequences.sequence_type(kept).usage.number, b.accesses[start.accesses :])
    used = [
        (writes, name) for writes, name in b.variable_uses[start.variable_uses :] if name[0].serial < serial
    ]
    # It may never be asked for an item. A recursive one may try moves on the board, and is judged when it is.
    changes = [] if is_recursive else tracking.changing_accesses(b, start.accesses, visible)
    if any(writes for writes, _ in (*used, *changes)):
        raise Unsupported("it keeps a generator that changes something as it runs", "make a list of it")
    note_made(b, kept)
    note_variables(b, kept.type, (name for _, name in used))
    return kept


def reading_ahead(b: Builder, source: Value) -> Stream:
    """A generator that reads its own source earlier than Python's does."""

    def run(consume: Consumer) -> None:
        start, location, serial = b.moment(), b.location, b.serial()
        visible = [value for value in b.variables.values() if isinstance(value, Runtime)]
        own: list[Any] = []
        others: list[Any] = []

        def note(uses: list[Any]) -> None:
            nonlocal start
            uses += tracking.changing_accesses(b, start.accesses, visible)
            uses += [use for use in b.variable_uses[start.variable_uses :] if use[1][0].serial < serial]
            start = b.moment()

        def take(item: Value) -> None:
            note(own)
            try:
                consume(item)
            finally:
                note(others)

        try:
            iteration.iterate(b, source, take)
        finally:
            if any(writes for writes, _ in own) or any(w and (False, place) in own for w, place in others):
                b.program.refuse(Unsupported(_DISTURBED, "make a list of it"), location)

    return Stream(run, b.loop_depth)


def note_made(b: Builder, value: Value) -> None:
    for kept in kept_types(values.type_of(value)):
        b.kept_since.setdefault(kept.usage.number, b.moment())
    if isinstance(value, Runtime) and is_kept(value):
        b.kept_since[value.ref] = b.moment()


def note_variables(b: Builder, kind: t.Type | None, read: Iterable[Variable]) -> None:
    """These generators have read variables that Python would read later."""
    read = list(read)
    for kept in kept_types(kind):
        b.kept_variables.setdefault(kept.usage.number, set()).update(read)


def _is_disturbed(b: Builder, kept: t.Sequence, since: Moment) -> bool:
    """Whether the code since the generator ran could tell that it ran early."""
    own = b.facts.accesses.get(kept.usage.number, frozenset())
    read = b.kept_variables.get(kept.usage.number, ())
    return any(
        (True, place) in own or (writes and (False, place) in own)
        for writes, place in b.accesses[since.accesses :]
    ) or any(writes and name in read for writes, name in b.variable_uses[since.variable_uses :])


def _made_at(b: Builder, kept: t.Sequence, value: Runtime) -> Moment:
    """Where paths have merged, that is when the first of its type was made that is still unused."""
    first = b.kept_since.pop(kept.usage.number, b.moment())
    return b.kept_since.setdefault(value.ref, first) if is_kept(value) else first


def check_undisturbed(b: Builder, value: Runtime) -> None:
    for kept in kept_types(value.type):
        if _is_disturbed(b, kept, _made_at(b, kept, value)):
            raise Unsupported(_DISTURBED, _ADVICE)


def hand_over(b: Builder, value: Runtime) -> None:
    """To a recursive function, which can answer only for what happens from its own start."""
    for kept in kept_types(value.type):
        _watch(b, kept, _made_at(b, kept, value))()


def _watch(b: Builder, kind: t.Sequence, since: Moment) -> Callable[[], None]:
    """Gives the check, for the caller to make when its own use of the generator ends."""
    location = b.location

    def check() -> None:
        if _is_disturbed(b, kind, since):
            if kind.usage.number in b.kept_calls:
                b.facts.flag(Flag.LOOPS_BY_CLASS, b.kept_calls[kind.usage.number])
            b.program.refuse(Unsupported(_DISTURBED, _ADVICE), location)

    if since.loop_depth < b.loop_depth:  # the rest of this turn comes before its next item
        b.after_loops.append((since.loop_depth, check))
    return check


def iterate(b: Builder, kept: Runtime, consume: Consumer) -> None:
    kind = sequences.sequence_type(kept)
    check = _watch(b, kind, _made_at(b, kind, kept))
    serial, exits, count = b.serial(), len(b.exits), convert.lower(b, sequences.length(b, kept))
    first = "0"
    if kind.cls is t.KeptGenerator:
        first = b.op(f"zext i32 {memory.read(b, 'i32', *sequences.cursor(b, kept))} to i64")

    def turn(step: Value) -> None:
        index = b.op(f"add i64 {first}, {convert.lower(b, step).ref}")
        taken = b.op(f"trunc i64 {b.op(f'add i64 {index}, 1')} to i32")
        memory.write(b, "i32", taken, *sequences.cursor(b, kept))
        consume(sequences.get_element(b, kept, Runtime(t.LENGTH, (index,))))
        if kind.cls is t.KeptGenerator:
            alone = b.op(f"icmp eq i32 {memory.read(b, 'i32', *sequences.cursor(b, kept))}, {taken}")
            b.require(alone, "a generator is advanced inside the loop over it")

    remaining = Runtime(t.LENGTH, (b.op(f"sub i64 {count.ref}, {first}"),))
    try:
        looping.count_up(b, lambda: remaining, turn)
    finally:
        check()
    stops_early = any(target < serial for target in b.exits[exits:])
    if stops_early and any(writes for writes, _ in b.facts.accesses.get(kind.usage.number, ())):
        raise Unsupported("it stops early in a generator that changes objects as it runs", _ADVICE)
