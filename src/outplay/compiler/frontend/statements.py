"""Statements."""

from __future__ import annotations

import ast
import contextlib
import sys
from collections.abc import Iterator
from typing import NoReturn

from outplay.compiler.emit import convert, liveness, looping
from outplay.compiler.emit.builder import Builder, Unreachable
from outplay.compiler.emit.flow import Join
from outplay.compiler.emit.values import NONE, UNSET, Const, Stream, Value, Variable
from outplay.compiler.frontend import (
    arguments,
    attributes,
    calls,
    commuting,
    conditions,
    exceptions,
    expressions,
    iteration,
    names,
    patterns,
    subscripts,
    updates,
)
from outplay.compiler.types.flags import Flag
from outplay.compiler.types.problems import Fault, Location, Unsupported

MAX_TURNS = 1 << 28
_ADVICE = {
    ast.FunctionDef: ("it decorates a local function", "define it at the top of the module"),
    ast.ClassDef: ("it defines a class inside the rules", "define it at the top of the module"),
}


def run_block(b: Builder, statements: list[ast.stmt]) -> None:
    live = b.scope.liveness
    assert live is not None
    for statement in statements:
        names.keep_only(b, live.before[statement])
        with at_line(b, statement):
            _run(b, statement)
        names.keep_only(b, live.after[statement])


def at_line(b: Builder, node: ast.stmt | ast.expr) -> contextlib.AbstractContextManager[None]:
    """Place faults and refusals at this line."""
    if not names.is_ours(b.scope.function):
        code = b.scope.function.__code__
        b.location = Location(code.co_filename, node.lineno, code.co_qualname)
        if trap := b.program.traps.get(b.location):
            b.stop(Fault(trap.reason, b.location, advice=trap.advice))
    b.site = (b.scope.path, node)
    if b.splits and "__prelude__" in b.scope.function.__globals__:
        return contextlib.nullcontext()  # `flow.split` decides, since this member may never turn up
    return refusals_noted(b)


@contextlib.contextmanager
def refusals_noted(b: Builder) -> Iterator[None]:
    """A refusal ends only its own path, so that inference can go on."""
    try:
        yield
    except Unsupported as refusal:
        b.program.refuse(refusal, b.location)
        b.fail(refusal.reason)


def _run(b: Builder, node: ast.stmt) -> None:
    match node:
        case ast.Expr(value=ast.YieldFrom() as delegation):
            assert b.scope.on_yield is not None
            source = expressions.evaluate_unkept(b, delegation.value)
            commuting.iterate(b, b.site, source, () if b.handlers else b.scope.any_order, b.scope.on_yield)
        case ast.Expr():
            expressions.evaluate(b, node.value)
        case ast.Assign() if updates.ran_spelled_out(b, node):
            pass
        case ast.Assign():
            unpacked = len(node.targets) == 1 and isinstance(node.targets[0], ast.Tuple | ast.List)
            value = (
                expressions.evaluate_unkept(b, node.value)
                if unpacked
                else expressions.evaluate(b, node.value)
            )
            if isinstance(value, Stream) and not unpacked:
                value.assigned_at = node
                if b.facts.has(Flag.RESUMED, node):
                    value = convert.lower(b, value)
            for target in node.targets:
                assign(b, target, value)
        case ast.AnnAssign():
            if node.value is not None:
                assign(b, node.target, expressions.evaluate(b, node.value))
        case ast.AugAssign():
            updates.run_augmented(b, node, assign)
        case ast.If():
            conditions.branch(
                b, node.test, lambda: _branch(b, node, node.body), lambda: _branch(b, node, node.orelse)
            )
        case ast.Match():
            patterns.run_cases(
                b, expressions.evaluate(b, node.subject), node.cases, lambda body: _branch(b, node, body)
            )
        case ast.For() | ast.While():
            _loop(b, node)
        case ast.Return():
            assert b.scope.returns is not None
            b.scope.returns.arrive(NONE if node.value is None else expressions.evaluate(b, node.value))
            raise Unreachable
        case ast.Break() | ast.Continue():
            _leave_loop(b, isinstance(node, ast.Break))
        case ast.Raise():
            exceptions.run_raise(b, node)
        case ast.Try():
            exceptions.run_try(b, node)
        case ast.Assert():
            if not sys.flags.optimize:
                holds = convert.lower(b, conditions.truth_of(b, node.test))
                b.require(holds.ref, "an assertion fails")
        case ast.FunctionDef() if not node.decorator_list:
            names.assign(b, node.name, calls.closure(b, node))
        case ast.Delete():
            for target in node.targets:
                _delete(b, target)
        case ast.Import() | ast.ImportFrom():
            _import(b, node)
        case ast.Pass() | ast.Nonlocal() | ast.Global():
            pass
        case _:
            raise Unsupported(
                *_ADVICE.get(type(node), (f"it uses `{ast.unparse(node).splitlines()[0]}`", ""))
            )


def _branch(b: Builder, node: ast.stmt, statements: list[ast.stmt]) -> None:
    assert b.scope.liveness is not None
    run_block(b, statements)
    names.keep_only(b, b.scope.liveness.after[node])


def assign(b: Builder, target: ast.expr, value: Value) -> None:
    match target:
        case ast.Name():
            if not names.assign(b, target.id, value):
                raise Unsupported(
                    f"it changes {target.id}, which all positions share", "keep it in an attribute"
                )
        case ast.Attribute():
            attributes.assign(
                b, expressions.evaluate(b, target.value), expressions.mangled(b, target.attr), value
            )
        case ast.Subscript():
            subscripts.assign(
                b, expressions.evaluate(b, target.value), expressions.evaluate_index(b, target.slice), value
            )
        case ast.Tuple() | ast.List():
            b.site = (b.scope.path, target)
            star = next((i for i, part in enumerate(target.elts) if isinstance(part, ast.Starred)), None)
            for part, item in zip(
                target.elts, iteration.unpack(b, value, len(target.elts), star), strict=True
            ):
                assign(b, part.value if isinstance(part, ast.Starred) else part, item)


def _loop(b: Builder, node: ast.For | ast.While) -> None:
    scope, live = b.scope, b.scope.liveness
    assert live is not None
    match node:
        case ast.For(iter=ast.Call(func=ast.Attribute() as method) as call):
            iterable = arguments.looped_call(b, call, method)
        case _:
            iterable = expressions.evaluate_looped(b, node.iter) if isinstance(node, ast.For) else NONE
    names.keep_only(b, live.at_head[node])
    inherited = b.assigned_in_loop if liveness.yields(node) else ()
    own = tuple((scope, name) for name in sorted(liveness.bound_names(node)))
    leaving, outer_loops = Join(b), scope.loops

    def run_body(item: Value = NONE) -> None:
        with b.inside(scope), _assigning(b, inherited):
            again = Join(b)
            scope.loops = [*outer_loops, (again, leaving, node)]
            try:
                with contextlib.suppress(Unreachable):
                    if isinstance(node, ast.For):
                        with at_line(b, node):
                            assign(b, node.target, item)
                    run_block(b, node.body)
                    _leave_loop(b, breaking=False)
            finally:
                scope.loops = outer_loops
            again.finish()

    def run_while(turn: str) -> None:
        assert isinstance(node, ast.While)
        # Python can be interrupted in an endless loop; this cannot.
        if not (b.trusted or _clears_bits(node, live)):
            b.require(b.op(f"icmp ult i64 {turn}, {MAX_TURNS}"), "a loop does not end")
        with _assigning(b, ()):
            conditions.branch(b, node.test, run_body, finish_while)

    def finish_while() -> NoReturn:
        exhausted.arrive()
        raise Unreachable

    with contextlib.suppress(Unreachable):
        with _assigning(b, inherited + own):
            if isinstance(node, ast.For):
                commuting.run_for(b, node, iterable, run_body)
            else:
                exhausted = Join(b)
                looping.repeat(b, run_while)
                exhausted.finish()
        _branch(b, node, node.orelse)
        leaving.arrive()
    leaving.finish()


def _clears_bits(node: ast.While, live: liveness.Liveness) -> bool:
    """Whether it is `while bits: ... bits &= bits - 1`, which must end, and which LLVM can count at once."""
    if (
        not isinstance(node.test, ast.Name)
        or (bits := node.test.id) in live.captured
        or bits not in live.locals
    ):
        return False
    *before, last = node.body
    if any(
        bits in liveness.bound_names(each) or ast.Continue in map(type, ast.walk(each)) for each in before
    ):
        return False
    return ast.unparse(last) in (f"{bits} &= {bits} - 1", f"{bits} = {bits} & {bits} - 1")


@contextlib.contextmanager
def _assigning(b: Builder, variables: tuple[Variable, ...]) -> Iterator[None]:
    before, b.assigned_in_loop = b.assigned_in_loop, variables
    try:
        yield
    finally:
        b.assigned_in_loop = before


def _leave_loop(b: Builder, breaking: bool) -> NoReturn:
    again, leaving, node = b.scope.loops[-1]
    live = b.scope.liveness
    assert live is not None
    names.keep_only(b, live.after[node] if breaking else live.at_head[node])
    (leaving if breaking else again).arrive()
    raise Unreachable


def _delete(b: Builder, target: ast.expr) -> None:
    if isinstance(target, ast.Subscript):
        subscripts.delete(
            b, expressions.evaluate(b, target.value), expressions.evaluate_index(b, target.slice)
        )
    elif isinstance(target, ast.Name):
        names.read(b, target.id)
        assign(b, target, UNSET)
    else:
        raise Unsupported(f"it deletes {ast.unparse(target)}", "set it to None")


def _import(b: Builder, node: ast.Import | ast.ImportFrom) -> None:
    if not names.is_ours(b.scope.function):
        b.program.guards.unrepeatable = "an import in the rules"
    namespace = dict(b.scope.function.__globals__)
    try:
        exec(compile(ast.Module([node], []), "<import>", "exec"), namespace)
    except ImportError:
        b.fail("an import fails")
    for name in liveness.bound_names(node):
        names.assign(b, name, Const(namespace[name]))
