"""Generators that cannot be inlined where they are consumed, such as recursive ones.

Such a generator is run to its end at once and its items are kept. That is the same as running it bit by
bit only if it and the code around it leave each other's objects alone, which is checked while compiling.
"""

from __future__ import annotations

from outplay.compiler import convert, flow, memory, values
from outplay.compiler import types as t
from outplay.compiler.builder import Builder
from outplay.compiler.frontend import containers
from outplay.compiler.problems import Unsupported
from outplay.compiler.values import Consumer, DictView, Runtime, Value

_ADVICE = "build a list and return that"


def kept_types(kind: t.Type | None) -> list[t.Sequence]:
    held = t.references(kind or t.NEVER)
    return [k for k in held if isinstance(k, t.Sequence) and k.cls in (t.KeptGenerator, t.KeptView)]


def is_kept(value: Value) -> bool:
    kind = values.type_of(value)
    return isinstance(kind, t.Sequence) and kind.cls in (t.KeptGenerator, t.KeptView)


def keep(b: Builder, source: Value) -> Runtime:
    site, start = b.site, len(b.accesses)
    b.site = (site, "kept")
    try:
        with b.handling(()):
            cls = t.KeptView if isinstance(source, DictView) else t.KeptGenerator
            kept = convert.lower(b, containers.gather(b, cls, source, fixed=False))
    finally:
        b.site = site
    memory.write(b, "i32", "0", *memory.cursor(b, kept))
    b.facts.note_accesses(memory.sequence_type(kept).usage.number, b.accesses[start:])
    note_made(b, kept.type)
    return kept


def note_made(b: Builder, kind: t.Type) -> None:
    for kept in kept_types(kind):
        b.kept_since.setdefault(kept.usage.number, len(b.accesses))


def check_undisturbed(b: Builder, kind: t.Type) -> None:
    """Refuse if the code since these generators ran could tell that they ran early."""
    for kept in kept_types(kind):
        own = b.facts.accesses.get(kept.usage.number, frozenset())
        since = b.accesses[b.kept_since.pop(kept.usage.number, len(b.accesses)) :]
        if any((True, place) in own or (writes and (False, place) in own) for writes, place in since):
            raise Unsupported("a generator and the loop over it change what the other uses", _ADVICE)


def iterate(b: Builder, kept: Runtime, consume: Consumer) -> None:
    kind = memory.sequence_type(kept)
    note_made(b, kind)
    since = b.kept_since[kind.usage.number]
    serial, exits, count = b.serial(), len(b.exits), convert.lower(b, memory.length(b, kept))
    first = "0"
    if kind.cls is t.KeptGenerator:
        first = b.op(f"zext i32 {memory.read(b, 'i32', *memory.cursor(b, kept))} to i64")

    def turn(step: Value) -> None:
        index = b.op(f"add i64 {first}, {convert.lower(b, step).ref}")
        taken = b.op(f"trunc i64 {b.op(f'add i64 {index}, 1')} to i32")
        memory.write(b, "i32", taken, *memory.cursor(b, kept))
        consume(memory.get_element(b, kept, Runtime(t.LENGTH, (index,))))
        if kind.cls is t.KeptGenerator:
            alone = b.op(f"icmp eq i32 {memory.read(b, 'i32', *memory.cursor(b, kept))}, {taken}")
            b.require(alone, "a generator is advanced inside the loop over it")

    remaining = Runtime(t.LENGTH, (b.op(f"sub i64 {count.ref}, {first}"),))
    flow.count_up(b, lambda: remaining, turn)
    b.kept_since[kind.usage.number] = since
    check_undisturbed(b, kind)
    stops_early = any(target < serial for target in b.exits[exits:])
    if stops_early and any(writes for writes, _ in b.facts.accesses.get(kind.usage.number, ())):
        raise Unsupported("it stops early in a generator that changes objects as it runs", _ADVICE)
