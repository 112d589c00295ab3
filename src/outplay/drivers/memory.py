"""An engine's memory: the table, the Monte Carlo tree, and the stacks that a search works in."""

from __future__ import annotations

import contextlib
import ctypes
import math
import mmap
import numbers
import os
from pathlib import Path
from typing import Any

from outplay.algorithms.ordering import HISTORY_SIZE
from outplay.algorithms.replies import REPLIES_SIZE
from outplay.algorithms.sharing import MARKS
from outplay.algorithms.state import (
    EFFORT_PLIES,
    LINE_ROOM,
    MAX_PLAYERS,
    WRITES_LOGGED,
    Choice,
    Effort,
    Frame,
    Rally,
    Search,
)
from outplay.algorithms.table import BUCKET_SIZE
from outplay.compiler.structs import point
from outplay.drivers.stakes import Stakes
from outplay.drivers.tree_memory import TreeMemory
from outplay.errors import ArgumentError, LimitError
from outplay.rules.node import MAX_MOVES
from outplay.rules.workspace import Region, Workspace

HUGE_PAGE = 2 << 20
SHARE_BESIDE_A_TREE = 4
"""The table keeps one part in this many while a Monte Carlo tree has the rest."""
_FRAMES_BEFORE_ROOT = 2
_PARTS = {
    "killers": 2 * LINE_ROOM * 8,
    "history": HISTORY_SIZE * 4,
    "keys": LINE_ROOM * 8,
    "frames": (_FRAMES_BEFORE_ROOT + LINE_ROOM) * ctypes.sizeof(Frame),
    "efforts": EFFORT_PLIES * ctypes.sizeof(Effort),
    "tested": LINE_ROOM * 8,
    "spreads": LINE_ROOM * 8,
    "vectors": LINE_ROOM * MAX_PLAYERS * 8,
    "lines": (LINE_ROOM + 1) * LINE_ROOM * 4,
    "choices": (MAX_MOVES + 1) * ctypes.sizeof(Choice),
}


def installed_memory() -> float:
    """Bytes that this process may use, as far as the system says."""
    sizes = [math.inf]
    with contextlib.suppress(AttributeError, ValueError, OSError):
        sizes.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with contextlib.suppress(ValueError, OSError):
        sizes.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return min(sizes)


def table_bytes(table_mb: Any) -> int:
    if isinstance(table_mb, bool) or not isinstance(table_mb, numbers.Real) or not float(table_mb) >= 0:
        raise ArgumentError(f"table_mb must be a number of megabytes, 0 or more, not {table_mb!r}")
    if float(table_mb) > 256 and float(table_mb) * 2**20 >= (available := installed_memory()):
        raise LimitError(
            f"a table of {float(table_mb):,.0f} MB does not fit in {available / 2**20:,.0f} MB of memory"
        )
    return max(int(float(table_mb) * 2**20) // BUCKET_SIZE, 1) * BUCKET_SIZE


class Table:
    """The memory of the transposition table, and who last wrote in it."""

    def __init__(self, search: Search, size: int) -> None:
        self._search, self.size = search, size
        self._log = (ctypes.c_int64 * (1 + WRITES_LOGGED))()
        point(search, "written", ctypes.addressof(self._log))
        self._region = Region(size + HUGE_PAGE)
        search.table, search.buckets = -(-self._region.address // HUGE_PAGE) * HUGE_PAGE, size // BUCKET_SIZE
        if hasattr(mmap, "MADV_HUGEPAGE") and size >= HUGE_PAGE:
            with contextlib.suppress(OSError):  # huge pages spare random probes most address translation
                self._region.memory.madvise(mmap.MADV_HUGEPAGE)
        # A first touch can take milliseconds, which is better spent now than on a search's clock.
        ctypes.memset(search.table, 0, size)
        self._format = self._owner = None
        self.epoch = 0
        """Salts the keys, so that raising it forgets every entry without touching any."""

    @property
    def writes(self) -> int:
        """Since the table was last cleared, by all threads. Counting stops soon after the log is full."""
        return int(self._log[0])

    def claim(self, entry_format: Any, owner: Any, hurried: bool) -> None:
        """Make ready for a search. What another owner stored is forgotten."""
        if owner != self._owner or entry_format != self._format:
            if hurried and entry_format == self._format and self.writes > WRITES_LOGGED:
                self.epoch += 1
            else:
                self.clear()
        self._format, self._owner = entry_format, owner
        self._search.age += 1

    def divide(self) -> tuple[int, int]:
        """Shrink the table, and give the address and the size of the memory that this frees."""
        search, buckets = self._search, max(self.size // BUCKET_SIZE // SHARE_BESIDE_A_TREE, 1)
        if search.buckets != buckets:
            self.clear()
            search.buckets = buckets
        return search.table + buckets * BUCKET_SIZE, self.size - buckets * BUCKET_SIZE

    def unite(self, touched: int) -> None:
        """Take back what `divide` freed, of which so many bytes were written to."""
        search = self._search
        if (kept := search.buckets * BUCKET_SIZE) < self.size:
            self.clear()
            ctypes.memset(search.table + kept, 0, min(touched, self.size - kept))
            search.buckets = self.size // BUCKET_SIZE

    def disown(self) -> None:
        self._owner = None

    def clear(self) -> None:
        search = self._search
        if self.writes > WRITES_LOGGED:
            ctypes.memset(search.table, 0, search.buckets * BUCKET_SIZE)
        else:
            memory, origin, blank = self._region.memory, self._region.address, bytes(BUCKET_SIZE)
            for address in self._log[1 : 1 + self.writes]:
                memory[address - origin : address - origin + BUCKET_SIZE] = blank
        self._log[0] = search.writes = search.age = self.epoch = 0
        self._owner = None


class Desk:
    """What one thread has to itself."""

    def __init__(self, number: int) -> None:
        self.number = number
        # In pages of its own, a `Search` shares no cache line with another thread's.
        self._own = Region(ctypes.sizeof(Search))
        self.search = Search.from_buffer(self._own.memory)
        self.search.number, self.search.threads = number, 1
        self.workspace = Workspace(self.search)
        self._stacks = Region(sum(_PARTS.values()))
        address = self._stacks.address
        self._addresses = {}
        for name, size in _PARTS.items():
            point(self.search, name, address)
            self._addresses[name] = address
            address += size
        point(self.search, "frames", self._addresses["frames"] + _FRAMES_BEFORE_ROOT * ctypes.sizeof(Frame))
        self.line = (ctypes.c_int32 * LINE_ROOM).from_address(self._addresses["lines"])
        self.vector = (ctypes.c_double * MAX_PLAYERS).from_address(self._addresses["vectors"])

    def forget_ordering(self) -> None:
        ctypes.memset(self._stacks.address, 0, _PARTS["killers"] + _PARTS["history"])


class Memory(Desk):
    """The calling thread's desk, and what all threads share."""

    def __init__(self, table_size: int) -> None:
        super().__init__(0)
        self.stop_flag, self.rally = ctypes.c_uint8(), Rally()
        self.worked_out: tuple[type, object, Stakes] | None = None
        """The last class and rules whose stakes were not as declared, and what they are."""
        self.surveyed: object = None
        """The last rules whose nearest endings were looked at."""
        point(self.search, "stop_flag", ctypes.addressof(self.stop_flag))
        point(self.search, "rally", ctypes.addressof(self.rally))
        self._marks, self._replies = Region(8 * MARKS), Region(2 * REPLIES_SIZE)
        point(self.search, "replies", self._replies.address)
        point(self.search, "marks", self._marks.address)
        self.table = Table(self.search, table_size)
        self.tree = TreeMemory(self.table)
        self._helpers: list[Desk] = []

    def every_desk(self) -> list[Desk]:
        return [self, *self._helpers]

    def forget_replies(self) -> None:
        ctypes.memset(self._replies.address, 0, self._replies.size)

    def desks(self, threads: int) -> list[Desk]:
        """By the threads' numbers. They are kept for later searches."""
        while len(self._helpers) < threads - 1:
            self._helpers.append(Desk(len(self._helpers) + 1))
        return [self, *self._helpers[: threads - 1]]
