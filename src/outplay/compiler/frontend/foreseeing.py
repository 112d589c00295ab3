"""Calls to a game's own functions of a few marks, such as the neighbour of a square, become tables.

The function is compiled all the same, which guards what it reads and shows whether it changes anything.
That code is kept only for arguments at which Python gives no plain answer.
"""

from __future__ import annotations

import ast
import enum
import functools
import itertools
from collections.abc import Callable
from types import FunctionType
from typing import Any

from outplay.compiler.caching import purity
from outplay.compiler.emit import flow, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Runtime, Value
from outplay.compiler.frontend import symbols
from outplay.compiler.frontend.source import FunctionNode
from outplay.compiler.types import kinds as t
from outplay.compiler.types.problems import Unsupported

FEWEST_NODES = 50
"""A function with less syntax than this is as quick as a table."""
MOST_CASES, MOST_LINES = 1024, 200
_UNKNOWN = object()


def call(
    b: Builder,
    function: FunctionType,
    node: FunctionNode,
    arguments: dict[str, Value],
    compile_call: Callable[[], Value],
) -> Value:
    code = function.__code__
    operands = [arguments[name] for name in code.co_varnames[: code.co_argcount]]
    if function.__closure__ or not _are_marks(operands) or not _is_worth_a_table(node):
        return compile_call()
    before, noted = b.checkpoint(), (len(b.accesses), len(b.effects))
    result = compile_call()
    if noted != (len(b.accesses), len(b.effects)) or not _is_plain_type(values.type_of(result)):
        return result
    answers = _answers(b, function, [symbols.possibilities(operand) or () for operand in operands])
    known = [answer for answer in answers if answer is not _UNKNOWN]
    if not known:
        return result
    b.roll_back(before)
    index = symbols.index_of(b, operands)
    look_up = functools.partial(symbols.pick, b, [known[0] if a is _UNKNOWN else a for a in answers], index)
    is_known = symbols.pick(b, [answer is not _UNKNOWN for answer in answers], index)
    return flow.choose(b, is_known, look_up, compile_call)


def _are_marks(operands: list[Value]) -> bool:
    varying = [operand for operand in operands if not isinstance(operand, Const)]
    if not any(isinstance(values.type_of(operand), t.Symbol) for operand in varying):
        return False
    if not all(isinstance(each, Runtime) and not isinstance(each.type, t.Int) for each in varying):
        return False
    options = [symbols.possibilities(operand) or () for operand in operands]
    return symbols.are_few(operands, MOST_CASES) and all(map(_is_plain, itertools.chain(*options)))


@functools.lru_cache(maxsize=1024)
def _is_worth_a_table(node: FunctionNode) -> bool:
    named = node.args
    is_positional = not (named.vararg or named.kwarg or named.kwonlyargs)
    return is_positional and sum(isinstance(part, ast.expr) for part in ast.walk(node)) >= FEWEST_NODES


def _is_plain(obj: Any) -> bool:
    if type(obj) is tuple:
        return all(map(_is_plain, obj))
    return obj is None or type(obj) in (bool, int, str) or isinstance(obj, enum.Enum)


def _is_plain_type(kind: t.Type | None) -> bool:
    return kind is not None and not any(t.references(kind))


def _answers(b: Builder, function: FunctionType, options: list[Any]) -> list[Any]:
    key = function, *(tuple(map(b.program.constants.key_of, each)) for each in options)
    if key not in b.program.foreseen:
        try:
            found = purity.run_each(b.program.guards, function, itertools.product(*options), MOST_LINES)
            b.program.foreseen[key] = [each[0] if each and _is_plain(each[0]) else _UNKNOWN for each in found]
        except Unsupported:
            b.program.foreseen[key] = []
    return b.program.foreseen[key]
