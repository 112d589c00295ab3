"""Drives a search that goes to a fixed depth: once, or deeper and deeper."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from outplay.drivers.findings import Finding
from outplay.drivers.job import Job
from outplay.rules.node import MAX_PLIES, TooDeep

WHOLE_TREE = MAX_PLIES + 1
THIN_TREE_DEPTH = 32
SECONDS_ALONE = 0.0005
"""Until then, calling the helper threads would take longer than the work."""

Reader = Callable[[Job, int], Finding]


def depths(job: Job) -> Iterator[int]:
    """1, 2, 3 ... up to the limit. A tree that hardly branches is deepened in larger steps."""
    last = WHOLE_TREE if job.limits.depth is None else min(job.limits.depth, WHOLE_TREE)
    depth = 0
    while depth < last:
        before = job.search.nodes
        depth += 1
        yield depth
        if depth >= THIN_TREE_DEPTH and job.search.nodes - before < 8 * depth:
            depth = max(min(depth + depth // 4, last, MAX_PLIES) - 1, depth)


def ask(job: Job, have_answer: bool, is_shared: bool = False) -> bool:
    """Run the kernel. A search that only had time left over just stops at the longest line that fits.

    `is_shared` is for `pvs`, the one such kernel that threads can work on together.
    """
    search = job.search
    try:
        if not is_shared or job.threads == 1 or job.seconds < SECONDS_ALONE:
            finished = job.ask()
        elif not (finished := job.ask_together()):
            job.take_furthest()
        was_misled = finished and search.has_trusted and search.has_repeated  # see `paths`
        return ask(job, have_answer, is_shared) if was_misled else finished
    except TooDeep:
        if have_answer and job.limits.depth is None and not job.limits.only_depth:
            search.move = -1
            return False
        raise


def once(job: Job, read: Reader) -> Finding:
    """Under a time or node limit it must deepen all the same, to have something finished."""
    limit = job.limits.depth
    if not job.limits.only_depth or limit == 0:
        return deepen(job, read)
    job.search.depth = min(limit or WHOLE_TREE, WHOLE_TREE)
    if not job.ask():
        return job.guess()
    finding = read(job, limit or job.search.deepest)
    job.report(finding)
    return finding


def deepen(job: Job, read: Reader) -> Finding:
    best = None
    for depth in depths(job):
        job.search.depth = depth
        if not ask(job, best is not None):
            break
        best = read(job, depth)
        job.report(best)
        if job.search.estimates == 0:
            break
    return best or job.guess()
