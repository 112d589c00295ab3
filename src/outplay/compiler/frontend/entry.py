"""The doors from Python into compiled code."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from outplay.compiler.emit import python_host
from outplay.compiler.emit.builder import Builder, Function, Unreachable
from outplay.compiler.emit.values import Runtime, Scope
from outplay.compiler.frontend import calls
from outplay.compiler.types import kinds as t

if TYPE_CHECKING:
    from outplay.compiler.program import Program


def export(program: Program, function: Callable[..., Any], name: str, node_class: type) -> str:
    """Export `function(machine, node)` as a C function that says whether it faulted."""
    machine_class = next(iter(inspect.get_annotations(function).values()))
    b = Builder(program, Function(f"{name}.body", t.NONE), None)
    b.scope = Scope(function, frozenset(), None, name, 0)  # type: ignore[arg-type]
    with contextlib.suppress(Unreachable):
        calls.call_python(
            b,
            function,
            Runtime(t.Pointer(machine_class), ("%runtime",)),
            Runtime(t.Pointer(node_class), ("%node",)),
        )
        b.leave()
    b.close_abandoned_paths()
    return "\n".join([b.render(["ptr %node"]), python_host.door(name, program.subject is not None)])
