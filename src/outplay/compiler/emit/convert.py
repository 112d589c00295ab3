"""Turns values into registers, and one type into a wider one."""

from __future__ import annotations

import struct
from collections.abc import Sequence

from outplay.compiler.emit import flow, memory, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, DictView, Pack, Runtime, Stream, Value
from outplay.compiler.types import kinds as t
from outplay.compiler.types.describe import scalar_type
from outplay.compiler.types.encode import MISSING
from outplay.compiler.types.facts import is_long_tuple, is_plain_tuple
from outplay.compiler.types.problems import Unsupported

_ZEROS = {"ptr": "null", "double": "0.0", "i1": "false"}


def integer_literal(number: int, bits: int) -> str:
    half = 1 << (bits - 1)
    return str((number + half) % (2 * half) - half)


def lower(b: Builder, value: Value) -> Runtime:
    """The value in registers."""
    if isinstance(value, Runtime):
        return value
    if isinstance(value, Const):
        return _lower_constant(b, value)
    if isinstance(value, Pack):
        return pack(b, value.items)
    if isinstance(value, Stream | DictView):
        from outplay.compiler.frontend import generators

        return generators.keep(b, value)
    raise Unsupported("it keeps a local function or a bound method as data", "call it where it is made")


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
    kind, address = b.program.constant(obj)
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


def coerce(b: Builder, value: Value, target: t.Type) -> Runtime:
    """The value as `target`, which must be a join of its own type with others."""
    source = lower(b, value)
    kind = source.type
    if kind == target:
        return source
    if isinstance(kind, t.Union):
        converted = flow.split(b, source, lambda member: coerce(b, member, target))
        return Runtime(target, lower(b, converted).parts)
    if isinstance(kind, t.Symbol) and any(map(t.is_text, t.members(target))):
        from outplay.compiler.frontend import text

        return text.spell_into(b, source, target)
    if isinstance(target, t.Union):
        return tag(b, source, target)
    if isinstance(target, t.Int):
        return Runtime(target, (resize(b, source, target.bits),))
    if target is t.FLOAT and isinstance(kind, t.Int):  # only a kernel's annotation asks for this
        return Runtime(target, (b.op(f"sitofp i64 {resize(b, source, 64)} to double"),))
    if isinstance(target, t.Tuple):
        items = [coerce(b, item, wanted) for item, wanted in zip(unpack(source), target.items, strict=True)]
        return Runtime(target, tuple(part for item in items for part in item.parts))
    if isinstance(kind, t.Tuple) and isinstance(target, t.Sequence):
        made = memory.new_sequence(b, target, Const(len(kind.items)))
        for index, item in enumerate(unpack(source)):
            memory.put_element(b, made, Const(index), item)
        memory.set_length(b, made, Const(len(kind.items)))
        return made
    return Runtime(target, source.parts)


def tag(b: Builder, source: Runtime, target: t.Union) -> Runtime:
    chosen = next((member for member in target.members if member.family == source.type.family), None)
    if chosen is None and is_plain_tuple(source.type):
        chosen = next((member for member in target.members if is_long_tuple(member)), None)
    if chosen is None:
        raise Unsupported(f"a {source.type.family} is mixed with other kinds of value")
    parts = [str(target.members.index(chosen))]
    for member in target.members:
        if member is chosen:
            parts += coerce(b, source, member).parts
        else:
            parts += [_ZEROS.get(part, "0") for part in member.parts]
    return Runtime(target, tuple(parts))
