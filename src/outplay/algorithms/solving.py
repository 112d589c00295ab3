"""Chooses between the ways of solving a game."""

from __future__ import annotations

import contextlib
import dataclasses

from outplay.algorithms import choice
from outplay.algorithms.cfr import driver as cfr
from outplay.algorithms.common.state import FoundCycle
from outplay.algorithms.expectation.driver import refuses_cycles
from outplay.algorithms.hosting.job import Job
from outplay.algorithms.hosting.signals import by_shape
from outplay.algorithms.long_solves import running
from outplay.algorithms.long_solves.running import Means
from outplay.algorithms.pvs import driver as pvs
from outplay.algorithms.retrograde import driver as retrograde
from outplay.algorithms.retrograde.graph import GraphFull
from outplay.errors import ArgumentError, LimitError, suggestion
from outplay.result import Result
from outplay.rules import hints
from outplay.rules.shape import Shape
from outplay.rules.walk import TooDeep

SHORT_PROOF_NODES = 300_000
SHORT_WIN_SHARE = 60
DEPTH_FIRST = ("solver", "dfpn")
METHODS = ("auto", *DEPTH_FIRST, "pvs", "retrograde", "expectiminimax", "maxn", "cfr")


def check_method(algorithm: str) -> None:
    if algorithm not in METHODS:
        raise ArgumentError(f"solve has no algorithm {algorithm!r}. {suggestion(str(algorithm), METHODS)}")


def solve(job: Job, means: Means = Means()) -> Result:  # noqa: B008
    job.memory.reclaim_table()
    job.beats = job.progress is not None or means.checkpoint is not None
    return by_shape(job, lambda job: _solve(job, means))


def _methods_for(shape: Shape) -> list[str]:
    if shape.hidden or shape.is_duel:
        return ["cfr"] if shape.hidden else [*DEPTH_FIRST, "pvs", "retrograde"]
    return [choice.usual_for(shape).name, *["retrograde"] * shape.has_one_value]


def _solve(job: Job, means: Means) -> Result:
    shape, name, methods = job.shape, type(job.game).__name__, _methods_for(job.shape)
    if job.algorithm not in ("auto", *methods):
        raise ArgumentError(f"{job.algorithm} cannot solve {name}; use {' or '.join(methods)}")
    if job.is_finished:
        return job.final_result("solver" if shape.is_duel else choice.usual_for(shape).name, shape.is_duel)
    if means != Means() and not (shape.is_duel and job.algorithm in ("auto", *DEPTH_FIRST)):
        raise ArgumentError(
            "a checkpoint and workers are for solver and dfpn, which need two opposed players and no luck"
        )
    if job.algorithm == "dfpn" and not means.cluster.is_here:
        raise ArgumentError("dfpn can use threads, but not workers")
    if job.algorithm == "retrograde":
        return _over_the_graph(job)
    if shape.hidden:
        return cfr.solve(job)
    return _solve_duel(job, means) if shape.is_duel else _solve_in_general(job)


def _solve_duel(job: Job, means: Means) -> Result:
    """Depth first if the game allows it; else over the graph of positions; else by deepening."""
    if job.algorithm in DEPTH_FIRST:
        try:
            return running.solve(job, job.algorithm, means)
        except FoundCycle:
            raise ArgumentError(
                f"{type(job.game).__name__} has cycles, which solver cannot follow; use dfpn"
            ) from None
    is_endless = hints.is_endless(job.game) and means == Means()  # where depth first would get lost
    if job.algorithm == "pvs" or is_endless:
        return pvs.prove(job)
    try:
        return running.solve(job, "solver", means, tries_dfpn=True)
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
    if means.checkpoint is None:
        return pvs.prove(job)
    return running.solve(job, "dfpn", Means(means.checkpoint))


def _solve_in_general(job: Job) -> Result:
    depth_first = choice.usual_for(job.shape).solve
    assert depth_first is not None
    try:
        return depth_first(job)
    except (FoundCycle, TooDeep):
        if not refuses_cycles(job) or not job.game.hint_repetition:
            raise
    return _over_the_graph(job)


def _over_the_graph(job: Job) -> Result:
    try:
        return retrograde.solve(job)
    except GraphFull:
        raise LimitError(
            f"{type(job.game).__name__} has cycles or very long lines, and more positions than fit "
            f"in the limit of {retrograde.MEMORY_LIMIT >> 20:,} MB; search it with a time limit instead"
        ) from None
