"""Tests, and what passing or failing one says about a variable."""

from __future__ import annotations

import ast

from outplay.compiler.emit import flow, values
from outplay.compiler.emit.builder import Builder, Unreachable
from outplay.compiler.emit.values import FALSE, TRUE, Value
from outplay.compiler.frontend import comparisons, expressions
from outplay.compiler.types import kinds as t


def truth_of(b: Builder, node: ast.expr) -> Value:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return comparisons.negate(b, truth_of(b, node.operand))
    if not isinstance(node, ast.BoolOp):
        return comparisons.truth(b, expressions.evaluate(b, node))
    first, *rest = node.values

    def remainder() -> Value:
        return truth_of(b, rest[0] if len(rest) == 1 else ast.BoolOp(node.op, rest))

    if isinstance(node.op, ast.Or):
        return branch(b, first, lambda: TRUE, remainder)
    return branch(b, first, remainder, lambda: FALSE)


def branch(b: Builder, test: ast.expr, if_true: flow.Action, if_false: flow.Action) -> Value:
    def taking(action: flow.Action, outcome: bool) -> Value | None:
        assume(b, test, outcome)
        return action()

    return flow.choose(b, truth_of(b, test), lambda: taking(if_true, True), lambda: taking(if_false, False))


def assume(b: Builder, test: ast.expr, outcome: bool) -> None:
    """Take None out of the type of a variable that the test has shown not to be None."""
    match test:
        case ast.UnaryOp(op=ast.Not()):
            assume(b, test.operand, not outcome)
        case ast.BoolOp() if isinstance(test.op, ast.And) == outcome:
            if not any(isinstance(child, ast.NamedExpr) for child in ast.walk(test)):
                for part in test.values:
                    assume(b, part, outcome)
        case ast.Compare(ops=[ast.Is() | ast.IsNot() as sign], comparators=[ast.Constant(value=None)]):
            if isinstance(sign, ast.IsNot) == outcome and isinstance(test.left, ast.Name | ast.NamedExpr):
                assume(b, test.left, True)
        case ast.Name(id=name) | ast.NamedExpr(target=ast.Name(id=name)) if outcome:
            value = b.variables.get((b.scope, name), values.UNSET)
            steady = b.scope.liveness is None or name not in b.scope.liveness.rebound
            if steady and t.NONE in t.members(values.type_of(value) or t.NEVER):
                b.variables[b.scope, name] = without_none(b, value)


def without_none(b: Builder, value: Value) -> Value:
    def keep(member: Value) -> Value:
        if values.is_none(member):
            b.emit("unreachable")
            raise Unreachable
        return member

    return flow.split(b, value, keep)
