"""Drives the solver: narrows the value with null-window tests, then finds the line."""

from __future__ import annotations

import math

from outplay import contract, notation
from outplay.algorithms.solver import NO_HORIZON
from outplay.drivers.findings import Finding, estimate_score, forced_length, outcome_of
from outplay.drivers.job import Job
from outplay.result import Outcome, Result
from outplay.rules.workspace import Steps

QUICKEST_WIN_NODES = 100_000
CORNER_WORK = 40
STARTING_NODES = 8000
"""A solve this short repays neither more threads nor more than a little of the table."""
STRIDES = 16
"""A test is at most one part in this many of the first bounds' width from a bound."""
DEEPEST_GUESS = 9
TESTS_FROM_GUESS = 12
"""Each test steps on from the last bound. If so many have not found the value, the guess was a bad one."""


def solve(job: Job) -> Result:
    job.use_table()
    search, game = job.search, job.game
    search.horizon, search.following = NO_HORIZON, False
    # Through the bridge a node costs far more than a read from memory, so no proof is risked to save one.
    search.corner_work = CORNER_WORK if job.session.compiled else 0
    search.starting_nodes = STARTING_NODES if job.session.compiled and job.has_empty_table else 0
    low, high = contract.bounds(job.start, job.player)
    steps: Steps = []
    guess, tests, stride = _first_guess(job), 0, (high - low) / STRIDES
    while low < high:
        tests += 1
        if guess is None or tests > TESTS_FROM_GUESS:
            search.threshold = _next_threshold(low, high, job.stakes.draw, stride)
        else:
            search.threshold = min(max(guess, math.nextafter(low, math.inf)), high)
        if not _test(job):
            return job.result(_unfinished(job, steps, low, high))
        if search.bound >= search.threshold:
            low, steps = search.bound, job.steps()
        else:
            high = search.bound
        if job.progress is not None and low < high:
            job.report(_unfinished(job, steps, low, high))

    line, complete, is_quickest = _line(job, low)
    if not line and not steps:
        return job.result(_unfinished(job, steps, low, high))
    finding = Finding(line or steps, low, max(search.deepest, len(line)), exact=True)
    is_played_out = complete and not contract.overrides(game, "hint_drawn")
    # Following a line to its end leaves the last position's payoff as the bound.
    is_borne_out = is_played_out and search.bound == low and job.stakes.total == 0
    if is_borne_out and (moves := job.session.walked(line)):
        finding.moves, finding.outcome = moves, outcome_of(low, -low)
        finding.values = (0.0 - low, low + 0.0) if job.player else (low + 0.0, 0.0 - low)
    else:
        finding.outcome = _outcome_of_line(job, line) if complete else _outcome(job, low, low)
    if complete:
        is_timed = is_quickest or game.hint_timed_payoffs
        finding.plies = forced_length(line, finding.outcome, len(line) if is_timed else None)
    return job.result(finding)


def _test(job: Job) -> bool:
    if job.threads > 1 and job.search.nodes < STARTING_NODES:
        job.limit_nodes(STARTING_NODES - job.search.nodes)
        is_done = job.ask()
        job.limit_nodes(None)
        if is_done:
            return True
    return job.ask_together()


def _first_guess(job: Job) -> float | None:
    """A short search's estimate, for a game that says how far its end is."""
    search, guess = job.search, None
    if contract.overrides(job.game, "hint_remaining"):
        remaining = contract.as_number(job.start, "hint_remaining", job.start.hint_remaining())
        search.depth = int(max(1, min(remaining / 2 - 2, DEEPEST_GUESS)))
        if job.ask():
            guess = search.bound
    search.depth = 0
    return guess


def _next_threshold(low: float, high: float, draw: float, stride: float) -> float:
    """Where the value is bounded, close in on it from both ends. Where it is not, this is MTD(f)."""
    if math.isinf(low) and math.isinf(high):
        return math.nextafter(draw, math.inf)
    if math.isinf(high - low):
        return math.nextafter(low, math.inf) if math.isinf(high) else high
    # A bold claim is soon refuted, while a modest one is slow to prove and says little.
    if draw - 2 * stride <= low < draw < high <= draw + 2 * stride:  # no claim is bold any longer
        threshold = math.nextafter(max(high - stride, draw), math.inf)
    elif high - draw >= draw - low:
        threshold = math.nextafter(high - min(stride, (high - max(low, draw)) / 2), math.inf)
    else:
        threshold = low + min(stride, (min(high, draw) - low) / 2)
    return min(max(threshold, math.nextafter(low, math.inf)), high)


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


def _unfinished(job: Job, steps: Steps, low: float, high: float) -> Finding:
    guess, deepest = job.guess(), job.search.deepest
    outcome = _outcome(job, low, high)
    if outcome != "loss" and not steps:
        outcome = None  # the hint may say more, but no move has been shown to keep it
    return Finding(steps or guess.steps, min(max(guess.value, low), high), deepest, False, outcome)


def _line(job: Job, value: float) -> tuple[Steps, bool, bool]:
    """A line that keeps the value; whether there was time to follow it to the end; whether it is quickest."""
    game = job.game
    timed = game.hint_repetition or not contract.overrides(game, "hint_bounds")
    if timed and job.stakes.outcome(value, value) != "draw" and _follow_quickest(job, value):
        return job.steps(), True, True
    job.search.horizon = NO_HORIZON
    complete = _follow(job, value)
    return job.steps(), complete, False


def _follow(job: Job, value: float) -> bool:
    search = job.search
    search.tie, search.threshold, search.following = value, math.nextafter(value, math.inf), True
    return job.ask()


def _follow_quickest(job: Job, value: float) -> bool:
    """Find the line on which the winner hurries and the loser delays, if that costs little more."""
    search, winning = job.search, job.stakes.outcome(value, value) == "win"
    search.tie, search.late_tie = value, math.nextafter(value, -math.inf if winning else math.inf)
    salt = search.salt
    search.salt ^= (
        (estimate_score(value) % ((1 << 61) - 1) * 2 + winning + 1) * 0xD6E8FEB86659FD93 % (1 << 63)
    )
    job.limit_nodes(max(QUICKEST_WIN_NODES, search.nodes // 4))
    try:
        too_few, enough = 0, NO_HORIZON
        while enough - too_few > 1:
            # The horizon doubles until the win fits, and is then bisected.
            search.horizon = min(2 * too_few + 1, (too_few + enough) // 2)
            search.threshold = max(search.tie, search.late_tie)
            if not job.ask_together():
                return False
            if (search.bound >= search.threshold) == winning:
                enough = search.horizon
            else:
                too_few = search.horizon
        search.horizon = enough
        return _follow(job, value)
    finally:
        search.salt = salt
        job.limit_nodes(None)
