"""Comprehensions and generator expressions, as streams."""

from __future__ import annotations

import ast

from outplay.compiler.emit import flow, liveness, sequences, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Consumer, Pack, Scope, Stream, Value
from outplay.compiler.frontend import (
    calls,
    commuting,
    conditions,
    containers,
    exceptions,
    expressions,
    iteration,
    names,
    objects,
    statements,
)
from outplay.compiler.library import methods
from outplay.compiler.types import kinds as t

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def stream(b: Builder, node: Comprehension) -> Stream:
    outer, clauses = b.scope, node.generators
    first = expressions.evaluate_looped(b, clauses[0].iter)  # Python evaluates this one at once
    if isinstance(node, ast.GeneratorExp):
        first = _opened(b, first)
    length = iteration.fixed_length(first) if len(clauses) == 1 and not clauses[0].ifs else None
    check_unchanged = iteration.change_check(b, first) if isinstance(node, ast.GeneratorExp) else lambda: None

    def run(take: Consumer) -> None:
        check_unchanged()
        handlers = b.handlers

        def consume(item: Value) -> None:
            with b.handling(handlers):
                take(item)

        own = frozenset().union(*(liveness.bound_names(clause.target) for clause in clauses))
        scope = Scope(outer.function, own, outer, (outer.path, node), b.serial(), receiver=outer.receiver)

        def loop(index: int, iterable: Value) -> None:
            clause = clauses[index]
            bound_outside = frozenset().union(*(liveness.bound_names(c.target) for c in clauses[:index]))

            def turn(item: Value) -> None:
                with b.inside(scope), statements.at_line(b, node):
                    statements.assign(b, clause.target, item)
                    passing(clause.ifs)

            def passing(tests: list[ast.expr]) -> None:
                if tests:
                    conditions.branch(b, tests[0], lambda: passing(tests[1:]), forget)
                elif index + 1 < len(clauses):
                    loop(index + 1, expressions.evaluate_looped(b, clauses[index + 1].iter))
                elif isinstance(node, ast.DictComp):
                    consume(Pack([expressions.evaluate(b, node.key), expressions.evaluate(b, node.value)]))
                else:
                    consume(expressions.evaluate(b, node.elt))
                forget()

            def forget() -> None:
                names.keep_only(b, bound_outside)

            orders = () if liveness.bound_names(node) else made.any_order
            commuting.iterate(b, (scope.path, index), iterable, orders, turn)

        with b.handling(exceptions.inside_a_generator(b) if isinstance(node, ast.GeneratorExp) else handlers):
            loop(0, first)

    made = Stream(run, b.loop_depth, length)
    return made


def _opened(b: Builder, iterable: Value) -> Value:
    """Python calls `iter` on it at once, though the generator may run later or never."""
    if method := objects.special_method(b, iterable, "__iter__"):
        return iteration.stepped(b, calls.call(b, method, []))
    if t.NONE in t.members(values.type_of(iterable) or t.NEVER) or values.is_none(iterable):
        return flow.split(b, iterable, lambda x: b.fail("it loops over None") if values.is_none(x) else x)
    return iterable


def make_dict(b: Builder, node: ast.DictComp) -> Value:
    """Where the keys of one dict become those of another, their order is read only if the new one's is."""
    pairs, made = stream(b, node), containers.new(b, dict, None)
    if commuting.keeps_its_keys(node) and not sequences.sequence_type(made).usage.order_read:
        pairs.any_order = (dict,)
    with b.filling(made.ref):
        calls.call_python(b, methods.DictMethods.update, made, pairs)
    return made
