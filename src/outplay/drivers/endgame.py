"""Hands a `pvs` search over to the solver once the end is within reach, since it proves many times faster."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable

from outplay import contract
from outplay.algorithms import solver
from outplay.drivers import selective, solving
from outplay.drivers.job import Job
from outplay.result import Result

REACH, SELECTIVE_REACH = 1.6, 1.2
"""In the time that `pvs` takes over a depth, the solver sees about this many times as far."""
TIME_SHARE, NODE_SHARE = 0.25, 0.025
"""The most that `pvs` may have spent by then. The solver's nodes are many, and cheap."""
MOST_REMAINING = 40
"""Further from the end, watching each depth would only cost time."""


def search(job: Job, deepen: Callable[[], Result]) -> Result:
    """What `deepen` gives, unless the solver does better."""
    game, limits, progress = job.game, job.limits, job.progress
    if game.hint_repetition or not contract.overrides(game, "hint_remaining"):
        return deepen()
    remaining = contract.as_number(job.start, "hint_remaining", job.start.hint_remaining())
    prunes = selective.is_wanted(game)
    if limits.depth is not None and not (prunes and limits.depth >= remaining):
        return deepen()
    job.compile(solver.run)  # now, rather than in the middle of a game
    if remaining > MOST_REMAINING:
        return deepen()
    is_within_reach = False

    def watch(result: Result) -> None:
        nonlocal is_within_reach
        if progress is not None:
            progress(result)
        if (SELECTIVE_REACH if prunes else REACH) * result.depth >= remaining and _is_early(job, result):
            is_within_reach, job.search.deadline = True, 0

    job.progress = watch
    so_far = deepen()
    job.progress = None  # the solver's first bounds would be a step back from the depths already reported
    if so_far.exact or not is_within_reach:
        return so_far
    result = _better(so_far, job.run(so_far.algorithm, solver.run, solving.solve))
    result = dataclasses.replace(result, depth=min(result.depth, limits.depth or result.depth))
    if progress is not None and result.exact:
        progress(result)
    return result


def _is_early(job: Job, result: Result) -> bool:
    needs = ((result.seconds / TIME_SHARE, job.limits.time), (result.nodes / NODE_SHARE, job.limits.nodes))
    return all(limit is None or needed < limit for needed, limit in needs)


def _better(searched: Result, solved: Result) -> Result:
    if solved.exact or (solved.outcome == "win" and searched.outcome != "win"):
        return solved
    return dataclasses.replace(searched, nodes=solved.nodes, seconds=solved.seconds)
