"""The author's files, as syntax: what a name means there, and where else it is used."""

from __future__ import annotations

import ast
import contextlib
import functools
import inspect
import linecache
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from outplay.core import owners
from outplay.core.history import unrecorded

UNKNOWN = object()
HARMLESS_USERS = ("hint_priority", "hint_prior", "hint_gain", "__str__", "__repr__", "hint_grid")
"""Methods that may share a weight with `evaluate`, since no rule rests on them."""


class Source:
    def __init__(self, file: str) -> None:
        linecache.checkcache(file)
        self.file, self.lines = file, linecache.getlines(file)
        self.tree = ast.parse("".join(self.lines))
        self.parents = {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}

    def definition(self, function: FunctionType) -> ast.FunctionDef | None:
        code = function.__code__
        named = (n for n in ast.walk(self.tree) if isinstance(n, ast.FunctionDef) and n.name == code.co_name)
        starts = {min([n.lineno, *(each.lineno for each in n.decorator_list)]): n for n in named}
        return starts.get(code.co_firstlineno)

    def mentions(self, name: str) -> list[ast.Name | ast.Attribute]:
        return self._mentions.get(name, [])

    @functools.cached_property
    def _mentions(self) -> dict[str, list[ast.Name | ast.Attribute]]:
        found: dict[str, list[ast.Name | ast.Attribute]] = {}
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Name | ast.Attribute) and not self._is_local(node):
                found.setdefault(name_of(node), []).append(node)
        return found

    def _is_local(self, node: ast.AST) -> bool:
        functions = (each for each in self.around(node) if isinstance(each, ast.FunctionDef))
        return isinstance(node, ast.Name) and any(node.id in locals_of(each) for each in functions)

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        while (parent := self.parents.get(node)) is not None:
            yield (node := parent)

    def is_harmless(self, node: ast.AST) -> bool:
        """Whether this use of a table or a helper could not care what its numbers are."""
        parent = self.parents[node]
        if isinstance(parent, ast.Call) and isinstance(parent.func, ast.Name) and parent.func.id == "len":
            return True
        if isinstance(parent, ast.Compare) and node in parent.comparators:
            return isinstance(parent.ops[0], ast.In | ast.NotIn)
        return any(
            isinstance(each, ast.FunctionDef) and each.name in HARMLESS_USERS for each in self.around(node)
        )


def name_of(node: ast.Name | ast.Attribute) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr


@functools.lru_cache(maxsize=1024)
def locals_of(function: ast.FunctionDef) -> frozenset[str]:
    names = set()
    for node in ast.walk(function):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.FunctionDef) and node is not function:
            names.add(node.name)
    return frozenset(names)


@dataclass(eq=False)
class Routine:
    """`evaluate`, or a function that it calls."""

    function: FunctionType
    holder: Any
    """What its first parameter is at the start of the game, if it is a method."""
    source: Source
    syntax: ast.FunctionDef
    namespace: dict[str, Any] = field(init=False)

    def __post_init__(self) -> None:
        cells = zip(self.function.__code__.co_freevars, self.function.__closure__ or (), strict=True)
        self.namespace = self.function.__globals__ | {name: cell.cell_contents for name, cell in cells}

    def meaning(self, node: ast.expr) -> Any:
        """Of a name, or a chain of attributes, that is the same in every call. Nothing is run."""
        if isinstance(node, ast.Attribute) and (holder := self.meaning(node.value)) is not UNKNOWN:
            with contextlib.suppress(AttributeError):
                return inspect.getattr_static(holder, node.attr)
        if not isinstance(node, ast.Name):
            return UNKNOWN
        if self.holder is not UNKNOWN and node.id == self.syntax.args.args[0].arg:
            return self.holder
        return UNKNOWN if node.id in locals_of(self.syntax) else self.namespace.get(node.id, UNKNOWN)


def authors_function(value: Any) -> FunctionType | None:
    function = unrecorded(value)
    if not isinstance(function, FunctionType) or hasattr(function, "__wrapped__"):
        return None
    owner = owners.of_file(function.__code__.co_filename)
    return function if owner in (owners.Owner.USER, owners.Owner.BUILT_IN_GAME) else None
