"""Spreads one solve over Dask workers.

Each works from the root, a slice of time at once, as a thread would. In between it hears of the others'
proofs, and of their lines, which it keeps away from where every move must be refuted. The first to finish
has the answer. Nothing is ever left to another for good, so a worker that dies costs only time.
"""

from __future__ import annotations

import contextlib
import ctypes
import dataclasses
import functools
import itertools
import math
import secrets
import time
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from outplay.algorithms.common.budget import NEVER
from outplay.algorithms.common.state import FoundCycle
from outplay.algorithms.hosting.job import Job, Request
from outplay.algorithms.hosting.memory import Memory
from outplay.algorithms.long_solves import outlook
from outplay.algorithms.long_solves.checkpoints import Checkpoint, Noted
from outplay.algorithms.long_solves.journal import Fact, Journal
from outplay.algorithms.long_solves.manners import Manner
from outplay.algorithms.solver import notes
from outplay.algorithms.solver.state import MARKS, SolverSearch
from outplay.cluster import Cluster
from outplay.compiler.types.structs import address_in
from outplay.core.limits import Limits
from outplay.core.stacks import roomy
from outplay.game import Game
from outplay.result import Result
from outplay.rules.walk import TooDeep

SLICE_SECONDS = 0.1
LEAST_PASSED = 1 << 10
"""A proof is passed on if it took so much work for each worker that must read it."""
NEWS_SECONDS = 3
"""For which a proof is passed on even if another has used it up, and a silent worker's line is respected."""


class Order(NamedTuple):
    facts: list[Fact]
    lines: dict[int, list[Fact]]
    """By the worker. Where two are on one line, the one with the lower number stays."""
    light: bytes
    """The lesser proofs that the worker which reported last has yet to hear. No journal keeps them."""


class Report(NamedTuple):
    worker: int
    news: list[Fact]
    light: bytes
    line: list[Fact]
    """Only its moves that must all be refuted."""
    nodes: int
    bounds: tuple[float, float]
    remaining: float | None
    is_last: bool


class _Shift(Noted):
    shared: list[Fact] = []
    seats, seat = 1, 0

    def prepare(self, job: Job, search: SolverSearch) -> None:
        ctypes.memset(address_in(search, "marks"), 0, 8 * MARKS)
        super().prepare(job, search)
        search.seats, search.seat = self.seats, self.seat
        # The slice begins only now, or slow rules might spend it all on reading the news.
        search.deadline = time.perf_counter_ns() + int(1e9 * max(SLICE_SECONDS, 4 * job.seconds))

    def attend(self, job: Job, search: SolverSearch) -> float | None:
        remaining = super().attend(job, search)
        if self.is_testing(search):
            levels = outlook.levels(job, search)
            losing = outlook.loser(levels)
            pairs = zip(self.line, levels, strict=False)
            self.shared = [fact._replace(kind=notes.BUSY) for fact, level in pairs if level.player == losing]
        return remaining


class Station:
    def __init__(self, game: Game, manner: Manner, table_bytes: int) -> None:
        self._game, self._memory, self._number = game, Memory(table_bytes), secrets.randbits(62)
        job = self._job()
        self._shift = _Shift(job, manner)
        self._shift.wants_only_value = True
        self._shift.study(job)

    def _job(self) -> Job:
        return Job(self._memory, self._game, Request(Limits(time=SLICE_SECONDS)))

    @roomy
    def __call__(self, order: Order) -> Report:
        shift, job = self._shift, self._job()
        own = {fact.line for fact in shift.line}
        shift.given = shift.journal.add(order.facts) + [
            fact
            for worker, line in order.lines.items()
            for fact in line
            if worker < self._number or (worker > self._number and fact.line not in own)
        ]
        crew = sorted({*order.lines, self._number})
        shift.seats, shift.seat = len(crew), crew.index(self._number)
        shift.heard, shift.least_passed = order.light, LEAST_PASSED * (len(crew) - 1) or NEVER
        try:
            result = shift.solve(job)
        except (FoundCycle, TooDeep):  # the client will meet it too
            return Report(self._number, [], b"", [], 0, (-math.inf, math.inf), None, True)
        low, high = result.bounds or (result.value, result.value)
        news = shift.news, b"".join(shift.exchange.light), shift.shared
        return Report(self._number, *news, result.nodes, (low, high), result.remaining, low >= high)

    def close(self) -> None:
        pass


class _Post:
    """What the workers have lately reported."""

    def __init__(self, journal: Journal) -> None:
        self._journal, self._recent = journal, deque[tuple[float, Report]]()

    def take(self, report: Report) -> None:
        self._recent.append((time.monotonic(), report._replace(news=self._journal.add(report.news))))
        while self._recent[0][0] < time.monotonic() - NEWS_SECONDS:
            self._recent.popleft()

    @property
    def lines(self) -> dict[int, list[Fact]]:
        return {report.worker: report.line for _, report in self._recent}

    def orders(self) -> Iterator[Order]:
        while True:
            reports = [report for _, report in reversed(self._recent)]
            facts = {*self._journal.frontier(), *(fact for report in reports for fact in report.news)}
            unheard = itertools.takewhile(functools.partial(_are_colleagues, *reports[:1]), reports[1:])
            yield Order(list(facts), self.lines, b"".join(report.light for report in unheard))


def _are_colleagues(one: Report, other: Report) -> bool:
    return one.worker != other.worker


def share(
    job: Job, attempt: Noted, cluster: Cluster, so_far: Result, checkpoint: Checkpoint | None
) -> Result:
    """Until the attempt's journal proves the value, or the time is up."""
    post, table_bytes = _Post(attempt.journal), job.memory.long_solve_size(cluster.workers or 1)
    station = functools.partial(Station, job.game, attempt.manner, table_bytes)
    with contextlib.closing(cluster.run(station, post.orders(), is_urgent=True)) as reports:
        for report in reports:
            post.take(report)
            job.search.nodes += report.nodes
            low, high = so_far.bounds or report.bounds
            so_far = dataclasses.replace(
                so_far,
                bounds=(max(low, report.bounds[0]), min(high, report.bounds[1])),
                remaining=report.remaining and report.remaining / len(post.lines),
                nodes=job.search.nodes,
                seconds=job.seconds,
            )
            if report.is_last or job.is_spent:
                break
            job.report_if_due(so_far)
            if checkpoint is not None:
                checkpoint.save_if_due()
    attempt.given, attempt.line = attempt.journal.facts(), []
    return so_far
