"""What kernels need to share memory between threads.

An address must be a multiple of its size, which is 1, 4 or 8 bytes. A plain load may be repeated or merged
with another by the optimiser, so a word that another thread writes is read with one of these.
"""

from __future__ import annotations

import platform
import sys

from outplay.compiler.emit import convert, memory
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Runtime, Value, intrinsic
from outplay.compiler.intrinsics.primitives import pointer, procedure
from outplay.compiler.types import kinds as t
from outplay.compiler.types.structs import find_field


def _bytes(size: Value | None) -> int:
    assert size is None or (isinstance(size, Const) and size.obj in (1, 4, 8))
    return 8 if size is None else int(size.obj)


def _operand(b: Builder, value: Value, size: int) -> str:
    return f"i{8 * size} {convert.resize(b, convert.lower(b, value), 8 * size)}"


def _extended(b: Builder, operand: str, size: int) -> Value:
    """As a `Byte`, a `Half` or an `int` reads."""
    if size < 8:
        operand = b.op(f"{'zext' if size == 1 else 'sext'} i{8 * size} {operand} to i64")
    return Runtime(t.INT, (operand,))


def _load(b: Builder, address: Value, size: int, order: str) -> Value:
    loaded = b.op(f"load atomic i{8 * size}, ptr {pointer(b, address)} {order}, align {size}")
    return _extended(b, loaded, size)


def _store(b: Builder, address: Value, value: Value, size: int, order: str) -> None:
    b.emit(f"store atomic {_operand(b, value, size)}, ptr {pointer(b, address)} {order}, align {size}")


@intrinsic(int)
def load_relaxed(b: Builder, address: Value, size: Value | None = None) -> Value:
    """A whole word that some thread stored. It says nothing about any other."""
    return _load(b, address, _bytes(size), "monotonic")


@intrinsic(int)
def load_acquire(b: Builder, address: Value, size: Value | None = None) -> Value:
    """Also shows whatever was written before the `store_release` that it reads."""
    return _load(b, address, _bytes(size), "acquire")


@procedure
def store_relaxed(b: Builder, address: Value, value: Value, size: Value | None = None) -> None:
    _store(b, address, value, _bytes(size), "monotonic")


@procedure
def store_release(b: Builder, address: Value, value: Value, size: Value | None = None) -> None:
    _store(b, address, value, _bytes(size), "release")


@intrinsic(int)
def fetch_add(b: Builder, address: Value, amount: Value, size: Value | None = None) -> Value:
    """Gives the value before. It both acquires and releases."""
    width = _bytes(size)
    operands = f"ptr {pointer(b, address)}, {_operand(b, amount, width)}"
    return _extended(b, b.op(f"atomicrmw add {operands} acq_rel, align {width}"), width)


@intrinsic(bool)
def compare_and_swap(
    b: Builder, address: Value, expected: Value, new: Value, size: Value | None = None
) -> Value:
    """Store `new` if `expected` is there, and say whether it was. It both acquires and releases."""
    width = _bytes(size)
    operands = f"ptr {pointer(b, address)}, {_operand(b, expected, width)}, {_operand(b, new, width)}"
    pair = b.op(f"cmpxchg {operands} acq_rel acquire, align {width}")
    return Runtime(t.BOOL, (b.op(f"extractvalue {{i{8 * width}, i1}} {pair}, 1"),))


@intrinsic(int)
def field_address(b: Builder, record: Value, name: Value) -> Value:
    holder = convert.lower(b, record)
    assert isinstance(holder.type, t.Pointer) and isinstance(name, Const)
    field = find_field(holder.type.target, name.obj)
    assert field is not None
    return Runtime(t.INT, (b.op(f"ptrtoint ptr {memory.offset(b, holder.ref, field[2])} to i64"),))


@procedure
def pause(b: Builder) -> None:
    """Tell the processor that this is a spin loop."""
    processor = "" if b.program.traits else platform.machine().lower()
    if processor in ("x86_64", "amd64"):
        b.external("void", "llvm.x86.sse2.pause")
    elif processor in ("aarch64", "arm64"):
        b.external("void", "llvm.aarch64.hint", "i32 1")


@procedure
def give_way(b: Builder) -> None:
    """Offer the core to another thread, which may be the one that is being waited for."""
    if not b.program.traits:
        b.external("i32", "SwitchToThread" if sys.platform == "win32" else "sched_yield")
