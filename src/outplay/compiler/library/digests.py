"""Hashes of values, equal for equal values wherever they lie and whatever the order of their sets."""

from __future__ import annotations

import zlib

from outplay.compiler import convert, flow, memory, values
from outplay.compiler import types as t
from outplay.compiler.builder import Builder
from outplay.compiler.frontend import attributes, calls, containers, iteration
from outplay.compiler.library import arrays
from outplay.compiler.library.primitives import float_bits, word
from outplay.compiler.problems import Unsupported
from outplay.compiler.values import Runtime, Value

_NOT_A_NUMBER = "-81985529216486896"
_ALIAS = "digest"


def digest(b: Builder, value: Value, absorb: Value) -> str:
    running = _Digest(b, absorb)
    running.add(value)
    return running.total()


class _Digest:
    def __init__(self, b: Builder, absorb: Value) -> None:
        self._b, self._absorb, self._slot = b, absorb, b.stack_slot(8)
        self._set("0")

    def total(self) -> str:
        return memory.read(self._b, "i64", self._slot, _ALIAS)

    def add(self, value: Value) -> None:
        flow.split(self._b, value, self._add_member)

    def _set(self, operand: str) -> None:
        memory.write(self._b, "i64", operand, self._slot, _ALIAS)

    def _add_word(self, operand: str) -> None:
        words = [Runtime(t.INT, (part,)) for part in (self.total(), operand)]
        self._set(word(self._b, calls.call(self._b, self._absorb, [*words])))

    def _add_member(self, item: Value) -> None:
        b = self._b
        lowered = convert.lower(b, item)
        kind = lowered.type
        if isinstance(kind, t.Symbol) or kind in (t.NONE, t.UNSET):
            self._add_word(_NOT_A_NUMBER)
            self._add_word(lowered.ref if lowered.parts else "-1" if kind is t.NONE else "-2")
        elif t.is_float(kind):
            self._add_word(word(b, calls.call_python(b, float_bits, item)))
        elif isinstance(kind, t.Int) or kind is t.BOOL:
            self._add_word(word(b, lowered))
            if isinstance(kind, t.Int) and kind.bits > 64:
                self._add_word(b.op(f"trunc i128 {b.op(f'lshr i128 {lowered.ref}, 64')} to i64"))
        elif isinstance(kind, t.Tuple):
            self._add_word(str(len(kind.items) + (0 if issubclass(kind.cls, tuple) else _class_code(kind))))
            for field in convert.unpack(lowered):
                self.add(field)
        elif isinstance(kind, t.Instance):
            self._add_word(str(_class_code(kind)))
            for name in sorted(kind.usage.fields):
                self.add(attributes.read_or_unset(b, lowered, name))
        elif t.is_unordered(kind):
            self._add_unordered(lowered)
        elif containers.container_class(lowered) or arrays.is_array_value(lowered):
            self._add_word(word(b, iteration.length(b, lowered)))
            items = (
                iteration.stream_of(b, iteration.entries_of(b, lowered))
                if isinstance(kind, t.Sequence)
                else lowered
            )
            iteration.iterate(b, items, self.add)
        else:
            raise Unsupported(f"a key holds a {values.name_of(item)}", "return a number or a tuple of them")

    def _add_unordered(self, container: Runtime) -> None:
        b, whole = self._b, _Digest(self._b, self._absorb)

        def add_entry(entry: Value) -> None:
            own = digest(b, entry, self._absorb)
            whole._set(b.op(f"add i64 {whole.total()}, {own}"))

        iteration.iterate(b, iteration.stream_of(b, iteration.entries_of(b, container)), add_entry)
        self._add_word(whole.total())


def _class_code(kind: t.Type) -> int:
    """Keeps apart objects of different classes that have the same fields."""
    return zlib.crc32(kind.family.encode())
