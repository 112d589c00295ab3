"""Drives the counting of move sequences."""

from __future__ import annotations

from outplay.algorithms.hosting.job import Job, Kernel, Request
from outplay.algorithms.hosting.signals import explained
from outplay.algorithms.perft import kernel
from outplay.game import Game
from outplay.rules import catalogue
from outplay.rules.walk import MAX_PLIES

KERNEL = Kernel(kernel.run, kernel.PerftSearch)


def request_for(game: Game) -> Request:
    """A first `moves()` may build tables that the rules only read from then on."""
    return Request(names_moves=not catalogue.has_compiled(game, kernel.run))


def count(job: Job, depth: int) -> int:
    def drive(search: kernel.PerftSearch) -> int:
        search.depth = min(depth, MAX_PLIES + 2)
        job.call()
        return search.total

    if depth == 0:
        return 1
    return explained(job, lambda job: job.run("perft", KERNEL, drive, chance=True, draws=True))
