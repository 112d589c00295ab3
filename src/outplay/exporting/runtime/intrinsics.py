"""What the runtime needs of the compiler."""

from __future__ import annotations

from outplay.compiler.emit import convert, stores
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Runtime, Value, intrinsic, untyped_intrinsic
from outplay.compiler.intrinsics.primitives import pointer, procedure, word
from outplay.compiler.types import kinds as t
from outplay.exporting import assembly

VIEW = "view"
FORMAT = "format_decimal"


@untyped_intrinsic
def trait(b: Builder, name: Value) -> Value:
    """One of the game's `Traits`. It is a constant, so a search that the game cannot use is left out."""
    assert isinstance(name, Const)
    return Const(getattr(b.program.traits, name.obj))


@intrinsic(int)
def literal(b: Builder, text: Value) -> Value:
    """The address of a constant text, which ends with a zero."""
    assert isinstance(text, Const)
    name = f"@text.{text.obj.encode().hex()}"
    b.program.declarations[name] = assembly.constant(name, text.obj.encode() + b"\0")
    return Runtime(t.INT, (b.op(f"ptrtoint ptr {name} to i64"),))


@procedure
def put_view(b: Builder, address: Value, seen: Value) -> None:
    kind = b.facts.learn(VIEW, convert.lower(b, seen).type)
    b.facts.note_escape(kind, stored=True)
    stores.store(b, kind, pointer(b, address), convert.lower(b, seen), None)


@intrinsic(float)
def read_decimal(b: Builder, address: Value) -> Value:
    return Runtime(t.FLOAT, (b.external("double", "strtod", f"ptr {pointer(b, address)}", "ptr null"),))


@procedure
def write_decimal(b: Builder, address: Value, digits: Value, number: Value) -> None:
    """As C's `%g`, in up to 32 bytes."""
    operands = (
        f"ptr {pointer(b, address)}",
        f"i64 {word(b, digits)}",
        f"double {convert.lower(b, number).ref}",
    )
    b.external("void", FORMAT, *operands)
