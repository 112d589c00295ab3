"""Self-play on the threads of this process. Kernels and NumPy both work without the interpreter lock."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from outplay.learning.self_play import Harvest, Order, Setting, Station

MOST_BY_DEFAULT = 8
"""Beyond this they mostly wait for the training."""


def usual_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_BY_DEFAULT)


class Threads:
    def __init__(self, setting: Setting, count: int) -> None:
        self.count, self._stations = count, [Station(setting) for _ in range(count)]
        self._pool = ThreadPoolExecutor(count)

    def begin(self, orders: Iterable[Order]) -> Iterator[Harvest]:
        """Up to one order for each thread. The answers keep their order, so a seeded run repeats."""
        return self._pool.map(Station.__call__, self._stations, orders)

    def close(self) -> None:
        for station in self._stations:
            station.close()
        self._pool.shutdown()
