"""Finds the manner that suits a game: an order by timing each on later positions, and `dfpn` by trying it."""

from __future__ import annotations

import contextlib
import dataclasses
import math
import random
from typing import NamedTuple

from outplay.algorithms.common.state import FoundCycle
from outplay.algorithms.hosting.job import Job, Request
from outplay.algorithms.hosting.memory import Memory
from outplay.algorithms.long_solves.manners import KERNELS, Attempt, Manner, open_to
from outplay.core.copying import duplicate
from outplay.core.limits import Limits
from outplay.game import Game
from outplay.result import Result
from outplay.rules import playouts
from outplay.rules.walk import TooDeep

GAMES, LONGEST_GAME, STAGES = 6, 200, 24
TABLE_BYTES = 32 << 20
HOPELESS, NOISE_SHARE = 3, 8
"""A manner drops out once it has taken so many times as long as the best, and a part of its time besides."""


class _Cost(NamedTuple):
    seconds: float = 0
    nodes: int = 0

    def at_scale(self) -> float:
        """An order that saves nodes saves ever more in a larger tree, while its price a node stays."""
        return self.seconds * math.sqrt(self.nodes + 1)


def best(job: Job, manners: list[Manner], seconds_each: float) -> Manner:
    memory, costs = Memory(TABLE_BYTES), dict.fromkeys(manners, _Cost())
    noise = seconds_each / NOISE_SHARE
    for positions in _stages(job.game):
        least = math.inf
        for manner in manners:
            allowed = min(HOPELESS * (least + noise), 2 * seconds_each)
            costs[manner] = _add_cost(job, memory, positions, manner, costs[manner], allowed)
            least = min(least, costs[manner].seconds)
        if least == math.inf:
            break
        hopeful = (each for each in manners if costs[each].seconds <= HOPELESS * (least + noise))
        manners = sorted(hopeful, key=lambda each: costs[each].at_scale())
        if len(manners) == 1 or least > seconds_each / 2:
            break
    return manners[0]


def by_proof_numbers(job: Job, nodes: int) -> Result | None:
    """`dfpn` can be 100 times as quick where one narrow line wins, which no later position would show."""
    job.compile(KERNELS["dfpn"])
    trial, manner = _trial(job, Memory(TABLE_BYTES), job.game, math.inf), open_to(job, "dfpn")[0]
    trial.most_threads, trial.beats = job.most_threads, job.progress is not None
    trial.progress = job.progress and (lambda _: job.report_if_due())
    with contextlib.suppress(TooDeep):
        (attempt := Attempt(trial, manner)).study(trial)
        result, goes_on = attempt.solve_within(trial, nodes)
        job.search.nodes += result.nodes
        if result.exact and not goes_on and not trial.is_spent:
            job.manner, job.search.has_repeated = manner, trial.search.has_repeated
            return dataclasses.replace(result, nodes=job.search.nodes, seconds=job.seconds)
    return None


def _trial(job: Job, memory: Memory, position: Game, seconds: float) -> Job:
    memory.heed(job.memory.stop_flag)
    memory.table.clear()
    left = min(seconds, math.inf if job.limits.time is None else job.limits.time - job.seconds)
    trial = Job(memory, position, Request(Limits(time=None if left == math.inf else max(left, 0))))
    trial.network, trial.tablebase, trial.stakes = job.network, job.tablebase, job.stakes
    return trial


def _stages(game: Game) -> list[list[Game]]:
    """Positions of random games, ever further from their ends."""
    pick = playouts.evenly(random.Random(0))
    lines = [
        [
            duplicate(position)
            for position, moves in playouts.playout(duplicate(game), pick, LONGEST_GAME)
            if moves
        ]
        for _ in range(GAMES)
    ]
    longest = max(map(len, lines))
    plies = range(longest * 3 // 4, 0, -max(longest // STAGES, 1))
    return [[line[ply] for line in lines if ply < len(line)] for ply in plies]


def _add_cost(
    job: Job, memory: Memory, positions: list[Game], manner: Manner, cost: _Cost, allowed: float
) -> _Cost:
    """Infinite if that comes to more seconds than are allowed."""
    for position in positions:
        if job.is_spent or cost.seconds >= allowed:
            return _Cost(math.inf)
        trial, result = _trial(job, memory, position, allowed - cost.seconds), None
        (attempt := Attempt(trial, manner)).wants_only_value = True
        attempt.study(trial, with_symmetries=False)
        with contextlib.suppress(FoundCycle, TooDeep):
            result = attempt.solve(trial)
        job.report_if_due()
        if result is None or (result.bounds is not None and result.bounds[0] < result.bounds[1]):
            return _Cost(math.inf)
        cost = _Cost(cost.seconds + result.seconds, cost.nodes + result.nodes)
    return cost
