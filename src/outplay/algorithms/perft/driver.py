"""Drives the counting of move sequences."""

from __future__ import annotations

from outplay.algorithms.hosting.job import Job, Kernel
from outplay.algorithms.hosting.signals import explained
from outplay.algorithms.perft import kernel
from outplay.rules.node import MAX_PLIES

KERNEL = Kernel(kernel.run, kernel.PerftSearch)


def count(job: Job, depth: int) -> int:
    def drive(search: kernel.PerftSearch) -> int:
        search.depth = min(depth, MAX_PLIES + 2)
        job.call()
        return search.total

    if depth == 0 or job.is_finished:
        return int(depth == 0)
    return explained(job, lambda job: job.run("perft", KERNEL, drive, chance=True))
