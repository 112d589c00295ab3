"""Finds the loops whose turns can be taken in any order, such as one that only adds to a score."""

from __future__ import annotations

import ast
import functools

from outplay.compiler.frontend import liveness
from outplay.compiler.frontend.liveness import Names

_FAMILIES: dict[type, str] = {ast.Add: "+", ast.Sub: "+", ast.BitOr: "|", ast.BitAnd: "&", ast.BitXor: "^"}


def keeps_its_keys(node: ast.DictComp) -> bool:
    """Whether it is like `{key: ... for key, value in cells.items()}`, so that no key comes twice."""
    match node.generators, node.key:
        case [ast.comprehension(target=target, iter=source)], ast.Name(id=key):
            match target, source:
                case ast.Tuple(elts=[ast.Name(id=first), _]), ast.Call(func=ast.Attribute(attr="items")):
                    return first == key
                case ast.Name(id=only), ast.Name() | ast.Attribute():
                    return only == key
    return False


@functools.cache
def totals_of(loop: ast.For, live: liveness.Liveness) -> Names | None:
    """The variables that a loop adds to. None if its turns can tell their order by other variables or a jump.

    The caller must see that the totals are integers, and that the loop changes no object.
    """
    nodes = [node for statement in loop.body for node in (statement, *liveness.own_nodes(statement))]
    updates = [node for node in nodes if isinstance(node, ast.AugAssign)]
    carried = liveness.bound_names(loop) & (live.at_head[loop] | live.after[loop] | live.captured)
    operations = {(n.target.id, _FAMILIES.get(type(n.op))) for n in updates if isinstance(n.target, ast.Name)}
    own = {name: sign for name, sign in operations if name in carried}
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id in carried]
    only_updated = all(any(use is update.target for update in updates) for use in uses)
    one_way = sum(name in carried for name, _ in operations) == len(carried) and all(own.values())
    if loop.orelse or carried & (live.captured | liveness.bound_names(loop.target)) or carried != own.keys():
        return None
    return carried if only_updated and one_way and _leaves_one_way(nodes) else None


def _leaves_one_way(nodes: list[ast.AST]) -> bool:
    """Whether it runs to its end, or else returns one constant whichever turn it is that does so."""
    if any(isinstance(n, ast.Break | ast.Yield | ast.YieldFrom | ast.Raise | ast.Try) for n in nodes):
        return False
    results = [node.value or ast.Constant(None) for node in nodes if isinstance(node, ast.Return)]
    return len(set(map(ast.dump, results))) < 2 and all(isinstance(value, ast.Constant) for value in results)
