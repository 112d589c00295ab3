"""Drives `pvs`: iterative deepening with aspiration windows."""

from __future__ import annotations

import math

from outplay.algorithms.scores import INFINITE
from outplay.algorithms.state import NO_MOVE
from outplay.drivers import fixed_depth
from outplay.drivers.job import Finding, Job, estimate_score

RECENT_DEPTHS = 4
WIDENINGS = 2


def deepen(job: Job) -> Finding:
    findings: list[Finding] = []
    for depth in fixed_depth.depths(job):
        job.search.depth = depth
        if not _aspire(job, findings):
            return _salvage(job, findings[-1] if findings else None)
        findings = [*findings[1 - RECENT_DEPTHS :], job.scored(depth)]
        job.search.first_move = job.search.move
        job.report(findings[-1])
        if findings[-1].exact:
            break
    return findings[-1] if findings else job.guess()


def _aspire(job: Job, earlier: list[Finding]) -> bool:
    """Search in a window round the last value, and wider if the value falls outside.

    The window's width comes from how much the value has been moving, since the game's scale is unknown.
    """
    values = [finding.value for finding in earlier]
    margin = max(values) - min(values) if len(values) == RECENT_DEPTHS and earlier[-1].outcome is None else 0
    for _ in range(WIDENINGS if 0 < margin < math.inf else 0):
        alpha, beta = estimate_score(values[-1] - margin), estimate_score(values[-1] + margin)
        if alpha < beta:
            job.set_window(alpha, beta)
            if not fixed_depth.ask(job, True):
                return False
            if alpha < job.score < beta:
                return True
            if job.score >= beta:
                job.search.first_move = job.search.move
        margin *= 4
    job.set_window(-INFINITE, INFINITE)
    return fixed_depth.ask(job, bool(earlier))


def _salvage(job: Job, last: Finding | None) -> Finding:
    """Part of an iteration counts only if it has found a better move, and that move is not a loss."""
    if job.search.move != NO_MOVE and (last is None or job.search.move != last.steps[0][1]):
        partial = job.scored(0 if last is None else last.depth, finished=False)
        if partial.outcome != "loss" and (last is None or last.outcome is None):
            return partial
    return last or job.guess()
