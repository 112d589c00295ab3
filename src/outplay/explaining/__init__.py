"""`explain`: a search, recorded by the kernels that do the work."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from outplay import engine
from outplay.drivers import choice
from outplay.drivers.limits import Limits, check_threads, whole_number
from outplay.errors import ArgumentError
from outplay.explaining import account
from outplay.explaining.job import RecordedJob
from outplay.explaining.trace import DEFAULT_BUDGET, Trace
from outplay.game import Game
from outplay.result import Result

LARGEST_BUDGET = 100_000


def explain(
    game: Game,
    *,
    time: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    level: int | None = None,
    algorithm: str | None = None,
    threads: int = 1,
    seed: int | None = None,
    model: Any = None,
    on_progress: Callable[[Result], object] | None = None,
    budget: int | None = None,
) -> Trace:
    """Do what `search` does, and keep the tree. A written tree gets `alphabeta` unless told otherwise.

    A tree of more than `budget` nodes is summarised. By default each form has a budget that keeps it readable.
    """
    kept = DEFAULT_BUDGET if budget is None else whole_number("budget", budget, 1, LARGEST_BUDGET)
    if algorithm is None:
        algorithm = account.usual_algorithm(game) if level is None else "auto"
    limits = Limits.checked(time, depth, nodes)
    with engine._spare_engine() as spare, spare._running(game):
        job = RecordedJob(kept, spare._memory, game, limits, on_progress)
        result = choice.search(job, algorithm, level, seed)
        return Trace(account.gather(job, result, kept), is_budget_chosen=budget is not None)
