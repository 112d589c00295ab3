"""Drives `expectiminimax`, `paranoid` and `maxn`."""

from __future__ import annotations

import contextlib
import math

from outplay import notation
from outplay.algorithms.rolls import TooBroad
from outplay.algorithms.state import BEFORE_ROOT
from outplay.drivers import fixed_depth
from outplay.drivers.findings import Finding
from outplay.drivers.job import Job
from outplay.result import Result

WHOLE_BREADTH = 50_000
"""Where depth is the only limit, a run of chance moves with up to this many outcomes is followed in full."""
BROADENING = 6
USUAL_BREADTH = BROADENING**3
"""Past this, depth is worth more than a larger sample."""


def _was_sampled(job: Job) -> bool:
    return job.search.anchor == BEFORE_ROOT


def _is_proof(job: Job) -> bool:
    return job.search.estimates == 0 and not _was_sampled(job)


def read_value(job: Job, depth: int) -> Finding:
    return Finding(job.steps(), job.search.bound, depth, _is_proof(job))


def read_vector(job: Job, depth: int) -> Finding:
    values = tuple(job.memory.vector[: job.game.players])
    return Finding(job.steps(), values[job.player], depth, _is_proof(job), values=values)


def deepen(job: Job, read: fixed_depth.Reader) -> Finding:
    """With chance. The first depth starts from one sample, so that any limit lets it compare the moves."""
    search, best = job.search, None
    if job.limits.only_depth:
        search.breadth, search.may_sample = WHOLE_BREADTH, False
        with contextlib.suppress(TooBroad):
            return fixed_depth.deepen(job, read)
    search.breadth, search.may_sample = 1, True
    for depth in fixed_depth.depths(job):
        search.depth = depth
        while fixed_depth.ask(job, best is not None):
            best, is_last = read(job, depth), search.estimates == 0 or depth == job.limits.depth
            widest = math.inf if is_last and not job.exact_depth else USUAL_BREADTH
            if not _was_sampled(job) or search.breadth >= widest:
                break
            search.breadth *= BROADENING
        else:
            break
        job.report(best)
        if search.estimates == 0:
            break
        search.breadth = USUAL_BREADTH
    return best or job.guess()


def solve(job: Job, read: fixed_depth.Reader, refuses_cycles: bool) -> Result:
    """One pass to the end of the game, with the table remembering each position's value."""
    search = job.search
    job.use_table()
    if job.limits.time is not None:
        search.depth, search.breadth, search.may_sample = 1, BROADENING**2, True
        if job.ask():
            job.first_look = read(job, 1)
        search.breadth = math.inf
    if not refuses_cycles:
        job.mind_line(doubts=0)  # nothing is pruned, so any cycle will be met
    search.depth, search.refuses_cycles = fixed_depth.WHOLE_TREE, refuses_cycles
    return job.result(read(job, search.deepest_turn) if fixed_depth.ask(job, False) else job.guess())


def keeping_shortest(read: fixed_depth.Reader) -> fixed_depth.Reader:
    """A lone player keeps the first finished line of each value, so as not to put off the end for ever."""
    kept: list[Finding] = []

    def read_shortest(job: Job, depth: int) -> Finding:
        finding = read(job, depth)
        if job.search.only_move >= 0:
            return finding
        if kept and kept[0].value == finding.value:
            finding.steps = kept[0].steps
        elif not notation.legal_moves(job.replay(finding.steps)[1]):
            kept[:] = [finding]
        return finding

    return read_shortest
