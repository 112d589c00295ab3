"""How much work the solver's nodes take at each ply, which says what is worth spending on them.

Most nodes take less time than two reads from main memory. Their proofs go in a *corner* of the table that is
small enough to stay in the processor's cache. Each thread has its own. A search on an empty table may be over
before even that is in the cache, so it starts with every proof in a far smaller corner.
"""

from outplay.algorithms.common.budget import NEVER
from outplay.algorithms.solver.state import EFFORT_PLIES, SolverSearch
from outplay.compiler.intrinsics.primitives import inline, multiply_high

__kernel__ = True

CORNER_BUCKETS, FIRST_CORNER_BUCKETS = 1 << 14, 1 << 8
TRIAL_WORK = 1 << 10
"""A ply counts as light only once it is this far under the measure in all, which a few nodes cannot be."""


def begin(search: SolverSearch) -> None:
    if search.number > 0:  # a helper joins only once the start is over
        search.starting_nodes = 0
    search.corner = _share(search, FIRST_CORNER_BUCKETS if search.starting_nodes else CORNER_BUCKETS)
    for ply in range(0 if search.goes_on() else EFFORT_PLIES):
        search.efforts[ply].nodes = search.efforts[ply].work = 0


@inline
def _share(search: SolverSearch, buckets: int) -> int:
    """As a fraction of the table in 64 bits."""
    return NEVER // max(search.buckets // buckets, 2) * 2


@inline
def distrust_plies(search: SolverSearch) -> None:
    """A position has come at two plies, so its proof might be looked for in the wrong place."""
    search.corner_work = 0


@inline
def note(search: SolverSearch, ply: int, work: int) -> None:
    effort = search.efforts[min(ply, EFFORT_PLIES - 1)]
    effort.nodes += 1
    effort.work += work
    if 0 < search.starting_nodes <= search.nodes:
        search.starting_nodes, search.corner = 0, _share(search, CORNER_BUCKETS)


@inline
def is_light(search: SolverSearch, ply: int, work: int) -> bool:
    """Whether nodes at this ply have taken less than so much work, on average."""
    effort = search.efforts[min(ply, EFFORT_PLIES - 1)]
    return effort.work + TRIAL_WORK < work * effort.nodes


@inline
def usual_work(search: SolverSearch, ply: int) -> int:
    """At a ply where no node is finished yet, a guess from the work that went before this pass."""
    effort = search.efforts[min(ply, EFFORT_PLIES - 1)]
    return effort.work // effort.nodes if effort.nodes > 0 else search.earlier_work >> min(ply // 2, 62)


@inline
def place_of(search: SolverSearch, ply: int, key: int) -> int:
    """Where a proof belongs, as a fraction of the table."""
    cornered = multiply_high(key, search.corner) + search.number * search.corner
    is_cornered = is_light(search, ply, search.corner_work) & (ply >= search.uncornered_plies)
    return cornered if (search.starting_nodes != 0) | is_cornered else key
