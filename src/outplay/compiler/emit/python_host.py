"""CPython as a host, in LLVM assembly: the door into a kernel, and the functions of `intrinsics/host.py`.

`Machine.host` is the address of the Python callable that is notified. Compiled rules need nothing of Python,
so they run without its lock, and `Machine.host_state` holds the thread's state meanwhile.
"""

from __future__ import annotations

import sys

from outplay.compiler.types.structs import Machine

CLOCK, BREATHE, NOTIFY = "outplay_clock", "outplay_breathe", "outplay_notify"
FAILED = -1

if sys.version_info >= (3, 13):
    _COUNTER = "PyTime_PerfCounterRaw", "i32", "ptr"
    _READING = ["%slot = alloca i64", f"call i32 @{_COUNTER[0]}(ptr %slot)", "%reply = load i64, ptr %slot"]
else:
    _COUNTER = "_PyTime_GetPerfCounter", "i64", ""
    _READING = [f"%reply = call i64 @{_COUNTER[0]}()"]

_SIGNATURES = (
    _COUNTER,
    ("PyEval_SaveThread", "i64", ""),
    ("PyEval_RestoreThread", "void", "i64"),
    ("PyErr_CheckSignals", "i32", ""),
    ("PyObject_Vectorcall", "ptr", "ptr, ptr, i64, ptr"),
    ("PyLong_FromLongLong", "ptr", "i64"),
    ("PyLong_AsLongLong", "i64", "ptr"),
    ("PyFloat_AsDouble", "double", "ptr"),
    ("Py_DecRef", "void", "ptr"),
)
FUNCTIONS = tuple(name for name, _, _ in _SIGNATURES)
"""Those of CPython's that machine code calls, for the bridge too."""

_HANDLING_SIGNALS = ["%status = call i32 @PyErr_CheckSignals()", "%reply = sext i32 %status to i64"]
_CALLING = [
    "%callable = load ptr, ptr %host",
    "%argument = call ptr @PyLong_FromLongLong(i64 %event)",
    "%arguments = alloca ptr",
    "store ptr %argument, ptr %arguments",
    "%answer = call ptr @PyObject_Vectorcall(ptr %callable, ptr %arguments, i64 1, ptr null)",
    "call void @Py_DecRef(ptr %argument)",
    "%raised = icmp eq ptr %answer, null",
    "br i1 %raised, label %done, label %answered",
    "answered:",
    "%number = call i64 @PyLong_AsLongLong(ptr %answer)",
    "call void @Py_DecRef(ptr %answer)",
    "br label %done",
    "done:",
    f"%reply = phi i64 [{FAILED}, %entry], [%number, %answered]",
]


def _function(head: str, body: list[str]) -> str:
    fields = [
        f"%{name} = getelementptr i8, ptr %runtime, i64 {getattr(Machine, name).offset}"
        for name in ("host", "host_state")
        if "%runtime" in head
    ]
    return "\n".join([f"define {head} {{", "entry:", *fields, *body, "ret i64 %reply", "}"])


def door(name: str, releases_lock: bool) -> str:
    """Exports `name.body` as a C function that says whether it faulted."""
    body = [
        f"%result = call fastcc {{i1}} @{name}.body(ptr %runtime, ptr %node)",
        "%faulted = extractvalue {i1} %result, 0",
        "%reply = zext i1 %faulted to i64",
    ]
    if releases_lock:
        release = ["%state = call i64 @PyEval_SaveThread()", "store i64 %state, ptr %host_state"]
        body = [*release, *body, "call void @PyEval_RestoreThread(i64 %state)"]
    return _function(f"i64 @{name}(ptr %runtime, ptr %node) nounwind", body)


def definitions(releases_lock: bool) -> dict[str, str]:
    """By name, with the declarations of what they call."""

    def with_lock(name: str, parameters: str, body: list[str]) -> str:
        if releases_lock:
            acquire = ["%state = load i64, ptr %host_state", "call void @PyEval_RestoreThread(i64 %state)"]
            body = [*acquire, *body, "call i64 @PyEval_SaveThread()"]
        return _function(f"internal i64 @{name}({parameters}) nounwind noinline", body)

    return {name: f"declare {result} @{name}({given})" for name, result, given in _SIGNATURES} | {
        CLOCK: _function(f"internal i64 @{CLOCK}() nounwind", _READING),
        BREATHE: with_lock(BREATHE, "ptr %runtime", _HANDLING_SIGNALS),
        NOTIFY: with_lock(NOTIFY, "ptr %runtime, i64 %event", _CALLING),
    }
