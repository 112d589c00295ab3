"""Drives the solver: narrows the value with null-window tests, then finds the line."""

from __future__ import annotations

import math

from outplay import contract
from outplay.algorithms.solver import NO_HORIZON
from outplay.drivers.job import Finding, Job, estimate_score
from outplay.result import Outcome, Result
from outplay.rules.workspace import Steps

QUICKEST_WIN_NODES = 100_000


def solve(job: Job) -> Result:
    job.use_table()
    search, game = job.search, job.session.replay([])[1]
    search.horizon, search.following = NO_HORIZON, False
    hinted = contract.overrides(game, "hint_bounds")
    low, high = contract.bounds(game, job.player) if hinted else (-math.inf, math.inf)
    steps: Steps = []
    while low < high:
        search.threshold = _next_threshold(low, high, game.draw_payoff)
        if not job.ask():
            return job.result(_unfinished(job, steps, low, high))
        if search.bound >= search.threshold:
            low, steps = search.bound, job.steps()
        else:
            high = search.bound
        if job.progress is not None and low < high:
            job.report(_unfinished(job, steps, low, high))
    value = min(low, high)
    line = (
        _quickest_line(job, value)
        if _outcome(job, value, value) != "draw" and (game.hint_repetition or not hinted)
        else None
    )
    if line is None:
        search.horizon = NO_HORIZON
        complete = _follow(job, value)
        line = job.steps() or steps
        if not line:
            return job.result(_unfinished(job, steps, low, high))
    else:
        complete = True
    outcome = _outcome(job, value, value, line if complete else None)
    plies = None if outcome == "draw" else len(line) if complete else search.deepest
    return job.result(Finding(line, value, max(search.deepest, len(line)), True, outcome, plies))


def _next_threshold(low: float, high: float, draw: float) -> float:
    """Bisection where the value is bounded, and MTD(f) where it is not."""
    if math.isinf(low) and math.isinf(high):
        return math.nextafter(draw, math.inf)
    if math.isinf(high - low):
        return math.nextafter(low, math.inf) if math.isinf(high) else high
    # Tests far from a draw end soonest, so they come first.
    middle = low / 2 + high / 2
    outer = (low + draw) / 2 if middle <= draw else (high + draw) / 2
    if low < draw < high and abs(outer - draw) > abs(middle - draw):
        middle = outer
    return min(max(middle, math.nextafter(low, math.inf)), high)


def _outcome(job: Job, low: float, high: float, line: Steps | None = None) -> Outcome | None:
    total = job.search.payoff_sum
    even = total / 2 if math.isfinite(total) else job.game.draw_payoff
    if line is not None and low == high:
        end = job.session.replay(line)[1]
        if contract.listed(end, "moves"):
            return "draw"
        low = high = contract.payoff(end, job.player)
        even = contract.payoff(end, 1 - job.player)
    return "win" if low > even else "loss" if high < even else "draw" if low == high else None


def _unfinished(job: Job, steps: Steps, low: float, high: float) -> Finding:
    guess = job.guess()
    outcome = _outcome(job, low, high) if low < high or steps else None
    if outcome == "win" and not steps:
        outcome = None  # the hint says so, but no move has been shown to keep it
    plies = job.search.deepest if outcome in ("win", "loss") else None
    return Finding(
        steps or guess.steps, min(max(guess.value, low), high), job.search.deepest, False, outcome, plies
    )


def _follow(job: Job, value: float) -> bool:
    search = job.search
    search.tie, search.threshold, search.following = value, math.nextafter(value, math.inf), True
    return job.ask()


def _quickest_line(job: Job, value: float) -> Steps | None:
    """The line on which the winner hurries and the loser delays, if it costs little more to find."""
    search, winning = job.search, _outcome(job, value, value) == "win"
    search.tie, search.late_tie = value, math.nextafter(value, -math.inf if winning else math.inf)
    salt = search.salt
    search.salt ^= (
        (estimate_score(value) % ((1 << 61) - 1) * 2 + winning + 1) * 0x9E3779B97F4A7C15 % (1 << 63)
    )
    job.limit_nodes(max(QUICKEST_WIN_NODES, search.nodes // 4))
    try:
        too_few, enough = 0, None
        while enough is None or enough - too_few > 1:
            horizon = min(2 * too_few + 1, NO_HORIZON - 1) if enough is None else (too_few + enough) // 2
            search.horizon, search.threshold = horizon, max(search.tie, search.late_tie)
            if horizon == too_few or not job.ask():
                return None
            too_few, enough = (
                (too_few, horizon) if (search.bound >= search.threshold) == winning else (horizon, enough)
            )
        search.horizon = enough
        return job.steps() if _follow(job, value) else None
    finally:
        search.salt = salt
        job.limit_nodes(None)
