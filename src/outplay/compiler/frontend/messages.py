"""What is printed, logged or put in an exception. Compiled rules say nothing, so the text is never made."""

from __future__ import annotations

import ast
import logging
import sys
import warnings
from typing import Any

from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Method, Value
from outplay.compiler.frontend import expressions, names
from outplay.compiler.types.problems import Unsupported

_LEVELS = ("debug", "info", "warning", "error", "critical", "exception", "log")
_SPEAKERS = (
    print,
    warnings.warn,
    *(getattr(owner, name) for owner in (logging, logging.Logger) for name in _LEVELS),
)
_WORDING = (str, repr, format, len, int, float, round, abs, chr, ord, type, list, tuple, sorted)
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
    """Of an expression whose value is not needed, run the calls that might change something."""
    if not _may_act(b, node):
        return
    if isinstance(node, ast.Call) and _only_words(b, node):
        parts: list[ast.AST] = [*node.args, *node.keywords]
    elif isinstance(node, ast.JoinedStr | ast.FormattedValue | ast.BinOp | ast.Tuple | ast.keyword):
        parts = list(ast.iter_child_nodes(node))
    elif isinstance(node, ast.expr) and not isinstance(node, ast.Starred | ast.GeneratorExp):
        expressions.evaluate(b, node)
        return
    else:
        raise Unsupported("a message is made by calls that might change something", "make them before it")
    for part in parts:
        run_effects(b, part)


def _only_words(b: Builder, call: ast.Call) -> bool:
    match call.func:
        case ast.Attribute(value=ast.Constant(value=str()), attr=method):
            return method in _STRING_METHODS
        case ast.Name(id=name) if name not in b.scope.names:
            return _is(names.read(b, name), _WORDING)
    return False


def _may_act(b: Builder, node: ast.AST) -> bool:
    return any(
        isinstance(part, ast.NamedExpr | ast.Yield)
        or (isinstance(part, ast.Call) and not _only_words(b, part))
        for part in ast.walk(node)
    )
