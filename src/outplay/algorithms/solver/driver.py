"""Drives the solver, and reads what it has shown."""

from __future__ import annotations

import dataclasses
from typing import Any

from outplay.algorithms.common.state import NO_MOVE
from outplay.algorithms.hosting.findings import Finding, forced_length, outcome_of, steps_of
from outplay.algorithms.hosting.job import Job, Kernel
from outplay.algorithms.solver import narrowing
from outplay.algorithms.solver.state import ONE_TEST, SolverSearch
from outplay.core import notation
from outplay.result import Outcome, Result
from outplay.rules import contract
from outplay.rules.workspace import Steps

KERNEL = Kernel(narrowing.run, SolverSearch)
QUICKEST_WIN_NODES = 100_000
CORNER_WORK = 40
STARTING_NODES = 8000
"""A solve this short repays neither more threads nor more than a little of the table."""


class Escort:
    """What goes with a solve that a user asked for. One that `pvs` hands over has none."""

    kernel: Kernel[Any] = KERNEL

    def prepare(self, job: Job, search: SolverSearch) -> None:
        pass

    def attend(self, job: Job, search: SolverSearch) -> float | None:
        """Twice a second, and at the end. Gives the seconds that the current test may yet take."""
        return None


_ALONE = Escort()


def solve(job: Job, name: str = "solver", escort: Escort = _ALONE) -> Result:
    """The usual kernel raises `FoundCycle` or `TooDeep` for a game that cannot be solved depth first."""

    def drive(search: SolverSearch) -> Result:
        def report(remaining: float | None = None) -> None:
            if job.progress is not None:
                so_far = _so_far(job, search)
                job.report(dataclasses.replace(so_far, nodes=job.nodes_so_far(), remaining=remaining))

        _prepare(job, search, escort)
        job.call(report=report, beat=lambda: report(escort.attend(job, search)))
        remaining, line = escort.attend(job, search), job.steps()
        if search.low >= search.high and (line or search.kept_step != NO_MOVE or search.has_repeated):
            return job.result(_answer(job, search, line))
        so_far = _so_far(job, search)
        return so_far if remaining is None else dataclasses.replace(so_far, remaining=remaining)

    return job.run(name, escort.kernel, drive)


def move_reaching(job: Job, threshold: float, escort: Escort) -> Result:
    """If it is `exact`, its move keeps the viewpoint at or over the threshold, or for the other, under it."""

    def drive(search: SolverSearch) -> Result:
        _prepare(job, search, escort)
        search.threshold = threshold
        job.call(ONE_TEST)
        return dataclasses.replace(
            job.result(Finding(job.steps(), 0, values=(0, 0))), exact=bool(job.steps())
        )

    return job.run("solver", escort.kernel, drive)


def _prepare(job: Job, search: SolverSearch, escort: Escort) -> None:
    job.use_table(search)
    search.quickest_win_nodes, search.nodes_alone = QUICKEST_WIN_NODES, STARTING_NODES
    # Through the bridge a node costs far more than a read from memory, so no proof is risked to save one.
    if job.session.compiled:
        search.corner_work = CORNER_WORK
        search.starting_nodes = 0 if search.has_old_entries else STARTING_NODES
    escort.prepare(job, search)


def _so_far(job: Job, search: SolverSearch) -> Result:
    return dataclasses.replace(job.result(_unfinished(job, search)), bounds=(search.low, search.high))


def _kept(search: SolverSearch) -> Steps:
    return [] if search.kept_step == NO_MOVE else steps_of([search.kept_step])


def _answer(job: Job, search: SolverSearch, line: Steps) -> Finding:
    value, is_complete = search.low, search.is_line_complete
    finding = Finding(
        line or _kept(search) or job.guess().steps, value, max(search.deepest, len(line)), exact=True
    )
    is_played_out = is_complete and not contract.overrides(job.game, "hint_drawn")
    # Following a line to its end leaves the last position's payoff as the bound.
    is_borne_out = is_played_out and search.bound == value and job.stakes.total == 0
    if is_borne_out and (moves := job.session.walked(line)):
        finding.moves, finding.outcome = moves, outcome_of(value, -value)
        finding.values = (0.0 - value, value + 0.0) if job.player else (value + 0.0, 0.0 - value)
    else:
        finding.outcome = _outcome_of_line(job, line) if is_complete else _outcome(job, value, value)
    if is_complete:
        is_timed = search.is_line_quickest or job.game.hint_timed_payoffs
        finding.plies = forced_length(line, finding.outcome, len(line) if is_timed else None)
    return finding


def _outcome(job: Job, low: float, high: float) -> Outcome | None:
    """Bounds alone can prove a value before any finished game has shown what an even one is."""
    if not job.search.has_met_sum and contract.overrides(job.game, "hint_bounds"):
        mirrored = contract.bounds(job.start, job.player)[0], contract.bounds(job.start, 1 - job.player)[1]
        if not job.stakes.fit(*mirrored):
            return None
    return job.stakes.outcome(low, high)


def _outcome_of_line(job: Job, line: Steps) -> Outcome:
    end = job.replay(line)[1]
    if notation.legal_moves(end):
        return "draw"  # by rule
    return outcome_of(contract.payoff(end, job.player), contract.payoff(end, 1 - job.player))


def _unfinished(job: Job, search: SolverSearch) -> Finding:
    guess, steps, low, high = job.guess(), _kept(search), search.low, search.high
    outcome = _outcome(job, low, high) if search.has_met_sum or not search.is_ranged else None
    if outcome != "loss" and not steps:
        outcome = None  # the hint may say more, but no move has been shown to keep it
    return Finding(steps or guess.steps, min(max(guess.value, low), high), search.deepest, False, outcome)
