"""Globals and attributes that differ in each run of a script, such as Zobrist keys or its start time."""

from __future__ import annotations

import ast
import linecache
from collections.abc import Iterator

from outplay.core.user_files import imports

_UNREPEATABLE = frozenset({
    "getrandbits", "randint", "randrange", "random", "uniform", "integers", "urandom", "uuid4",
    "time", "monotonic", "perf_counter", "now", "getpid", "mkdtemp",
})  # fmt: skip
_SEEDING = frozenset({"seed", "Random", "default_rng"})


def drawn_in(file: str) -> Iterator[tuple[str, str]]:
    """Each one's name, and the code that sets it, which stands for its value."""
    nodes = imports.nodes_of("".join(linecache.getlines(file)).encode())
    local = {inner for node in nodes if isinstance(node, ast.FunctionDef) for inner in ast.walk(node)}
    seeds = "".join(ast.unparse(node) for node in nodes if imports.called(node) in _SEEDING)
    for node in nodes:
        for target, value in _assignments(node):
            if _UNREPEATABLE.intersection(map(imports.called, ast.walk(value))):
                if isinstance(target, ast.Attribute):
                    yield target.attr, ast.unparse(value) + seeds
                elif isinstance(target, ast.Name) and node not in local:
                    yield target.id, ast.unparse(value) + seeds


def _assignments(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    if isinstance(node, ast.AnnAssign) and node.value is not None:
        yield node.target, node.value
    elif isinstance(node, ast.Assign):
        for target in node.targets:
            if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
                yield from zip(target.elts, node.value.elts, strict=False)
            else:
                yield target, node.value
