"""Addresses, loads and allocation.

Objects that rules make live on the stack if they cannot outlive the code that made them, and otherwise
in an arena. What a call leaves there is dropped at once, or if it changed the position when its node is
left. Nothing is freed singly, and nothing is reference counted.
"""

from __future__ import annotations

from collections.abc import Hashable

from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Runtime, Value, typed
from outplay.compiler.types import kinds as t
from outplay.compiler.types.flags import Flag
from outplay.compiler.types.structs import Machine

LARGEST_STACK_OBJECT = 256

Alias = Hashable
"""Accesses under different aliases never touch the same bytes. None may touch any."""
TALLY: Alias = "tally"


def offset(b: Builder, address: str, size: int | str) -> str:
    return address if size == 0 else b.op(f"getelementptr i8, ptr {address}, i64 {size}")


def read(b: Builder, part: str, address: str, alias: Alias) -> str:
    return b.op(f"load {part}, ptr {address}, align 1{b.program.alias_tag(alias)}")


def write(b: Builder, part: str, operand: str, address: str, alias: Alias) -> None:
    b.emit(f"store {part} {operand}, ptr {address}, align 1{b.program.alias_tag(alias)}")


def copy_bytes(b: Builder, target: str, source: str, size: int | str) -> None:
    b.external("void", "llvm.memcpy.p0.p0.i64", f"ptr {target}", f"ptr {source}", f"i64 {size}", "i1 false")


def move_bytes(b: Builder, target: str, source: str, size: int | str) -> None:
    """The two places may overlap."""
    b.external("void", "llvm.memmove.p0.p0.i64", f"ptr {target}", f"ptr {source}", f"i64 {size}", "i1 false")


def zero_bytes(b: Builder, target: str, size: int | str) -> None:
    b.external("void", "llvm.memset.p0.i64", f"ptr {target}", "i8 0", f"i64 {size}", "i1 false")


def machine_field(b: Builder, name: str) -> tuple[str, Alias]:
    return offset(b, "%runtime", getattr(Machine, name).offset), ("field", Machine, name)


def follow(b: Builder, slot: str, alias: Alias) -> str:
    """The address that a slot refers to. It goes through an integer because it may be another object's."""
    target = b.op(f"add i64 {as_word(b, slot)}, {read(b, 'i64', slot, alias)}")
    return b.op(f"inttoptr i64 {target} to ptr")


def refer(b: Builder, slot: str, target: str, alias: Alias) -> None:
    write(b, "i64", distance(b, slot, target), slot, alias)


def load(b: Builder, kind: t.Type, address: str, alias: Alias) -> Value:
    return typed(kind, *load_parts(b, kind, address, alias).parts)


def load_parts(b: Builder, kind: t.Type, address: str, alias: Alias) -> Runtime:
    if kind is t.NEVER:
        b.fail("it reads something that was never stored")
    if isinstance(kind, t.Int | t.Symbol):
        number = kind.numbers if isinstance(kind, t.Symbol) else kind
        loaded = read(b, f"i{8 * number.size}", address, alias)
        if 8 * number.size < number.bits:
            loaded = b.op(f"{'sext' if number.low < 0 else 'zext'} i{8 * number.size} {loaded} to i64")
        return Runtime(kind, (loaded,))
    if kind is t.BOOL:
        return Runtime(kind, (b.op(f"trunc i8 {read(b, 'i8', address, alias)} to i1"),))
    if kind is t.SHORT_FLOAT:
        return Runtime(kind, (b.op(f"fpext float {read(b, 'float', address, alias)} to double"),))
    if isinstance(kind, t.Tuple):
        parts: list[str] = []
        for item in kind.items:
            parts += load_parts(b, item, address, alias).parts
            address = offset(b, address, item.size)
        return Runtime(kind, tuple(parts))
    if isinstance(kind, t.Union):
        # Reading every member costs less than a branch, and the tag says which one is real.
        parts = [read(b, "i8", address, alias)]
        for member in kind.members:
            parts += load_parts(b, member, offset(b, address, 1), alias).parts
        return Runtime(kind, tuple(parts))
    if isinstance(kind, t.Array):
        return _load_array(b, kind, address, alias)
    if isinstance(kind, t.Mutable):
        return Runtime(kind, (address if kind.inline else follow(b, address, alias),))
    return Runtime(kind, tuple(read(b, part, address, alias) for part in kind.parts))


def _load_array(b: Builder, kind: t.Array, address: str, alias: Alias) -> Runtime:
    if kind.inline:
        shape = kind.usage.shape or ()
        return Runtime(kind, (address, *map(str, (*shape, *t.packed_strides(shape, kind.element.size)))))
    extents = [read(b, "i64", offset(b, address, 8 * index), alias) for index in range(1, len(kind.parts))]
    return Runtime(kind, (follow(b, address, alias), *kind.with_numerals(extents)))


def allocate(b: Builder, size: int | str) -> str:
    b.facts.flag(Flag.USES_ARENA)
    top, limit = machine_field(b, "arena_top"), machine_field(b, "arena_end")
    start = read(b, "ptr", *top)
    end = offset(b, start, size)
    b.require(b.op(f"icmp ule ptr {end}, {read(b, 'ptr', *limit)}"), "its temporary lists fill the arena")
    write(b, "ptr", end, *top)
    return start


def new_object(b: Builder, kind: t.Mutable, size: int | str) -> str:
    is_passing = not kind.usage.escapes and isinstance(size, int) and size <= LARGEST_STACK_OBJECT
    made = b.stack_slot(int(size)) if is_passing else new_lasting_object(b, kind, size)
    b.fresh.add(made)
    return made


def new_lasting_object(b: Builder, kind: t.Mutable, size: int | str) -> str:
    prefix = kind.prefix_size
    if not prefix:
        return allocate(b, size)
    start = allocate(b, size + prefix if isinstance(size, int) else b.op(f"add i64 {size}, {prefix}"))
    if prefix > t.MARK_SIZE:
        write(b, "i64", "0", start, TALLY)
    return offset(b, start, prefix)


def as_word(b: Builder, address: str) -> str:
    return b.op(f"ptrtoint ptr {address} to i64")


def distance(b: Builder, start: str, end: str) -> str:
    return b.op(f"sub i64 {as_word(b, end)}, {as_word(b, start)}")


def is_within(b: Builder, address: str, start: str, size: int | str) -> str:
    return b.op(f"icmp ult i64 {distance(b, start, address)}, {size}")
