"""What kernels need beyond Python: addresses, bit patterns, and the bridge's calls into Python."""

from __future__ import annotations

import ctypes
from typing import Any, TypeVar, cast

from outplay.compiler.emit import convert, memory
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.inlining import Inlining
from outplay.compiler.emit.values import Const, Intrinsic, Runtime, Value, intrinsic
from outplay.compiler.frontend import numbers
from outplay.compiler.types import kinds as t
from outplay.compiler.types.structs import annotated_type

Viewed = TypeVar("Viewed")

procedure = intrinsic(type(None))


class PythonRaised(Exception):
    """Python has an exception pending, which reaches the caller when the kernel has unwound."""


inline = Inlining.ALWAYS.mark
apart = Inlining.NEVER.mark
"""For a large function that is called from several places."""
cold = Inlining.COLD.mark
between_passes = Inlining.SMALL.mark
"""For what runs so seldom that it does not repay the optimiser's time."""


def word(b: Builder, value: Value) -> str:
    return convert.resize(b, convert.lower(b, value), 64)


def pointer(b: Builder, value: Value) -> str:
    lowered = convert.lower(b, value)
    return lowered.ref if lowered.type.parts == ("ptr",) else b.op(f"inttoptr i64 {word(b, value)} to ptr")


def _view(b: Builder, cls: Value, start: Value, offset: Value | None = None) -> Value:
    assert isinstance(cls, Const)
    kind = annotated_type(cls.obj)
    assert kind is not None
    return Runtime(kind, (memory.offset(b, pointer(b, start), 0 if offset is None else word(b, offset)),))


def _machine(b: Builder, cls: Value) -> Value:
    assert isinstance(cls, Const)
    return Runtime(t.Pointer(cls.obj), ("%runtime",))


def _local(b: Builder, cls: Value) -> Value:
    assert isinstance(cls, Const)
    return Runtime(t.Pointer(cls.obj), (b.stack_slot(ctypes.sizeof(cls.obj)),))


class _Viewer:
    def __call__(self, cls: type[Viewed], start: Any = ..., offset: int = ...) -> Viewed:
        raise NotImplementedError


view = cast(_Viewer, Intrinsic(_view))
"""`view(cls, start, offset)`: the memory at an address or past a pointer, as a `Struct` or `Buffer`."""
machine = cast(_Viewer, Intrinsic(_machine))
"""`machine(cls)`: the running kernel's state."""
local = cast(_Viewer, Intrinsic(_local))
"""`local(cls)`: a `Struct` that lasts as long as this call. Inlined code keeps it in registers."""


@intrinsic(int)
def address_of(b: Builder, value: Value) -> Value:
    return Runtime(t.INT, (b.op(f"ptrtoint ptr {pointer(b, value)} to i64"),))


@intrinsic(int)
def allocate(b: Builder, size: Value) -> Value:
    """The address of so many bytes of the arena."""
    return Runtime(t.INT, (memory.as_word(b, memory.allocate(b, word(b, size))),))


@intrinsic(int)
def wide(b: Builder, value: Value) -> Value:
    return Runtime(t.WIDE, (convert.resize(b, convert.lower(b, value), 128),))


@intrinsic(int)
def low_word(b: Builder, value: Value) -> Value:
    return Runtime(t.INT, (word(b, value),))


@intrinsic(int)
def multiply_high(b: Builder, left: Value, right: Value) -> Value:
    """The upper half of the unsigned product."""
    operands = ", ".join(b.op(f"zext i64 {word(b, side)} to i128") for side in (left, right))
    upper = b.op(f"lshr i128 {b.op(f'mul nuw i128 {operands}')}, 64")
    return Runtime(t.INT, (b.op(f"trunc i128 {upper} to i64"),))


@intrinsic(int)
def float_bits(b: Builder, value: Value) -> Value:
    return Runtime(t.INT, (b.op(f"bitcast double {numbers.to_float(b, convert.lower(b, value))} to i64"),))


@intrinsic(float)
def bits_float(b: Builder, value: Value) -> Value:
    return Runtime(t.FLOAT, (b.op(f"bitcast i64 {word(b, value)} to double"),))


@procedure
def move_bytes(b: Builder, target: Value, source: Value, size: Value) -> None:
    """The two places may overlap."""
    memory.move_bytes(b, pointer(b, target), pointer(b, source), word(b, size))


@procedure
def prefetch(b: Builder, address: Value) -> None:
    b.external("void", "llvm.prefetch.p0", f"ptr {pointer(b, address)}", "i32 0", "i32 3", "i32 1")


def _call_python(b: Builder, function: Value, arguments: tuple[Value, ...], result: str, reader: str) -> str:
    slots = b.stack_slot(8 * len(arguments))
    boxes = [b.external("ptr", "PyLong_FromLongLong", f"i64 {word(b, argument)}") for argument in arguments]
    for index, box in enumerate(boxes):
        memory.write(b, "ptr", box, memory.offset(b, slots, 8 * index), None)
    operands = (f"ptr {pointer(b, function)}", f"ptr {slots}", f"i64 {len(boxes)}", "ptr null")
    answer = b.external("ptr", "PyObject_Vectorcall", *operands)
    for box in boxes:
        b.external("void", "Py_DecRef", f"ptr {box}")
    b.require(b.op(f"icmp ne ptr {answer}, null"), "Python raised", error=PythonRaised)
    unboxed = b.external(result, reader, f"ptr {answer}")
    b.external("void", "Py_DecRef", f"ptr {answer}")
    return unboxed


@intrinsic(int)
def ask_int(b: Builder, function: Value, *arguments: Value) -> Value:
    """Call the Python function at this address with integers. It must return a 64-bit integer."""
    return Runtime(t.INT, (_call_python(b, function, arguments, "i64", "PyLong_AsLongLong"),))


@intrinsic(float)
def ask_float(b: Builder, function: Value, *arguments: Value) -> Value:
    return Runtime(t.FLOAT, (_call_python(b, function, arguments, "double", "PyFloat_AsDouble"),))
