"""Loops, and the types of the variables that go round them."""

from __future__ import annotations

import contextlib
from collections.abc import Callable

from outplay.compiler.emit import convert, flow
from outplay.compiler.emit.builder import Builder, Unreachable
from outplay.compiler.emit.flow import Join
from outplay.compiler.emit.values import (
    UNSET,
    Closure,
    Const,
    Consumer,
    Runtime,
    Value,
    Variable,
    same,
    typed,
)
from outplay.compiler.types import kinds as t
from outplay.compiler.types.facts import widen
from outplay.compiler.types.problems import Unsupported

MAX_LOOP_RETRIES = 40


def repeat(b: Builder, body: Callable[[str], None], unroll: bool = False) -> None:
    """Emit an endless loop, which `body` leaves through a `Join`. It is given the iteration's number.

    The types of the variables that go round are guessed, and the loop is emitted again if they grow.
    """
    checkpoint = b.checkpoint()
    carried: dict[Variable, t.Type] = {}
    for name in b.assigned_in_loop:
        if isinstance(b.variables.get(name), Const | Runtime):
            carried[name] = widen(convert.lower(b, b.variables[name]).type)
    b.loop_depth += 1
    try:
        for _ in range(MAX_LOOP_RETRIES):
            b.roll_back(checkpoint)
            if _attempt_loop(b, body, carried, unroll):
                return
    finally:
        b.close_loop()
    raise Unsupported("a variable keeps changing its type in this loop", "give it one kind of value")


def _attempt_loop(
    b: Builder, body: Callable[[str], None], carried: dict[Variable, t.Type], unroll: bool
) -> bool:
    def gather() -> list[Runtime]:
        return [flow.coerce(b, b.variables.get(name, UNSET), kind) for name, kind in carried.items()]

    serial = b.serial()
    sources, blocks = [[*gather(), Runtime(t.INT, ("0",))]], [b.block]
    header, before = b.new_block(), dict(b.variables)
    b.jump(header)
    b.block = header
    kinds = [*carried.values(), t.INT]
    phis = [[b.name() for _ in kind.parts] for kind in kinds]
    b.variables.update(
        {name: typed(kind, *parts) for (name, kind), parts in zip(carried.items(), phis, strict=False)}
    )
    at_head, (counter,) = dict(b.variables), phis[-1]
    with contextlib.suppress(Unreachable):
        body(counter)
        stable = True
        for name, value in list(b.variables.items()):
            if name[0].serial < serial and not same(value, at_head.get(name, UNSET)):
                if isinstance(value, Closure) and name not in at_head:
                    continue  # defined again on every turn
                kind = convert.lower(b, value).type
                b.facts.note_escape(kind)
                known = carried.get(name) or convert.lower(b, before.get(name, UNSET)).type
                joined = widen(b.facts.join(known, kind))
                stable &= carried.get(name) == joined
                carried[name] = joined
        for name in carried:
            if name not in b.variables and t.UNSET not in t.members(carried[name]):
                b.variables[name] = at_head[name]  # no longer needed, so any value will do
        if not stable:
            return False
        sources.append([*gather(), Runtime(t.INT, (b.op(f"add nuw nsw i64 {counter}, 1"),))])
        blocks.append(b.block)
        b.emit(f"br label %{header.label}" + (f", !llvm.loop {b.program.unroll_hint()}" if unroll else ""))
    for index, (kind, names) in enumerate(zip(kinds, phis, strict=True)):
        flow.add_phis(header, kind, names, [source[index] for source in sources], blocks)
    return True


def count_up(b: Builder, length: Callable[[], Value], body: Consumer, unroll: bool = False) -> None:
    """Run `body` on 0, 1, 2 ... while that is below `length`, which is asked afresh on each turn."""
    done = Join(b)

    def turn(counter: str) -> None:
        limit = convert.lower(b, length())
        assert isinstance(limit.type, t.Int) and limit.type.is_word
        if limit.type.high <= 0:
            done.arrive()
            raise Unreachable
        inside, b.block = b.fork(b.op(f"icmp slt i64 {counter}, {limit.ref}"))
        done.arrive()
        b.block = inside
        body(typed(t.Int(0, min(limit.type.high, t.I64_MAX) - 1), counter))

    repeat(b, turn, unroll)
    done.finish()


def count_words(b: Builder, limit: int | str, body: Callable[[str], None]) -> None:
    """Likewise on plain operands, for a body that assigns no variable."""
    variables, assigned, b.assigned_in_loop = dict(b.variables), b.assigned_in_loop, ()
    try:
        count_up(b, lambda: Runtime(t.NATURAL, (str(limit),)), lambda i: body(convert.lower(b, i).ref))
    finally:
        b.variables, b.assigned_in_loop = variables, assigned
