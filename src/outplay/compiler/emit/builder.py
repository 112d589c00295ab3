"""Writes one function of LLVM assembly."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

from outplay.compiler.emit.translation import Effect, Function, Translation
from outplay.compiler.emit.values import Runtime, Scope, Value, Variable
from outplay.compiler.types import kinds as t
from outplay.compiler.types.facts import Access
from outplay.compiler.types.problems import Fault, Location, Signal, Widening

UNWIND, EXIT = "unwind", "exit"
_TERMINATORS = ("br ", "switch ", "unreachable")


class Unreachable(Exception):
    """Control does not get past the code just emitted, so nothing more is emitted for this path."""


@dataclass(eq=False, slots=True)
class Block:
    label: str
    lines: list[str] = field(default_factory=list)
    discarded: bool = False


class Moment(NamedTuple):
    """A point in a function, by how much had been noted before it."""

    accesses: int
    variable_uses: int
    loop_depth: int


class Conversions(NamedTuple):
    """Those that fill a container, which takes code from further up."""

    keep: Callable[[Builder, Value], Runtime]
    """Runs a generator or a view of a dict to its end."""
    spell: Callable[[Builder, Runtime, t.Type], Runtime]
    """Gives a symbol as a type whose strings are spelled out."""
    lengthen: Callable[[Builder, Runtime, t.Sequence], Runtime]
    """Gives a tuple that is held by value as a long one."""


Checkpoint = tuple[Block, int, int, dict[Variable, Value], frozenset[Hashable]]
Handler = tuple[type[BaseException] | tuple[type[BaseException], ...], Callable[[type], None]]
"""The exceptions that an `except` clause takes, and what emits the jump to it."""


class Builder:
    scope: Scope

    def __init__(
        self, program: Translation, function: Function, location: Location | None, conversions: Conversions
    ) -> None:
        self.program = program
        self.conversions = conversions
        self.facts = program.facts
        self.function = function
        self.location = location
        """The user's line being compiled."""
        self.site: Hashable = None
        """The expression being compiled, which names the lists and objects that it makes."""
        self.variables: dict[Variable, Value] = {}
        self.assigned_in_loop: tuple[Variable, ...] = ()
        self.loop_depth = 0
        self.splits = 0
        """How many unions are being taken apart."""
        self.effects: list[Effect] = []
        self.accesses: list[Access] = []
        self.variable_uses: list[tuple[bool, Variable]] = []
        """Each assignment, and each reading from an inner scope, after whether it is an assignment."""
        self.kept_since: dict[int | str, Moment] = {}
        """When a kept generator ran, by its address and by the number of its type."""
        self.kept_variables: dict[int, set[Variable]] = {}
        """What each type of kept generator has read."""
        self.kept_calls: dict[int, Hashable] = {}
        """For a type of kept generator, the call of a method that made it just for one loop."""
        self.after_loops: list[tuple[int, Callable[[], None]]] = []
        """Checks to make when only so many loops are left open."""
        self.last_checks: list[Callable[[], None]] = []
        """What can be judged only when the whole function has been seen."""
        self.exits: list[int] = []
        """The serial of each `Join` that the rules have jumped to."""
        self.maybe: frozenset[Hashable] = frozenset()
        """What holds on some path to here: generators that were started, and fields not yet assigned."""
        self.constructing: list[str] = []
        """The addresses of the new objects being filled in, which is not a change that anything can see."""
        self.fresh: set[str] = set()
        """The addresses of all that this function has made, which no journal need hear of."""
        self.filled: list[t.Mutable] = []
        """The type of such an object, for each write to one."""
        self.shuffled: list[type] = []
        """The class of each container that an open loop is taking in any order."""
        self.read_only: set[str] = set()
        """The addresses of the views that NumPy would not let be written to."""
        self.caught: dict[Variable, Value] = {}
        """The class that each open `except` clause has caught: by its name, and the innermost by "" too."""
        self.hashing = False
        """Whether this is inside a `__hash__` that a set or a dict has called."""
        self.handlers: tuple[Handler, ...] = ()
        self.signal_handlers: tuple[tuple[type[Signal], Callable[[type], None]], ...] = ()
        """A kernel's own, which are reached from the functions that it calls too."""
        self.can_fault = False
        self._returned: tuple[Block, tuple[str, ...]] | None = None
        self._serial = 0
        self._allocas: list[str] = []
        self._blocks: list[Block] = []
        self.block = self.new_block()

    @property
    def trusted(self) -> bool:
        """Kernel code: integers wrap and indexes are not checked."""
        return "__kernel__" in self.scope.function.__globals__

    def serial(self) -> int:
        self._serial += 1
        return self._serial

    def moment(self) -> Moment:
        return Moment(len(self.accesses), len(self.variable_uses), self.loop_depth)

    def close_loop(self) -> None:
        self.loop_depth -= 1
        waiting, self.after_loops = self.after_loops, []
        for depth, check in waiting:
            if depth < self.loop_depth:
                self.after_loops.append((depth, check))
            else:
                check()

    def skip_serials(self, serial: int) -> None:
        """Make a scope from another function count as older than anything made here."""
        self._serial = max(self._serial, serial)

    def name(self) -> str:
        return f"%v{self.serial()}"

    def new_block(self) -> Block:
        self._blocks.append(Block(f"b{self.serial()}"))
        return self._blocks[-1]

    def emit(self, instruction: str) -> None:
        self.block.lines.append(instruction)

    def op(self, instruction: str) -> str:
        name = self.name()
        self.block.lines.append(f"{name} = {instruction}")
        return name

    def external(self, result: str, name: str, *arguments: str) -> str:
        """Call an LLVM intrinsic or a C function. Each argument is a type, a space and an operand."""
        parameters = ", ".join(argument.split()[0] for argument in arguments)
        self.program.declarations[name] = f"declare {result} @{name}({parameters})"
        call = f"call {result} @{name}({', '.join(arguments)})"
        if result == "void":
            self.emit(call)
            return ""
        return self.op(call)

    def stack_slot(self, size: int) -> str:
        name = self.name()
        self._allocas.append(f"{name} = alloca [{size} x i8], align 8")
        return name

    def jump(self, target: Block) -> None:
        self.emit(f"br label %{target.label}")

    def fork(self, condition: str, likely: bool = False) -> tuple[Block, Block]:
        yes, no = self.new_block(), self.new_block()
        weights = ", !prof !0" if likely else ""
        self.emit(f"br i1 {condition}, label %{yes.label}, label %{no.label}{weights}")
        return yes, no

    def leave(self, *parts: str) -> None:
        """Return without a fault, which a function does in only one place."""
        self._returned = self.block, parts
        self.emit(f"br label %{EXIT}")

    def fail(
        self, reason: str, widening: Widening | None = None, error: type[BaseException] | None = None
    ) -> NoReturn:
        """Stop the compiled code here."""
        is_signal = error is not None and issubclass(error, Signal)
        self.stop(Fault(reason, None if is_signal else self.location, widening, error))

    def stop(self, fault: Fault) -> NoReturn:
        self.emit(f"store i64 {self.program.fault_number(fault)}, ptr %runtime")
        self._unwind()
        raise Unreachable

    def _unwind(self) -> None:
        for signal, jump in self.signal_handlers:
            number = self.program.fault_number(Fault(signal.__name__, None, error=signal))
            self.block, other = self.fork(
                self.op(f"icmp eq i64 {self.op('load i64, ptr %runtime')}, {number}")
            )
            jump(signal)
            self.block = other
        self.emit(f"br label %{UNWIND}")
        self.can_fault = True

    def throw(self, exception: type[BaseException], reason: str) -> NoReturn:
        """Python certainly raises this here: go to its handler, or else stop."""
        for taken, jump in self.handlers:
            if issubclass(exception, taken):
                jump(exception)
                raise Unreachable
        self.fail(reason)

    def throw_unless(self, condition: str, exception: type[BaseException], reason: str) -> None:
        if condition == "true":
            return
        good, self.block = self.fork(condition, likely=True)
        with contextlib.suppress(Unreachable):
            self.throw(exception, reason)
        self.block = good

    @contextlib.contextmanager
    def handling(self, handlers: tuple[Handler, ...]) -> Iterator[None]:
        outer, self.handlers = self.handlers, handlers
        try:
            yield
        finally:
            self.handlers = outer

    @contextlib.contextmanager
    def catching(self, handlers: list[Any]) -> Iterator[None]:
        outer, self.signal_handlers = self.signal_handlers, (*handlers, *self.signal_handlers)
        try:
            yield
        finally:
            self.signal_handlers = outer

    def require(
        self,
        condition: str,
        reason: str,
        widening: Widening | None = None,
        error: type[BaseException] | None = None,
    ) -> None:
        if condition == "true":
            return
        good, self.block = self.fork(condition, likely=True)
        with contextlib.suppress(Unreachable):
            self.fail(reason, widening, error)
        self.block = good

    def unwind_if(self, faulted: str) -> None:
        good, bad = self.new_block(), self.new_block() if self.signal_handlers else None
        self.emit(f"br i1 {faulted}, label %{bad.label if bad else UNWIND}, label %{good.label}, !prof !1")
        if bad:
            self.block = bad
            self._unwind()
        self.can_fault = True
        self.block = good

    @contextlib.contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        outer = self.scope, self.location, self.site
        self.scope = scope
        try:
            yield
        finally:
            self.scope, self.location, self.site = outer

    @contextlib.contextmanager
    def filling(self, address: str) -> Iterator[None]:
        self.constructing.append(address)
        try:
            yield
        finally:
            self.constructing.pop()

    def checkpoint(self) -> Checkpoint:
        return self.block, len(self.block.lines), len(self._blocks), dict(self.variables), self.maybe

    def roll_back(self, checkpoint: Checkpoint) -> None:
        self.block, lines, blocks, variables, self.maybe = checkpoint
        self.variables = dict(variables)
        del self.block.lines[lines:]
        for block in self._blocks[blocks:]:
            block.discarded = True
        del self._blocks[blocks:]

    def close_abandoned_paths(self) -> None:
        """A path that stops in the middle of a merge leaves the others without an end."""
        for block in self._blocks:
            if not block.lines or not block.lines[-1].startswith(_TERMINATORS):
                self.block = block
                with contextlib.suppress(Unreachable):
                    self.fail("it reaches code that could not be compiled")

    def render(self, parameters: list[str], attributes: str = "") -> str:
        signature = self.function.signature
        arguments = ", ".join(["ptr %runtime", *parameters])
        lines = [
            f"define internal fastcc {signature} @{self.function.name}({arguments}) nounwind {attributes} {{"
        ]
        lines += ["entry:", *self._allocas, f"br label %{self._blocks[0].label}"]
        for block in self._blocks:
            lines += [f"{block.label}:", *block.lines]
        return "\n".join([*lines, f"{UNWIND}:", f"br label %{EXIT}", f"{EXIT}:", *self._exit(), "}"])

    def _exit(self) -> Iterator[str]:
        """The parts are merged before they are packed, or the flag would still be tested after inlining."""
        signature, kinds = self.function.signature, ("i1", *self.function.returns.parts)
        for index, kind in enumerate(kinds):
            sources = [f"[{'undef' if index else 'true'}, %{UNWIND}]"]
            if self._returned is not None:
                block, parts = self._returned
                sources.append(f"[{('false', *parts)[index]}, %{block.label}]")
            yield f"%part{index} = phi {kind} {', '.join(sources)}"
        packed = "undef"
        for index, kind in enumerate(kinds):
            yield f"%packed{index} = insertvalue {signature} {packed}, {kind} %part{index}, {index}"
            packed = f"%packed{index}"
        yield f"ret {signature} {packed}"
