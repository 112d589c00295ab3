"""Reading and assigning variables."""

from __future__ import annotations

import builtins
import sys
from types import FunctionType
from typing import Any

from outplay.compiler.emit import flow, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.liveness import Names
from outplay.compiler.emit.values import UNSET, Const, Scope, Value
from outplay.compiler.types import kinds as t
from outplay.compiler.types.encode import MISSING
from outplay.compiler.types.problems import Unsupported
from outplay.core.bytecode import cell_contents


def is_ours(function: FunctionType) -> bool:
    """Whether this is a kernel or the library, whose lines mean nothing to a game's author."""
    return "__kernel__" in function.__globals__ or "__prelude__" in function.__globals__


def _owner(scope: Scope | None, name: str) -> Scope | None:
    while scope is not None and name not in scope.names:
        scope = scope.parent
    return scope


def present(b: Builder, value: Value, what: str) -> Value:
    """The value, checked to have been set."""
    if values.is_unset(value):
        b.fail(f"{what} is read before it is set")
    if t.UNSET in t.members(values.type_of(value) or t.NEVER):
        return flow.split(b, value, lambda member: present(b, member, what))
    return value


def _kernel_global(b: Builder, function: FunctionType, name: str) -> Any:
    found = function.__globals__[name] if name in function.__globals__ else getattr(builtins, name)
    if isinstance(found, int | float | tuple) and "__kernel__" in function.__globals__:
        # A script that tunes a search sets these before it compiles.
        module = b.program.guards.note(dict.get, sys.modules, function.__module__)
        b.program.guards.note(getattr, module, name)
    return found


def peek(b: Builder, name: str) -> Value:
    """A local variable, which may be unset."""
    owner = _owner(b.scope, name)
    return UNSET if owner is None else b.variables.get((owner, name), UNSET)


def _is_caught(b: Builder, scope: Scope | None, name: str) -> bool:
    while scope is not None and (scope, name) not in b.caught and name not in scope.names:
        scope = scope.parent
    return (scope, name) in b.caught


def read(b: Builder, name: str) -> Value:
    if b.caught and _is_caught(b, b.scope, name):
        raise Unsupported("it looks at an exception that it has caught", "test for the condition with if")
    owner = _owner(b.scope, name)
    if owner is not None:
        if owner is not b.scope:
            b.variable_uses.append((False, (owner, name)))
        value = b.variables.get((owner, name), UNSET)
        return value if "__prelude__" in owner.function.__globals__ else present(b, value, name)
    function = b.scope.function
    if name in function.__code__.co_freevars:
        cell = (function.__closure__ or ())[function.__code__.co_freevars.index(name)]
        found = b.program.guards.read(cell_contents, cell, MISSING)
    elif is_ours(function):
        return Const(_kernel_global(b, function, name))
    else:
        found = b.program.guards.read(dict.get, function.__globals__, name, MISSING)
        if found is MISSING:
            found = b.program.guards.note(getattr, builtins, name, MISSING)
    if found is MISSING:
        b.fail(f"{name} is not defined")
    return Const(found)


def assign(b: Builder, name: str, value: Value) -> bool:
    """Bind a local variable. False if the name belongs to something outside the compiled code."""
    owner = _owner(b.scope, name)
    if owner is not None:
        b.variables[owner, name] = value
        b.variable_uses.append((True, (owner, name)))
    return owner is not None


def keep_only(b: Builder, live: Names) -> None:
    for name in b.scope.names - live:
        b.variables.pop((b.scope, name), None)
