"""Declares and drives `expectiminimax` and `paranoid`."""

from __future__ import annotations

import functools

from outplay.algorithms.declaration import Algorithm, any_shape
from outplay.algorithms.expectation import driver as expectation
from outplay.algorithms.expectiminimax import entry
from outplay.algorithms.expectiminimax.state import ExpectiminimaxSearch
from outplay.algorithms.hosting import looking_ahead
from outplay.algorithms.hosting.job import Job, Kernel
from outplay.algorithms.textbook import driver as textbook
from outplay.result import Result

KERNEL = Kernel(entry.run, ExpectiminimaxSearch, entry.run_recorded)


def search(name: str, job: Job) -> Result:
    is_plain = job.conventions.plain
    never_cuts = is_plain and name == "expectiminimax"
    if job.shape.is_duel:  # then it is a textbook search, which ranks wins above estimates
        return textbook.search(
            name, textbook.MINIMAX if never_cuts else textbook.ALPHABETA, job, not is_plain
        )
    looking_ahead.take_level(job)

    def drive(search: ExpectiminimaxSearch) -> Result:
        search.is_paranoid, search.never_cuts = not job.shape.has_one_value, never_cuts
        search.goes_once |= is_plain and job.limits.only_depth and job.level is None
        return expectation.search(job, search)

    return job.run(name, KERNEL, drive, job.shape.chance, job.shape.draws)


def solve(job: Job) -> Result:
    return job.run(
        "expectiminimax", KERNEL, functools.partial(expectation.solve, job), job.shape.chance, job.shape.draws
    )


ALGORITHM = Algorithm(
    "expectiminimax",
    functools.partial(search, "expectiminimax"),
    suits=lambda shape: shape.has_one_value,
    is_usual_for=lambda shape: shape.has_one_value and shape.chance,
    solve=solve,
    has_plain_form=True,
)
PARANOID = Algorithm("paranoid", functools.partial(search, "paranoid"), any_shape, has_plain_form=True)
