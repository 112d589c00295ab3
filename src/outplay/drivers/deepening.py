"""Drives `pvs`: iterative deepening with aspiration windows."""

from __future__ import annotations

import math
from collections.abc import Iterator

from outplay.algorithms.scores import INFINITE
from outplay.algorithms.state import NO_MOVE
from outplay.drivers import fixed_depth
from outplay.drivers.findings import Finding, estimate_score
from outplay.drivers.job import Job

RECENT_DEPTHS = 4
WIDENINGS = 3


def deepen(job: Job) -> Finding:
    best = None
    for best in iterations(job):
        if job.depth_was_finished:
            job.report(best)
        if best.exact:
            break
    return best or job.guess()


def iterations(job: Job) -> Iterator[Finding]:
    """The result of each depth, and last that of an unfinished one if it is of use."""
    findings: list[Finding] = []
    for depth in fixed_depth.depths(job):
        found = search_to(job, depth, findings)
        if found is not None:
            findings = [*findings[1 - RECENT_DEPTHS :], found]
            yield found
        if found is None or not job.depth_was_finished:
            return


def search_to(job: Job, depth: int, earlier: list[Finding]) -> Finding | None:
    """Search in a window round the last value, and wider on the side where the value falls outside.

    If a limit stops that, gives a better move than the last if one has turned up.
    """
    last, better, search = earlier[-1] if earlier else None, None, job.search
    search.depth, search.first_move = depth, NO_MOVE if last is None else last.steps[0][1]
    job.depth_was_finished = False
    below = above = _width(job, earlier)
    widenings = 0
    while True:
        centre = 0.0 if last is None else last.value
        alpha = -INFINITE if below == math.inf else estimate_score(centre - below) - 1
        beta = INFINITE if above == math.inf else estimate_score(centre + above) + 1
        job.set_window(alpha, beta)
        finished = fixed_depth.ask(job, last is not None, is_shared=True)
        if finished and alpha < job.score < beta:
            job.depth_was_finished = True
            return job.scored(depth)
        if search.move != NO_MOVE:
            better, search.first_move = _improvement(job, last), search.move
        if not finished:
            return better
        widenings += 1
        growth = 3 if widenings < WIDENINGS else math.inf
        below, above = (below * growth, above) if job.score <= alpha else (below, above * growth)


def _width(job: Job, earlier: list[Finding]) -> float:
    """How far the value may move. Without `hint_margin` only its last moves tell the game's scale."""
    if len(earlier) < RECENT_DEPTHS or earlier[-1].outcome is not None:
        return math.inf
    values = [finding.value for finding in earlier]
    if job.search.selective and job.search.margin:
        width = job.search.margin / 4 + abs(values[-1] - values[-2]) / 2
    else:
        width = max(values) - min(values)
    return width if width > 0 and math.isfinite(values[-1]) else math.inf


def _improvement(job: Job, last: Finding | None) -> Finding | None:
    """Part of an iteration counts only if it has found a better move, and that move is not a loss."""
    if last is not None and (job.search.move == last.steps[0][1] or last.outcome is not None):
        return None
    partial = job.scored(0 if last is None else last.depth, finished=False)
    return None if partial.outcome == "loss" else partial
