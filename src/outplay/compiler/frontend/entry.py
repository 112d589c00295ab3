"""The doors from Python into compiled code."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Callable
from typing import Any

from outplay.compiler.emit import sequences
from outplay.compiler.emit.builder import Builder, Conversions, Unreachable
from outplay.compiler.emit.translation import Function, Translation
from outplay.compiler.emit.values import Runtime, Scope
from outplay.compiler.frontend import attributes, calls, generators, text
from outplay.compiler.types import kinds as t


def export(program: Translation, function: Callable[..., Any], name: str, node_class: type) -> str:
    """Export `function(machine, node)` as a C function that says whether it faulted."""
    machine_class = next(iter(inspect.get_annotations(function).values()))
    conversions = Conversions(generators.keep, text.spell_into, sequences.from_tuple)
    b = Builder(program, Function(f"{name}.body", t.NONE), None, conversions)
    b.scope = Scope(function, frozenset(), None, name, 0)  # type: ignore[arg-type]
    with contextlib.suppress(Unreachable):
        node = Runtime(t.Pointer(node_class), ("%node",))
        if program.traits is None:  # an export builds its own root
            calls.call(b, attributes.read(b, node, "open"), [])
        calls.call_python(b, function, Runtime(t.Pointer(machine_class), ("%runtime",)), node)
        b.leave()
    b.close_abandoned_paths()
    return "\n".join([b.render(["ptr %node"]), program.host.door(name, not program.needs_python)])
