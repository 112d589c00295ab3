"""Drives the searches that go to a fixed depth, deepening them when time or nodes are limited."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from outplay.drivers.job import Finding, Job
from outplay.result import Result
from outplay.rules.node import MAX_PLIES

WHOLE_TREE = MAX_PLIES + 1


def depths(job: Job) -> Iterator[int]:
    """1, 2, 3 ... up to the limit. A tree that hardly branches is deepened in larger steps."""
    limit = job.limits.depth
    # With no limit asked for, a search that has time left stops at the deepest line that fits.
    last = (
        MAX_PLIES
        if limit is None and not job.limits.only_depth
        else min(WHOLE_TREE if limit is None else limit, WHOLE_TREE)
    )
    depth = 0
    while depth < last:
        before = job.search.nodes
        depth += 1
        yield depth
        if depth >= 32 and job.search.nodes - before < 8 * depth:
            depth = max(min(depth + depth // 4, last) - 1, depth)


def search(job: Job, read: Callable[[Job, int], Finding] = Job.scored, deepen: bool = False) -> Result:
    limit = job.limits.depth
    at_once = job.limits.only_depth and not deepen and limit != 0
    best = None
    for depth in [min(limit or WHOLE_TREE, WHOLE_TREE)] if at_once else depths(job):
        job.search.depth = depth
        if not job.ask():
            break
        best = read(job, job.search.deepest if limit is None and at_once else depth)
        job.report(best)
        if best.exact:
            break
    return job.result(best or job.guess())
