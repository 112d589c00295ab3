"""The memory of the transposition table, and who last wrote in it."""

from __future__ import annotations

import contextlib
import ctypes
import math
import numbers
import os
from pathlib import Path
from typing import Any

from outplay.algorithms.common.table import BUCKET_SIZE
from outplay.algorithms.common.table_state import WRITES_LOGGED, TableSearch
from outplay.compiler.types.structs import point
from outplay.errors import ArgumentError, LimitError
from outplay.rules.workspace import Region

LONG_SOLVE_MB, SHARE_FOR_A_LONG_SOLVE = 1024, 4
SHARE_BESIDE_A_TREE = 4
"""The table keeps one part in this many while a Monte Carlo tree has the rest."""


def installed_memory() -> float:
    """Bytes that this process may use, as far as the system says."""
    sizes = [math.inf]
    with contextlib.suppress(AttributeError, ValueError, OSError):
        sizes.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with contextlib.suppress(ValueError, OSError):
        sizes.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return min(sizes)


def long_solve_bytes(processes: int) -> int:
    """For each of so many on one machine, if the user has named no size."""
    return table_bytes(min(LONG_SOLVE_MB, installed_memory() / 2**20 / SHARE_FOR_A_LONG_SOLVE / processes))


def table_bytes(table_mb: Any) -> int:
    if isinstance(table_mb, bool) or not isinstance(table_mb, numbers.Real) or not float(table_mb) >= 0:
        raise ArgumentError(f"table_mb must be a number of megabytes, 0 or more, not {table_mb!r}")
    if float(table_mb) > 256 and float(table_mb) * 2**20 >= (available := installed_memory()):
        raise LimitError(
            f"a table of {float(table_mb):,.0f} MB does not fit in {available / 2**20:,.0f} MB of memory"
        )
    return max(int(float(table_mb) * 2**20) // BUCKET_SIZE, 1) * BUCKET_SIZE


class Table:
    def __init__(self, size: int) -> None:
        self.size, self._buckets = size, size // BUCKET_SIZE
        self._log = (ctypes.c_int64 * (1 + WRITES_LOGGED))()
        self._region = Region(size, is_probed=True)
        self._address = self._region.address
        # A first touch can take milliseconds, which is better spent now than on a search's clock.
        ctypes.memset(self._address, 0, size)
        self._format = self._owner = None
        self._age = self._epoch = 0

    @property
    def writes(self) -> int:
        """Since the table was last cleared, by all threads. Counting stops soon after the log is full."""
        return int(self._log[0])

    def claim(self, search: TableSearch, entry_format: Any, owner: Any, hurried: bool) -> None:
        """Lend it to a search. What another owner stored is forgotten."""
        if owner == self._owner and entry_format == self._format:
            search.has_old_entries = self._log[0] > 0
        elif hurried and entry_format == self._format and self.writes > WRITES_LOGGED:
            self._epoch += 1
        else:
            self.clear()
        self._format, self._owner, self._age = entry_format, owner, self._age + 1
        search.table, search.buckets, search.age, search.epoch = (
            self._address,
            self._buckets,
            self._age,
            self._epoch,
        )
        point(search, "written", ctypes.addressof(self._log))

    def divide(self) -> tuple[int, int]:
        """Shrink the table, and give the address and the size of the memory that this frees."""
        buckets = max(self.size // BUCKET_SIZE // SHARE_BESIDE_A_TREE, 1)
        if self._buckets != buckets:
            self.clear()
            self._buckets = buckets
        return self._address + buckets * BUCKET_SIZE, self.size - buckets * BUCKET_SIZE

    def unite(self, touched: int) -> None:
        """Take back what `divide` freed, of which so many bytes were written to."""
        if (kept := self._buckets * BUCKET_SIZE) < self.size:
            self.clear()
            ctypes.memset(self._address + kept, 0, min(touched, self.size - kept))
            self._buckets = self.size // BUCKET_SIZE

    def disown(self) -> None:
        self._owner = None

    def clear(self) -> None:
        if self.writes > WRITES_LOGGED:
            ctypes.memset(self._address, 0, self._buckets * BUCKET_SIZE)
        else:
            memory, origin, blank = self._region.memory, self._region.origin, bytes(BUCKET_SIZE)
            for address in self._log[1 : 1 + self.writes]:
                memory[address - origin : address - origin + BUCKET_SIZE] = blank
        self._log[0] = self._age = self._epoch = 0
        self._owner = None
