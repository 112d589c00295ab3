"""Turns values into registers."""

from __future__ import annotations

import struct
import types
from collections.abc import Sequence

from outplay.compiler.emit import memory, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, DictView, Method, Pack, Runtime, Stream, Value
from outplay.compiler.types import kinds as t
from outplay.compiler.types.describe import scalar_type
from outplay.compiler.types.encode import MISSING
from outplay.compiler.types.origins import is_machinery, is_written_by_user
from outplay.compiler.types.problems import Unsupported


def integer_literal(number: int, bits: int) -> str:
    half = 1 << (bits - 1)
    return str((number + half) % (2 * half) - half)


def lower(b: Builder, value: Value) -> Runtime:
    """The value in registers."""
    if isinstance(value, Runtime):
        return value
    if isinstance(value, Const):
        return _lower_constant(b, value)
    if isinstance(value, Method) and isinstance(value.function, Const) and _is_a_rule(value.function.obj):
        return pack(b, [value.function, value.receiver], types.MethodType)
    if isinstance(value, Pack) and not value.is_a_list:
        return pack(b, value.items)
    if isinstance(value, Stream | DictView):
        return b.conversions.keep(b, value)
    raise Unsupported("it keeps a local function or a built-in method as data", "call it where it is made")


def _is_a_rule(function: object) -> bool:
    return is_written_by_user(function) and not is_machinery(function)


def _lower_constant(b: Builder, value: Const) -> Runtime:
    obj = value.obj
    if obj is MISSING:
        return Runtime(t.UNSET, ())
    kind = scalar_type(obj)
    if isinstance(kind, t.Int):
        return Runtime(kind, (integer_literal(int(obj), kind.bits),))
    if t.is_float(kind):
        return Runtime(kind, ("0x" + struct.pack(">d", obj).hex().upper(),))
    if kind is t.BOOL:
        return Runtime(kind, ("true" if obj else "false",))
    if kind is t.NONE:
        return Runtime(kind, ())
    kind, address = b.program.constants.place(obj)
    if isinstance(kind, t.Symbol):
        return Runtime(kind, (str(kind.atoms[0].number),))
    return memory.load_parts(b, kind, address, "constant")


def pack(b: Builder, items: Sequence[Value], cls: type = tuple) -> Runtime:
    lowered = [lower(b, item) for item in items]
    kind = t.Tuple(tuple(item.type for item in lowered), cls)
    return Runtime(kind, tuple(part for item in lowered for part in item.parts))


def unpack(value: Runtime) -> list[Value]:
    assert isinstance(value.type, t.Tuple)
    return values.unflatten(value.type.items, value.parts)


def resize(b: Builder, value: Runtime, bits: int) -> str:
    """An integer as an operand of that width, truncated if it is wider."""
    if value.type is t.BOOL:
        return b.op(f"zext i1 {value.ref} to i{bits}")
    assert isinstance(value.type, t.Int)
    own = value.type.bits
    if own == bits:
        return value.ref
    if value.type.low == value.type.high:
        return integer_literal(value.type.low, bits)
    cast = "trunc" if own > bits else "zext" if value.type.low >= 0 else "sext"
    return b.op(f"{cast} i{own} {value.ref} to i{bits}")
