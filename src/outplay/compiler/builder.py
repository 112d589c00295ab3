"""Writes one function of LLVM assembly."""

from __future__ import annotations

import contextlib
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NoReturn

from outplay.compiler import types as t
from outplay.compiler.problems import Fault, Location
from outplay.compiler.values import Scope, Value, Variable

if TYPE_CHECKING:
    from outplay.compiler.program import Program

UNWIND = "unwind"


class Unreachable(Exception):
    """Control does not get past the code just emitted, so nothing more is emitted for this path."""


@dataclass(eq=False, slots=True)
class Block:
    label: str
    lines: list[str] = field(default_factory=list)
    discarded: bool = False


@dataclass(eq=False)
class Function:
    """A compiled function. It returns a flag that says whether it faulted, then its result's parts."""

    name: str
    returns: t.Type = t.NEVER
    constant: Value | None = None
    """Its result, if that is always the same."""
    finished: bool = False
    can_fault: bool = True
    effects: frozenset[str] = frozenset()

    @property
    def signature(self) -> str:
        return "{" + ", ".join(("i1", *self.returns.parts)) + "}"


class Builder:
    scope: Scope

    def __init__(self, program: Program, function: Function, location: Location | None) -> None:
        self.program = program
        self.facts = program.facts
        self.function = function
        self.location = location
        """The user's line being compiled."""
        self.site: Hashable = None
        """The expression being compiled, which names the lists and objects that it makes."""
        self.variables: dict[Variable, Value] = {}
        self.assigned_in_loop: tuple[Variable, ...] = ()
        self.loop_depth = 0
        self.effects: list[str] = []
        """Each change so far: "write" to any object, "touch" to the position, "reshape" to its structure."""
        self.can_fault = False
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

    def fail(self, reason: str, widening: str = "", error: type[BaseException] | None = None) -> NoReturn:
        """Stop the compiled code here."""
        number = self.program.fault_number(Fault(reason, self.location, widening, error))
        self.emit(f"store i64 {number}, ptr %runtime")
        self.emit(f"br label %{UNWIND}")
        self.can_fault = True
        raise Unreachable

    def require(
        self, condition: str, reason: str, widening: str = "", error: type[BaseException] | None = None
    ) -> None:
        if condition == "true":
            return
        good, self.block = self.fork(condition, likely=True)
        with contextlib.suppress(Unreachable):
            self.fail(reason, widening, error)
        self.block = good

    def unwind_if(self, faulted: str) -> None:
        good = self.new_block()
        self.emit(f"br i1 {faulted}, label %{UNWIND}, label %{good.label}, !prof !1")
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

    def checkpoint(self) -> tuple[Block, int, int, dict[Variable, Value]]:
        return self.block, len(self.block.lines), len(self._blocks), dict(self.variables)

    def roll_back(self, checkpoint: tuple[Block, int, int, dict[Variable, Value]]) -> None:
        self.block, lines, blocks, variables = checkpoint
        self.variables = dict(variables)
        del self.block.lines[lines:]
        for block in self._blocks[blocks:]:
            block.discarded = True
        del self._blocks[blocks:]

    def render(self, parameters: list[str], attributes: str = "") -> str:
        signature = self.function.signature
        arguments = ", ".join(["ptr %runtime", *parameters])
        lines = [
            f"define internal fastcc {signature} @{self.function.name}({arguments}) nounwind {attributes} {{"
        ]
        lines += ["entry:", *self._allocas, f"br label %{self._blocks[0].label}"]
        for block in self._blocks:
            lines += [f"{block.label}:", *block.lines]
        faulted = ", ".join(["i1 true", *(f"{part} undef" for part in self.function.returns.parts)])
        lines += [f"{UNWIND}:", f"ret {signature} {{{faulted}}}", "}"]
        return "\n".join(lines)
