"""Judges from the source whether a place where the rules go through a dict could care about its order."""

from __future__ import annotations

import ast
import functools
import itertools
import linecache
import types
import warnings

_BLIND = frozenset({"all", "any", "frozenset", "len", "max", "min", "set", "sorted", "sum", "Counter"})
_PASSING_ON = frozenset({"list", "tuple", "filter", "map"})
_COMPREHENSIONS = (ast.ListComp, ast.GeneratorExp, ast.SetComp, ast.DictComp)


@functools.lru_cache(maxsize=1024)
def is_tame(code: types.CodeType, offset: int, file: str, lists_moves: bool) -> bool:
    """Whether it treats all the entries alike. A loop that gathers moves counts as doing so."""
    span = next(itertools.islice(code.co_positions(), offset // 2, None))
    parents = _parents("".join(linecache.getlines(file)))
    found = [node for node in parents if isinstance(node, ast.expr | ast.stmt) and _span(node) == span]
    if not found:
        return False
    node: ast.AST = found[-1]
    if isinstance(node, ast.For) or _is_blind(node):
        return _is_blind(node) or _is_tame_loop(node, lists_moves)
    while True:
        parent = parents[node]
        if isinstance(parent, ast.comprehension) and node is parent.iter:
            parent = parents[parent]
        elif isinstance(parent, ast.For) and node is parent.iter:
            return _is_tame_loop(parent, lists_moves)
        elif not _calls(parent, _PASSING_ON) and not isinstance(parent, ast.Starred | ast.List):
            is_counted = isinstance(parent, ast.Attribute) and parent.attr == "count"
            is_searched = isinstance(parent, ast.Compare) and isinstance(parent.ops[0], ast.In | ast.NotIn)
            is_gathered = lists_moves and isinstance(parent, _GATHERING) and isinstance(node, _COMPREHENSIONS)
            return _is_blind(parent) or is_counted or is_searched or is_gathered
        if _is_blind(node := parent):
            return True


_GATHERING = (ast.Return, ast.Assign, ast.AugAssign, ast.YieldFrom, ast.IfExp, ast.BoolOp, ast.BinOp)


def _span(node: ast.expr | ast.stmt) -> tuple[int | None, ...]:
    return node.lineno, node.end_lineno, node.col_offset, node.end_col_offset


@functools.lru_cache(maxsize=16)
def _parents(text: str) -> dict[ast.AST, ast.AST]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text)
    except (SyntaxError, ValueError):
        return {}
    return {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}


def _calls(node: ast.AST, names: frozenset[str]) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) in names


def _is_blind(node: ast.AST) -> bool:
    """With a `key`, the first of several equals wins."""
    has_key = any(keyword.arg == "key" for keyword in getattr(node, "keywords", ()))
    return isinstance(node, ast.SetComp | ast.Set) or (_calls(node, _BLIND) and not has_key)


def _is_tame_loop(loop: ast.AST, lists_moves: bool) -> bool:
    """It adds up, or looks for any entry of some kind."""
    inside = list(ast.walk(loop))
    answers = {ast.dump(node) for node in inside if isinstance(node, ast.Return)}
    for node in inside:
        if isinstance(node, ast.Break) or len(answers) > 1:
            return False
        if isinstance(node, ast.Return) and not isinstance(node.value, ast.Constant | ast.List):
            return False
        if isinstance(node, ast.Expr) and not lists_moves:
            return False
    return not _carries_over(loop)


def _carries_over(loop: ast.AST) -> bool:
    """Whether a variable that one round assigns may be seen by the next, or after the loop."""
    names = [node for node in ast.walk(loop) if isinstance(node, ast.Name)]
    totals = {id(node.target) for node in ast.walk(loop) if isinstance(node, ast.AugAssign)}
    for name in {node.id for node in names if isinstance(node.ctx, ast.Store)}:
        uses = sorted((node for node in names if node.id == name), key=lambda n: (n.lineno, n.col_offset))
        if all(id(use) in totals for use in uses):
            continue
        is_read = any(isinstance(use.ctx, ast.Load) for use in uses)
        assignments = (
            node for node in ast.walk(loop) if isinstance(node, ast.Assign) and uses[0] in node.targets
        )
        feeds_itself = any(use in ast.walk(node.value) for node in assignments for use in uses)
        is_target = any(
            uses[0] in ast.walk(n.target)
            for n in ast.walk(loop)
            if isinstance(n, ast.For | ast.comprehension)
        )
        starts_afresh = isinstance(uses[0].ctx, ast.Store) and id(uses[0]) not in totals and not feeds_itself
        if not (is_target or (starts_afresh and is_read)):
            return True
    return False
