"""Branches and loops, and the merging of variables where paths meet."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial

from outplay.compiler.emit import convert, values
from outplay.compiler.emit.builder import Block, Builder, Unreachable
from outplay.compiler.emit.values import (
    NONE,
    UNSET,
    Choice,
    Closure,
    Const,
    Consumer,
    Method,
    Runtime,
    Slice,
    Value,
    Variable,
    same,
    typed,
)
from outplay.compiler.types import kinds as t
from outplay.compiler.types.facts import widen
from outplay.compiler.types.problems import Unsupported

MAX_LOOP_RETRIES = 40

Action = Callable[[], Value | None]


class Join:
    """A place that several paths lead to, each bringing its variables and a result."""

    def __init__(self, b: Builder) -> None:
        self._b = b
        self._serial = b.serial()
        self._paths: list[tuple[Block, dict[Variable, Value], Value]] = []
        self._maybe: dict[Block, frozenset[Hashable]] = {}

    def arrive(self, result: Value = NONE) -> None:
        b = self._b
        # A block of its own leaves room for conversions, and is dropped if a loop is emitted again.
        block = b.new_block()
        b.jump(block)
        self._paths.append((block, dict(b.variables), result))
        self._maybe[block] = b.maybe
        if not b.trusted:
            b.exits.append(self._serial)

    def follow(self, action: Action) -> None:
        """Emit one path, and arrive here if it reaches its end."""
        with contextlib.suppress(Unreachable):
            self.arrive(action() or NONE)

    def finish(self) -> Value:
        b = self._b
        paths = [path for path in self._paths if not path[0].discarded]
        if not paths:
            raise Unreachable
        b.maybe = frozenset().union(*(self._maybe[block] for block, _, _ in paths))
        if len(paths) == 1:
            b.block, b.variables, result = paths[0]
            return result
        blocks = [block for block, _, _ in paths]
        target = b.new_block()

        def merge(incoming: list[Value], is_variable: bool = True) -> Value:
            first = incoming[0]
            if all(value is first or same(first, value) for value in incoming):
                return first
            if (merged := _merge_by_parts(incoming, merge, self._serial)) is not None:
                return merged
            if is_variable and any(isinstance(value, Closure | Choice) for value in incoming):
                return UNSET  # most likely never called again; if it is, Python takes over
            lowered = []
            for index, value in enumerate(incoming):
                b.block, b.variables = blocks[index], dict(paths[index][1])
                lowered.append(convert.lower(b, value))
                blocks[index] = b.block
            kind = b.facts.join_all(value.type for value in lowered)
            sources = []
            for index, value in enumerate(lowered):
                b.block = blocks[index]
                sources.append(convert.coerce(b, value, kind))
                blocks[index] = b.block
            columns.append((kind, [b.name() for _ in kind.parts], sources))
            return typed(kind, *columns[-1][1])

        columns: list[tuple[t.Type, list[str], list[Runtime]]] = []
        result = merge([result for _, _, result in paths], is_variable=False)
        names = {name: None for _, known, _ in paths for name in known if name[0].serial < self._serial}
        variables = {name: merge([known.get(name, UNSET) for _, known, _ in paths]) for name in names}
        for kind, parts, sources in columns:
            _add_phis(target, kind, parts, sources, blocks)
        for b.block in blocks:
            b.jump(target)
        b.block, b.variables = target, variables
        return result


def _merge_by_parts(
    incoming: list[Value], merge: Callable[[list[Value]], Value], serial: int
) -> Value | None:
    """Merge the values that have no form in registers: bound methods, slices and local functions."""
    methods = [value for value in incoming if isinstance(value, Method)]
    if len(methods) == len(incoming):
        return Method(merge([each.function for each in methods]), merge([each.receiver for each in methods]))
    slices = [value for value in incoming if isinstance(value, Slice)]
    if len(slices) == len(incoming):
        return Slice(*(merge([getattr(each, end) for each in slices]) for end in ("start", "stop", "step")))
    closures = [value for value in incoming if isinstance(value, Closure)]
    others = sum(isinstance(value, Const) and callable(value.obj) for value in incoming)
    if not closures or len(closures) + others < len(incoming):
        return None
    defaults = [default for closure in closures for default in closure.defaults.values()]
    if any(closure.scope.serial > serial for closure in closures) or not all(
        isinstance(d, Const) for d in defaults
    ):
        return None
    number = merge([Const(place) for place in range(len(incoming))])
    assert isinstance(number, Runtime)
    return Choice(number.ref, incoming)


def _add_phis(
    target: Block, kind: t.Type, names: Sequence[str], sources: list[Runtime], blocks: list[Block]
) -> None:
    for index, (name, part) in enumerate(zip(names, kind.parts, strict=True)):
        incoming = ", ".join(f"[{v.parts[index]}, %{k.label}]" for v, k in zip(sources, blocks, strict=True))
        target.lines.insert(0, f"{name} = phi {part} {incoming}")


def choose(b: Builder, condition: Value, if_true: Action, if_false: Action = lambda: None) -> Value:
    if isinstance(condition, Const):
        return (if_true if condition.obj else if_false)() or NONE
    assert isinstance(condition, Runtime)
    join, variables, maybe = Join(b), b.variables, b.maybe
    for b.block, action in zip(b.fork(condition.ref), (if_true, if_false), strict=True):  # noqa: B020
        b.variables, b.maybe = dict(variables), maybe
        join.follow(action)
    return join.finish()


def switch(b: Builder, selector: str, cases: Mapping[int, Action]) -> Value:
    """Run the case that `selector` (a type, a space and an operand) is known to be one of."""
    join, variables, maybe = Join(b), b.variables, b.maybe
    blocks = {number: b.new_block() for number in cases}
    width = selector.split()[0]
    *listed, last = blocks
    table = " ".join(f"{width} {number}, label %{blocks[number].label}" for number in listed)
    b.emit(f"switch {selector}, label %{blocks[last].label} [{table}]")
    for number, action in cases.items():
        b.block, b.variables, b.maybe = blocks[number], dict(variables), maybe
        join.follow(action)
    return join.finish()


def split(b: Builder, value: Value, action: Callable[[Value], Value | None]) -> Value:
    """Run `action` on a value of one definite type, with a branch for each member of a union."""
    if not isinstance(value, Runtime) or not isinstance(value.type, t.Union):
        return action(value) or NONE
    alternatives = values.unflatten(value.type.members, value.parts[1:])
    refusals: list[Unsupported] = []

    def attempt(member: Value) -> Value | None:
        checkpoint = b.checkpoint()
        b.splits += 1
        try:
            return action(member)
        except Unsupported as refusal:
            # The code before has most likely ruled this member out; if not, Python takes over.
            refusals.append(refusal)
            b.roll_back(checkpoint)
            b.fail(refusal.reason)
        finally:
            b.splits -= 1

    cases = {tag: partial(attempt, member) for tag, member in enumerate(alternatives)}
    try:
        return switch(b, f"i8 {value.ref}", cases)
    except Unreachable:
        if refusals and len(refusals) >= sum(isinstance(member, Runtime) for member in alternatives):
            raise refusals[-1] from None
        raise


def split_all(b: Builder, operands: Sequence[Value], action: Callable[..., Value | None]) -> Value:
    for index, operand in enumerate(operands):
        if isinstance(values.type_of(operand), t.Union):
            before, after = operands[:index], operands[index + 1 :]
            return split(b, operand, lambda member: split_all(b, [*before, member, *after], action))  # noqa: B023
    return action(*operands) or NONE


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
        return [convert.coerce(b, b.variables.get(name, UNSET), kind) for name, kind in carried.items()]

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
        _add_phis(header, kind, names, [source[index] for source in sources], blocks)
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
