"""Loops whose turns could be taken in any order, such as one that only adds to a score or lists moves.

Such a loop does not read the order of its dict, which then stays out of the position's key. A list that it
appends to is *shuffled*: reading that list's order counts as reading the dict's.
"""

from __future__ import annotations

import ast
import dataclasses
import functools
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from outplay.compiler.emit import liveness, tracking
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.liveness import Names
from outplay.compiler.emit.values import KNOWN_ORDERS, Const, Consumer, Orders, Runtime, Stream, Value
from outplay.compiler.frontend import containers, iteration, names, objects
from outplay.compiler.types import kinds as t
from outplay.compiler.types.flags import Flag

_FAMILIES: dict[type, str] = {ast.Add: "+", ast.Sub: "+", ast.BitOr: "|", ast.BitAnd: "&", ast.BitXor: "^"}


def keeps_its_keys(node: ast.DictComp) -> bool:
    """Whether it is like `{key: ... for key, value in cells.items()}`, so that no key comes twice."""
    match node.generators, node.key:
        case [ast.comprehension(target=target, iter=source)], ast.Name(id=key):
            match target, source:
                case ast.Tuple(elts=[ast.Name(id=first), _]), ast.Call(func=ast.Attribute(attr="items")):
                    return first == key
    return False


def run_for(b: Builder, loop: ast.For, iterable: Value, body: Consumer) -> None:
    scope = b.scope
    assert scope.liveness is not None
    is_plain = not b.trusted and not b.handlers and (scope.any_order or not liveness.yields(loop))
    totals = _totals_of(loop, scope.liveness) if is_plain and containers.may_shuffle(iterable) else None
    if totals is None or not totals <= scope.names:
        iteration.iterate(b, iterable, body)
        return

    def has_exact_totals() -> bool:
        return all(objects.class_of(names.peek(b, name)) in (int, bool, list) for name in totals)

    iterate(b, (scope.path, loop), iterable, KNOWN_ORDERS, body, has_exact_totals)


def iterate(
    b: Builder,
    site: Hashable,
    iterable: Value,
    orders: Orders,
    body: Consumer,
    is_exact: Callable[[], bool] | None = None,
) -> None:
    """Emit a loop that ignores these orders, unless a turn is seen to change what another could notice.

    Without `is_exact` it is a comprehension, whose consumer answers for the container that it fills.
    """
    outer, serial = len(b.shuffled), b.serial()
    if not orders or isinstance(iterable, Const) or b.facts.has(Flag.ORDER_MATTERS, site):
        iteration.iterate(b, iterable, body)
        return

    def turn(item: Value) -> None:
        if not b.shuffled[outer:]:
            body(item)
            return
        watch = _Turn(b, item, serial, is_statement=is_exact is not None)
        try:
            body(item)
            if is_exact is not None and not is_exact():
                b.facts.flag(Flag.ORDER_MATTERS, site)
        finally:
            if not watch.commutes(may_append=set(b.shuffled[outer:]) <= set(KNOWN_ORDERS)):
                b.facts.flag(Flag.ORDER_MATTERS, site)

    iteration.iterate(b, containers.members(b, iterable, orders), turn)


class _Turn:
    """What the code of one turn does to the objects and variables that were there before it."""

    def __init__(self, b: Builder, item: Value, serial: int, is_statement: bool) -> None:
        self._b, self._serial, self._is_statement = b, serial, is_statement
        self._start, self._exits, self._filled = b.moment(), len(b.exits), len(b.filled)
        held = (
            kind for value in _in_registers([item, *b.variables.values()]) for kind in t.reachable(value.type)
        )
        self._visible = {kind.usage.number: kind for kind in held}

    def commutes(self, may_append: bool) -> bool:
        b = self._b
        accesses = b.accesses[self._start.accesses :]
        older = {
            u.number for u in b.facts.usages.values() if u.existing or u.in_position
        } | self._visible.keys()
        written = {number for writes, (number, _) in accesses if writes and number in older}
        exits = {target for target in b.exits[self._exits :] if target < self._serial}
        if len(exits) > 1 or self._changes_variables() or self._changes_hidden_state():
            return False
        if written and (exits or not may_append or any(not w and n in written for w, (n, _) in accesses)):
            return False
        return all(tracking.shuffle(b, self._visible.get(number)) for number in written)

    def _changes_variables(self) -> bool:
        assigned = (name for writes, name in self._b.variable_uses[self._start.variable_uses :] if writes)
        return any(
            scope.serial < self._serial and scope.liveness is not None and name in scope.liveness.rebound
            for scope, name in assigned
        )

    def _changes_hidden_state(self) -> bool:
        """A kept generator moves on, and a new object is filled in, with no note of a write."""
        filled = [kind for kind in self._b.filled[self._filled :] if kind.usage.number in self._visible]
        kept = any(isinstance(k, t.Sequence) and k.cls is t.KeptGenerator for k in self._visible.values())
        return kept or any(self._is_statement or isinstance(kind, t.Instance) for kind in filled)


def _in_registers(held: Any) -> Iterator[Runtime]:
    """Also those inside bound methods, views and the like."""
    if isinstance(held, Runtime):
        yield held
    elif isinstance(held, list | tuple | dict):
        for part in held.values() if isinstance(held, dict) else held:
            yield from _in_registers(part)
    elif isinstance(held, Value) and dataclasses.is_dataclass(held) and not isinstance(held, Const | Stream):
        yield from _in_registers([getattr(held, field.name) for field in dataclasses.fields(held)])


@functools.cache
def _totals_of(loop: ast.For, live: liveness.Liveness) -> Names | None:
    """The variables that a loop only adds to. None if another, or a jump, shows the order of turns."""
    nodes = [node for statement in loop.body for node in (statement, *liveness.own_nodes(statement))]
    carried = liveness.bound_names(loop) & (live.at_head[loop] | live.after[loop] | live.captured)
    updates = [
        node for node in nodes if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name)
    ]
    if loop.orelse or carried & (live.captured | liveness.bound_names(loop.target)):
        return None
    for name in carried:
        own = [update for update in updates if name in liveness.bound_names(update.target)]
        signs = {_FAMILIES.get(type(update.op)) for update in own}
        uses = sum(isinstance(node, ast.Name) and node.id == name for node in nodes)
        if (
            uses != len(own) + sum(_appends_to(name, node) for node in nodes)
            or len(signs) != 1
            or None in signs
        ):
            return None
    return carried if _leaves_one_way(loop, nodes) else None


def _appends_to(name: str, node: ast.AST) -> bool:
    match node:
        case ast.Attribute(value=ast.Name(id=receiver), attr="append" | "extend"):
            return receiver == name
    return False


def _leaves_one_way(loop: ast.For, nodes: list[ast.AST]) -> bool:
    """Whether it runs to its end, or else returns one constant whichever turn it is that does so."""
    inner = [node for node in nodes if isinstance(node, ast.For | ast.While)]
    nested = {part for other in inner for line in other.body for part in (line, *liveness.own_nodes(line))}
    if any(isinstance(node, ast.Break) and node not in nested for node in nodes):
        return False
    results = [node.value or ast.Constant(None) for node in nodes if isinstance(node, ast.Return)]
    is_constant = len(set(map(ast.dump, results))) < 2 and all(isinstance(x, ast.Constant) for x in results)
    return is_constant and not (results and liveness.yields(loop))
