"""Arithmetic on whole rows of 32-bit floats, for training. LLVM fits it to the processor's vectors."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from outplay.compiler.emit import convert
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Intrinsic, Runtime, Value
from outplay.compiler.frontend import numbers
from outplay.compiler.intrinsics.primitives import pointer
from outplay.compiler.types import kinds as t


@dataclass(frozen=True)
class Row:
    """Its operators emit instructions. A plain number stands for a row that is full of it."""

    b: Builder
    width: int
    ref: str

    @property
    def kind(self) -> str:
        return f"<{self.width} x float>"

    def _like(self, other: Row | float) -> Row:
        return other if isinstance(other, Row) else _filled(self.b, self.width, Const(float(other)))

    def _made(self, instruction: str) -> Row:
        return Row(self.b, self.width, self.b.op(instruction))

    def _with(self, operation: str, other: Row | float) -> Row:
        return self._made(f"{operation} contract {self.kind} {self.ref}, {self._like(other).ref}")

    def __add__(self, other: Row | float) -> Row:
        return self._with("fadd", other)

    def __sub__(self, other: Row | float) -> Row:
        return self._with("fsub", other)

    def __mul__(self, other: Row | float) -> Row:
        return self._with("fmul", other)

    def __truediv__(self, other: Row | float) -> Row:
        return self._with("fdiv", other)

    def where_positive(self, other: Row) -> Row:
        """With zeros where the other row is not."""
        is_above = self.b.op(f"fcmp ogt {self.kind} {other.ref}, zeroinitializer")
        choices = f"{self.kind} {self.ref}, {self.kind} zeroinitializer"
        return self._made(f"select <{self.width} x i1> {is_above}, {choices}")

    def sqrt(self) -> Row:
        name = f"llvm.sqrt.v{self.width}f32"
        self.b.program.declarations[name] = f"declare {self.kind} @{name}({self.kind})"
        return self._made(f"call {self.kind} @{name}({self.kind} {self.ref})")

    def sum(self) -> Runtime:
        name = f"llvm.vector.reduce.fadd.v{self.width}f32"
        self.b.program.declarations[name] = f"declare float @{name}(float, {self.kind})"
        total = self.b.op(f"call reassoc float @{name}(float -0.0, {self.kind} {self.ref})")
        return Runtime(t.FLOAT, (self.b.op(f"fpext float {total} to double"),))


def _filled(b: Builder, width: int, number: Value) -> Row:
    single = b.op(f"fptrunc double {numbers.to_float(b, convert.lower(b, number))} to float")
    one = b.op(f"insertelement <1 x float> poison, float {single}, i32 0")
    spread = f"shufflevector <1 x float> {one}, <1 x float> poison, <{width} x i32> zeroinitializer"
    return Row(b, width, b.op(spread))


def rowwise(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a kernel to call with a constant width, then the address of each `Row`, then its numbers.

    The rows that the function returns replace its first arguments. Or it returns a `sum`.
    """
    takes_row = [hint in (Row, "Row") for name, hint in inspect.get_annotations(function).items()]

    def emit(b: Builder, width: Value, *arguments: Value) -> Value | None:
        assert isinstance(width, Const)
        kind = f"<{width.obj} x float>"
        given = [
            Row(b, width.obj, b.op(f"load {kind}, ptr {pointer(b, argument)}, align 4"))
            if is_row
            else _filled(b, width.obj, argument)
            for argument, is_row in zip(arguments, takes_row, strict=False)
        ]
        answer = function(*given)
        if isinstance(answer, Runtime):
            return answer
        for row, place in zip(answer if isinstance(answer, tuple) else [answer], arguments, strict=False):
            b.emit(f"store {kind} {row.ref}, ptr {pointer(b, place)}, align 4")
        return None

    return Intrinsic(emit)  # type: ignore[return-value]
