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
    if job.shape.is_duel:  # then it is a textbook search, which ranks wins above estimates
        return textbook.search(name, textbook.ALPHABETA, job, deepens=True)
    looking_ahead.take_level(job)

    def drive(search: ExpectiminimaxSearch) -> Result:
        search.is_paranoid = not job.shape.has_one_value
        return expectation.search(job, search)

    return job.run(name, KERNEL, drive, job.shape.chance)


def solve(job: Job) -> Result:
    return job.run("expectiminimax", KERNEL, functools.partial(expectation.solve, job), job.shape.chance)


ALGORITHM = Algorithm(
    "expectiminimax",
    functools.partial(search, "expectiminimax"),
    suits=lambda shape: shape.has_one_value,
    is_usual_for=lambda shape: shape.has_one_value and shape.chance,
    solve=solve,
)
PARANOID = Algorithm("paranoid", functools.partial(search, "paranoid"), any_shape)
