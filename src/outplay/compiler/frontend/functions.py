"""Function bodies: compiled once for each combination of argument types, or inlined."""

from __future__ import annotations

import ast
import contextlib
import inspect
import itertools
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from types import FunctionType

from outplay.compiler.emit import convert, flow, inlining, liveness, memory, routines, values
from outplay.compiler.emit.builder import Builder, Unreachable
from outplay.compiler.emit.flow import Join
from outplay.compiler.emit.translation import Effect, Function
from outplay.compiler.emit.values import (
    KNOWN_ORDERS,
    Closure,
    Const,
    Consumer,
    Orders,
    Runtime,
    Scope,
    Stream,
    Value,
    Variable,
)
from outplay.compiler.frontend import exceptions, expressions, foreseeing, generators, names, statements
from outplay.compiler.frontend.source import FunctionNode
from outplay.compiler.types import kinds as t
from outplay.compiler.types import structs
from outplay.compiler.types.facts import widen
from outplay.compiler.types.flags import Flag
from outplay.compiler.types.problems import Unsupported

MAX_INLINE_DEPTH = 60
MAX_RECURSION = 900


@dataclass
class Callee:
    function: FunctionType
    node: FunctionNode
    parent: Scope | None
    """The scope around a closure."""


def invoke(b: Builder, callee: Callee, arguments: dict[str, Value]) -> Value:
    node, facts = callee.node, b.facts
    if (
        not names.is_ours(callee.function)
        and node in b.program.active
        and not facts.has(Flag.RECURSIVE, node)
        and not _is_inlined_anew(b, node, arguments)
    ):
        facts.flag(Flag.RECURSIVE, node)
        b.fail("it recurses")  # only until the next pass
    if facts.has(Flag.RECURSIVE, node):
        return _call_recursive(b, callee, arguments)
    if liveness.yields(node):
        return _generator(b, callee, arguments, (b.site, node))
    if callee.parent or b.hashing or names.is_ours(callee.function):
        return _call(b, callee, arguments)
    return foreseeing.call(b, callee.function, node, arguments, lambda: _call(b, callee, arguments))


def _call(b: Builder, callee: Callee, arguments: dict[str, Value]) -> Value:
    node, facts = callee.node, b.facts
    plain = not b.handlers and not b.hashing and all(_can_be_passed(b, value) for value in arguments.values())
    library = "__prelude__" in callee.function.__globals__
    if not plain or library or callee.parent or facts.has(Flag.RETURNS_A_GENERATOR, node):
        return _inline(b, callee, arguments, (b.site, node), None)
    declared = _declared_types(callee.function)
    parameters: dict[Hashable, Value] = {}
    for name, value in arguments.items():
        if name in declared:
            value = flow.coerce(b, value, declared[name])
        elif isinstance(value, Runtime) or (isinstance(value, Const) and type(value.obj) in (int, float)):
            value = flow.coerce(b, value, widen(convert.lower(b, value).type))
        parameters[name] = value
    return _call_compiled(b, callee, parameters, declared.get("return"))


def _is_inlined_anew(b: Builder, node: FunctionNode, arguments: dict[str, Value]) -> bool:
    """One that is given a local function must be inlined. It can be, if another closes the circle."""
    since = itertools.takewhile(lambda outer: outer is not node, reversed(b.program.active))
    is_closed = any(b.facts.has(Flag.RECURSIVE, outer) for outer in since)
    return is_closed and any(isinstance(value, Closure) for value in arguments.values())


def _can_be_passed(b: Builder, value: Value) -> bool:
    """False for what is followed through the code that uses it, which must therefore be inlined."""
    if not isinstance(value, Runtime):
        return isinstance(value, Const)
    return not generators.kept_types(value.type) and not (value.parts and value.ref in b.constructing)


def _generator(b: Builder, callee: Callee, arguments: dict[str, Value], path: Hashable) -> Stream:
    def run(consume: Consumer) -> None:
        _inline(b, callee, arguments, path, consume, KNOWN_ORDERS if list in made.any_order else ())

    made = Stream(run, b.loop_depth)
    return made


def _declared_types(function: FunctionType) -> dict[str, t.Type]:
    """A kernel's annotations fix its numbers' widths, and let it recurse without inference."""
    if "__kernel__" not in function.__globals__:
        return {}
    hints = {name: structs.annotated_type(h) for name, h in inspect.get_annotations(function).items()}
    return {name: kind for name, kind in hints.items() if kind and not isinstance(kind, t.Pointer)}


@contextlib.contextmanager
def _active(b: Builder, node: FunctionNode) -> Iterator[None]:
    b.program.active.append(node)
    try:
        yield
    finally:
        b.program.active.pop()


def _inline(
    b: Builder,
    callee: Callee,
    arguments: dict[str, Value],
    path: Hashable,
    consume: Consumer | None,
    any_order: Orders = (),
) -> Value:
    if len(b.program.active) > MAX_INLINE_DEPTH:
        raise Unsupported("its calls nest too deeply")
    live = liveness.liveness_of(callee.node)
    returns, outside, handlers = Join(b), list(b.program.active), b.handlers
    receiver = callee.parent.receiver if callee.parent else next(iter(arguments.values()), None)
    scope = Scope(callee.function, live.locals, callee.parent, path, b.serial(), live, receiver, returns)

    def on_yield(item: Value) -> None:
        # The consumer's code is not part of this function, and may call it afresh.
        assert consume is not None
        inside, b.program.active = b.program.active, outside
        try:
            with b.handling(handlers):
                consume(item)
        finally:
            b.program.active = inside

    scope.on_yield, scope.any_order = on_yield, any_order
    b.variables.update({(scope, name): value for name, value in arguments.items()})
    own_handlers = handlers if consume is None else exceptions.inside_a_generator(b)
    with b.inside(scope), _active(b, callee.node), b.handling(own_handlers):
        returns.follow(lambda: _run_body(b, callee.node))
    result = returns.finish()
    if isinstance(result, Const | Runtime):
        with b.inside(scope):
            names.keep_only(b, frozenset())
    return result


def _run_body(b: Builder, node: FunctionNode) -> Value | None:
    if isinstance(node, ast.Lambda):
        with statements.at_line(b, node):
            return expressions.evaluate(b, node.body)
    statements.run_block(b, node.body)
    return None


def _call_recursive(b: Builder, callee: Callee, arguments: dict[str, Value]) -> Value:
    """One version serves every call, so its parameters' types must cover them all."""
    parameters: dict[Hashable, Value] = {}

    def admit(name: Hashable, label: Hashable, value: Value) -> None:
        generators.hand_over(b, lowered := convert.lower(b, value))
        parameters[name] = flow.coerce(b, lowered, b.facts.learn((callee.node, label), lowered.type))

    for name, value in arguments.items():
        admit(name, name, value)
    rebound = _rebound_variables(callee)
    if rebound and liveness.yields(callee.node):
        raise Unsupported("a recursive generator shares a nonlocal variable", "keep the value in a list")
    for scope in _enclosing_scopes(callee):
        for name in sorted(scope.names & scope.liveness.captured if scope.liveness else scope.names):
            value = b.variables.get((scope, name), values.UNSET)
            if isinstance(value, Const | Closure) and (scope, name) not in rebound:
                parameters[scope, name] = value
            else:
                admit((scope, name), (scope.path, name), value)
    with one_call_deeper(b):
        result = _call_compiled(b, callee, parameters, b.facts.types.get((callee.node, "return"), t.NEVER))
    generators.note_variables(b, values.type_of(result), _captured_variables(b, callee))
    if rebound:
        result, *changed = convert.unpack(convert.lower(b, result))
        b.variables.update(zip(rebound, changed, strict=True))
    return result


@contextlib.contextmanager
def one_call_deeper(b: Builder) -> Iterator[None]:
    depth = memory.machine_field(b, "calls")
    before = memory.read(b, "i64", *depth)
    b.require(b.op(f"icmp slt i64 {before}, {MAX_RECURSION}"), "it recurses too deeply")
    memory.write(b, "i64", b.op(f"add i64 {before}, 1"), *depth)
    yield
    memory.write(b, "i64", before, *depth)


def _enclosing_scopes(callee: Callee) -> Iterator[Scope]:
    scope = callee.parent
    while scope is not None:
        yield scope
        scope = scope.parent


def _captured_variables(b: Builder, callee: Callee) -> list[Variable]:
    """Those that a closure reads, itself or through the others that it calls."""
    nodes, found = [callee.node], []
    for node in nodes:
        for name in liveness.read_names(node) - liveness.liveness_of(node).locals:
            for variable in ((scope, name) for scope in _enclosing_scopes(callee) if name in scope.names):
                found.append(variable)
                if isinstance(value := b.variables.get(variable), Closure) and value.node not in nodes:
                    nodes.append(value.node)
    return found


def _rebound_variables(callee: Callee) -> list[Variable]:
    """The `nonlocal` variables, which a recursive closure hands back with its result."""
    scopes = _enclosing_scopes(callee)
    return [(scope, name) for scope in scopes if scope.liveness for name in sorted(scope.liveness.rebound)]


def _call_compiled(
    b: Builder, callee: Callee, parameters: dict[Hashable, Value], returns: t.Type | None
) -> Value:
    def signature(value: Value) -> Hashable:
        if isinstance(value, Runtime):
            return value.type
        if isinstance(value, Const):
            return b.program.constants.key_of(value.obj)
        assert isinstance(value, Closure)
        if not all(isinstance(default, Const) for default in value.defaults.values()):
            raise Unsupported("a local function with computed defaults is used in recursion", "pass them")
        return value.node, *map(signature, value.defaults.values())

    key = (callee.function, callee.node, *map(signature, parameters.values()))
    function = b.program.functions.get(key) or _compile(b, callee, parameters, key, returns)
    assert returns is not None or function.finished, f"{function.name} recurses, so must annotate its result"
    returned = routines.invoke(b, function, [v for v in parameters.values() if isinstance(v, Runtime)])
    generators.note_made(b, returned)
    return returned


def _compile(
    caller: Builder, callee: Callee, parameters: dict[Hashable, Value], key: Hashable, returns: t.Type | None
) -> Function:
    program, node = caller.program, callee.node
    label = "".join(c for c in getattr(node, "name", "lambda") if c.isascii())
    function = Function(f"{label}.{len(program.functions)}", returns or t.NEVER)
    recursive = caller.facts.has(Flag.RECURSIVE, node)
    if recursive:
        function.effects = frozenset(e for e in Effect if caller.facts.has(Flag.HAS_EFFECT, (node, e)))
        function.accesses = caller.facts.accesses.get(node, frozenset())
    program.functions[key] = function
    b = Builder(program, function, caller.location, caller.conversions)
    b.scope, b.site = caller.scope, key
    declarations: list[str] = []
    arguments = {}
    for name, value in parameters.items():
        if isinstance(value, Runtime):
            value = values.typed(value.type, *routines.declare(b, value.type, declarations))
            generators.note_made(b, value)
        if isinstance(name, str):
            arguments[name] = value
        else:
            variable: Variable = name  # type: ignore[assignment]
            b.variables[variable] = value
            b.skip_serials(variable[0].serial)
    with contextlib.suppress(Unreachable), statements.refusals_noted(b):
        if liveness.yields(node):  # recursive, so it cannot be inlined
            result: Value = _generator(b, callee, arguments, key)
        else:
            result = _inline(b, callee, arguments, key, None)
        if rebound := _rebound_variables(callee):
            result = convert.pack(b, [result, *(b.variables.get(name, values.UNSET) for name in rebound)])
        _return(b, node, result, returns, recursive)
    routines.finish(b, declarations, inlining.attributes_of(callee.function), recursive)
    if recursive:
        b.facts.note_accesses(node, function.accesses)
        for effect in function.effects:
            b.facts.flag(Flag.HAS_EFFECT, (node, effect))
    return function


def _return(b: Builder, node: FunctionNode, result: Value, declared: t.Type | None, recursive: bool) -> None:
    function = b.function
    if not isinstance(result, Const | Runtime) and not recursive:
        b.facts.flag(Flag.RETURNS_A_GENERATOR, node)
        b.fail("it returns a generator")  # only until the next pass
    if isinstance(result, Const) and not recursive:
        function.constant = result
        result = values.NONE if declared is None else result
    is_lazy = isinstance(result, Stream)
    lowered = generators.keep(b, result, is_recursive=True) if is_lazy else convert.lower(b, result)
    b.facts.note_escape(lowered.type)
    generators.check_undisturbed(b, lowered)
    if recursive:
        function.returns = b.facts.learn((node, "return"), lowered.type)
    elif declared is None:
        function.returns = lowered.type
    b.leave(*flow.coerce(b, lowered, function.returns).parts)
