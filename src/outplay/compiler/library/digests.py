"""Hashes of values, equal for those that the rules cannot tell apart, wherever they lie."""

from __future__ import annotations

import zlib
from collections.abc import Callable

from outplay.compiler.emit import convert, flow, memory, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Runtime, Value
from outplay.compiler.frontend import attributes, calls, containers, iteration
from outplay.compiler.library import arrays, mixing
from outplay.compiler.types import kinds as t
from outplay.compiler.types.problems import Unsupported

_NOT_A_NUMBER = "-81985529216486896"
_ALIAS = "digest"


def digest(b: Builder, value: Value, absorb: Value | None = None, is_shallow: bool = False) -> str:
    """A shallow one does not follow an object's links to others that could lead back to it."""
    running = _Digest(b, absorb, is_shallow)
    running.add(value)
    return running.total()


def of_members(b: Builder, container: Value, code: Callable[[Value], Value]) -> str:
    """A digest of a tuple or a frozenset, from the `code` of each member."""
    running, in_order = _Digest(b, None), containers.container_class(container) is tuple
    add = running.add if in_order else running.add_in_any_order
    iteration.iterate(b, containers.members(b, container), lambda member: add(code(member)))
    return running.total()


class _Digest:
    def __init__(self, b: Builder, absorb: Value | None, is_shallow: bool = False) -> None:
        self._is_shallow = is_shallow
        self._b, self._absorb, self._slot = b, absorb or Const(mixing.step), b.stack_slot(8)
        self._set("0")

    def total(self) -> str:
        return memory.read(self._b, "i64", self._slot, _ALIAS)

    def add(self, value: Value) -> None:
        # None and constants mark themselves. Others could pass for each other, as 0 and 0.0 would.
        kinds = t.members(values.type_of(value) or t.NEVER)
        if sum(not _is_marked(kind) for kind in kinds) > 1:
            self._add_word(self._b.op(f"zext i8 {convert.lower(self._b, value).ref} to i64"))
        flow.split(self._b, value, self._add_member)

    def add_in_any_order(self, value: Value) -> None:
        own = digest(self._b, value, self._absorb, self._is_shallow)
        self._set(self._b.op(f"add i64 {self.total()}, {own}"))

    def _set(self, operand: str) -> None:
        memory.write(self._b, "i64", operand, self._slot, _ALIAS)

    def _add_word(self, operand: str) -> None:
        words = [Runtime(t.INT, (part,)) for part in (self.total(), operand)]
        self._set(_word(self._b, calls.call(self._b, self._absorb, [*words])))

    def _add_member(self, item: Value) -> None:
        b = self._b
        lowered = convert.lower(b, item)
        kind = lowered.type
        if _is_marked(kind):
            self._add_word(_NOT_A_NUMBER)
            self._add_word(lowered.ref if lowered.parts else "-1" if kind is t.NONE else "-2")
        elif t.is_float(kind):
            self._add_word(b.op(f"bitcast double {lowered.ref} to i64"))
        elif isinstance(kind, t.Int) or kind is t.BOOL:
            self._add_word(_word(b, lowered))
            if isinstance(kind, t.Int) and kind.bits > 64:
                self._add_word(b.op(f"trunc i128 {b.op(f'lshr i128 {lowered.ref}, 64')} to i64"))
        elif isinstance(kind, t.Tuple):
            self._add_word(str(len(kind.items) + (0 if issubclass(kind.cls, tuple) else _class_code(kind))))
            for field in convert.unpack(lowered):
                self.add(field)
        elif isinstance(kind, t.Instance) and (self._is_shallow or not kind.usage.recursive):
            self._add_word(str(_class_code(kind)))
            for name, held in sorted(kind.usage.fields.items()):
                if not (kind.usage.recursive and any(inner.usage.recursive for inner in t.reachable(held))):
                    self.add(attributes.read_or_unset(b, lowered, name))
        elif t.is_unordered(kind):
            self._add_unordered(lowered)
        elif containers.container_class(lowered) or arrays.is_array_value(lowered):
            self._add_word(_word(b, iteration.length(b, lowered)))
            items = (
                iteration.stream_of(b, iteration.entries_of(b, lowered))
                if isinstance(kind, t.Sequence)
                else lowered
            )
            iteration.iterate(b, items, self.add)
        else:
            raise Unsupported(f"a key holds a {values.name_of(item)}", "return a number or a tuple of them")

    def _add_unordered(self, container: Runtime) -> None:
        b, whole = self._b, _Digest(self._b, self._absorb, self._is_shallow)
        iteration.iterate(
            b, iteration.stream_of(b, iteration.entries_of(b, container)), whole.add_in_any_order
        )
        self._add_word(whole.total())


def _word(b: Builder, value: Value) -> str:
    return convert.resize(b, convert.lower(b, value), 64)


def _is_marked(kind: t.Type) -> bool:
    return isinstance(kind, t.Symbol) or kind in (t.NONE, t.UNSET)


def _class_code(kind: t.Type) -> int:
    """Keeps apart objects of different classes that have the same fields."""
    return zlib.crc32(kind.family.encode())
