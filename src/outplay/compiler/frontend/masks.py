"""Binary operators, where a mask lets the arithmetic under it wrap instead of overflowing."""

from __future__ import annotations

import ast

from outplay.compiler.emit import convert, integers
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Runtime, Value
from outplay.compiler.frontend import expressions, operators
from outplay.compiler.types import kinds as t


class _NotIntegers(Exception):
    """Something under the mask is not a plain integer, so nothing there may wrap."""


def evaluate_binary(b: Builder, node: ast.BinOp) -> Value:
    sign = expressions.OPERATORS[type(node.op)]
    if sign in ("&", "%") and not b.trusted and (_is_modular(node.left) or _is_modular(node.right)):
        checkpoint = b.checkpoint()
        try:
            return _masked(b, sign, node)
        except _NotIntegers:
            b.roll_back(checkpoint)
    return operators.binary(b, sign, expressions.evaluate(b, node.left), expressions.evaluate(b, node.right))


def _masked(b: Builder, sign: str, node: ast.BinOp) -> Value:
    if _is_modular(node.left):
        # The mask is needed first, which is Python's order only if neither side changes anything.
        checkpoint, effects, variables = b.checkpoint(), len(b.effects), dict(b.variables)
        if not b.handlers:
            right = expressions.evaluate(b, node.right)
            left = _low_bits(b, node.left, _mask_bits(sign, right))
            if len(b.effects) == effects and all(b.variables.get(v) is x for v, x in variables.items()):
                return operators.binary(b, sign, left, right)
            b.roll_back(checkpoint)
        raise _NotIntegers
    left = expressions.evaluate(b, node.left)
    return operators.binary(
        b, sign, left, _low_bits(b, node.right, _mask_bits(sign, left) if sign == "&" else None)
    )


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
    return isinstance(node, ast.BinOp) and expressions.OPERATORS[type(node.op)] in integers.MODULAR


def _low_bits(b: Builder, node: ast.expr, bits: int | None) -> Value:
    if bits is None or not _is_modular(node):
        return expressions.evaluate(b, node)
    if isinstance(node, ast.UnaryOp):
        sign = "-"
        first: Value = Const(0 if isinstance(node.op, ast.USub) else -1)
        second = _low_bits(b, node.operand, bits)
    else:
        assert isinstance(node, ast.BinOp)
        sign = expressions.OPERATORS[type(node.op)]
        first, second = (
            _low_bits(b, node.left, bits),
            _low_bits(b, node.right, None if sign == "<<" else bits),
        )
    if not _is_plain_integer(first) or not _is_plain_integer(second):
        raise _NotIntegers
    if isinstance(first, Const) and isinstance(second, Const):
        return operators.binary(b, sign, first, second)
    return integers.wrapping(b, sign, convert.lower(b, first), convert.lower(b, second), bits)


def _is_plain_integer(value: Value) -> bool:
    if isinstance(value, Const):
        return type(value.obj) is int
    return isinstance(value, Runtime) and isinstance(value.type, t.Int) and not value.type.dtype
