"""Judges from the source what a place where the rules go through a dict or a set does with its order."""

from __future__ import annotations

import ast
import enum
import functools
import itertools
import linecache
import types
import warnings

_TOTALS = frozenset({"all", "any", "len", "sum"})
_RANKINGS = frozenset({"max", "min", "sorted"})
_BAGS = frozenset({"frozenset", "set", "Counter"})
_PASSING_ON = frozenset({"list", "tuple", "filter", "map"})
_COMPREHENSIONS = (ast.ListComp, ast.GeneratorExp, ast.DictComp)
_GATHERING = (ast.Return, ast.Assign, ast.AugAssign, ast.YieldFrom, ast.IfExp, ast.BoolOp, ast.BinOp)


class Use(enum.Enum):
    BLIND = enum.auto()
    """It counts, adds up or searches."""
    RANKS = enum.auto()
    """It compares the entries themselves, which hides their order if they are numbers or strings."""
    TAME = enum.auto()
    """It seems to treat all entries alike. Gathering moves counts as doing so."""
    MAKES_A_SET = enum.auto()
    COPIES = enum.auto()
    """Into a plain dict, where its order is no longer watched."""
    UNKNOWN = enum.auto()


@functools.lru_cache(maxsize=1024)
def use_at(code: types.CodeType, offset: int, file: str, lists_moves: bool) -> Use:
    """`file` tells apart equal code objects."""
    span = next(itertools.islice(code.co_positions(), offset // 2, None))
    parents = _parents("".join(linecache.getlines(file)))
    found = [node for node in parents if isinstance(node, ast.expr | ast.stmt) and _span(node) == span]
    if found and (_calls(found[-1], frozenset({"dict"})) or isinstance(found[-1], ast.Dict)):
        return Use.COPIES
    if not found or not _goes_straight_through(found[-1]):
        return Use.UNKNOWN
    node: ast.AST = found[-1]
    is_direct = is_pure = True
    while (use := _use_by(node, lists_moves)) is None:
        is_direct &= not isinstance(node, _COMPREHENSIONS) and not _calls(node, frozenset({"map"}))
        is_pure &= not _may_have_effects(node)
        parent = parents[node]
        if isinstance(parent, ast.comprehension | ast.For):
            if node is not parent.iter:
                return Use.UNKNOWN
            parent = parent if isinstance(parent, ast.For) else parents[parent]
        elif lists_moves and isinstance(parent, _GATHERING) and isinstance(node, _COMPREHENSIONS):
            return Use.TAME
        elif _use_by(parent, lists_moves) is None and not _passes_on(parent):
            return Use.UNKNOWN
        node = parent
    is_doubtful = (use is Use.RANKS and not is_direct) or (use is Use.BLIND and not is_pure)
    return Use.TAME if is_doubtful else use


def _goes_straight_through(node: ast.AST) -> bool:
    """Unlike `enumerate`, `zip`, `str` or `popitem`."""
    if not isinstance(node, ast.Call):
        return not isinstance(node, ast.FormattedValue | ast.JoinedStr | ast.BinOp)
    return _is_view(node) or _calls(node, _PASSING_ON | _TOTALS | _RANKINGS | _BAGS)


def _may_have_effects(node: ast.AST) -> bool:
    if isinstance(node, ast.ListComp | ast.GeneratorExp):
        steps = [node.elt, *(test for loop in node.generators for test in loop.ifs)]
        return any(isinstance(inner, ast.Call | ast.NamedExpr) for step in steps for inner in ast.walk(step))
    return _calls(node, frozenset({"filter", "map"}))


def _passes_on(node: ast.AST) -> bool:
    return _calls(node, _PASSING_ON) or isinstance(node, ast.Starred | ast.List)


def _use_by(node: ast.AST, lists_moves: bool) -> Use | None:
    """None if it makes no use of its own."""
    if isinstance(node, ast.For):
        return Use.TAME if _is_tame_loop(node, lists_moves) else Use.UNKNOWN
    if isinstance(node, ast.Call) and _calls(node, _TOTALS | _RANKINGS):
        if any(keyword.arg == "key" for keyword in node.keywords):  # the first of several equals wins
            return Use.UNKNOWN
        return Use.RANKS if _calls(node, _RANKINGS) else Use.BLIND if len(node.args) == 1 else Use.UNKNOWN
    if isinstance(node, ast.Attribute) and node.attr == "count":
        return Use.BLIND
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In | ast.NotIn):
        return Use.TAME
    sides = (node.left, node.right) if isinstance(node, ast.BinOp) else ()
    if _calls(node, _BAGS) or isinstance(node, ast.SetComp | ast.Set) or any(map(_is_view, sides)):
        return Use.MAKES_A_SET
    return None


def _is_view(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "attr", None) in ("keys", "values", "items")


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
