"""What the functions of one module of LLVM assembly share: facts, constants, faults and metadata."""

from __future__ import annotations

import enum
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from outplay.compiler.caching.guards import Guards
from outplay.compiler.emit import python_host
from outplay.compiler.emit.constants import ConstantPool
from outplay.compiler.emit.values import Value
from outplay.compiler.types import kinds as t
from outplay.compiler.types import visibility
from outplay.compiler.types.encode import Indexer
from outplay.compiler.types.facts import Access, Facts
from outplay.compiler.types.flags import Flag
from outplay.compiler.types.problems import Fault, Location, Unsupported, Widening
from outplay.compiler.types.subject import Subject
from outplay.core.notation import MAX_MOVES


class Effect(enum.Enum):
    WRITE = enum.auto()
    """A change to any object."""
    TOUCH = enum.auto()
    """A change to the position."""
    DRAW = enum.auto()
    """Of a random number."""


class Storage(enum.Enum):
    """How a kernel keeps the positions of its line."""

    COPIED = enum.auto()
    """Each node has its own flat record."""
    JOURNALLED = enum.auto()
    """One flat record is changed, and changed back."""
    HEAP = enum.auto()
    """Likewise, but it refers to objects that are shared, replaced or growing."""


LARGEST_COPIED, LARGEST_HASHED = 2048, 256
"""Beyond these sizes it is quicker to journal a record's changes than to copy it, or to hash it too."""


@dataclass(eq=False)
class Function:
    """A compiled function. It returns a flag that says whether it faulted, then its result's parts."""

    name: str
    returns: t.Type = t.NEVER
    constant: Value | None = None
    """Its result, if that is always the same."""
    finished: bool = False
    can_fault: bool = True
    effects: frozenset[Effect] = frozenset()
    accesses: frozenset[Access] = frozenset()

    @property
    def signature(self) -> str:
        return "{" + ", ".join(("i1", *self.returns.parts)) + "}"


class Host(Protocol):
    """What runs the machine code: see `python_host`."""

    def door(self, name: str, releases_lock: bool) -> str: ...

    def definitions(self, releases_lock: bool) -> dict[str, str]: ...


class Translation:
    host: Host = python_host
    most_moves = MAX_MOVES
    traits: Any = None
    """Only for an export, which runs one thread on any processor: what its runtime is told of the game."""

    def __init__(
        self,
        game: Any = None,
        widened: frozenset[Widening] = frozenset(),
        needs_python: bool = False,
        other_deals: Sequence[Any] = (),
    ) -> None:
        self.needs_python = needs_python
        """Whether it calls the bridge, and so must keep the interpreter lock."""
        self.widened = widened
        """What overflowed before, and so is compiled wider now."""
        self.traps: dict[Location, Unsupported] = {}
        """Lines that do not compile and that play seldom reaches. Python takes over at one that it does."""
        self.kernel: Hashable = None
        """What is being translated. The facts outlast it, and serve for further kernels."""
        self.subject = None if game is None else Subject(game, widened, other_deals)
        self._restart()

    def _restart(self) -> None:
        self.facts = Facts()
        self.guards = Guards()
        self.foreseen: dict[Hashable, list[Any]] = {}
        """What functions give for every combination of some marks."""
        self.constants = ConstantPool(self.facts, self.subject)
        if self.subject is not None:
            self.subject.begin(self.facts)
            for kind in t.reachable(self.subject.position):
                kind.usage.in_position = True

    def _begin_pass(self) -> None:
        self.facts.changed = False
        self.is_keyed = self.facts.has(Flag.KEYED, self.kernel)
        self.storage = self._storage()
        self.tallies_record = self.is_keyed and self._sees_much()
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
        self.writes: dict[int, dict[Location | None, None]] = {}
        """By the number of a usage, the lines that change its objects."""
        self._refusals: dict[Location | None, Unsupported] = {}
        self.constants.begin_pass()
        self._aliases: dict[Hashable, int] = {}
        self._metadata = [
            '!{!"branch_weights", i32 2000, i32 1}',
            '!{!"branch_weights", i32 1, i32 2000}',
            '!{!"memory"}',
            '!{!"llvm.loop.unroll.full"}',
        ]

    def _storage(self) -> Storage:
        if self.subject is None:
            return Storage.COPIED
        position = self.subject.position
        if any(map(t.has_references, position.usage.fields.values())):
            return Storage.HEAP
        is_large = position.body_size > (LARGEST_HASHED if self.is_keyed else LARGEST_COPIED)
        is_copied_often = not self.facts.has(Flag.PLAYS_IN_PLACE, self.kernel)
        return Storage.JOURNALLED if is_large and is_copied_often else Storage.COPIED

    def _sees_much(self) -> bool:
        """Whether the record is better tallied than hashed. One that is copied whole is hashed as it lies."""
        assert self.subject is not None
        seen = sum(size for _, size in visibility.seen_runs(self.subject.position))
        is_whole = self.storage is Storage.COPIED and seen == self.subject.position.body_size
        return seen > LARGEST_HASHED and not is_whole

    def note_of_kernel(self, flag: Flag) -> None:
        """No further pass is spent on a position that is copied whatever the kernel does."""
        assert self.subject is not None
        if self.storage is Storage.HEAP or self.subject.position.body_size > LARGEST_HASHED:
            self.facts.flag(flag, self.kernel)

    def refuse(self, refusal: Unsupported, location: Location | None) -> None:
        """Remember the first refusal at each line. It counts only if it is met again once facts settle."""
        refusal.location = refusal.location or location
        self._refusals.setdefault(refusal.location, refusal)

    def fault_number(self, fault: Fault) -> int:
        return self.faults.setdefault(fault, len(self.faults) + 1)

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

    def _render(self, exports: list[str], indexer: Indexer) -> str:
        hosted = self.host.definitions(releases_lock=not self.needs_python)
        lines = [
            *self.constants.definitions(indexer),
            *(self.declarations | hosted).values(),
            *self.definitions,
            *exports,
        ]
        lines += [f"!{number} = {text}" for number, text in enumerate(self._metadata)]
        return "\n".join(lines)
