"""The key of a position: its contents and what it shares, never an address or anything unseen."""

from __future__ import annotations

from outplay.compiler.emit import flow, memory, routines
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.heap import slots, terms
from outplay.compiler.emit.heap.worklist import Variable, Worklist
from outplay.compiler.emit.translation import Storage
from outplay.compiler.emit.values import Runtime
from outplay.compiler.types import kinds as t
from outplay.compiler.types import visibility


def seen_record(b: Builder, game: Runtime) -> tuple[str, int]:
    """The address of the bytes that the rules see in a record, side by side, and the number of their words.

    So whatever else a game writes down, its keys are the same, and so are its searches.
    """
    assert isinstance(game.type, t.Instance)
    runs = visibility.seen_runs(game.type)
    words = -(-sum(size for _, size in runs) // 8)
    if runs == [(0, game.type.body_size)] and b.program.storage is Storage.COPIED:
        return game.ref, words
    gathered, filled = b.stack_slot(8 * words), 0
    memory.zero_bytes(b, gathered, 8 * words)
    for offset, size in runs:
        memory.copy_bytes(b, memory.offset(b, gathered, filled), memory.offset(b, game.ref, offset), size)
        filled += size
    return gathered, words


def record_tally(b: Builder, game: Runtime) -> str:
    """Worked out afresh. From then on the barrier keeps it."""
    total = Variable(b)

    def slot(kind: t.Type, address: str, is_seen: bool) -> None:
        if not slots.is_plain(kind):
            slots.each_object(b, kind, address, descend)
        elif is_seen:
            total.add(terms.of_record_slot(b, kind, address, memory.distance(b, game.ref, address)))

    def descend(kind: t.Mutable, address: str) -> None:
        if kind.inline:
            body(memory.load_parts(b, kind, address, None))

    def body(obj: Runtime) -> None:
        kind = obj.type
        if isinstance(kind, t.Instance):
            for name, field, offset in kind.layout():
                slot(field, memory.offset(b, obj.ref, offset), name in kind.usage.seen)
        else:
            assert isinstance(kind, t.Sequence | t.Array)
            slots.each_element(
                b, obj, lambda address, _: slot(kind.element, address, t.ELEMENTS in kind.usage.seen)
            )

    body(game)
    return total.get()


def of_objects(b: Builder, game: Runtime) -> str:
    """What lies outside the record's plain slots."""
    return routines.word_from(b, _of_objects, game)


def _of_objects(b: Builder, game: Runtime) -> str:
    """An object that may be shared is named by the sum of the places that hold it nearest to the game.

    They are taken level by level, so no name depends on the order of a dict. A place that is met once the
    name is complete adds a term of its own.
    """
    twice = t.met_twice(game.type, t.seen_contents)
    held = t.reachable(game.type, t.seen_contents)
    shared = [kind for kind in held if kind.marked and kind.usage in twice and terms.has_identity(kind)]
    met = Worklist(b, shared, "arena_top")
    if has_game := game.type in shared:
        met.add(game, terms.START)
    named = Variable(b, met.count.get())

    def link(obj: Runtime, place: str) -> bool:
        def meet_again(number: str) -> None:
            name = met.word(number)
            flow.when(
                b,
                b.op(f"icmp ult i64 {number}, {named.get()}"),
                lambda: total.total.add(terms.join(b, share, terms.scramble(b, name))),
                lambda: met.set_word(number, b.op(f"add i64 {name}, {share}")),
            )

        if obj.type in shared:
            share = terms.scramble(b, b.op(f"xor i64 {place}, -1"))
            met.meet(obj, lambda: met.add(obj, share), meet_again)
        return obj.type in shared and not isinstance(obj.type, t.Array)

    def visit(obj: Runtime, number: str) -> None:
        flow.when(b, b.op(f"icmp eq i64 {number}, {named.get()}"), lambda: named.set(met.count.get()))
        total.total.add(place := terms.scramble(b, met.word(number)))
        if not isinstance(obj.type, t.Array):
            total.body(obj, place)

    total = terms.Sum(b, link)
    total.body(game, terms.START, in_record=True)
    met.each(visit, first=int(has_game))
    met.close()
    return total.total.get()
