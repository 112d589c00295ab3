"""An engine's memory: its table, and the states and buffers that its threads work in."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import mmap
import typing
from typing import Any, Protocol, TypeVar

from outplay.algorithms.common.budget import Rally
from outplay.algorithms.common.buffers import Own, Shared
from outplay.algorithms.common.state import LINE_ROOM, Search
from outplay.algorithms.hosting.stakes import Stakes
from outplay.algorithms.hosting.table_memory import Table, long_solve_bytes
from outplay.compiler.types.structs import address_in, point, size_of
from outplay.errors import LimitError
from outplay.rules import catalogue
from outplay.rules.workspace import THREAD_FIELDS, Region, Workspace

State = TypeVar("State", bound=Search)
_COMMON = ctypes.sizeof(Search)


@functools.cache
def buffers_of(state: type[Search]) -> dict[str, tuple[Own | Shared, int]]:
    """Each one's mark, and the size of its items."""
    found = {}
    for name, hint in typing.get_type_hints(state, include_extras=True).items():
        if isinstance(mark := getattr(hint, "__metadata__", [None])[0], Own | Shared):
            found[name] = mark, size_of(typing.get_args(hint.__origin__)[0])
    return found


class Desk:
    """What one thread has to itself. Every algorithm's state lies in one place, and shares its `Search`."""

    def __init__(self, number: int, shared: dict[str, Region]) -> None:
        self.number, self._shared = number, shared
        self._own: dict[str, Region] = {}
        # In a page of its own, a state shares no cache line with another thread's.
        self.page = Region(mmap.PAGESIZE)
        self._states: dict[type[Search], tuple[Any, bytes]] = {}
        self.search = Search.from_buffer(self.page.memory)
        self._provide(self.search)
        self.search.number, self.search.threads = number, 1
        self.workspace = Workspace(self.search)
        self.line = (ctypes.c_int32 * LINE_ROOM).from_address(address_in(self.search, "lines"))

    def take_up(self, state: type[State]) -> State:
        """The state of an algorithm, blank but for its buffers and what it has from `Search`."""
        if state not in self._states:
            self._provide(blank := state())
            self._states[state] = state.from_buffer(self.page.memory), bytes(blank)[_COMMON:]
        search: State
        search, own = self._states[state]
        self.page.memory[_COMMON : _COMMON + len(own)] = own
        return search

    def _provide(self, search: Search) -> None:
        """Point it at its buffers."""
        for name, (mark, size) in buffers_of(type(search)).items():
            regions, before = (self._own, mark.before) if isinstance(mark, Own) else (self._shared, 0)
            if (key := f"{name} {mark}") not in regions:
                regions[key] = Region((before + mark.items) * size)
            point(search, name, regions[key].address + before * size)

    def copy_question(self, source: Search) -> None:
        """From another thread's state, which this desk must have taken up too."""
        search = self._states[type(source)][0]
        own = (name for name, (mark, _) in buffers_of(type(source)).items() if isinstance(mark, Own))
        kept = {name: getattr(search, name) for name in ("number", *THREAD_FIELDS, *own)}
        ctypes.memmove(ctypes.addressof(search), ctypes.addressof(source), ctypes.sizeof(source))
        for name, value in kept.items():
            setattr(search, name, value)


class Lodger(Protocol):
    """What an algorithm keeps from one search to the next, in memory that it borrows from the table."""

    def __init__(self, table: Table) -> None: ...

    def forget(self) -> None: ...

    def release(self) -> None:
        """Forget, and give the memory back."""


Kept = TypeVar("Kept", bound=Lodger)


class Memory(Desk):
    """The calling thread's desk, and what all threads share."""

    def __init__(self, table_size: int, may_grow: bool = False) -> None:
        super().__init__(0, {})
        self.rally, self.table = Rally(), Table(table_size)
        self.may_grow, self.usual_table = may_grow, self.table
        point(self.search, "rally", ctypes.addressof(self.rally))
        self.heed(ctypes.c_uint8())
        self.worked_out: tuple[type, object, Stakes] | None = None
        """The last class and rules whose stakes were not as declared, and what they are."""
        self.surveyed: object = None
        """The last rules whose nearest endings were looked at."""
        self.last_kernel: tuple[catalogue.Entry, catalogue.Kernel] | None = None
        self._lodgers: dict[type, Any] = {}
        self._helpers: list[Desk] = []

    def heed(self, stop_flag: ctypes.c_uint8) -> None:
        point(self.search, "stop_flag", ctypes.addressof(stop_flag))
        self.stop_flag = stop_flag

    def lodger(self, kind: type[Kept]) -> Kept:
        if kind not in self._lodgers:
            self._lodgers[kind] = kind(self.usual_table)
        return typing.cast(Kept, self._lodgers[kind])

    def forget_lodgers(self) -> None:
        for lodger in self._lodgers.values():
            lodger.forget()

    def clear(self) -> None:
        self.table.clear()
        self.forget_lodgers()

    def reclaim_table(self) -> None:
        for lodger in self._lodgers.values():
            lodger.release()

    def long_solve_size(self, processes: int = 1) -> int:
        return max(self.usual_table.size, long_solve_bytes(processes) * self.may_grow)

    def enlarge_table(self) -> None:
        """The new one is empty, and serves until the engine's call is over."""
        if (size := self.long_solve_size()) > self.table.size:
            with contextlib.suppress(OSError, MemoryError, LimitError):
                self.table = Table(size)

    def every_desk(self) -> list[Desk]:
        return [self, *self._helpers]

    def desks(self, threads: int) -> list[Desk]:
        """By the threads' numbers. They are kept for later searches."""
        while len(self._helpers) < threads - 1:
            self._helpers.append(Desk(len(self._helpers) + 1, self._shared))
        return [self, *self._helpers[: threads - 1]]
