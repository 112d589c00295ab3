"""Hands a `pvs` search over to the solver once the end is within reach, since it proves many times faster."""

from __future__ import annotations

import dataclasses
import itertools
import math

from outplay.algorithms.common.budget import NEVER
from outplay.algorithms.hosting.job import Job
from outplay.algorithms.pvs.state import PvsSearch
from outplay.algorithms.solver import driver as solver
from outplay.result import Result
from outplay.rules import contract

REACH, SELECTIVE_REACH = 1.6, 1.2
"""In the time that `pvs` takes over a depth, the solver sees about this many times as far."""
TIME_SHARE, NODE_SHARE = 0.25, 0.025
"""The most that `pvs` may have spent by then. The solver's nodes are many, and cheap."""
MOST_REMAINING = 40


def handover_depth(job: Job, prunes: bool) -> int | None:
    """The depth after which the solver could finish, if it may take over at all."""
    game, depth = job.game, job.limits.depth
    if (
        (depth is not None and not prunes)
        or game.hint_repetition
        or not contract.overrides(game, "hint_remaining")
    ):
        return None
    remaining = contract.as_number(job.start, "hint_remaining", job.start.hint_remaining())
    if depth is not None and depth < remaining:
        return None
    job.compile(solver.KERNEL)  # now, rather than in the middle of a game
    if remaining > MOST_REMAINING:
        return None
    reach = SELECTIVE_REACH if prunes else REACH
    return next(depth for depth in itertools.count() if reach * depth >= remaining)


def watch(job: Job, search: PvsSearch, depth: int) -> None:
    nodes = job.limits.nodes
    search.handover_depth, search.handover_deadline = depth, job.deadline(TIME_SHARE)
    search.handover_nodes = NEVER if nodes is None else math.ceil(min(nodes, NEVER) * NODE_SHARE)


def finish(job: Job, so_far: Result) -> Result:
    """What `pvs` found, unless the solver does better."""
    # The solver's first bounds would be a step back from the depths already reported.
    progress, job.progress = job.progress, None
    result = solver.solve(job, so_far.algorithm)
    job.progress = progress
    if not (result.exact or (result.outcome == "win" and so_far.outcome != "win")):
        result = dataclasses.replace(so_far, nodes=result.nodes, seconds=result.seconds)
    result = dataclasses.replace(result, depth=min(result.depth, job.limits.depth or result.depth))
    if result.exact:
        job.report(result)
    return result
