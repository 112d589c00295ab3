"""How much work the solver's nodes take at each ply, which says what is worth spending on them.

Most nodes take less time than two reads from main memory. Their proofs go in a *corner* of the table that is
small enough to stay in the processor's cache. Each thread has its own.
"""

from outplay.algorithms.state import EFFORT_PLIES, NEVER, Search
from outplay.compiler.library.primitives import inline, multiply_high

__kernel__ = True

CORNER_BUCKETS = 1 << 14
CORNER_WORK = 40
TRIAL_WORK = 1 << 10
"""A ply is taken for light once it has saved this much against the measure, so that a few nodes cannot."""


def begin(search: Search) -> None:
    search.corner = NEVER // max(search.buckets // CORNER_BUCKETS, 2) * 2
    search.corner_work = CORNER_WORK
    for ply in range(EFFORT_PLIES):
        search.efforts[ply].nodes = search.efforts[ply].work = 0


@inline
def distrust_plies(search: Search) -> None:
    """A position has come at two plies, so its proof might be looked for in the wrong place."""
    search.corner_work = 0


@inline
def note(search: Search, ply: int, work: int) -> None:
    effort = search.efforts[min(ply, EFFORT_PLIES - 1)]
    effort.nodes += 1
    effort.work += work


@inline
def is_light(search: Search, ply: int, work: int) -> bool:
    """Whether nodes at this ply have taken less than so much work, on average."""
    effort = search.efforts[min(ply, EFFORT_PLIES - 1)]
    return effort.work + TRIAL_WORK < work * effort.nodes


@inline
def place_of(search: Search, ply: int, key: int) -> int:
    """Where a proof belongs, as a fraction of the table in 64 bits."""
    cornered = multiply_high(key, search.corner) + search.number * search.corner
    return cornered if is_light(search, ply, search.corner_work) else key
