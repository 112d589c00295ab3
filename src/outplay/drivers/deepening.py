"""Drives `pvs`: iterative deepening with aspiration windows."""

from __future__ import annotations

import ctypes
import math

from outplay.algorithms.scores import INFINITE
from outplay.algorithms.state import NO_MOVE
from outplay.drivers.fixed_depth import depths
from outplay.drivers.job import Finding, Job, estimate_score
from outplay.result import Result

FIRST_ASPIRATION = 5
WIDENINGS = 2

_Wide = ctypes.c_uint8 * 16
_OPEN = [_Wide.from_buffer_copy(end.to_bytes(16, "little", signed=True)) for end in (-INFINITE, INFINITE)]


def search(job: Job) -> Result:
    job.use_table(exact_depth=job.limits.only_depth)
    return job.result(deepen(job))


def deepen(job: Job) -> Finding:
    findings: list[Finding] = []
    for depth in depths(job):
        job.search.depth = depth
        if not _aspire(job, findings):
            return _salvage(job, findings[-1] if findings else None)
        findings.append(job.scored(depth))
        job.search.first_move = job.search.move
        job.report(findings[-1])
        if findings[-1].exact:
            break
    return findings[-1] if findings else job.guess()


def ask(job: Job, alpha: int = -INFINITE, beta: int = INFINITE) -> bool:
    for name, end, usual in (("alpha", alpha, _OPEN[0]), ("beta", beta, _OPEN[1])):
        setattr(
            job.search,
            name,
            usual
            if abs(end) == INFINITE
            else _Wide.from_buffer_copy(end.to_bytes(16, "little", signed=True)),
        )
    return job.ask()


def _aspire(job: Job, earlier: list[Finding]) -> bool:
    """Search in a window round the last value, and wider if the value falls outside.

    The window's width comes from how much the value has been moving, since the game's scale is unknown.
    """
    recent = [finding.value for finding in earlier[-4:]]
    margin = max(recent) - min(recent) if len(earlier) >= FIRST_ASPIRATION - 1 else 0
    if margin and math.isfinite(margin) and earlier[-1].outcome is None:
        for _ in range(WIDENINGS):
            alpha, beta = estimate_score(recent[-1] - margin), estimate_score(recent[-1] + margin)
            if alpha >= beta or not ask(job, alpha, beta):
                return alpha >= beta and ask(job)
            if alpha < job.score < beta:
                return True
            if job.score >= beta:
                job.search.first_move = job.search.move
            margin *= 4
    return ask(job)


def _salvage(job: Job, last: Finding | None) -> Finding:
    """Part of an iteration counts only if it has found a better move, and that move is not a loss."""
    if job.search.move != NO_MOVE and (last is None or job.search.move != last.steps[0][1]):
        partial = job.scored(0 if last is None else last.depth, job.score)
        if partial.outcome != "loss" and (last is None or last.outcome is None):
            return partial
    return last or job.guess()
