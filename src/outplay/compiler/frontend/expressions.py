"""Expressions."""

from __future__ import annotations

import ast
import itertools

from outplay.compiler.emit import flow
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import FALSE, NONE, Const, Pack, Slice, Stream, Value
from outplay.compiler.frontend import (
    arguments,
    attributes,
    calls,
    comparisons,
    comprehensions,
    conditions,
    containers,
    equality,
    masks,
    names,
    operators,
    subscripts,
    text,
    views,
)
from outplay.compiler.library import methods, set_methods
from outplay.compiler.types.problems import Unsupported
from outplay.core import bytecode

OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**",
    ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.MatMult: "@",
    ast.USub: "-", ast.UAdd: "+", ast.Invert: "~",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in",
}  # fmt: skip
_CONTAINERS: dict[type, type] = {
    ast.Tuple: tuple, ast.List: list, ast.Set: set, ast.ListComp: list, ast.SetComp: set,
}  # fmt: skip


_LITERAL = (ast.Set, ast.Tuple, ast.Constant, ast.UnaryOp, ast.BinOp, ast.operator, ast.unaryop, ast.Load)


def evaluate(b: Builder, node: ast.expr) -> Value:
    outer, b.site = b.site, (b.scope.path, node)
    try:
        return _evaluate(b, node)
    finally:
        b.site = outer


def _evaluate(b: Builder, node: ast.expr) -> Value:
    match node:
        case ast.Constant():
            return Const(node.value)
        case ast.Name():
            return names.read(b, node.id)
        case ast.Attribute():
            return attributes.read(b, evaluate(b, node.value), mangled(b, node.attr))
        case ast.Subscript():
            holder = evaluate(b, node.value) if _has_slice(node.slice) else evaluate_unkept(b, node.value)
            return subscripts.read(b, holder, evaluate_index(b, node.slice))
        case ast.Call():
            return views.whole_object_idiom(b, node) or arguments.evaluate_call(b, node)
        case ast.BinOp():
            return masks.evaluate_binary(b, node)
        case ast.UnaryOp(op=ast.Not()):
            return conditions.truth_of(b, node)
        case ast.UnaryOp():
            return operators.unary(b, OPERATORS[type(node.op)], evaluate(b, node.operand))
        case ast.Compare():
            return views.whole_object_idiom(b, node) or _compare(
                b, evaluate(b, node.left), node.ops, node.comparators
            )
        case ast.BoolOp():
            return _first_deciding(b, node.values, isinstance(node.op, ast.Or))
        case ast.IfExp():
            return conditions.branch(
                b, node.test, lambda: evaluate(b, node.body), lambda: evaluate(b, node.orelse)
            )
        case ast.Tuple() | ast.List() | ast.Set():
            return _display(b, node, _CONTAINERS[type(node)])
        case ast.Dict() if None not in node.keys:
            pairs = [
                Pack([evaluate(b, k), evaluate(b, v)])
                for k, v in zip(node.keys, node.values, strict=True)
                if k
            ]
            return containers.from_items(b, dict, pairs)
        case ast.Dict():
            made = containers.new(b, dict, None)
            for key, item in zip(node.keys, node.values, strict=True):
                pair = (
                    evaluate(b, item) if key is None else Pack([Pack([evaluate(b, key), evaluate(b, item)])])
                )
                calls.call_python(b, methods.DictMethods.update, made, pair)
            return made
        case ast.DictComp():
            return comprehensions.make_dict(b, node)
        case ast.ListComp() | ast.SetComp():
            return containers.collect(b, _CONTAINERS[type(node)], comprehensions.stream(b, node))
        case ast.GeneratorExp():
            return comprehensions.stream(b, node)
        case ast.Lambda():
            return calls.closure(b, node)
        case ast.NamedExpr():
            value = evaluate(b, node.value)
            names.assign(b, node.target.id, value)
            return value
        case ast.Yield():
            assert b.scope.on_yield is not None
            b.scope.on_yield(NONE if node.value is None else evaluate(b, node.value))
            return NONE
        case ast.YieldFrom():
            raise Unsupported("it uses the result of `yield from`", "build a list and return that")
        case ast.JoinedStr():
            return text.concatenate(b, [evaluate(b, part) for part in node.values])
        case ast.FormattedValue():
            value = evaluate(b, node.value)
            spec = Const("") if node.format_spec is None else evaluate(b, node.format_spec)
            return text.formatted(b, value, node.conversion, spec)
    raise Unsupported(f"it uses `{ast.unparse(node)}`")


def evaluate_unkept(b: Builder, node: ast.expr) -> Value:
    """Evaluate something that is read once and dropped, so that `[1, -1]` need not be built."""
    if isinstance(node, ast.List | ast.Tuple) and not any(
        isinstance(item, ast.Starred) for item in node.elts
    ):
        items = [evaluate(b, item) for item in node.elts]
        return (
            containers.make_tuple(b, items) if all(isinstance(item, Const) for item in items) else Pack(items)
        )
    if isinstance(node, ast.Dict) and all(
        isinstance(part, ast.Constant) for part in (*node.keys, *node.values)
    ):
        return Const(_literals.setdefault(node, ast.literal_eval(node)))
    return evaluate(b, node)


_literals: dict[ast.AST, object] = {}


def evaluate_looped(b: Builder, node: ast.expr) -> Value:
    return (isinstance(node, ast.Set) and _folded_set(b, node)) or evaluate_unkept(b, node)


def _folded_set(b: Builder, node: ast.Set) -> Value | None:
    """The frozenset that Python keeps in the code for a display of literals. It has an order of its own."""
    if not all(isinstance(part, _LITERAL) for part in ast.walk(node)):
        return None
    items = dict.fromkeys(item.obj for each in node.elts if isinstance(item := evaluate(b, each), Const))
    kept = (each for code in bytecode.codes_in(b.scope.function.__code__) for each in code.co_consts)
    same = (x for x in kept if type(x) is frozenset and set(map(repr, x)) == set(map(repr, items)))
    return next(map(Const, same), None)


def _has_slice(node: ast.expr) -> bool:
    return isinstance(node, ast.Slice) or (isinstance(node, ast.Tuple) and any(map(_has_slice, node.elts)))


def evaluate_index(b: Builder, node: ast.expr) -> Value:
    if isinstance(node, ast.Slice):
        return Slice(
            *(NONE if part is None else evaluate(b, part) for part in (node.lower, node.upper, node.step))
        )
    if isinstance(node, ast.Tuple) and _has_slice(node):
        return Pack([evaluate_index(b, part) for part in node.elts])
    return evaluate(b, node)


def mangled(b: Builder, name: str) -> str:
    """Python's renaming of `self.__private`."""
    if not name.startswith("__") or name.endswith("__"):
        return name
    path = b.scope.function.__code__.co_qualname.split(".")
    owners = [outer for outer, inner in itertools.pairwise(path) if "<locals>" not in (outer, inner)]
    return f"_{owners[-1].lstrip('_')}{name}" if owners else name


def _first_deciding(b: Builder, operands: list[ast.expr], decider: bool) -> Value:
    value = evaluate(b, operands[0])
    if len(operands) == 1:
        return value

    def kept() -> Value:
        return conditions.without_none(b, value) if decider else value

    def remainder() -> Value:
        conditions.assume(b, operands[0], not decider)
        return _first_deciding(b, operands[1:], decider)

    truth = comparisons.truth(b, value)
    return flow.choose(b, truth, kept, remainder) if decider else flow.choose(b, truth, remainder, kept)


def _compare(b: Builder, left: Value, signs: list[ast.cmpop], operands: list[ast.expr]) -> Value:
    sign, node = OPERATORS[type(signs[0])], operands[0]
    if sign.endswith("in") and len(signs) == 1:
        members = isinstance(node, ast.Set) and _tuples.setdefault(node, ast.Tuple(node.elts, ast.Load()))
        right = evaluate_unkept(b, members or node)
        if members and not all(map(equality.has_plain_hash, (left, right))):
            right = containers.collect(b, set, right)
    else:
        right = evaluate(b, node)
    result = comparisons.compare(b, sign, left, right)
    if len(signs) == 1:
        return result
    holds = comparisons.truth(b, result)
    failed = FALSE if holds is result else result  # such as NumPy's False
    return flow.choose(b, holds, lambda: _compare(b, right, signs[1:], operands[1:]), lambda: failed)


_tuples: dict[ast.AST, ast.Tuple] = {}


def _display(b: Builder, node: ast.Tuple | ast.List | ast.Set, cls: type) -> Value:
    def make(items: list[Value] | Stream) -> Value:
        b.site = (b.scope.path, node)
        if isinstance(items, Stream):
            return containers.collect(b, cls, items)
        return containers.make_tuple(b, items) if cls is tuple else containers.from_items(b, cls, items)

    if isinstance(node, ast.Set) and len(node.elts) > 2 and (folded := _folded_set(b, node)) is not None:
        return containers.collect(b, set, folded)
    if cls is set and any(isinstance(item, ast.Starred) for item in node.elts):
        groups = [
            evaluate(b, x.value) if isinstance(x, ast.Starred) else Pack([evaluate(b, x)]) for x in node.elts
        ]
        made = containers.new(b, set, None)
        calls.call_python(b, set_methods.SetMethods.update, made, *groups)
        return made
    return arguments.spread(b, node.elts, make)
