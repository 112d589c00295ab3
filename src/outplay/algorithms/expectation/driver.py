"""Drives a search of expected values."""

from __future__ import annotations

from outplay.algorithms.expectation import whole
from outplay.algorithms.expectation.state import ExpectationSearch
from outplay.algorithms.hosting import looking_ahead
from outplay.algorithms.hosting.job import Job
from outplay.result import Result


def search(job: Job, search: ExpectationSearch) -> Result:
    # Rivals have no value for each position, so their proofs too depend on the line.
    is_plain = not job.shape.chance and (job.limits.only_depth or not job.shape.has_one_value)
    looking_ahead.use_table(job, search, is_plain)
    return looking_ahead.answer(job, search)


def refuses_cycles(job: Job) -> bool:
    """Rivals without chance have no value for each position, so their repetitions are judged line by line."""
    return job.shape.chance or job.shape.has_one_value


def solve(job: Job, search: ExpectationSearch) -> Result:
    """Raises `FoundCycle` or `TooDeep` for a game that cannot be solved depth first."""
    job.use_table(search)
    return looking_ahead.answer(job, search, whole.SOLVE if refuses_cycles(job) else whole.SOLVE_LINE_BY_LINE)
