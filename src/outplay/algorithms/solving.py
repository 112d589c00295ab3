"""Chooses between the ways of solving a game."""

from __future__ import annotations

import contextlib
import dataclasses

from outplay.algorithms import choice
from outplay.algorithms.common.state import FoundCycle
from outplay.algorithms.expectation.driver import refuses_cycles
from outplay.algorithms.hosting.job import Job
from outplay.algorithms.hosting.signals import by_shape
from outplay.algorithms.pvs import driver as pvs
from outplay.algorithms.retrograde import driver as retrograde
from outplay.algorithms.retrograde.graph import GraphFull
from outplay.algorithms.solver import driver as solver
from outplay.errors import LimitError
from outplay.result import Result
from outplay.rules import hints
from outplay.rules.node import TooDeep

SHORT_PROOF_NODES = 300_000
SHORT_WIN_SHARE = 60


def solve(job: Job) -> Result:
    job.memory.reclaim_table()
    return by_shape(job, _solve)


def _solve(job: Job) -> Result:
    is_duel = job.shape.is_duel
    if job.is_finished:
        return job.final_result("solver" if is_duel else choice.usual_for(job.shape).name, is_duel)
    return _solve_duel(job) if is_duel else _solve_in_general(job)


def _solve_duel(job: Job) -> Result:
    """Depth first if the game allows it; else over the graph of positions; else by deepening."""
    if hints.is_endless(job.game):  # depth first would get lost
        return pvs.prove(job)
    try:
        return solver.solve(job)
    except (FoundCycle, TooDeep) as obstacle:
        has_cycle = isinstance(obstacle, FoundCycle)
    # A short proof may lie beside endless lines. If there is only one long line, this soon meets the limit.
    nodes = SHORT_PROOF_NODES if job.session.compiled else SHORT_PROOF_NODES // 20
    so_far = None
    with contextlib.suppress(*[TooDeep] * has_cycle):
        so_far = pvs.prove(job, nodes)
        if so_far.exact or job.is_spent:
            return so_far
        if win := pvs.short_win(job, SHORT_WIN_SHARE * nodes):
            return win
    if job.game.hint_repetition:
        with contextlib.suppress(GraphFull):
            result = (retrograde.solve_by_keys(job) if job.hides_past else None) or retrograde.solve(job)
            if result.exact or so_far is None:
                return result
            return dataclasses.replace(so_far, nodes=result.nodes, seconds=result.seconds)
    return pvs.prove(job)


def _solve_in_general(job: Job) -> Result:
    depth_first = choice.usual_for(job.shape).solve
    assert depth_first is not None
    try:
        return depth_first(job)
    except (FoundCycle, TooDeep):
        if not refuses_cycles(job) or not job.game.hint_repetition:
            raise
    try:
        return retrograde.solve(job)
    except GraphFull:
        raise LimitError(
            f"{type(job.game).__name__} has cycles or very long lines, and more positions than fit "
            f"in the limit of {retrograde.MEMORY_LIMIT >> 20:,} MB; search it with a time limit instead"
        ) from None
