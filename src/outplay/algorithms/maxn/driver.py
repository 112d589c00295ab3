"""Declares and drives `maxn`."""

from __future__ import annotations

import functools

from outplay.algorithms.declaration import Algorithm, any_shape
from outplay.algorithms.expectation import driver as expectation
from outplay.algorithms.hosting import looking_ahead
from outplay.algorithms.hosting.job import Job, Kernel
from outplay.algorithms.maxn import entry
from outplay.algorithms.maxn.state import MaxnSearch
from outplay.algorithms.textbook import driver as textbook
from outplay.result import Result

KERNEL = Kernel(entry.run, MaxnSearch, entry.run_recorded, records_vectors=True)


def search(job: Job) -> Result:
    if job.shape.is_duel:  # then it is a textbook search, which ranks wins above estimates
        return textbook.search("maxn", textbook.MINIMAX, job, deepens=True)
    looking_ahead.take_level(job)

    def drive(search: MaxnSearch) -> Result:
        search.keeps_shortest = job.algorithm == "auto" and job.shape.players == 1 and not job.shape.chance
        return expectation.search(job, search)

    return job.run("maxn", KERNEL, drive, job.shape.chance, job.shape.draws)


def solve(job: Job) -> Result:
    return job.run(
        "maxn", KERNEL, functools.partial(expectation.solve, job), job.shape.chance, job.shape.draws
    )


ALGORITHM = Algorithm("maxn", search, any_shape, is_usual_for=any_shape, solve=solve)
