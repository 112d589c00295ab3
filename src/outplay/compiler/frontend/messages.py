"""What is printed, logged or put in an exception. Compiled rules say nothing, so the text is never made."""

from __future__ import annotations

import ast
import logging
import sys
import warnings
from typing import Any

from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Method, Stream, Value
from outplay.compiler.frontend import expressions, generators, names
from outplay.compiler.types.problems import Unsupported

_LEVELS = ("debug", "info", "warning", "error", "critical", "exception", "log")
_SPEAKERS = (
    print,
    warnings.warn,
    *(getattr(owner, name) for owner in (logging, logging.Logger) for name in _LEVELS),
)
_WORDING = (str, repr, format, len, int, float, round, abs, chr, ord, type, list, tuple, sorted, range)
_STRING_METHODS = ("format", "join")


def _is(value: Value, functions: tuple[Any, ...]) -> bool:
    function = value.function if isinstance(value, Method) else value
    return isinstance(function, Const) and any(function.obj is each for each in functions)


def is_output(b: Builder, node: ast.Call, callee: Value) -> bool:
    if not _is(callee, _SPEAKERS) or any(keyword.arg is None for keyword in node.keywords):
        return False
    files = [ast.unparse(keyword.value) for keyword in node.keywords if keyword.arg == "file"]
    return not files or (files[0] in ("sys.stdout", "sys.stderr") and _is(names.read(b, "sys"), (sys,)))


def run_effects(b: Builder, node: ast.AST) -> None:
    """Of an expression whose value is not needed, run the parts that might change something or raise."""
    if not _may_act(b, node):
        return
    if isinstance(node, ast.Call) and _only_words(b, node):
        parts: list[ast.AST] = [*node.args, *node.keywords]
    elif isinstance(node, ast.JoinedStr | ast.FormattedValue | ast.BinOp | ast.Tuple | ast.keyword):
        parts = list(ast.iter_child_nodes(node))
    elif isinstance(node, ast.expr) and not isinstance(node, ast.Starred | ast.GeneratorExp | ast.Name):
        expressions.evaluate(b, node)
        return
    else:
        raise Unsupported("making a message might change something", "make its parts before it")
    for part in parts:
        run_effects(b, part)


def _only_words(b: Builder, call: ast.Call) -> bool:
    match call.func:
        case ast.Attribute(value=ast.Constant(value=str()), attr=method):
            return method in _STRING_METHODS
        case ast.Name(id=name) if name not in b.scope.names:
            return _is(names.read(b, name), _WORDING)
    return False


def _may_act(b: Builder, node: ast.AST, is_in_a_loop: bool = False) -> bool:
    match node:
        case ast.NamedExpr() | ast.Yield():
            return True
        case ast.Call() if not _only_words(b, node):
            return True
        case ast.Subscript() if not is_in_a_loop:  # it may raise, or fill in a default
            return True
        case ast.Name(id=name):  # listing a generator uses it up
            return isinstance(value := names.peek(b, name), Stream) or generators.is_kept(value)
    is_in_a_loop |= isinstance(node, ast.GeneratorExp | ast.ListComp)
    return any(_may_act(b, part, is_in_a_loop) for part in ast.iter_child_nodes(node))
