"""Finds or makes the machine code that runs a kernel on a game, and remembers why there is none."""

from __future__ import annotations

import contextlib
import functools
import logging
import os
import threading
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from outplay.compiler.caching.guards import Guards
from outplay.compiler.emit import backend
from outplay.compiler.frontend.source import location_of
from outplay.compiler.program import Program
from outplay.compiler.types.problems import (
    Fault,
    Faulted,
    Guess,
    Location,
    Misfit,
    Unsupported,
    Widening,
)
from outplay.core import cache
from outplay.core.copying import attributes, per_class
from outplay.core.history import unrecorded
from outplay.errors import BridgeWarning
from outplay.game import Game
from outplay.rules import archive, probe, scouting, surroundings
from outplay.rules.bridged import BridgedNode
from outplay.rules.layout import Layout, Plan
from outplay.rules.native import NativeNode
from outplay.rules.verdict import Verdict
from outplay.rules.verification import Verifier

VARIANTS_KEPT = 64
VARIANTS_BEFORE_SHARING = 8
"""After a constant has had this many values it is no longer compiled in."""

log = logging.getLogger("outplay")
_lock, _filing = threading.RLock(), threading.RLock()

Entry = Callable[..., None]


@dataclass(eq=False)
class Kernel:
    run: Callable[[int, int], int]
    faults: list[Fault]
    layout: Layout | None
    """None for a kernel that uses the bridge."""
    verdict: Verdict


Found = tuple[Kernel, bytes, Any]
"""A kernel, the game's record for it, and its buffer of shared constants."""


@dataclass
class _Settled:
    """The latest translation, whose verified facts serve for further kernels of the same game."""

    program: Program
    layout: Layout
    verdict: Verdict
    constants: dict[str, Any]
    """Facts know these by their identity, so equal ones will not do."""

    def resumes(self, game: Game, widened: frozenset[Widening]) -> bool:
        own, subject = attributes(game), self.program.subject
        assert subject is not None
        identical = all(own.get(name) is value for name, value in self.constants.items())
        unchanged = identical and self.program.widened == widened and self.layout.differences(game) == []
        return bool(unchanged and self.layout.fitted(game) and subject.move_to(game))


@dataclass
class _Dossier:
    """What is known about one class of game."""

    kernels: dict[Entry, list[Kernel]] = field(default_factory=dict)
    widenings: list[tuple[Layout, frozenset[Widening]]] = field(default_factory=list)
    """What overflowed, with a layout that knows the variant. A large board must not slow a small one."""
    refusals: dict[bytes, Unsupported] = field(default_factory=dict)
    """By the fingerprint of the code and the shape of the game that was refused."""
    warned: set[str] = field(default_factory=set)
    settled: _Settled | None = None
    varying: Collection[str] = ()
    """Attributes that are about to have other values."""

    def widened(self, game: Game) -> frozenset[Widening]:
        found = (names for layout, names in self.widenings if not layout.other_constants(game))
        return frozenset().union(*found)

    def widen(self, game: Game, plan: Plan, names: frozenset[Widening]) -> None:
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


def has_compiled(game: Game, entry: Entry) -> bool:
    """Whether some game of its class has run this kernel natively, and this one may."""
    return refusal_of(game) is None and bool(_dossier(type(game)).kernels.get(entry))


def widened(game: Game) -> frozenset[Widening]:
    """What has overflowed so far."""
    return _dossier(type(game)).widened(game)


@contextlib.contextmanager
def letting_vary(cls: type, names: Collection[str]) -> Iterator[None]:
    """What is compiled meanwhile serves for any values of these attributes."""
    _dossier(cls).varying = names
    try:
        yield
    finally:
        _dossier(cls).varying = ()


def kernel_for(game: Game, entry: Entry) -> Found:
    dossier = _dossier(type(game))
    while refusal_of(game) is None:
        if (found := _existing(dossier, game, entry)) and found[0].verdict.covers(game, found[1]):
            return found
        with _lock:
            try:
                found = _existing(dossier, game, entry) or _recall(dossier, game, entry)
                if found and _vouch(dossier, game, found[1], found[0].verdict):
                    return found
                return _compile(dossier, game, entry)
            except Faulted as faulted:
                recover(game, faulted.fault)
            except Unsupported as refusal:
                refuse(game, refusal)
                break
    return _bridged(entry), b"", None


def found_again(entry: Entry, kernel: Kernel, game: Game) -> Found | None:
    """If a kernel that `kernel_for` gave would serve for this game too. It is quicker than asking afresh."""
    layout = kernel.layout
    if layout is None or type(game) is not layout.position.cls or not _wants_compiling(game):
        return None
    dossier = _new_dossier(type(game))
    if dossier.refusals or kernel not in dossier.kernels.get(entry, ()) or layout.differences(game) != []:
        return None
    data = layout.fitted(game)
    return (kernel, *data) if data and kernel.verdict.covers(game, data[0]) else None


def _existing(dossier: _Dossier, game: Game, entry: Entry, probe_key: str = "") -> Found | None:
    for kernel in dossier.kernels.get(entry, ()):
        assert kernel.layout is not None
        is_wanted = not probe_key or kernel.verdict.key == probe_key
        if is_wanted and kernel.layout.differences(game) == [] and (data := kernel.layout.fitted(game)):
            return kernel, *data
    return None


def _recall(dossier: _Dossier, game: Game, entry: Entry, probe_key: str = "") -> Found | None:
    """A kernel that an earlier process translated."""
    for plan, guards, faults, keys in archive.recall(game, entry):
        assert plan is not None
        is_wanted = keys.probe == probe_key if probe_key else dossier.widened(game) <= plan.widened
        if not is_wanted:
            continue
        layout = Layout(game, plan, guards, faults)
        if (data := layout.fitted(game)) and (code := backend.find(keys.code)):
            dossier.widen(game, plan, plan.widened)
            dossier.keep(entry, kernel := Kernel(code.entry(0), faults, layout, Verdict(keys.probe)))
            return kernel, *data
    return None


@functools.cache
def _bridged(entry: Entry) -> Kernel:
    with _lock:
        for _, _, faults, keys in archive.recall(None, entry):
            if code := backend.find(keys.code):
                return Kernel(code.entry(0), faults, None, Verdict())
        program = Program(needs_python=True)
        code = backend.load(program.translate([entry], BridgedNode), lambda: log.info("Compiling the search"))
        archive.store(entry, program, None, archive.Keys(code.key))
        return Kernel(code.entry(0), list(program.faults), None, Verdict())


def _is_table(game: Game, name: str) -> bool:
    return isinstance(attributes(game).get(name), list | tuple)


def _varied(game: Game, variants: list[Kernel]) -> set[Widening]:
    """The constants not to compile in. A table that differs while all settings stay the same is just data."""
    changes = [kernel.layout.differences(game) or [] for kernel in variants if kernel.layout]
    counts = Counter(name for names in changes for name in names)
    earlier = [] if variants else archive.other_constants(game)
    changes += [earlier] * all(type(attributes(game).get(name)) is list for name in earlier)
    data = [name for names in changes if all(_is_table(game, each) for each in names) for name in names]
    often = [name for name, count in counts.items() if count >= VARIANTS_BEFORE_SHARING]
    return {Widening(Guess.ONE_VALUE, name) for name in (*data, *often, *_dossier(type(game)).varying)}


def _compile(dossier: _Dossier, game: Game, entry: Entry) -> Found:
    varied = _varied(game, dossier.kernels.get(entry, []))
    announce = functools.cache(lambda: log.info("Compiling %s", type(game).__name__))
    settled, dossier.settled = dossier.settled, None  # a translation that fails leaves its facts half grown
    try:
        if (
            settled
            and settled.resumes(game, dossier.widened(game) | varied)
            and _vouch(dossier, game, settled.layout.record(game), settled.verdict)
        ):
            program, verdict = settled.program, settled.verdict
            assembly = program.translate([entry], NativeNode)
        else:
            program, verdict, assembly = _verified(dossier, game, entry, frozenset(varied), announce)
        layout, code = Layout.of(program), backend.load(assembly, announce)
        kernel = Kernel(code.entry(0), layout.faults, layout, verdict)
        found = kernel, layout.record(game), layout.shared(game)
    except (Unsupported, Faulted):
        raise
    except Misfit as misfit:
        raise Unsupported(str(misfit), "give each place its own object, and keep positions small") from None
    except Exception as error:
        if os.environ.get("OUTPLAY_DEBUG"):
            raise
        raise Unsupported(f"the compiler failed on it ({error!r:.200})", "please report this") from None
    dossier.keep(entry, kernel)
    _archive(entry, program, layout, archive.Keys(code.key, verdict.key))
    constants = {name: attributes(game).get(name) for name in layout.plan.constants}
    if any(type(value) is list for value in constants.values()):
        archive.note_constants(game, constants)
    dossier.settled = _Settled(program, layout, verdict, constants)
    return found


def _archive(entry: Entry, program: Program, layout: Layout, keys: archive.Keys) -> None:
    assert program.subject is not None
    # Code for any value of a setting is slower, and a later process may want just one.
    if all(
        _is_table(program.subject.game, w.attribute) for w in program.widened if w.guess is Guess.ONE_VALUE
    ):
        archive.store(entry, program, layout, keys)


def _verified(
    dossier: _Dossier, game: Game, entry: Entry, varied: frozenset[Widening], announce: Callable[[], None]
) -> tuple[Program, Verdict, str]:
    """A program whose rules agree with Python's from this start, and the assembly of its kernel."""
    if refusal := archive.recall_refusal(game):
        raise refusal
    while True:
        program = Program(game, dossier.widened(game) | varied)
        asking = _translated_probe(program, game)
        layout, verdict = Layout.of(program), Verdict(backend.key_of(asking))
        # A fault that widening cures is kept by its number, since its line may have moved by the next run.
        if (number := cache.read(verdict.key, "verdict")) is not None:
            fault = layout.faults[int(number)]
        else:
            try:
                return (
                    program,
                    verdict,
                    _beside_verifying(dossier, program, entry, layout, verdict, asking, announce),
                )
            except Faulted as faulted:
                fault = faulted.fault
        if not fault.widening or fault.widening in program.widened:
            archive.store_refusal(program, refusal := _as_refusal(fault))
            raise refusal
        if number is None:
            cache.write(verdict.key, "verdict", b"%d" % layout.faults.index(fault))
        dossier.widen(game, layout.plan, _wider(layout, fault.widening))


def _translated_probe(program: Program, game: Game) -> str:
    try:
        return program.translate([probe.ask], NativeNode, functools.partial(scouting.first_reached, game))
    except Unsupported as refused:
        archive.store_refusal(program, refused)
        raise


def _beside_verifying(
    dossier: _Dossier,
    program: Program,
    entry: Entry,
    layout: Layout,
    verdict: Verdict,
    asking: str,
    announce: Callable[[], None],
) -> str:
    """The kernel's assembly. LLVM builds the probe while it is translated, and it while the probe runs."""
    assert program.subject is not None
    game = program.subject.game
    if not (is_covered := verdict.covers(game, record := layout.record(game))):
        backend.prepare(asking, announce)
    _archive(probe.ask, program, layout, archive.Keys(verdict.key, verdict.key))
    assembly = program.translate([entry], NativeNode)
    if code := backend.find(verdict.key) if is_covered else backend.load(asking, announce):
        asker = Kernel(code.entry(0), layout.faults, layout, verdict)
        if not is_covered:
            _verify(asker, game, record, verdict, functools.partial(backend.prepare, assembly, announce))
        dossier.keep(probe.ask, asker)
    return assembly


def _verify(
    asker: Kernel, game: Game, record: bytes, verdict: Verdict, on_promise: Callable[[], None] | None = None
) -> None:
    """Raises `Faulted`."""
    assert asker.layout is not None
    check = verdict.check_for(game)
    verdict.add(game, record, check, Verifier(asker.layout, asker.run, game).run(check, on_promise))


def _vouch(dossier: _Dossier, game: Game, record: bytes, verdict: Verdict) -> bool:
    """Make a verdict cover this start. False if its probe is gone, and must be translated again."""
    if verdict.covers(game, record):
        return True
    key = verdict.key
    if found := _existing(dossier, game, probe.ask, key) or _recall(dossier, game, probe.ask, key):
        _verify(found[0], game, record, verdict)
    return found is not None


def _wider(layout: Layout, wrong: Widening) -> frozenset[Widening]:
    """Each compilation takes seconds, so the second line that proves a guess wrong does so for all."""
    known = layout.plan.widened
    if not any(each.guess is wrong.guess and each.location != wrong.location for each in known):
        return known | {wrong}
    alike = (each.widening for each in layout.faults if each.widening and each.widening.guess is wrong.guess)
    return known | {wrong, *alike}


def _as_refusal(fault: Fault) -> Unsupported:
    return Unsupported(fault.reason, fault.advice or "keep to what docs/compiling.md lists", fault.location)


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
        dossier.widen(game, at_fault.plan, _wider(at_fault, fault.widening))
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
    fallback = location_of(unrecorded(cls.__init__)) or location_of(unrecorded(cls.play))
    return refusal.location or fallback or Location("<unknown>", 0, cls.__name__)


def explain(game: Game, refusal: Unsupported) -> str:
    where = place_of(game, refusal)
    return (
        f"{type(game).__name__} runs as Python, which is much slower: at {Path(where.file).name}, "
        f"line {where.line} ({where.function}), {refusal.reason}. To compile it, {refusal.advice}."
    )


def other_blockers(refusal: Unsupported) -> list[str]:
    return [
        f"At {Path(where.file).name}, line {where.line} ({where.function}), {other.reason}."
        for other in refusal.others
        if (where := other.location)
    ]
