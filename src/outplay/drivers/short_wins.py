"""Looks through every move for a win of the largest payoff within so many plies.

The window admits nothing else, so `hint_bounds` ends each line at that length and nothing is evaluated.
"""

from __future__ import annotations

import math

from outplay import contract
from outplay.algorithms.scores import INFINITE, WIN
from outplay.drivers import fixed_depth
from outplay.drivers.findings import Finding, estimate_score
from outplay.drivers.job import Job
from outplay.result import Result
from outplay.rules.node import MAX_PLIES

FEWEST_NODES = 500
"""Less than this is not worth a call."""


def look_for(job: Job, nodes: int) -> Result | None:
    """For `solve`, in a game that prunes when it searches, and so is probably too large to list."""
    if not (job.game.hint_reductions or job.game.hint_margin):
        return None
    job.use_table()
    win = ShortWins(job).within(MAX_PLIES, nodes)
    return None if win is None else job.result(win)


class ShortWins:
    def __init__(self, job: Job) -> None:
        self._job = job
        self.payoff = contract.bounds(job.start, job.player)[1]
        self.nodes = 0
        self.excluded = 0
        """There is no such win in this many plies or fewer."""

    def within(self, plies: int, nodes: int | None) -> Finding | None:
        """The quickest win, if one is found within the plies and the nodes. A later call goes on."""
        job, search = self._job, self._job.search
        if not math.isfinite(self.payoff) or (nodes is not None and nodes < FEWEST_NODES):
            return None
        before, style, first_move = search.nodes, (search.selective, search.exact_depth), search.first_move
        job.set_style(selective=False, exact_depth=False)
        job.limit_nodes(nodes)
        try:
            while self.excluded < min(plies, MAX_PLIES - 1):
                search.depth = min(self.excluded + 1 | 1, plies)  # most games are won on the winner's move
                too_slow = estimate_score(self.payoff) + WIN - search.depth - 1
                job.set_window(too_slow, INFINITE)
                if not fixed_depth.ask(job, True, is_shared=True):
                    break
                if job.score > too_slow:
                    found = job.scored(search.depth)
                    found.exact = True
                    return found
                self.excluded = search.depth
            return None
        finally:
            self.nodes += search.nodes - before
            search.first_move = first_move
            job.limit_nodes(None)
            job.set_style(*style)
