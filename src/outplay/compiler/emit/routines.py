"""Code that the compiler writes once for some types, as a function of its own, and then calls."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Hashable, Sequence

from outplay.compiler.emit import flow, values
from outplay.compiler.emit.builder import Builder, Unreachable
from outplay.compiler.emit.inlining import Inlining
from outplay.compiler.emit.translation import Function
from outplay.compiler.emit.values import NONE, Runtime, Value
from outplay.compiler.types import kinds as t


def declare(b: Builder, kind: t.Type, declarations: list[str]) -> tuple[str, ...]:
    """Registers for a parameter of the function being written."""
    parts = tuple(b.name() for _ in kind.parts)
    declarations += [f"{part} {name}" for part, name in zip(kind.parts, parts, strict=True)]
    return parts


def finish(b: Builder, declarations: list[str], attributes: str, is_recursive: bool = False) -> None:
    b.close_abandoned_paths()
    for check in b.last_checks:
        check()
    function = b.function
    function.accesses, function.effects = frozenset(b.accesses), frozenset(b.effects)
    function.can_fault, function.finished = b.can_fault or is_recursive, True
    b.program.definitions.append(b.render(declarations, attributes))


def invoke(b: Builder, function: Function, operands: Sequence[Runtime]) -> Value:
    typed = (f"{kind} {part}" for v in operands for kind, part in zip(v.type.parts, v.parts, strict=True))
    result = b.op(f"call fastcc {function.signature} @{function.name}({', '.join(['ptr %runtime', *typed])})")
    if function.can_fault:
        b.unwind_if(b.op(f"extractvalue {function.signature} {result}, 0"))
    b.effects += function.effects
    b.accesses += function.accesses
    if function.returns is t.NEVER:
        b.emit("unreachable")
        raise Unreachable
    count = len(function.returns.parts)
    parts = [b.op(f"extractvalue {function.signature} {result}, {index + 1}") for index in range(count)]
    return function.constant or values.typed(function.returns, *parts)


def call(
    b: Builder,
    body: Callable[..., Value | None],
    *operands: Runtime,
    returns: t.Type = t.NONE,
    about: Hashable = None,
    inlining: Inlining | None = None,
) -> Value:
    """`body` is given a builder and the operands. It is run once for their types, and what it is `about`."""
    key = (getattr(body, "__code__", body), about, *(operand.type for operand in operands))
    if key not in b.program.functions:
        function = b.program.functions[key] = Function(f"routine.{len(b.program.functions)}", returns)
        inner = Builder(b.program, function, b.location, b.conversions)
        inner.scope, inner.site = b.scope, key
        declarations: list[str] = []
        parameters = [Runtime(each.type, declare(inner, each.type, declarations)) for each in operands]
        try:
            with contextlib.suppress(Unreachable):
                inner.leave(*flow.coerce(inner, body(inner, *parameters) or NONE, returns).parts)
        finally:
            finish(inner, declarations, inlining.value if inlining else "")
    return invoke(b, b.program.functions[key], operands)


def word_from(b: Builder, body: Callable[..., str], *operands: Runtime, about: Hashable = None) -> str:
    """Likewise for a body that gives an operand of 64 bits."""

    def wrapped(inner: Builder, *parameters: Runtime) -> Value:
        return Runtime(t.INT, (body(inner, *parameters),))

    result = call(b, wrapped, *operands, returns=t.INT, about=(body.__code__, about))
    assert isinstance(result, Runtime)
    return result.ref
