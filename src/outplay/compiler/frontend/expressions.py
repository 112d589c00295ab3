"""Expressions."""

from __future__ import annotations

import ast
from collections import deque

from outplay.compiler import convert, flow, integers, values
from outplay.compiler import types as t
from outplay.compiler.builder import Builder
from outplay.compiler.frontend import (
    attributes,
    calls,
    comparisons,
    comprehensions,
    conditions,
    containers,
    iteration,
    names,
    operators,
    subscripts,
    symbols,
)
from outplay.compiler.problems import Unsupported
from outplay.compiler.values import FALSE, NONE, Const, Pack, Runtime, Slice, Stream, Value

OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**",
    ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.MatMult: "@",
    ast.USub: "-", ast.UAdd: "+", ast.Invert: "~",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in",
}  # fmt: skip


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
            return _call(b, node)
        case ast.BinOp():
            return _binary(b, node)
        case ast.UnaryOp(op=ast.Not()):
            return conditions.truth_of(b, node)
        case ast.UnaryOp():
            return operators.unary(b, OPERATORS[type(node.op)], evaluate(b, node.operand))
        case ast.Compare():
            return _compare(b, evaluate(b, node.left), node.ops, node.comparators)
        case ast.BoolOp():
            return _first_deciding(b, node.values, isinstance(node.op, ast.Or))
        case ast.IfExp():
            return conditions.branch(
                b, node.test, lambda: evaluate(b, node.body), lambda: evaluate(b, node.orelse)
            )
        case ast.Tuple() | ast.List() | ast.Set():
            return _display(b, node, {ast.Tuple: tuple, ast.List: list, ast.Set: set}[type(node)])
        case ast.Dict() if None not in node.keys:
            pairs = [
                Pack([evaluate(b, k), evaluate(b, v)])
                for k, v in zip(node.keys, node.values, strict=True)
                if k
            ]
            return containers.from_items(b, dict, pairs)
        case ast.ListComp() | ast.SetComp() | ast.DictComp():
            cls = {ast.ListComp: list, ast.SetComp: set, ast.DictComp: dict}[type(node)]
            return containers.collect(b, cls, comprehensions.stream(b, node))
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
            assert b.scope.on_yield is not None
            iteration.iterate(b, evaluate_unkept(b, node.value), b.scope.on_yield)
            return NONE
        case ast.JoinedStr():
            return symbols.tabulate(
                b, lambda *parts: "".join(parts), [evaluate(b, part) for part in node.values]
            )
        case ast.FormattedValue():
            show = {ord("r"): repr, ord("s"): str, ord("a"): ascii}.get(node.conversion, lambda value: value)
            spec = Const("") if node.format_spec is None else evaluate(b, node.format_spec)
            return symbols.tabulate(
                b, lambda value, how: format(show(value), how), [evaluate(b, node.value), spec]
            )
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
    owners = [outer for outer, inner in zip(path, path[1:], strict=False) if "<locals>" not in (outer, inner)]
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
    else:
        right = evaluate(b, node)
    result = comparisons.compare(b, sign, left, right)
    if len(signs) == 1:
        return result
    return flow.choose(
        b, comparisons.truth(b, result), lambda: _compare(b, right, signs[1:], operands[1:]), lambda: FALSE
    )


_tuples: dict[ast.AST, ast.Tuple] = {}


def _binary(b: Builder, node: ast.BinOp) -> Value:
    sign = OPERATORS[type(node.op)]
    if (
        sign in ("&", "%")
        and not b.trusted
        and not any(isinstance(n, ast.Call | ast.NamedExpr) for n in ast.walk(node.left))
    ):
        # With no call on the left the order is free, and a mask on the right says which bits matter.
        mask_first = not (sign == "&" and _is_modular(node.right) and not _is_modular(node.left))
        if mask_first:
            right = evaluate(b, node.right)
            return operators.binary(b, sign, _low_bits(b, node.left, _mask_bits(sign, right)), right)
    left = evaluate(b, node.left)
    bits = _mask_bits(sign, left) if sign == "&" and not b.trusted else None
    return operators.binary(b, sign, left, _low_bits(b, node.right, bits))


def _mask_bits(sign: str, mask: Value) -> int | None:
    number = mask.obj if isinstance(mask, Const) and type(mask.obj) is int else None
    if sign == "%":
        number = number - 1 if number and number.bit_count() == 1 else None
    elif (
        isinstance(mask, Runtime)
        and isinstance(mask.type, t.Int)
        and not mask.type.dtype
        and mask.type.low >= 0
    ):
        number = mask.type.high
    return None if number is None or not 0 <= number <= t.I128_MAX else 64 if number <= t.U64_MAX else 128


def _is_modular(node: ast.expr) -> bool:
    if isinstance(node, ast.UnaryOp):
        return isinstance(node.op, ast.USub | ast.Invert)
    return isinstance(node, ast.BinOp) and OPERATORS[type(node.op)] in integers.MODULAR


def _low_bits(b: Builder, node: ast.expr, bits: int | None) -> Value:
    """Evaluate an expression that is about to be masked, so that it may wrap instead of overflowing."""
    if bits is None or not _is_modular(node):
        return evaluate(b, node)
    if isinstance(node, ast.UnaryOp):
        sign, left, right = (
            "-",
            Const(0 if isinstance(node.op, ast.USub) else -1),
            _low_bits(b, node.operand, bits),
        )
        if not _is_plain_integer(right) or isinstance(right, Const):
            return operators.unary(b, OPERATORS[type(node.op)], right)
        return integers.wrapping(b, sign, convert.lower(b, left), convert.lower(b, right), bits)
    assert isinstance(node, ast.BinOp)
    sign = OPERATORS[type(node.op)]
    first = _low_bits(b, node.left, bits)
    second = _low_bits(b, node.right, None if sign == "<<" else bits)
    if _is_plain_integer(first) and _is_plain_integer(second) and Runtime in (type(first), type(second)):
        return integers.wrapping(b, sign, convert.lower(b, first), convert.lower(b, second), bits)
    return operators.binary(b, sign, first, second)


def _is_plain_integer(value: Value) -> bool:
    if isinstance(value, Const):
        return type(value.obj) is int
    return isinstance(value, Runtime) and isinstance(value.type, t.Int) and not value.type.dtype


def _spread(b: Builder, nodes: list[ast.expr]) -> list[Value] | Stream:
    """The items of a display or call; a stream if a starred one has no fixed length."""
    groups: list[Value] = []
    for node in nodes:
        value = evaluate(b, node.value if isinstance(node, ast.Starred) else node)
        count = iteration.fixed_length(value) if isinstance(node, ast.Starred) else None
        if not isinstance(node, ast.Starred):
            groups.append(Pack([value]))
        elif count is not None and count <= iteration.LONGEST_UNROLLED:
            groups.append(Pack(iteration.unpack(b, value, count)))
        else:
            b.site = (b.scope.path, node)
            groups.append(containers.collect(b, list, value))
    if all(isinstance(group, Pack) for group in groups):
        return [item for group in groups if isinstance(group, Pack) for item in group.items]
    return iteration.chain(b, groups)


def _display(
    b: Builder, node: ast.Tuple | ast.List | ast.Set, cls: type[tuple | list | set | deque]
) -> Value:  # type: ignore[type-arg]
    items = _spread(b, node.elts)
    b.site = (b.scope.path, node)
    if isinstance(items, Stream):
        return containers.collect(b, cls, items)
    return containers.make_tuple(b, items) if cls is tuple else containers.from_items(b, cls, items)


def _call(b: Builder, node: ast.Call) -> Value:
    callee = evaluate(b, node.func)
    arguments = _spread(b, node.args)
    if isinstance(arguments, Stream):
        raise Unsupported("it calls with *items of no fixed length", "pass the list itself")
    keywords: dict[str, Value] = {}
    for keyword in node.keywords:
        value = evaluate(b, keyword.value)
        if keyword.arg is not None:
            keywords[keyword.arg] = value
        elif isinstance(value, values.Keywords):
            keywords.update(value.items)
        else:
            raise Unsupported("it calls with **keywords", "name each argument")
    b.site = (b.scope.path, node)
    return calls.call(b, callee, arguments, keywords)
