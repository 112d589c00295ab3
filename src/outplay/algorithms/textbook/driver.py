"""Declares and drives the textbook searches."""

from __future__ import annotations

import functools

from outplay.algorithms.declaration import Algorithm, duels
from outplay.algorithms.hosting import looking_ahead
from outplay.algorithms.hosting.job import Job, Kernel
from outplay.algorithms.textbook import entry
from outplay.algorithms.textbook.state import TextbookSearch
from outplay.result import Result

MINIMAX = Kernel(entry.minimax, TextbookSearch, entry.recorded_minimax)
NEGAMAX = Kernel(entry.negamax, TextbookSearch, entry.recorded_negamax, scores_for_the_mover=True)
ALPHABETA = Kernel(entry.alphabeta, TextbookSearch, entry.recorded_alphabeta)
REFINED = Kernel(entry.refined, TextbookSearch)


def search(name: str, kernel: Kernel[TextbookSearch], job: Job, deepens: bool = False) -> Result:
    """Under a time or node limit it must deepen all the same, to have something finished."""
    looking_ahead.take_level(job)

    def drive(search: TextbookSearch) -> Result:
        search.deepens = deepens or not job.limits.only_depth or job.limits.depth == 0
        return looking_ahead.answer(job, search)

    return job.run(name, kernel, drive)


ALGORITHMS = tuple(
    Algorithm(name, functools.partial(search, name, kernel), duels, needs_limit=False, has_plain_form=True)
    for name, kernel in (("minimax", MINIMAX), ("negamax", NEGAMAX), ("alphabeta", ALPHABETA))
)
