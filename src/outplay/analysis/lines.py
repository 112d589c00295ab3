"""The best few moves of a position, each with its own value and line."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from outplay.algorithms.hosting.job import Job, Request
from outplay.algorithms.pvs import driver as pvs
from outplay.core.limits import Limits, check_threads
from outplay.core.stacks import on_own_thread, roomy
from outplay.engine import Engine, work_with
from outplay.errors import ArgumentError
from outplay.game import Game
from outplay.result import Result

Progress = Callable[[list[Result]], object]


@roomy
def best_lines(
    engine: Engine,
    game: Game,
    *,
    time: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    threads: int = 1,
    count: int = 1,
    among: Sequence[Any] | None = None,
    win_within: int | None = None,
    on_progress: Progress | None = None,
) -> list[Result]:
    """For two opposed players without chance, by `pvs`; best first. With no limit, it runs until stopped.

    `among` gives the moves to consider. With `win_within`, it ends once it has a win in that many plies or
    has shown that there is none. `on_progress` is called after each depth.
    """
    limits = Limits.checked(time, depth, nodes)
    if limits == Limits():
        limits = Limits(time=float("inf"))

    def report(results: list[Result]) -> None:
        if on_progress is not None:
            on_own_thread(on_progress, results)

    def work(job: Job) -> list[Result]:
        def allowed() -> list[int]:
            if indexes := [index for index, move in enumerate(job.moves) if among is None or move in among]:
                return indexes
            raise ArgumentError("none of the moves to consider is legal")

        if job.is_finished:
            return [job.final_result("pvs", True)]
        return pvs.best_lines(job, allowed, count, win_within, report if on_progress else None)

    return work_with(engine, game, Request(limits, threads=check_threads(threads)), None, work)
