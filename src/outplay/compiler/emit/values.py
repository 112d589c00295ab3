"""What an expression stands for while it is being compiled."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, Protocol, TypeVar, cast

from outplay.compiler.emit.liveness import Liveness
from outplay.compiler.types import kinds as t
from outplay.compiler.types.encode import MISSING


class Value:
    __slots__ = ()


@dataclass(eq=False, slots=True)
class Const(Value):
    """A Python object known while compiling."""

    obj: Any


@dataclass(eq=False, slots=True)
class Runtime(Value):
    """A value in registers: one LLVM operand for each of its type's parts."""

    type: t.Type
    parts: tuple[str, ...]

    @property
    def ref(self) -> str:
        return self.parts[0]


Consumer = Callable[[Value], None]
Orders = tuple[type, ...]
"""The classes of container whose order a loop does not depend on."""
KNOWN_ORDERS: Orders = (dict, list)
"""Compiled code keeps these as Python does, so they may show in the order of the moves."""
ALL_ORDERS: Orders = (*KNOWN_ORDERS, set, frozenset)


@dataclass(eq=False)
class Stream(Value):
    """A generator or iterator. `run` emits its loop, with the consumer's code at each yield."""

    run: Callable[[Consumer], None]
    loop_depth: int
    length: int | None = None
    any_order: Orders = ()
    """Its consumer gives the same result whatever the order of the items that come from these."""
    assigned_at: ast.AST | None = None
    """The statement that gave it a name."""


@dataclass(eq=False)
class DictView(Value):
    """A dict's "keys", "values" or "items"."""

    holder: Value
    part: str


@dataclass(eq=False)
class Closure(Value):
    """A lambda or nested function."""

    node: ast.FunctionDef | ast.Lambda
    scope: Scope
    defaults: dict[str, Value]


@dataclass(eq=False)
class Method(Value):
    function: Value
    receiver: Value


@dataclass(eq=False)
class Choice(Value):
    """One of several functions, some of them local. `number` is an operand that says which."""

    number: str
    options: list[Value]


@dataclass(eq=False)
class Partial(Value):
    function: Value
    arguments: tuple[Value, ...]
    keywords: dict[str, Value]


@dataclass(eq=False)
class Super(Value):
    """What `super()` gives inside a method of `cls`."""

    cls: type
    receiver: Value


@dataclass(eq=False)
class Slice(Value):
    start: Value
    stop: Value
    step: Value


@dataclass(eq=False)
class Pack(Value):
    """A tuple that exists only while compiling, such as `*args` or the index in `a[i, :]`."""

    items: list[Value]
    is_a_list: bool = False
    """It stands for a list of functions, and so cannot be kept."""


@dataclass(eq=False)
class FunctionTable(Value):
    """A dict of bound methods or local functions, which can only be looked up in."""

    entries: dict[Hashable, Value]


@dataclass(eq=False)
class Keywords(Value):
    """`**kwargs`, which can only be passed on."""

    items: dict[str, Value]


@dataclass(eq=False)
class Intrinsic(Value):
    """A function that the compiler emits itself. `emit` takes the builder, then the arguments."""

    emit: Callable[..., Value | None]


Returned = TypeVar("Returned")


def untyped_intrinsic(emit: Callable[..., Value | None]) -> Callable[..., Any]:
    """Declare an intrinsic whose result depends on its arguments' types."""
    return cast("Callable[..., Any]", Intrinsic(emit))


def intrinsic(returns: type[Returned]) -> Callable[[Callable[..., Value | None]], Callable[..., Returned]]:
    """Declare an intrinsic for compiled Python to call. To a type checker it returns `returns`."""
    return lambda emit: cast("Callable[..., Returned]", Intrinsic(emit))


class Target(Protocol):
    """Where a `return`, a `break` or a `continue` goes."""

    def arrive(self, result: Value = ...) -> None: ...


@dataclass(eq=False)
class Scope:
    """One activation of a function or comprehension."""

    function: FunctionType
    """Where its globals and free variables come from."""
    names: frozenset[str]
    parent: Scope | None
    path: Hashable
    """Identifies this activation from one pass to the next."""
    serial: int
    liveness: Liveness | None = None
    receiver: Value | None = None
    returns: Target | None = None
    on_yield: Consumer | None = None
    any_order: Orders = ()
    """For a generator, that of its stream."""
    loops: list[tuple[Target, Target, ast.stmt]] = field(default_factory=list)
    """For each open loop, where `continue` and `break` go."""


Variable = tuple[Scope, str]

NONE = Const(None)
TRUE = Const(True)
FALSE = Const(False)
UNSET = Const(MISSING)


def typed(kind: t.Type, *parts: str) -> Value:
    """A value of this type: a constant if the type has only one."""
    if kind is t.NONE:
        return NONE
    if kind is t.UNSET:
        return UNSET
    if isinstance(kind, t.Int) and kind.low == kind.high:
        return Const(kind.low)
    if isinstance(kind, t.Symbol) and len(kind.atoms) == 1:
        return Const(kind.atoms[0].obj)
    if kind is t.BOOL and parts[0] in ("true", "false"):
        return Const(parts[0] == "true")
    return Runtime(kind, parts)


def unflatten(kinds: tuple[t.Type, ...], parts: tuple[str, ...]) -> list[Value]:
    values, start = [], 0
    for kind in kinds:
        end = start + len(kind.parts)
        values.append(typed(kind, *parts[start:end]))
        start = end
    return values


def same(one: Value, other: Value) -> bool:
    if isinstance(one, Const) and isinstance(other, Const):
        small = type(one.obj) is type(other.obj) and type(one.obj) in (int, str)
        return one.obj is other.obj or (small and one.obj == other.obj)
    return one is other


def type_of(value: Value) -> t.Type | None:
    return value.type if isinstance(value, Runtime) else None


def is_none(value: Value) -> bool:
    return isinstance(value, Const) and value.obj is None


def is_unset(value: Value) -> bool:
    return isinstance(value, Const) and value.obj is MISSING


def name_of(value: Value) -> str:
    """How an error message refers to a value."""
    if isinstance(value, Const):
        return type(value.obj).__name__
    if isinstance(value, Runtime):
        return "bool" if value.type is t.BOOL else value.type.family
    return {
        Stream: "generator",
        DictView: "view of a dict",
        Pack: "tuple",
        FunctionTable: "dict of functions",
    }.get(type(value), "function")
