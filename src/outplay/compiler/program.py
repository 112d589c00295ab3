"""One translation: the functions, constants and faults of a module of LLVM assembly."""

from __future__ import annotations

import contextlib
import gc
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

from outplay.compiler.caching import purity
from outplay.compiler.caching.guards import Guards
from outplay.compiler.emit import python_host
from outplay.compiler.emit.builder import Function
from outplay.compiler.emit.values import Value
from outplay.compiler.frontend import entry
from outplay.compiler.frontend.source import location_of
from outplay.compiler.types import kinds as t
from outplay.compiler.types.describe import MAX_NESTING, Describer, is_numpy_scalar
from outplay.compiler.types.encode import encode
from outplay.compiler.types.facts import Facts, is_fraction
from outplay.compiler.types.problems import (
    Fault,
    Location,
    Misfit,
    Unsupported,
    Widening,
)
from outplay.compiler.types.subject import Subject

MAX_PASSES = 80
_ESCAPES = [f"\\{byte:02X}" for byte in range(256)]


@contextlib.contextmanager
def _without_collections() -> Iterator[None]:
    """Translation makes many small objects, and collecting among them takes a quarter of its time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


class Program:
    def __init__(self, game: Any = None, widened: frozenset[Widening] = frozenset()) -> None:
        self.widened = widened
        """What overflowed before, and so is compiled wider now."""
        self.subject = None if game is None else Subject(game, widened)
        self._restart()

    def _restart(self) -> None:
        self.facts = Facts()
        self.guards = Guards()
        self._constant_types: dict[Hashable, t.Type] = {}
        self._constant_keys: dict[int, tuple[Any, Hashable]] = {}
        self._guarded: dict[Hashable, tuple[t.Type, Any]] = {}
        """The constants that hold objects of a type that is changed elsewhere."""
        if self.subject is not None:
            self.subject.begin(self.facts)
            for kind in t.reachable(self.subject.position):
                kind.usage.in_position = True

    @_without_collections()
    def translate(self, entries: Sequence[Callable[..., Any]], node_class: type) -> str:
        """Assembly that exports each entry as `entry0`, `entry1` ... Raises `Unsupported`."""
        for _ in range(MAX_PASSES):
            self._begin_pass()
            changing = set(self.subject.changing) if self.subject else set()
            exports = [
                entry.export(self, function, f"entry{index}", node_class)
                for index, function in enumerate(entries)
            ]
            if self.subject is not None:
                self._review_objects(self.subject)
                if self.subject.changing != changing:
                    self._restart()
                    continue
            if not self.facts.changed:
                if self._refusal is not None:
                    raise self._refusal
                self._review_caches()
                return self._render(exports)
        raise self._refusal or Unsupported("the types of its values never settle", "keep each to one kind")

    def _begin_pass(self) -> None:
        self.facts.changed = False
        self.functions: dict[Hashable, Function] = {}
        self.definitions: list[str] = []
        self.declarations: dict[str, str] = {}
        self.active: list[Any] = []
        """The functions being compiled or inlined, outermost first."""
        self.cached_arguments: dict[Hashable, list[tuple[Value, bool]]] = {}
        """What each parameter of a cached function is given, and whether Python itself makes that call."""
        self.cached_functions: dict[Any, None] = {}
        """Those that compiled code calls without their cache."""
        self.faults: dict[Fault, int] = {}
        self._refusal: Unsupported | None = None
        self._globals: dict[Hashable, tuple[str, t.Type, Any]] = {}
        for key, (kind, obj) in self._guarded.items():
            self._globals[key] = (f"@constant{len(self._globals)}", kind, obj)
        self._aliases: dict[Hashable, int] = {}
        self._metadata = [
            '!{!"branch_weights", i32 2000, i32 1}',
            '!{!"branch_weights", i32 1, i32 2000}',
            '!{!"memory"}',
            '!{!"llvm.loop.unroll.full"}',
        ]

    def _review_objects(self, subject: Subject) -> None:
        for kind in t.reachable(subject.position):
            self.facts.note(kind, "in_position", True)
            if kind.usage.mutated_at is not None:  # another attribute that holds it changes too
                subject.changing |= kind.usage.co_owners & subject.read
            if isinstance(kind, t.Array) and kind.marked and t.slots_for(kind.usage, [subject.position]) > 1:
                reason = "an array that it changes may be in two places in the position"
                self.refuse(Unsupported(reason, "store a .copy() of it"), kind.usage.mutated_at)
        for usage in self.facts.usages.values():
            if usage.merged_into is None and usage.mutated_at is not None and usage.owners:
                if usage.owners == {t.GLOBAL_OWNER} and usage.built and not usage.compared:
                    self._guard_constants(usage)
                    continue
                try:
                    subject.note_change(usage.owners, usage.mutated_at)
                except Unsupported as refusal:
                    self.refuse(refusal, usage.mutated_at)

    def _review_caches(self) -> None:
        for cached in self.cached_functions:
            if not self.guards.note(purity.remembers_truly, cached):
                reason = f"the cache of {cached.__name__} holds a result that it would not give now"
                raise Unsupported(reason, "call its cache_clear()", location_of(cached.__wrapped__))

    def _guard_constants(self, usage: t.Usage) -> None:
        for key, (_, kind, obj) in self._globals.items():
            if key not in self._guarded and any(held.usage is usage for held in t.reachable(kind)):
                self._guarded[key] = (kind, obj)
                self.facts.changed = True

    def constants_among(self, usage: t.Usage) -> list[str]:
        """The addresses of the constants that hold objects of this usage, though it is changed."""
        guarded = self._guarded.items()
        return [
            self._globals[key][0]
            for key, (kind, _) in guarded
            if any(held.usage is usage for held in t.reachable(kind))
        ]

    def refuse(self, refusal: Unsupported, location: Location | None) -> None:
        """Remember the first refusal. It counts only if a pass with settled facts meets it too."""
        refusal.location = refusal.location or location
        self._refusal = self._refusal or refusal

    def fault_number(self, fault: Fault) -> int:
        return self.faults.setdefault(fault, len(self.faults) + 1)

    def constant(self, obj: Any, as_sequence: bool = False) -> tuple[t.Type, str]:
        """A constant's type, and the address of a slot that holds it."""
        key = (self.constant_key(obj), as_sequence)
        if key not in self._constant_types:
            describer = Describer(self.facts, "constant", self.subject.owners if self.subject else {})
            describe = describer.describe_sequence if as_sequence else describer.describe
            self._constant_types[key] = describe([obj], key)
        kind = self._constant_types[key]
        if isinstance(kind, t.Symbol):
            return kind, ""
        return kind, self._globals.setdefault(key, (f"@constant{len(self._globals)}", kind, obj))[0]

    def constant_key(self, obj: Any, depth: int = 0) -> Hashable:
        """Tuples are often made afresh on each pass, so they are known by their contents."""
        if type(obj) in (int, float, str, bool, range) or obj is None or is_fraction(type(obj)):
            return repr(obj)
        if is_numpy_scalar(obj):
            return obj.dtype.name, repr(obj.item())
        if id(obj) not in self._constant_keys:
            by_value = isinstance(obj, tuple | frozenset) and depth <= MAX_NESTING
            self._constant_keys[id(obj)] = (
                obj,
                (type(obj), *(self.constant_key(part, depth + 1) for part in obj)) if by_value else id(obj),
            )
        return self._constant_keys[id(obj)][1]

    def _add_metadata(self, text: str) -> int:
        self._metadata.append(text)
        return len(self._metadata) - 1

    def alias_tag(self, alias: Hashable) -> str:
        if alias is None:
            return ""
        if alias not in self._aliases:
            kind = self._add_metadata(f'!{{!"alias{len(self._aliases)}", !2, i64 0}}')
            self._aliases[alias] = self._add_metadata(f"!{{!{kind}, !{kind}, i64 0}}")
        return f", !tbaa !{self._aliases[alias]}"

    def unroll_hint(self) -> str:
        return f"!{self._add_metadata(f'distinct !{{!{len(self._metadata)}, !3}}')}"

    def _render(self, exports: list[str]) -> str:
        lines = []
        for key, (name, kind, obj) in self._globals.items():
            try:
                data = encode(kind, obj) + bytes(8)
            except Misfit as misfit:
                raise Unsupported(f"a constant cannot be laid out: {misfit}") from None
            text = "".join(map(_ESCAPES.__getitem__, data))
            lines.append(f'{name} = internal constant [{len(data)} x i8] c"{text}", align 8')
            if key in self._guarded:
                lines.append(f"{name}.size = internal constant i64 {len(data) - 1}")
        hosted = python_host.definitions(releases_lock=self.subject is not None)
        lines += [*(self.declarations | hosted).values(), *self.definitions, *exports]
        lines += [f"!{number} = {text}" for number, text in enumerate(self._metadata)]
        return "\n".join(lines)
