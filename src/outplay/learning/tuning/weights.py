"""Finds the numbers in an `evaluate` that are weights: those that reach its answer by arithmetic alone.

One that is also an index, a loop's bound, a thing compared for equality or a part of the rules is left.
"""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from outplay.game import Game
from outplay.learning.tuning import sources
from outplay.learning.tuning.sources import UNKNOWN, Routine, Source

_ARITHMETIC = {
    "sum",
    "min",
    "max",
    "abs",
    "float",
    "int",
    "round",
    "tanh",
    "dot",
    "multiply",
    "array",
    "mean",
    "clip",
}
_ORDERINGS = ast.Lt | ast.LtE | ast.Gt | ast.GtE
Named = ast.Name | ast.Attribute


@dataclass(eq=False)
class Constant:
    """A named number, or a table of them."""

    name: str
    value: Any
    source: Source
    definition: ast.expr
    uses: list[Named]


class Flow:
    """What reaches the answer. It is worked out again without whatever proves to be used elsewhere too."""

    def __init__(self, game: Game, evaluate: Any) -> None:
        self._sources: dict[str, Source] = {}
        self._routines: dict[Any, Routine] = {}
        self._barred: set[Any] = set()
        self.top = self._routine(evaluate, game)
        self._trace()
        while doubts := set(self._doubts()) - self._barred:
            self._barred |= doubts
            self._trace()

    def _trace(self) -> None:
        self.literals: dict[ast.Constant, tuple[Routine, int]] = {}
        """With whether each adds to the answer or takes from it."""
        self.constants: dict[str, Constant] = {}
        self.calls: dict[ast.expr, Routine] = {}
        self._reached: set[ast.AST] = set()
        self._locals: set[tuple[Routine, str]] = set()
        if self.top is not None:
            self._answers(self.top, self.top.syntax, 1)

    @property
    def routines(self) -> list[Routine]:
        return list(dict.fromkeys([*([self.top] if self.top else []), *self.calls.values()]))

    def _routine(self, value: Any, holder: Any) -> Routine | None:
        if (function := sources.authors_function(value)) is None:
            return None
        if function not in self._routines:
            file = function.__code__.co_filename
            source = self._sources[file] = self._sources.get(file) or Source(file)
            if (syntax := source.definition(function)) is None:
                return None
            self._routines[function] = Routine(function, holder, source, syntax)
        return self._routines[function]

    def _doubts(self) -> Iterator[Any]:
        for routine, name in self._locals:
            uses = (n for n in ast.walk(routine.syntax) if isinstance(n, ast.Name) and n.id == name)
            if not all(
                self._is_a_weights_use(routine.source, use) for use in uses if isinstance(use.ctx, ast.Load)
            ):
                yield routine, name
        shared = [*self.constants, *(routine.syntax.name for routine in self.calls.values())]
        for name in shared:
            for source in self._sources.values():
                reads = (use for use in source.mentions(name) if isinstance(use.ctx, ast.Load))
                if not all(use in self._reached or source.is_harmless(use) for use in reads):
                    yield name

    def _is_a_weights_use(self, source: Source, use: ast.Name) -> bool:
        parent = source.parents[use]
        is_ordered = isinstance(parent, ast.Compare) and all(isinstance(op, _ORDERINGS) for op in parent.ops)
        others = [] if not isinstance(parent, ast.Compare) else [parent.left, *parent.comparators]
        # `score > best` holds for any scale, but `count >= 3` does not.
        is_free = is_ordered and not any(isinstance(other, ast.Constant) and other.value for other in others)
        return use in self._reached or is_free or source.is_harmless(use)

    def _answers(self, routine: Routine, function: ast.FunctionDef, sign: int) -> None:
        if function not in self._reached:
            self._reached.add(function)
            for node in ast.walk(function):
                inside = (each for each in routine.source.around(node) if isinstance(each, ast.FunctionDef))
                if isinstance(node, ast.Return) and node.value and next(inside) is function:
                    self._follow(routine, node.value, sign)

    def _follow(self, routine: Routine, node: ast.expr, sign: int) -> None:
        if node in self._reached:
            return
        self._reached.add(node)
        if isinstance(node, ast.Constant) and _may_be_a_weight(node.value):
            self.literals[node] = routine, sign
        elif isinstance(node, ast.Name) and node.id in sources.locals_of(routine.syntax):
            self._follow_local(routine, node.id, sign)
        elif isinstance(node, Named):
            self._follow_name(routine, node, sign)
        elif isinstance(node, ast.Call):
            self._follow_call(routine, node, sign)
        elif not _is_a_side(node):
            for part, way in _parts(node):
                self._follow(routine, part, sign * way)

    def _follow_local(self, routine: Routine, name: str, sign: int) -> None:
        if (routine, name) in self._barred or (routine, name) in self._locals:
            return
        self._locals.add((routine, name))
        for node in ast.walk(routine.syntax):
            for value, way in _given_to(name, node):
                self._follow(routine, value, sign * way)

    def _follow_name(self, routine: Routine, node: Named, sign: int) -> None:
        name, value = sources.name_of(node), routine.meaning(node)
        if isinstance(value, property):
            self._enter(routine, node, node, value.fget, sign)
        elif value is not UNKNOWN and name not in self._barred:
            stores = [
                (source, use)
                for source in self._sources.values()
                for use in source.mentions(name)
                if not isinstance(use.ctx, ast.Load)
            ]
            statement = stores[0][0].parents[stores[0][1]] if len(stores) == 1 else None
            if (
                isinstance(statement, ast.Assign | ast.AnnAssign)
                and statement.value
                and not self._is_changed(name)
            ):
                constant = Constant(name, value, stores[0][0], statement.value, [])
                self.constants.setdefault(name, constant).uses.append(node)

    def _is_changed(self, name: str) -> bool:
        return any(
            isinstance(outer, ast.Subscript) and not isinstance(outer.ctx, ast.Load)
            for source in self._sources.values()
            for use in source.mentions(name)
            for outer in source.around(use)
        )

    def _follow_call(self, routine: Routine, call: ast.Call, sign: int) -> None:
        callee = call.func
        if not isinstance(callee, Named):
            return
        name = sources.name_of(callee)
        inner = [n for n in ast.walk(routine.syntax) if isinstance(n, ast.FunctionDef) and n.name == name]
        if isinstance(callee, ast.Name) and inner and inner[0] is not routine.syntax:
            self._reached.add(callee)
            self._locals.add((routine, name))
            if (routine, name) not in self._barred:
                self._answers(routine, inner[0], sign)
        elif not self._enter(routine, call, callee, routine.meaning(callee), sign):
            if isinstance(callee, ast.Attribute) and name in ("get", "sum", "dot", "values", "mean"):
                self._follow(routine, callee.value, sign)
            if name in _ARITHMETIC:
                for argument in call.args:
                    self._follow(routine, argument, sign)

    def _enter(self, routine: Routine, node: ast.expr, callee: Named, value: Any, sign: int) -> bool:
        owner = routine.meaning(callee.value) if isinstance(callee, ast.Attribute) else UNKNOWN
        is_method = not (isinstance(value, staticmethod) or inspect.ismodule(owner) or inspect.isclass(owner))
        function = value.__func__ if isinstance(value, staticmethod) else value
        if (helper := self._routine(function, owner if is_method else UNKNOWN)) is None:
            return False
        if helper.syntax.name not in self._barred:
            self._reached.add(callee)
            self.calls[node] = helper
            self._answers(helper, helper.syntax, sign)
        return True


def _may_be_a_weight(value: Any) -> bool:
    return type(value) in (int, float) and bool(0 < value < 1e15)


def _is_a_side(node: ast.expr) -> bool:
    """Such as `1 - 2 * player`, or `1 if mine else -1`."""
    if isinstance(node, ast.IfExp):
        return {ast.unparse(node.body), ast.unparse(node.orelse)} == {"1", "-1"}
    names = {n.id for n in ast.walk(node) if isinstance(n, ast.Name)} | {
        n.attr for n in ast.walk(node) if isinstance(n, ast.Attribute)
    }
    is_plain = not any(isinstance(n, ast.Call | ast.Subscript) for n in ast.walk(node))
    return isinstance(node, ast.BinOp) and is_plain and names - {"self"} == {"player"}


def _parts(node: ast.expr) -> Iterator[tuple[ast.expr, int]]:
    """Each with -1 if it counts against the whole."""
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.MatMult() as operator, right):
            yield from ((left, 1), (right, -1 if isinstance(operator, ast.Sub) else 1))
        case ast.BinOp(left, ast.Div() | ast.FloorDiv()):  # a divisor only sets the scale
            yield left, 1
        case ast.UnaryOp(ast.USub() | ast.UAdd() as operator, operand):
            yield operand, -1 if isinstance(operator, ast.USub) else 1
        case ast.IfExp(_, body, orelse):
            yield from ((body, 1), (orelse, 1))
        case ast.GeneratorExp(element) | ast.ListComp(element) if ast.unparse(element) != "1":
            yield element, 1
        case ast.Subscript(value):
            yield value, 1
        case ast.List(items) | ast.Tuple(items) | ast.Dict(_, items):
            yield from ((item, 1) for item in items)


def _given_to(name: str, node: ast.AST) -> Iterator[tuple[ast.expr, int]]:
    """What a statement or a loop gives to a local variable, or to one of its items."""
    match node:
        case ast.Assign(targets, value):
            yield from ((part, 1) for target in targets for part in _matching(name, target, value))
        case ast.AnnAssign(target, _, value) if value is not None:
            yield from ((part, 1) for part in _matching(name, target, value))
        case ast.AugAssign(target, ast.Add() | ast.Sub() | ast.Mult() as operator, value):
            yield from (
                (part, -1 if isinstance(operator, ast.Sub) else 1) for part in _matching(name, target, value)
            )
        case ast.For(target, items) | ast.comprehension(target, items):
            yield from ((part, 1) for part in _looped(name, target, items))


def _matching(name: str, target: ast.expr, value: ast.expr) -> Iterator[ast.expr]:
    match target, value:
        case ast.Name(own), _ if own == name:
            yield value
        case ast.Subscript(inner), _:
            yield from _matching(name, inner, value)
        case ast.Tuple(targets), ast.Tuple(values):
            for pair in zip(targets, values, strict=False):
                yield from _matching(name, *pair)


def _looped(name: str, target: ast.expr, items: ast.expr) -> Iterator[ast.expr]:
    match target, items:
        case ast.Tuple(targets), ast.Call(ast.Name("zip"), columns):
            for pair in zip(targets, columns, strict=False):
                yield from _looped(name, *pair)
        case ast.Tuple([_, item]), ast.Call(ast.Name("enumerate"), [table]) | ast.Call(
            ast.Attribute(table, "items")
        ):
            yield from _looped(name, item, table)
        case ast.Name(own), _ if own == name:
            yield items
