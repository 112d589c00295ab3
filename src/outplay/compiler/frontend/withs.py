"""`with`, as the `try` that it stands for. An exception inside it stops the compiled code, as in any such."""

from __future__ import annotations

import ast
import copy
from typing import TypeVar

Root = TypeVar("Root", bound=ast.AST)


def spelled_out(function: Root) -> Root:
    if not any(isinstance(node, ast.With) for node in ast.walk(function)):
        return function
    rewritten: Root = _Rewriter().visit(copy.deepcopy(function))
    return ast.fix_missing_locations(rewritten)


class _Rewriter(ast.NodeTransformer):
    def visit_With(self, node: ast.With) -> list[ast.stmt]:
        self.generic_visit(node)
        body = node.body
        for number, item in reversed(list(enumerate(node.items))):
            manager = f"the context manager {number} of line {node.lineno}"
            entering = _method_call(manager, "__enter__")
            leaving = _method_call(manager, "__exit__", *[ast.Constant(None)] * 3)
            body = [
                ast.Assign([ast.Name(manager, ast.Store())], item.context_expr),
                ast.Assign([item.optional_vars], entering) if item.optional_vars else ast.Expr(entering),
                ast.Try(body, [], [], [ast.Expr(leaving)]),
            ]
            body = [ast.copy_location(statement, node) for statement in body]
        return body


def _method_call(receiver: str, method: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(ast.Name(receiver, ast.Load()), method, ast.Load()), [*arguments], [])
