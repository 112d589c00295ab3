"""The objects that a walk has come to, in that order. With it no walk recurses, however long a chain is.

An object's mark is its place in the list, and is believed only if that entry names the object. So marks
are never cleared, and one that is left over from another walk does no harm.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Literal

from outplay.compiler.emit import flow, looping, memory
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Runtime, Value
from outplay.compiler.types import kinds as t

#  | the object's address | the number of its type | a word of the walk's own |
_ENTRY_SIZE = 24
_ALIAS = "worklist"


class Variable:
    """A word that emitted code keeps across its own loops and branches."""

    def __init__(self, b: Builder, start: str = "0") -> None:
        self._b, self._slot = b, b.stack_slot(8)
        self.set(start)

    def get(self) -> str:
        return memory.read(self._b, "i64", self._slot, "variable")

    def set(self, word: str) -> None:
        memory.write(self._b, "i64", word, self._slot, "variable")

    def add(self, word: str) -> None:
        self.set(self._b.op(f"add i64 {self.get()}, {word}"))


class Worklist:
    """It borrows the end of the arena's free space that its walk does not write to."""

    def __init__(
        self, b: Builder, kinds: Sequence[t.Mutable], edge: Literal["arena_top", "arena_end"]
    ) -> None:
        self._b, self._kinds, self._edge = b, kinds, edge
        self._base = memory.read(b, "ptr", *memory.machine_field(b, edge))
        self.count = Variable(b)

    def _entry(self, number: str, part: int) -> str:
        b = self._b
        if self._edge == "arena_top":
            return memory.offset(
                b, self._base, b.op(f"add i64 {b.op(f'mul i64 {number}, {_ENTRY_SIZE}')}, {8 * part}")
            )
        return memory.offset(
            b,
            self._base,
            b.op(f"sub i64 {8 * part - _ENTRY_SIZE}, {b.op(f'mul i64 {number}, {_ENTRY_SIZE}')}"),
        )

    def address(self, number: str) -> str:
        return memory.read(self._b, "ptr", self._entry(number, 0), _ALIAS)

    def word(self, number: str) -> str:
        return memory.read(self._b, "i64", self._entry(number, 2), _ALIAS)

    def set_word(self, number: str, word: str) -> None:
        memory.write(self._b, "i64", word, self._entry(number, 2), _ALIAS)

    def add(self, obj: Runtime, word: str = "0", marks: bool = True) -> None:
        b, kind, number = self._b, obj.type, self.count.get()
        assert isinstance(kind, t.Mutable)
        if self._edge == "arena_top":
            memory.allocate(b, _ENTRY_SIZE)
        else:
            top = memory.read(b, "ptr", *memory.machine_field(b, "arena_top"))
            b.require(b.op(f"icmp uge ptr {self._entry(number, 0)}, {top}"), "its objects fill the arena")
            memory.write(b, "ptr", self._entry(number, 0), *memory.machine_field(b, "arena_end"))
        memory.write(b, "ptr", obj.ref, self._entry(number, 0), _ALIAS)
        memory.write(b, "i64", str(self._kinds.index(kind)), self._entry(number, 1), _ALIAS)
        self.set_word(number, word)
        self.count.add("1")
        if marks:
            memory.write(b, "i32", b.op(f"trunc i64 {number} to i32"), self._mark(obj), None)

    def _mark(self, obj: Runtime) -> str:
        """A constant cannot be written to. It lies on no circle, so it may as well be new each time."""
        b, mark = self._b, memory.offset(self._b, obj.ref, -t.MARK_SIZE)
        assert isinstance(obj.type, t.Mutable)
        if not obj.type.usage.owners:
            return mark
        start, top = (
            memory.read(b, "ptr", *memory.machine_field(b, f"arena_{end}")) for end in ("start", "top")
        )
        spare = b.stack_slot(t.MARK_SIZE)
        memory.write(b, "i32", "0", spare, None)
        is_inside = memory.is_within(b, mark, start, memory.distance(b, start, top))
        return b.op(f"select i1 {is_inside}, ptr {mark}, ptr {spare}")

    def meet(self, obj: Runtime, if_new: flow.Action, if_known: Callable[[str], Value | None]) -> Value:
        """`if_new` must add it. `if_known` is given its number."""
        b = self._b
        number = b.op(f"zext i32 {memory.read(b, 'i32', self._mark(obj), None)} to i64")

        def is_named() -> Value:
            return Runtime(t.BOOL, (b.op(f"icmp eq ptr {self.address(number)}, {obj.ref}"),))

        is_listed = b.op(f"icmp ult i64 {number}, {self.count.get()}")
        is_known = flow.when(b, is_listed, is_named, lambda: Runtime(t.BOOL, ("false",)))
        return flow.choose(b, is_known, lambda: if_known(number), if_new)

    def each(self, visit: Callable[[Runtime, str], None], first: int = 0) -> None:
        """Visit the objects, and those that are added meanwhile, with their numbers. Arrays hold none."""
        b = self._b

        def turn(step: Value) -> None:
            assert isinstance(step, Runtime)
            number = b.op(f"add i64 {step.ref}, {first}")
            cases = {n: functools.partial(take, kind, number) for n, kind in enumerate(self._kinds)}
            flow.switch(b, f"i64 {memory.read(b, 'i64', self._entry(number, 1), _ALIAS)}", cases)

        def take(kind: t.Mutable, number: str) -> None:
            visit(Runtime(kind, (self.address(number),)), number)

        if self._kinds:
            looping.count_up(
                b, lambda: Runtime(t.NATURAL, (b.op(f"sub i64 {self.count.get()}, {first}"),)), turn
            )

    def close(self) -> None:
        memory.write(self._b, "ptr", self._base, *memory.machine_field(self._b, self._edge))
