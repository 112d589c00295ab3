"""The best few moves of a position, each with its own value and line."""

from __future__ import annotations

import ctypes
import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

from outplay.algorithms import pvs
from outplay.compiler.structs import point
from outplay.drivers import deepening, fixed_depth, selective
from outplay.drivers.findings import Finding
from outplay.drivers.job import Job
from outplay.drivers.limits import Limits, check_threads
from outplay.drivers.short_wins import ShortWins
from outplay.engine import Engine
from outplay.errors import ArgumentError
from outplay.game import Game
from outplay.result import Result
from outplay.rules.node import MAX_PLIES, Source
from outplay.stacks import roomy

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
    single = None if on_progress is None else lambda result: on_progress([result])
    with engine._running(game):
        job = Job(engine._memory, game, limits, single)
        job.most_threads = check_threads(threads)
        if job.is_finished:
            return [job.final_result("pvs", True)]

        def drive(job: Job) -> list[Result]:
            allowed = [index for index, move in enumerate(job.moves) if among is None or move in among]
            if not allowed:
                raise ArgumentError("none of the moves to consider is legal")
            job.use_table()
            lines = _Lines(job, allowed)
            if win_within is not None:
                return [job.result(lines.win(win_within))]
            if min(count, len(allowed)) == 1:
                return [job.result(lines.best())]
            return lines.several(min(count, len(allowed)), on_progress)

        return job.run("pvs", pvs.run, drive)


class _Lines:
    def __init__(self, job: Job, allowed: list[int]) -> None:
        self._job, self._allowed = job, allowed
        self._skipped = (ctypes.c_uint8 * len(job.moves))()
        point(job.search, "skipped", ctypes.addressof(self._skipped))
        self._consider(allowed)

    def _consider(self, moves: list[int]) -> None:
        wanted = set(moves)
        self._skipped[:] = [index not in wanted for index in range(len(self._skipped))]
        self._job.search.skipping = len(wanted) < len(self._skipped)

    def _guess(self) -> Finding:
        return dataclasses.replace(self._job.guess(), steps=[(Source.LEGAL, self._allowed[0])])

    def best(self) -> Finding:
        found = selective.deepen(self._job)
        return found if found.steps[0][1] in self._allowed else self._guess()

    def win(self, plies: int) -> Finding:
        """The usual search finds most wins long before one of every move could, so the two take turns."""
        job, plies = self._job, min(plies, MAX_PLIES)
        selective.switch_on(job)
        short_wins, best = ShortWins(job), self._guess()
        for found in deepening.iterations(job):
            due = job.search.nodes - 2 * short_wins.nodes
            best = selective.settled(job, short_wins.within(plies, due) or found)
            job.report(best)
            if (best.outcome == "win" and (best.plies or 0) <= plies) or short_wins.excluded >= plies:
                break
            if found.exact and not job.search.selective:
                break
        return best

    def several(self, count: int, on_progress: Progress | None) -> list[Result]:
        """At each depth, the best move; then the best of the others; and so on."""
        job = self._job
        selective.switch_on(job)
        recent: list[list[Finding]] = []
        for depth in fixed_depth.depths(job):
            found: list[Finding] = []
            while len(found) < count:
                taken = {finding.steps[0][1] for finding in found}
                self._consider([move for move in self._allowed if move not in taken])
                line = deepening.search_to(job, depth, [lines[len(found)] for lines in recent])
                if line is None or not job.depth_was_finished:
                    return self._results(recent[-1] if recent else found or [self._guess()])
                found.append(line)
            recent = [*recent[1 - deepening.RECENT_DEPTHS :], sorted(found, key=_worth, reverse=True)]
            if on_progress is not None:
                on_progress(self._results(recent[-1]))
            if all(finding.exact for finding in found):
                break
        return self._results(recent[-1] if recent else [self._guess()])

    def _results(self, findings: list[Finding]) -> list[Result]:
        return [self._job.result(selective.settled(self._job, finding)) for finding in findings]


def _worth(finding: Finding) -> tuple[int, float, int]:
    side = {"win": 1, "loss": -1}.get(finding.outcome or "", 0)
    return side, finding.value, -side * (finding.plies or 0)
