"""Calls: to the library, to users' functions, and to closures and generators."""

from __future__ import annotations

import ast
import functools
import inspect
import types
from typing import Any

from outplay.compiler.emit import convert, flow, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import (
    NONE,
    Choice,
    Closure,
    Const,
    Intrinsic,
    Keywords,
    Method,
    Pack,
    Partial,
    Runtime,
    Value,
)
from outplay.compiler.frontend import containers, expressions, functions, memoising, names, objects, symbols
from outplay.compiler.frontend.source import FunctionNode, syntax_of
from outplay.compiler.library import registry
from outplay.compiler.types import kinds as t
from outplay.compiler.types.origins import is_foreign
from outplay.compiler.types.problems import Unsupported
from outplay.core import history

_UNKNOWN_ARGUMENTS = (
    "it calls a library function with arguments that do not compile",
    "write what it does as plain Python",
)
_ADVICE = {
    "print": "print to the terminal, or not at all",
    "Random": "make the generator in __init__, or without a seed",
}


def is_memoised(obj: Any) -> bool:
    return isinstance(obj, functools._lru_cache_wrapper)


def call_python(b: Builder, function: Any, *arguments: Value) -> Value:
    return call(b, Const(function), list(arguments))


def call(
    b: Builder, callee: Value, arguments: list[Value], keywords: dict[str, Value] | None = None
) -> Value:
    keywords = keywords or {}
    if isinstance(callee, Method):
        return call(b, callee.function, [callee.receiver, *arguments], keywords)
    if isinstance(callee, Choice):
        cases = {n: functools.partial(call, b, f, arguments, keywords) for n, f in enumerate(callee.options)}
        return flow.switch(b, f"i64 {callee.number}", cases)
    if isinstance(callee, Partial):
        return call(b, callee.function, [*callee.arguments, *arguments], {**callee.keywords, **keywords})
    if isinstance(callee, Intrinsic):
        return _call_intrinsic(b, callee, arguments, keywords)
    if isinstance(callee, Closure):
        bound = _bind(b, callee.node, callee.defaults, arguments, keywords)
        return functions.invoke(b, functions.Callee(callee.scope.function, callee.node, callee.scope), bound)
    if isinstance(callee, Const):
        return _call_constant(b, callee.obj, arguments, keywords)
    if isinstance(callee, Runtime) and isinstance(callee.type, t.Union):
        return flow.split(b, callee, lambda member: call(b, member, arguments, keywords))
    if isinstance(callee, Runtime) and isinstance(callee.type, t.Symbol):
        return symbols.for_each_atom(b, callee, lambda atom: call(b, atom, arguments, keywords))
    if isinstance(callee, Runtime) and objects.class_of(callee) is types.MethodType:
        return call(b, Method(*convert.unpack(callee)), arguments, keywords)
    if method := objects.special_method(b, callee, "__call__"):
        return call(b, method, arguments, keywords)
    b.fail(f"it calls a {values.name_of(callee)}")


def _call_intrinsic(
    b: Builder, callee: Intrinsic, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    try:
        return callee.emit(b, *arguments, **keywords) or NONE
    except TypeError:
        try:
            inspect.signature(callee.emit).bind(b, *arguments, **keywords)
        except TypeError:
            raise Unsupported(*_UNKNOWN_ARGUMENTS) from None
        raise


def _call_constant(b: Builder, function: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    function = history.unrecorded(function)
    if (known := registry.call(b, function, arguments, keywords)) is not None:
        return known
    if isinstance(function, types.MethodType) and not is_foreign(function):
        return call(b, Const(function.__func__), [Const(function.__self__), *arguments], keywords)
    if isinstance(function, functools.partial):
        fixed = {name: Const(value) for name, value in function.keywords.items()}
        return call(b, Const(function.func), [*map(Const, function.args), *arguments], {**fixed, **keywords})
    if is_memoised(function):
        return memoising.call(b, function, arguments, keywords)
    if function is None:
        b.fail("it calls None")
    if isinstance(function, type) and (not is_foreign(function) or issubclass(function, tuple)):
        return objects.construct(b, function, arguments, keywords)
    if method := objects.special_method(b, Const(function), "__call__"):
        return call(b, method, arguments, keywords)
    if not isinstance(function, types.FunctionType) or is_foreign(function):
        owner = getattr(function, "__module__", None) or type(getattr(function, "__self__", None)).__module__
        name = getattr(function, "__name__", type(function).__name__)
        advice = _ADVICE.get(name) or _ADVICE.get(owner.lstrip("_")) or "write what it does as plain Python"
        raise Unsupported(f"it calls {'' if owner == 'builtins' else owner + '.'}{name}", advice)
    try:
        node = syntax_of(function)
    except Unsupported:
        b.program.guards.unrepeatable = "a source that is missing"
        raise
    given, by_name = function.__defaults__ or (), function.__kwdefaults__ or {}
    if not names.is_ours(function):
        # A call that lacks a default faults, so one that is added later needs no guard.
        for part in ("__code__", *["__defaults__"] * bool(given), *["__kwdefaults__"] * bool(by_name)):
            b.program.guards.read(getattr, function, part)
    defaults = _name_defaults(
        node, list(map(Const, given)), {name: Const(obj) for name, obj in by_name.items()}
    )
    return functions.invoke(
        b,
        functions.Callee(function, node, None),
        _bind(b, node, defaults, arguments, keywords, names.is_ours(function)),
    )


def _name_defaults(
    node: FunctionNode, positional: list[Value], by_name: dict[str, Value]
) -> dict[str, Value]:
    parameters = [*node.args.posonlyargs, *node.args.args]
    return {**{p.arg: value for p, value in zip(parameters[::-1], positional[::-1], strict=False)}, **by_name}


def closure(b: Builder, node: ast.FunctionDef | ast.Lambda) -> Closure:
    positional = [expressions.evaluate(b, default) for default in node.args.defaults]
    pairs = zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True)
    by_name = {parameter.arg: expressions.evaluate(b, default) for parameter, default in pairs if default}
    return Closure(node, b.scope, _name_defaults(node, positional, by_name))


def _bind(
    b: Builder,
    node: FunctionNode,
    defaults: dict[str, Value],
    arguments: list[Value],
    keywords: dict[str, Value],
    library: bool = False,
) -> dict[str, Value]:
    spec = node.args
    positional = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
    named = [*positional, *(parameter.arg for parameter in spec.kwonlyargs)]
    bound = dict(zip(positional, arguments, strict=False))
    extra = arguments[len(positional) :]
    unknown = {name: value for name, value in keywords.items() if name not in named}
    wrong = (extra and not spec.vararg) or (unknown and not spec.kwarg) or bound.keys() & keywords.keys()
    bound = {**defaults, **bound, **keywords}
    if wrong or any(name not in bound for name in named):
        if library:
            raise Unsupported(*_UNKNOWN_ARGUMENTS)
        b.fail("it calls a function with the wrong arguments")
    bound = {name: bound[name] for name in named}
    if spec.vararg:
        constant = all(isinstance(item, Const) for item in extra)
        bound[spec.vararg.arg] = containers.make_tuple(b, extra) if constant else Pack(extra)
    if spec.kwarg:
        bound[spec.kwarg.arg] = Keywords(unknown)
    return bound
