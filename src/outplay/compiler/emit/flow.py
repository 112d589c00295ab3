"""Branches, and the merging of values where paths meet.

Merging coerces values to a wider type, and coercing a union takes a branch for each member.
"""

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
    Method,
    Runtime,
    Slice,
    Value,
    Variable,
    same,
    typed,
)
from outplay.compiler.types import kinds as t
from outplay.compiler.types.facts import is_long_tuple, is_plain_tuple
from outplay.compiler.types.problems import Unsupported

_ZEROS = {"ptr": "null", "double": "0.0", "i1": "false"}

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
                sources.append(coerce(b, value, kind))
                blocks[index] = b.block
            columns.append((kind, [b.name() for _ in kind.parts], sources))
            return typed(kind, *columns[-1][1])

        columns: list[tuple[t.Type, list[str], list[Runtime]]] = []
        result = merge([result for _, _, result in paths], is_variable=False)
        names = {name: None for _, known, _ in paths for name in known if name[0].serial < self._serial}
        variables = {name: merge([known.get(name, UNSET) for _, known, _ in paths]) for name in names}
        for kind, parts, sources in columns:
            add_phis(target, kind, parts, sources, blocks)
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


def add_phis(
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


def when(b: Builder, condition: str, if_true: Action, if_false: Action = lambda: None) -> Value:
    """Likewise on a plain operand."""
    return choose(b, Runtime(t.BOOL, (condition,)), if_true, if_false)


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

    cases = {number: partial(attempt, member) for number, member in enumerate(alternatives)}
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


def coerce(b: Builder, value: Value, target: t.Type) -> Runtime:
    """The value as `target`, which must be a join of its own type with others."""
    source = convert.lower(b, value)
    kind = source.type
    if kind == target:
        return source
    if isinstance(kind, t.Union):
        converted = split(b, source, lambda member: coerce(b, member, target))
        return Runtime(target, convert.lower(b, converted).parts)
    if isinstance(kind, t.Symbol) and any(map(t.is_text, t.members(target))):
        return b.conversions.spell(b, source, target)
    if isinstance(target, t.Union):
        return tag(b, source, target)
    if isinstance(target, t.Int):
        return Runtime(target, (convert.resize(b, source, target.bits),))
    if target is t.FLOAT and isinstance(kind, t.Int):  # only a kernel's annotation asks for this
        return Runtime(target, (b.op(f"sitofp i64 {convert.resize(b, source, 64)} to double"),))
    if isinstance(target, t.Tuple):
        items = [
            coerce(b, item, wanted) for item, wanted in zip(convert.unpack(source), target.items, strict=True)
        ]
        return Runtime(target, tuple(part for item in items for part in item.parts))
    if isinstance(kind, t.Tuple) and isinstance(target, t.Sequence):
        return b.conversions.lengthen(b, source, target)
    return Runtime(target, source.parts)


def tag(b: Builder, source: Runtime, target: t.Union) -> Runtime:
    chosen = next((member for member in target.members if member.family == source.type.family), None)
    if chosen is None and is_plain_tuple(source.type):
        chosen = next((member for member in target.members if is_long_tuple(member)), None)
    if chosen is None:
        raise Unsupported(f"a {source.type.family} is mixed with other kinds of value")
    parts = [str(target.members.index(chosen))]
    for member in target.members:
        if member is chosen:
            parts += coerce(b, source, member).parts
        else:
            parts += [_ZEROS.get(part, "0") for part in member.parts]
    return Runtime(target, tuple(parts))
