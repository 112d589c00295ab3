"""The doors from Python into compiled code."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from outplay.compiler import types as t
from outplay.compiler.builder import Builder, Function, Unreachable
from outplay.compiler.frontend import calls
from outplay.compiler.structs import Machine
from outplay.compiler.values import Runtime, Scope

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
    # Compiled rules need nothing of Python, so other threads may run meanwhile.
    program.declarations["PyEval_SaveThread"] = "declare i64 @PyEval_SaveThread()"
    program.declarations["PyEval_RestoreThread"] = "declare void @PyEval_RestoreThread(i64)"
    release = [
        "%thread = call i64 @PyEval_SaveThread()",
        f"%field = getelementptr i8, ptr %runtime, i64 {getattr(Machine, 'thread').offset}",  # noqa: B009
        "store i64 %thread, ptr %field",
    ]
    acquire = ["call void @PyEval_RestoreThread(i64 %thread)"]
    door = [
        f"define i64 @{name}(ptr %runtime, ptr %node) nounwind {{",
        *(release if program.subject else []),
        f"%result = call fastcc {{i1}} @{name}.body(ptr %runtime, ptr %node)",
        *(acquire if program.subject else []),
        "%faulted = extractvalue {i1} %result, 0",
        "%status = zext i1 %faulted to i64",
        "ret i64 %status",
        "}",
    ]
    return "\n".join([b.render(["ptr %node"]), *door])
