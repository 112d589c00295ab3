"""`raise` and `try`.

Only an exception that Python certainly raises reaches a handler. Any other fault stops the compiled code,
as it would outside a `try`, and Python takes over. A kernel can catch only a `Signal`, by its very class.
"""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Callable
from functools import partial
from typing import NoReturn

from outplay.compiler.emit import convert, liveness
from outplay.compiler.emit.builder import Builder, Handler, Unreachable
from outplay.compiler.emit.flow import Join
from outplay.compiler.emit.values import NONE, Const, Value
from outplay.compiler.frontend import expressions, messages, names, statements, symbols
from outplay.compiler.types.problems import Unsupported


def run_raise(b: Builder, node: ast.Raise) -> NoReturn:
    reason = "it raises an exception"  # which Python then raises itself, with its message
    name = node.exc.id if isinstance(node.exc, ast.Name) else None if node.exc else ""
    if name is not None and b.handlers and (caught := b.caught.get((b.scope, name))):
        _raise_again(b, caught, reason)
    if node.exc is None or not (b.handlers or names.is_ours(b.scope.function)):
        b.fail(reason)
    arguments = node.exc.args if isinstance(node.exc, ast.Call) else []
    error = expressions.evaluate(b, node.exc.func if isinstance(node.exc, ast.Call) else node.exc)
    if not isinstance(error, Const) or not isinstance(error.obj, type):
        b.fail(reason)
    if b.trusted:
        b.fail(error.obj.__name__, error=error.obj)
    if error.obj is NotImplementedError and names.is_ours(b.scope.function):  # the library gives up
        b.fail(ast.literal_eval(arguments[0]))
    for argument in arguments:
        messages.run_effects(b, argument)
    b.throw(error.obj, reason)


def _raise_again(b: Builder, caught: Value, reason: str) -> None:
    if isinstance(caught, Const):
        b.throw(caught.obj, reason)
    symbols.for_each_atom(b, convert.lower(b, caught), lambda cls: _raise_again(b, cls, reason))


def inside_a_generator(b: Builder) -> tuple[Handler, ...]:
    """The handlers for its own code. A `StopIteration` does not get out of a generator as it is."""
    if not b.handlers:
        return ()
    return ((StopIteration, lambda _: b.fail("a generator raises StopIteration")), *b.handlers)


def run_try(b: Builder, node: ast.Try) -> None:
    if not node.finalbody:
        _run_handled(b, node)
        return
    if liveness.yields(node):
        raise Unsupported("it yields inside try ... finally", "build a list and return that")
    scope = b.scope
    assert scope.returns is not None
    returns, loops = scope.returns, scope.loops
    done, returning, again, leaving = Join(b), Join(b), Join(b), Join(b)
    ways_out: list[tuple[Join, Callable[[Value], None]]] = [(returning, returns.arrive)]
    scope.returns = returning
    if loops:
        ways_out += [(again, loops[-1][0].arrive), (leaving, loops[-1][1].arrive)]
        scope.loops = [*loops[:-1], (again, leaving, loops[-1][2])]
    try:
        with b.handling(()):  # a jump to an outer handler would skip the clean-up
            done.follow(partial(_run_handled, b, node))
    finally:
        scope.returns, scope.loops = returns, loops
    for join, onward in ways_out:
        with contextlib.suppress(Unreachable):
            result = join.finish()
            statements.run_block(b, node.finalbody)
            onward(result)
    done.finish()
    statements.run_block(b, node.finalbody)


def _run_handled(b: Builder, node: ast.Try) -> None:
    done, entrances = Join(b), [Join(b) for _ in node.handlers]
    handlers: list[Handler] = []

    def enter(entrance: Join, cls: type) -> None:
        entrance.arrive(NONE if b.trusted else Const(cls))

    for clause, entrance in zip(node.handlers, entrances, strict=True):
        taken = Const(BaseException) if clause.type is None else expressions.evaluate(b, clause.type)
        if not isinstance(taken, Const):
            raise Unsupported("it catches a class of exception that varies", "name the class")
        handlers.append((taken.obj, partial(enter, entrance)))

    def attempt() -> None:
        with b.catching(handlers) if b.trusted else b.handling((*handlers, *b.handlers)):
            statements.run_block(b, node.body)
        statements.run_block(b, node.orelse)

    def handle(clause: ast.ExceptHandler, entrance: Join) -> None:
        cls, outer = entrance.finish(), b.caught
        b.caught = outer | {(b.scope, name): cls for name in ("", clause.name or "") if not b.trusted}
        try:
            statements.run_block(b, clause.body)
        finally:
            b.caught = outer
        b.variables.pop((b.scope, clause.name or ""), None)

    done.follow(attempt)
    for clause, entrance in zip(node.handlers, entrances, strict=True):
        done.follow(partial(handle, clause, entrance))
    done.finish()
