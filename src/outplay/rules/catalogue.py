"""Finds or makes the machine code that runs a kernel on a game, and remembers why there is none."""

from __future__ import annotations

import functools
import logging
import os
import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from outplay.compiler import backend, cache
from outplay.compiler.guards import Guards
from outplay.compiler.problems import Fault, Faulted, Location, Misfit, Unsupported
from outplay.compiler.program import Program
from outplay.compiler.source import location_of
from outplay.copying import attributes, per_class
from outplay.errors import BridgeWarning
from outplay.game import Game
from outplay.history import unrecorded
from outplay.rules import archive, probe, surroundings
from outplay.rules.bridged import BridgedNode
from outplay.rules.layout import Layout, Plan
from outplay.rules.native import NativeNode
from outplay.rules.verification import Verifier

VARIANTS_KEPT = 64
VARIANTS_BEFORE_SHARING = 8
"""After a constant has had this many values it is no longer compiled in."""
_SAME = b"same"

log = logging.getLogger("outplay")
_lock, _filing = threading.RLock(), threading.RLock()

Entry = Callable[..., None]


@dataclass(eq=False)
class Kernel:
    run: Callable[[int, int], int]
    faults: list[Fault]
    layout: Layout | None
    """None for a kernel that uses the bridge."""


@dataclass
class _Settled:
    """The latest translation, whose verified facts serve for further kernels of the same game."""

    program: Program
    layout: Layout
    constants: dict[str, Any]
    """Facts know these by their identity, so equal ones will not do."""

    def resume(self, game: Game, widened: frozenset[str]) -> Program | None:
        own, subject = attributes(game), self.program.subject
        assert subject is not None
        identical = all(own.get(name) is value for name, value in self.constants.items())
        unchanged = identical and self.program.widened == widened and self.layout.differences(game) == []
        return self.program if unchanged and self.layout.fitted(game) and subject.move_to(game) else None


@dataclass
class _Dossier:
    """What is known about one class of game."""

    kernels: dict[Entry, list[Kernel]] = field(default_factory=dict)
    widenings: list[tuple[Layout, frozenset[str]]] = field(default_factory=list)
    """What overflowed, with a layout that knows the variant. A large board must not slow a small one."""
    refusals: dict[bytes, Unsupported] = field(default_factory=dict)
    """By the fingerprint of the code and the shape of the game that was refused."""
    warned: set[str] = field(default_factory=set)
    settled: _Settled | None = None

    def widened(self, game: Game) -> frozenset[str]:
        found = (names for layout, names in self.widenings if not layout.other_constants(game))
        return frozenset().union(*found)

    def widen(self, game: Game, plan: Plan, names: frozenset[str]) -> None:
        if not names <= self.widened(game):
            self.widenings.append((Layout(game, plan, Guards(), []), names))

    def keep(self, entry: Entry, kernel: Kernel) -> None:
        self.kernels[entry] = [kernel, *self.kernels.get(entry, [])[: VARIANTS_KEPT - 1]]


@per_class
def _new_dossier(cls: type) -> _Dossier:
    return _Dossier()


def _dossier(cls: type) -> _Dossier:
    with _filing:  # or two threads that meet a class at once would each keep their own
        return _new_dossier(cls)


def _wants_compiling(game: Game) -> bool:
    return bool(game.hint_compile) and os.environ.get("OUTPLAY_COMPILE") != "0"


def refusal_of(game: Game) -> Unsupported | None:
    """Why the game is known not to compile."""
    if not _wants_compiling(game):
        return Unsupported("compiling is switched off", "remove hint_compile = False and OUTPLAY_COMPILE=0")
    refusals = _dossier(type(game)).refusals
    return refusals.get(surroundings.outline(game)) if refusals else None


def kernel_for(game: Game, entry: Entry) -> tuple[Kernel, bytes, Any]:
    """The kernel, the game's record for it, and its buffer of shared constants."""
    dossier = _dossier(type(game))
    if refusal_of(game) is None:
        if found := _existing(dossier, game, entry):
            return found
        with _lock:
            try:
                return (
                    _existing(dossier, game, entry)
                    or _recall(dossier, game, entry)
                    or _compile(dossier, game, entry)
                )
            except Unsupported as refusal:
                refuse(game, refusal)
    return _bridged(entry), b"", None


def _existing(dossier: _Dossier, game: Game, entry: Entry) -> tuple[Kernel, bytes, Any] | None:
    for kernel in dossier.kernels.get(entry, ()):
        assert kernel.layout is not None
        if kernel.layout.differences(game) == [] and (data := kernel.layout.fitted(game)):
            return kernel, *data
    return None


def _recall(dossier: _Dossier, game: Game, entry: Entry) -> tuple[Kernel, bytes, Any] | None:
    """A kernel that an earlier process translated."""
    for plan, guards, faults, key in archive.recall(game, entry):
        assert plan is not None
        layout, widened = Layout(game, plan, guards, faults), dossier.widened(game)
        if widened <= plan.widened and (data := layout.fitted(game)) and (code := backend.find(key)):
            dossier.widen(game, plan, plan.widened)
            dossier.keep(entry, kernel := Kernel(code.entry(0), faults, layout))
            return kernel, *data
    return None


@functools.cache
def _bridged(entry: Entry) -> Kernel:
    with _lock:
        for _, _, faults, key in archive.recall(None, entry):
            if code := backend.find(key):
                return Kernel(code.entry(0), faults, None)
        program = Program()
        code = backend.load(program.translate([entry], BridgedNode), lambda: log.info("Compiling the search"))
        archive.store(entry, program, None, code.key)
        return Kernel(code.entry(0), list(program.faults), None)


def _compile(dossier: _Dossier, game: Game, entry: Entry) -> tuple[Kernel, bytes, Any]:
    variants = dossier.kernels.get(entry, [])
    differing = [name for k in variants if k.layout for name in k.layout.differences(game) or ()]
    varied = {f"constant {name}" for name in differing if differing.count(name) >= VARIANTS_BEFORE_SHARING}
    announce = functools.cache(lambda: log.info("Compiling %s", type(game).__name__))
    settled, dossier.settled = dossier.settled, None  # a translation that fails leaves its facts half grown
    try:
        program = settled.resume(game, dossier.widened(game) | varied) if settled else None
        program = program or _verified(dossier, game, frozenset(varied), announce)
        assembly = program.translate([entry], NativeNode)
        layout, code = Layout.of(program), backend.load(assembly, announce)
        kernel = Kernel(code.entry(0), layout.faults, layout)
        found = kernel, layout.record(game), layout.shared(game)
    except Unsupported:
        raise
    except Misfit as misfit:
        raise Unsupported(str(misfit), "give each place its own object, and keep positions small") from None
    except Exception as error:
        if os.environ.get("OUTPLAY_DEBUG"):
            raise
        raise Unsupported(f"the compiler failed on it ({error!r:.200})", "please report this") from None
    dossier.keep(entry, kernel)
    constants = {name: attributes(game).get(name) for name in layout.plan.constants}
    dossier.settled = _Settled(program, layout, constants)
    # Code for any value of a constant is slower, and a later process may want just one.
    if not any(name.startswith("constant ") for name in program.widened):
        archive.store(entry, program, layout, code.key)
    return found


def _verified(dossier: _Dossier, game: Game, varied: frozenset[str], announce: Callable[[], None]) -> Program:
    """A program whose types have settled, and whose rules agree with Python's."""
    while True:
        program = Program(game, dossier.widened(game) | varied)
        assembly = program.translate([probe.ask], NativeNode)
        key = backend.key_of(assembly)
        verdict = cache.read(key, "verdict")
        if verdict is None:
            verdict = _verify(program, assembly, game, announce)
            cache.write(key, "verdict", verdict)
        if verdict == _SAME:
            return program
        widening = list(program.faults)[int(verdict)].widening
        if widening in program.widened:
            raise Unsupported("its values outgrow every width")
        dossier.widen(game, Layout.of(program).plan, program.widened | {widening})


def _verify(program: Program, assembly: str, game: Game, announce: Callable[[], None]) -> bytes:
    """`_SAME`, or the number of a fault that widening will cure. Its line may have moved by the next run."""
    layout = Layout.of(program)
    layout.record(game)
    try:
        Verifier(layout, backend.load(assembly, announce, quick=True).entry(0), game).run()
    except Faulted as faulted:
        fault = faulted.fault
        if not fault.widening or fault.widening in program.widened:
            raise _as_refusal(fault) from None
        return b"%d" % layout.faults.index(fault)
    return _SAME


def _as_refusal(fault: Fault) -> Unsupported:
    return Unsupported(fault.reason, "keep to what docs/compiling.md lists", fault.location)


def recover(game: Game, fault: Fault) -> None:
    """Compiled rules gave up where Python does not: compile them wider next time, or use the bridge."""
    with _lock:
        dossier = _dossier(type(game))
        layouts = [kernel.layout for kept in dossier.kernels.values() for kernel in kept if kernel.layout]
        at_fault = next((each for each in layouts if any(fault is own for own in each.faults)), None)
        if at_fault is None and fault.widening in dossier.widened(game):
            return  # another thread met it first
        if at_fault is None or not fault.widening or fault.widening in at_fault.plan.widened:
            refuse(game, _as_refusal(fault))
            return
        dossier.widen(game, at_fault.plan, at_fault.plan.widened | {fault.widening})
        narrow = [at_fault, *(layout for layout in layouts if not layout.other_constants(game))]
        dossier.kernels = {
            entry: [kernel for kernel in kept if kernel.layout not in narrow]
            for entry, kept in dossier.kernels.items()
        }


def refuse(game: Game, refusal: Unsupported) -> None:
    dossier = _dossier(type(game))
    if len(dossier.refusals) >= VARIANTS_KEPT:
        dossier.refusals.clear()
    dossier.refusals[surroundings.outline(game)] = refusal.with_traceback(None)
    message = explain(game, refusal)
    if message not in dossier.warned:
        dossier.warned.add(message)
        where = place_of(game, refusal)
        warnings.warn_explicit(message, BridgeWarning, where.file, where.line)


def place_of(game: Game, refusal: Unsupported) -> Location:
    cls = type(game)
    fallback = location_of(cls.__init__) or location_of(unrecorded(cls.play))
    return refusal.location or fallback or Location("<unknown>", 0, cls.__name__)


def explain(game: Game, refusal: Unsupported) -> str:
    where = place_of(game, refusal)
    return (
        f"{type(game).__name__} runs as Python, which is much slower: at {Path(where.file).name}, "
        f"line {where.line} ({where.function}), {refusal.reason}. To compile it, {refusal.advice}."
    )
