"""All that a kernel needs of the program that runs it, besides memory: three C functions.

    int64 outplay_clock(void)                    nanoseconds since any fixed moment
    int64 outplay_breathe(machine)               called every 20 ms, for the host's own chores
    int64 outplay_notify(machine, int64 event)   tells of progress or asks for a service, and gives a reply

`FAILED` from either of the last two unwinds the kernel. The host stops a search by setting its flag in
memory. `python_host.py` defines the functions for CPython.
"""

from __future__ import annotations

from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.python_host import BREATHE, CLOCK, FAILED, NOTIFY
from outplay.compiler.emit.values import Runtime, Value, intrinsic
from outplay.compiler.intrinsics.primitives import PythonRaised, procedure, word
from outplay.compiler.types import kinds as t


def _call(b: Builder, name: str, *arguments: str) -> str:
    reply = b.external("i64", name, "ptr %runtime", *arguments)
    b.require(b.op(f"icmp ne i64 {reply}, {FAILED}"), "the host failed", error=PythonRaised)
    return reply


@intrinsic(int)
def clock(b: Builder) -> Value:
    return Runtime(t.INT, (b.external("i64", CLOCK),))


@procedure
def breathe(b: Builder) -> None:
    _call(b, BREATHE)


@intrinsic(int)
def notify(b: Builder, event: Value) -> Value:
    return Runtime(t.INT, (_call(b, NOTIFY, f"i64 {word(b, event)}"),))
