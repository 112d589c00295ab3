"""Compiles calls to generators of random numbers. Whichever one it is, the search's own lots decide."""

from __future__ import annotations

import importlib
from typing import Any

from outplay.compiler.emit import convert, memory
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.translation import Effect
from outplay.compiler.emit.values import Const, Runtime, Value, intrinsic, is_none, untyped_intrinsic
from outplay.compiler.frontend import comparisons
from outplay.compiler.types import kinds as t
from outplay.compiler.types.flags import Flag
from outplay.compiler.types.problems import Unsupported
from outplay.compiler.types.structs import Machine
from outplay.core import generators

BARRED, DEALING, LISTING = range(3)
"""`Machine.drawing`: what the rule that is running may do."""


def method(generator: Any, name: str) -> Value:
    kind = str(generators.kind_of(generator))
    module = "random_prelude" if kind == generators.PYTHON else "numpy_random"
    found = getattr(getattr(importlib.import_module(f"outplay.compiler.library.{module}"), kind), name, None)
    if found is None or name.startswith("_"):
        raise Unsupported(
            f"it calls {name} of a random generator", "draw with randint, choice, shuffle or random"
        )
    return Const(found)


def made(function: Any, arguments: list[Value]) -> Value | None:
    """A new generator. One that is given a seed is not random, and is left to Python."""
    kind = generators.kind_of_class(function) if isinstance(function, type) else None
    if getattr(function, "__name__", "") == "default_rng" and str(function.__module__).startswith("numpy"):
        kind = generators.MODERN
    return Const(generators.shared(kind)) if kind and all(map(is_none, arguments)) else None


def _is_doing(b: Builder, what: int) -> str:
    b.facts.flag(Flag.DRAWS)
    return b.op(f"icmp eq i64 {memory.read(b, 'i64', *memory.machine_field(b, 'drawing'))}, {what}")


@untyped_intrinsic
def drawn_lots(b: Builder) -> Value:
    b.require(_is_doing(b, DEALING), "it draws a random number outside play and hint_redeal")
    b.effects.append(Effect.DRAW)
    return Runtime(t.Pointer(Machine), ("%runtime",))


@intrinsic(bool)
def is_listing(b: Builder) -> Value:
    return Runtime(t.BOOL, (_is_doing(b, LISTING),))


@intrinsic(type(None))
def refuse_unless(b: Builder, condition: Value) -> None:
    b.require(
        convert.lower(b, comparisons.truth(b, condition)).ref, "a random draw has nothing to choose from"
    )
