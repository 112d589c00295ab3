"""Which local variables are still needed at each statement.

Dropping the others lets one name hold a list here and a number there, and keeps temporaries off the heap.
"""

from __future__ import annotations

import ast
import functools

Names = frozenset[str]
_FUNCTIONS = (ast.FunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def own_nodes(root: ast.AST) -> list[ast.AST]:
    """The nodes under `root` that run in its own function."""
    found = list(_children(root))
    for node in found:
        if not isinstance(node, _FUNCTIONS):
            found += _children(node)
    return found


@functools.cache
def _children(node: ast.AST) -> tuple[ast.AST, ...]:
    return () if isinstance(node, ast.Name | ast.Constant) else tuple(ast.iter_child_nodes(node))


@functools.cache
def read_names(node: ast.AST) -> Names:
    if isinstance(node, ast.Name):
        return frozenset([] if isinstance(node.ctx, ast.Store) else [node.id])
    if isinstance(node, _COMPREHENSIONS):
        targets = frozenset().union(*(bound_names(clause.target) for clause in node.generators))
        inside = frozenset().union(*map(read_names, _children(node)))
        return read_names(node.generators[0].iter) | (inside - targets)
    own = [node.target.id] if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name) else []
    return frozenset(own).union(*map(read_names, _children(node)))


@functools.cache
def bound_names(node: ast.AST) -> Names:
    """The names that code assigns in its own scope."""
    if isinstance(node, ast.Name):
        return frozenset([node.id] if isinstance(node.ctx, ast.Store) else [])
    if isinstance(node, _FUNCTIONS):
        return frozenset([node.name] if isinstance(node, ast.FunctionDef) else [])
    if isinstance(node, _COMPREHENSIONS):
        return frozenset(n.target.id for n in own_nodes(node) if isinstance(n, ast.NamedExpr))
    own = [node.name] if isinstance(node, ast.MatchAs | ast.MatchStar) and node.name else []
    if isinstance(node, ast.alias):
        own = [node.asname or node.name.partition(".")[0]]
    return frozenset(own).union(*map(bound_names, _children(node)))


@functools.cache
def yields(node: ast.AST) -> bool:
    return any(isinstance(child, ast.Yield | ast.YieldFrom) for child in own_nodes(node))


class Liveness:
    def __init__(self, function: ast.FunctionDef | ast.Lambda) -> None:
        body = function.body if isinstance(function, ast.FunctionDef) else []
        nodes = own_nodes(function)
        parameters = {n.arg for n in _children(function.args) if isinstance(n, ast.arg)}
        outer = {name for n in nodes if isinstance(n, ast.Nonlocal | ast.Global) for name in n.names}
        self.locals = frozenset(parameters.union(*map(bound_names, body or nodes)) - outer)
        # What runs later, in a closure or a generator that is kept, may read at any time.
        later: list[ast.AST] = [n for n in nodes if isinstance(n, _FUNCTIONS)]
        kept = [n.value for n in nodes if isinstance(n, ast.Assign | ast.AnnAssign | ast.Return)]
        later += [value for value in kept if value is not None and _is_lazy(value)]
        inner = [n for closure in later for n in ast.walk(closure) if isinstance(n, ast.Nonlocal)]
        self.rebound: Names = self.locals & {name for n in inner for name in n.names}
        """The locals that closures assign."""
        self.captured: Names = self.rebound.union(*map(read_names, later))
        self._pinned = self.captured
        self.before: dict[ast.AST, Names] = {}
        self.after: dict[ast.AST, Names] = {}
        self.at_head: dict[ast.AST, Names] = {}
        self._block(body, self.captured, (frozenset(), frozenset()))

    def _block(self, statements: list[ast.stmt], live: Names, loop: tuple[Names, Names]) -> Names:
        for statement in reversed(statements):
            self.after[statement] = live
            live = self.before[statement] = self._statement(statement, live, loop) | self._pinned
        return live

    def _statement(self, node: ast.stmt, live: Names, loop: tuple[Names, Names]) -> Names:
        match node:
            case ast.If():
                return (
                    read_names(node.test)
                    | self._block(node.body, live, loop)
                    | self._block(node.orelse, live, loop)
                )
            case ast.Match():
                guards = [
                    read_names(part) for case in node.cases for part in (case.pattern, case.guard) if part
                ]
                bodies = [
                    self._block(case.body, live, loop) - bound_names(case.pattern) for case in node.cases
                ]
                return live.union(read_names(node.subject), *guards, *bodies)
            case ast.For() | ast.While():
                return self._loop(node, live, loop)
            case ast.Try():
                return self._try(node, live, loop)
            case ast.Continue():
                return loop[0]
            case ast.Break():
                return loop[1]
            case ast.Return() | ast.Raise():
                return read_names(node)
            case ast.Assign():
                return live.difference(*map(_certain, node.targets)) | read_names(node)
            case ast.AnnAssign() if node.value:
                return (live - _certain(node.target)) | read_names(node)
        return live | read_names(node)

    def _try(self, node: ast.Try, live: Names, loop: tuple[Names, Names]) -> Names:
        """Control can leave at any point, so nothing that may be read afterwards is dropped."""
        outer, live = self._pinned, live.union(read_names(node), *loop)
        self._pinned = outer | live
        for block in (node.body, node.orelse, node.finalbody, *(handler.body for handler in node.handlers)):
            self._block(block, live, (live, live))
        self._pinned = outer
        return live

    def _loop(self, node: ast.For | ast.While, live: Names, outer: tuple[Names, Names]) -> Names:
        header = node.iter if isinstance(node, ast.For) else node.test
        head = read_names(header) | self._block(node.orelse, live, outer)
        for _ in range(2):  # the second turn sees what the first needs
            body = self._block(node.body, head, (head, live))
            if isinstance(node, ast.For):
                body = (body - _certain(node.target)) | read_names(node.target)
            head |= body | self._pinned
        self.at_head[node] = head
        return head


@functools.cache
def _certain(target: ast.expr) -> Names:
    return (
        bound_names(target)
        if not any(isinstance(n, ast.NamedExpr) for n in own_nodes(target))
        else frozenset()
    )


def _is_lazy(node: ast.expr | None) -> bool:
    if isinstance(node, ast.Call):
        eager = ("sum", "any", "all", "min", "max", "list", "tuple", "set", "sorted", "next", "len")
        return getattr(node.func, "id", "") not in eager and any(map(_is_lazy, node.args))
    if isinstance(node, ast.Tuple):
        return any(map(_is_lazy, node.elts))
    if isinstance(node, ast.IfExp):
        return _is_lazy(node.body) or _is_lazy(node.orelse)
    return isinstance(node, ast.GeneratorExp)


@functools.cache
def liveness_of(function: ast.FunctionDef | ast.Lambda) -> Liveness:
    return Liveness(function)
