"""What the drivers of the depth-limited searches have in common."""

from __future__ import annotations

import random

from outplay.algorithms.common.budget import NEVER, WHOLE
from outplay.algorithms.common.deepening import DeepeningSearch
from outplay.algorithms.hosting.findings import finding_at
from outplay.algorithms.hosting.job import Job
from outplay.algorithms.hosting.levels import FULL_STRENGTH, LEVELS
from outplay.result import Result

DOUBTS = 48
"""The table's first answers, which a search that must match the plain tree does without: see `paths`."""


def take_level(job: Job) -> None:
    if job.level is not None:
        job.limits = job.limits.tightened(LEVELS[job.level].depth, LEVELS[job.level].nodes)


def put_question(job: Job, search: DeepeningSearch) -> None:
    depth = job.limits.depth
    search.most_depth = NEVER if depth is None else min(depth, NEVER - 1)
    search.has_only_depth, search.has_one_scale = job.limits.only_depth, bool(job.game.hint_one_scale)
    if job.conventions.plain:
        search.is_plain, search.is_strict, search.fails_hard, search.goes_leftwards, one_scale = (
            job.conventions
        )
        search.has_one_scale |= one_scale


def use_table(job: Job, search: DeepeningSearch, is_plain: bool) -> None:
    """For `search`. With `is_plain` the table answers only as the plain tree would, repetitions and all."""
    job.use_table(search)
    search.exact_depth = job.limits.only_depth or job.level not in FULL_STRENGTH
    search.minds_line, search.doubts = is_plain, DOUBTS
    if job.level is not None:
        search.blur, search.root_moves = LEVELS[job.level].blur, len(job.moves)
        search.dice = random.Random(job.seed).getrandbits(63)


def best_result(job: Job, search: DeepeningSearch) -> Result:
    return job.result(finding_at(search) or job.guess())


def answer(job: Job, search: DeepeningSearch, task: int = WHOLE) -> Result:
    put_question(job, search)
    job.call(task, lambda: job.report(best_result(job, search)))
    return best_result(job, search)
