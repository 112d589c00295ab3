"""The syntax tree of a live function, checked against the bytecode that really runs."""

from __future__ import annotations

import ast
import functools
import linecache
import os
import sys
import warnings
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from outplay.compiler.frontend import withs
from outplay.compiler.types.problems import Location, Unsupported
from outplay.core import bytecode, owners

FunctionNode = ast.FunctionDef | ast.Lambda

_found: dict[int, tuple[CodeType, FunctionNode]] = {}


def location_of(function: Any) -> Location | None:
    code = getattr(function, "__code__", None)
    return code and Location(code.co_filename, code.co_firstlineno, code.co_qualname)


def syntax_of(function: FunctionType) -> FunctionNode:
    code = function.__code__
    if id(code) not in _found:
        node = _search(function)
        if node is None:
            linecache.checkcache(code.co_filename)
            node = _search(function)
        if node is None:
            raise Unsupported(
                f"the source of {code.co_qualname} cannot be found, or changed after it was imported",
                "define it in a file or a notebook cell, and reload it after an edit",
                location_of(function),
            )
        _found[id(code)] = (code, withs.spelled_out(node))
    return _found[id(code)][1]


@functools.lru_cache(maxsize=256)
def inner_function(outer: FunctionType, node: FunctionNode) -> FunctionType | None:
    """What running this definition inside `outer` gives, unless it uses the variables there."""
    codes = (code for code in bytecode.codes_in(outer.__code__) if _could_be(node, code))
    functions = (FunctionType(code, outer.__globals__) for code in codes if not code.co_freevars)
    return next((each for each in functions if ast.dump(syntax_of(each)) == ast.dump(node)), None)


def _search(function: FunctionType) -> FunctionNode | None:
    code = function.__code__
    for text in _texts(function):
        try:
            tree = _parse(text)
        except (SyntaxError, ValueError):
            continue
        for statement in tree.body:
            if _first_line(statement) <= code.co_firstlineno <= (statement.end_lineno or 0):
                nodes = [node for node in _around(statement, code.co_firstlineno) if _could_be(node, code)]
                if nodes and _is_current(code, text, statement):
                    return _choose(nodes, code)
    return None


def _texts(function: FunctionType) -> Iterator[str]:
    file = owners.located(function.__code__.co_filename)
    yield "".join(linecache.getlines(file, function.__globals__))
    if typed := getattr(linecache, "_getlines_from_code", None):  # where newer Pythons keep a prompt's input
        yield "".join(typed(function.__code__))
    if file == "<string>" and "-c" in sys.orig_argv[:-1]:
        yield sys.orig_argv[sys.orig_argv.index("-c") + 1]
    if file in ("<stdin>", "<console>") and "readline" in sys.modules:
        yield from _typed_blocks(sys.modules["readline"])


def _typed_blocks(readline: Any) -> Iterator[str]:
    """The statements typed at a prompt, latest first."""
    block: list[str] = []
    for number in range(readline.get_current_history_length(), 0, -1):
        block.insert(0, readline.get_history_item(number) or "")
        if not block[0][:1].isspace():
            yield "\n".join(block)
            if not (readline.get_history_item(number - 1) or "").startswith("@"):
                block = []


@functools.lru_cache(maxsize=256)
def _parse(text: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(text)


def _first_line(node: Any) -> int:
    decorators = getattr(node, "decorator_list", None)
    return int((decorators[0] if decorators else node).lineno)


def _around(root: ast.AST, line: int) -> Iterator[ast.AST]:
    """The nodes under `root`, leaving out the statements that are nowhere near this line."""
    yield root
    for child in ast.iter_child_nodes(root):
        if not isinstance(child, ast.stmt) or _first_line(child) <= line <= (child.end_lineno or line):
            yield from _around(child, line)


def _could_be(node: ast.AST, code: CodeType) -> bool:
    if not isinstance(node, FunctionNode):
        return False
    return getattr(node, "name", "<lambda>") == code.co_name and _first_line(node) == code.co_firstlineno


def _choose(nodes: list[Any], code: CodeType) -> FunctionNode | None:
    """Lambdas can share a line: take the innermost of those whose bodies hold the most of its bytecode."""
    spans = [
        ((line, start), (last, end)) for line, last, start, end in code.co_positions() if start is not None
    ]

    def fit(node: Any) -> tuple[int, int, int]:
        body = node.body
        first, last = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
        return sum(first <= start and end <= last for start, end in spans), *first

    best: FunctionNode = nodes[0] if len(nodes) == 1 else max(nodes, key=fit)
    return best if len(nodes) == 1 or fit(best)[0] > 0 else None


def _is_current(code: CodeType, text: str, statement: ast.stmt) -> bool:
    if owners.located(code.co_filename).startswith(owners.PACKAGE + os.sep) or "@pytest_ar" in code.co_names:
        return True  # our own files are not edited under us, and pytest rewrites assertions
    # Notebooks compile a cell one statement at a time, which can give other bytecode.
    flags = code.co_flags & _FUTURE_ANNOTATIONS
    return any(_summary(code) in _summaries(tree, flags) for tree in (_parse(text), statement))


_FUTURE_ANNOTATIONS = 0x1000000


@functools.lru_cache(maxsize=256)
def _summaries(tree: ast.Module | ast.stmt, flags: int) -> set[Any]:
    module = tree if isinstance(tree, ast.Module) else ast.Module([tree], [])
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            whole = compile(module, "<source>", "exec", flags, dont_inherit=True)
    except SyntaxError:
        return set()
    return set(map(_summary, bytecode.codes_in(whole)))


def _summary(code: CodeType) -> Any:
    return code.co_name, bytecode.content(code, lambda each: each if type(each) is frozenset else repr(each))
