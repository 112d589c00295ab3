"""The least and the most that `payoff` can return, where its source shows that.

Without them, proving a win of 1 is not enough: a solver must also show that no line pays 2.
"""

from __future__ import annotations

import ast
import builtins
import inspect
import math
from types import FunctionType
from typing import Any

from outplay.compiler.frontend.source import FunctionNode, syntax_of
from outplay.compiler.types.problems import Unsupported
from outplay.core.copying import attributes
from outplay.game import Game

Span = tuple[float, float]
ANY: Span = (-math.inf, math.inf)
MOST_STEPS = 2000


def of(game: Game, is_compiled: bool) -> Span:
    """Only compiled rules are known to change no global."""
    return _Reader(game, is_compiled).method("payoff")


def _hull(spans: list[Span]) -> Span:
    return (min(low for low, _ in spans), max(high for _, high in spans)) if spans else ANY


def _of_value(value: Any) -> Span:
    is_exact = isinstance(value, int | float) and abs(value) < 2**53
    return (float(value), float(value)) if is_exact else ANY


class _Reader:
    def __init__(self, game: Game, trusts_globals: bool) -> None:
        self._game, self._trusts_globals, self._steps = game, trusts_globals, 0
        self._open: set[object] = set()

    def method(self, name: str) -> Span:
        member = inspect.getattr_static(type(self._game), name, None)
        return ANY if name in attributes(self._game) else self._result(member, is_method=True)

    def _result(self, function: Any, is_method: bool) -> Span:
        if (
            not inspect.isfunction(function)
            or function in self._open
            or inspect.isgeneratorfunction(function)
        ):
            return ANY
        try:
            tree = syntax_of(function)
        except Unsupported:
            return ANY
        returns = [node.value for node in ast.walk(tree) if isinstance(node, ast.Return) and node.value]
        self._open.add(function)
        scope = _Scope(function, tree, is_method)
        span = _hull(
            [self._span(each, scope) for each in ([tree.body] if isinstance(tree, ast.Lambda) else returns)]
        )
        self._open.remove(function)
        return span

    def _span(self, node: ast.expr, scope: _Scope) -> Span:
        self._steps += 1
        if self._steps > MOST_STEPS:
            return ANY
        match node:
            case ast.Constant(value):
                return _of_value(value)
            case ast.Compare() | ast.UnaryOp(ast.Not()):
                return 0, 1
            case ast.IfExp(_, one, other):
                return _hull([self._span(one, scope), self._span(other, scope)])
            case ast.BoolOp(_, items) | ast.Subscript(
                ast.Tuple(items) | ast.List(items) | ast.Dict(_, items)
            ):
                is_unpacked = isinstance(node, ast.Subscript) and None in getattr(node.value, "keys", ())
                return ANY if is_unpacked else _hull([self._span(item, scope) for item in items])
            case ast.UnaryOp(ast.USub(), operand):
                low, high = self._span(operand, scope)
                return 0 - high, 0 - low
            case ast.UnaryOp(ast.UAdd(), operand):
                return self._span(operand, scope)
            case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() as sign, right):
                return _combined(self._span(left, scope), sign, self._span(right, scope))
            case ast.Name(name):
                return self._variable(name, scope)
            case ast.Call(ast.Attribute(ast.Name(holder), name)) if holder == scope.own:
                return self.method(name)
            case ast.Call(ast.Name(name), arguments, []):
                return self._call(scope.outer(name), [self._span(each, scope) for each in arguments])
        return ANY

    def _variable(self, name: str, scope: _Scope) -> Span:
        if name not in scope.bound:
            return _of_value(scope.outer(name)) if self._trusts_globals else ANY
        if (values := scope.assigned(name)) is None or (scope, name) in self._open:
            return ANY
        self._open.add((scope, name))
        span = _hull([self._span(value, scope) for value in values])
        self._open.remove((scope, name))
        return span

    def _call(self, function: Any, spans: list[Span]) -> Span:
        if function is bool:
            return 0, 1
        if function is float and len(spans) == 1:
            return spans[0]
        if function is int and len(spans) == 1 and all(map(math.isfinite, spans[0])):
            return int(spans[0][0]), int(spans[0][1])
        if (function is min or function is max) and len(spans) > 1:
            return function(low for low, _ in spans), function(high for _, high in spans)
        return self._result(function, is_method=False)


def _combined(one: Span, sign: ast.operator, other: Span) -> Span:
    if not all(abs(end) < 2**26 for end in (*one, *other)):  # beyond which a float's product may be rounded
        return ANY
    if isinstance(sign, ast.Mult):
        return _hull([(left * right,) * 2 for left in one for right in other])
    low, high = other if isinstance(sign, ast.Add) else (-other[1], -other[0])
    return one[0] + low, one[1] + high


class _Scope:
    def __init__(self, function: FunctionType, tree: FunctionNode, is_method: bool) -> None:
        self._function, self._nodes = function, list(ast.walk(tree))
        self.bound: list[str] = []
        """Each name, once for every way in which it gets a value."""
        for node in self._nodes:
            if isinstance(node, ast.Name):
                self.bound += [node.id] * (not isinstance(node.ctx, ast.Load))
            elif not isinstance(node, ast.Attribute | ast.Constant | ast.keyword) and node is not tree:
                fields = (value for _, value in ast.iter_fields(node))
                words = (word for value in fields for word in (value if isinstance(value, list) else [value]))
                self.bound += [word for word in words if isinstance(word, str)]
        first = function.__code__.co_varnames[: is_method * function.__code__.co_argcount][:1]
        self.own = first[0] if first and self.bound.count(first[0]) == 1 else None

    def assigned(self, name: str) -> list[ast.expr] | None:
        """None unless plain assignments are all that bind it."""
        values = [
            node.value
            for node in self._nodes
            if isinstance(node, ast.Assign) and any(getattr(each, "id", "") == name for each in node.targets)
        ]
        return values if len(values) == self.bound.count(name) else None

    def outer(self, name: str) -> Any:
        function = self._function
        if name in self.bound or name in function.__code__.co_freevars:
            return None
        return function.__globals__.get(name, getattr(builtins, name, None))
