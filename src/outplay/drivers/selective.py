"""Drives `pvs` for a game that opts in to pruning.

Pruning can overlook a quiet or paradoxical win for a long time, so a small share of the nodes goes to a
search of every move that asks only whether there is a short one.
"""

from __future__ import annotations

import dataclasses
import math

from outplay import contract
from outplay.drivers import deepening
from outplay.drivers.findings import Finding
from outplay.drivers.job import Job
from outplay.drivers.short_wins import ShortWins
from outplay.errors import GameError
from outplay.game import Game

PROOF_SHARE = 0.08
TAXED_FIRST, SPARED = 80_000, 150_000
"""The first nodes pay for a win in three plies. The next are spared, since a quick search needs them more."""
SURE_PLIES = 5
"""Where depth is the only limit, a win within it and within this many plies is always found."""


def is_wanted(game: Game) -> bool:
    return bool(game.hint_reductions or game.hint_margin) or contract.overrides(game, "hint_null_move")


def switch_on(job: Job) -> None:
    """Make the job's searches selective, if its game opts in. It must have claimed the table."""
    game, search = job.game, job.search
    if not is_wanted(game):
        return
    search.margin = contract.as_number(game, "hint_margin", game.hint_margin or 0)
    if not 0 <= search.margin < math.inf:
        raise GameError(f"{type(game).__name__}.hint_margin must be a positive number, not {search.margin}")
    if job.has_empty_table:
        job.memory.forget_replies()
    job.set_style(selective=True, exact_depth=False)


def deepen(job: Job) -> Finding:
    switch_on(job)
    if not job.search.selective:
        return deepening.deepen(job)
    short_wins, best = ShortWins(job), None
    for found in deepening.iterations(job):
        best = (
            found
            if best is None or not _forgets_win(best, found)
            else dataclasses.replace(best, depth=found.depth)
        )
        finished = found.exact
        if not finished and not job.is_spent:
            quickest = _quickest_win(job, short_wins, best)
            finished = quickest is not None
            best = quickest or best
        best = settled(job, best)
        job.report(best)
        if finished or _has_seen_enough(best):
            break
    return best or job.guess()


def _quickest_win(job: Job, short_wins: ShortWins, best: Finding) -> Finding | None:
    """The best that there can be, if the nodes that are due show it."""
    if job.limits.only_depth and (win := short_wins.within(min(best.depth, SURE_PLIES), None)):
        return dataclasses.replace(win, depth=max(win.depth, best.depth))
    claimed = best.plies if best.outcome == "win" and best.value == short_wins.payoff else None
    nodes = job.search.nodes
    taxed = nodes if claimed else max(min(nodes, TAXED_FIRST), nodes - SPARED)
    due = int((0.5 if claimed else PROOF_SHARE) * taxed) - short_wins.nodes
    if win := short_wins.within(claimed - 1 if claimed else best.depth, due):
        return dataclasses.replace(win, depth=max(win.depth, best.depth))
    return best if claimed and short_wins.excluded >= claimed - 1 else None


def _forgets_win(earlier: Finding, later: Finding) -> bool:
    """A win is a proof, and stands even if a later depth prunes it."""
    if earlier.outcome != "win" or later.outcome != "win":
        return earlier.outcome == "win"
    return (later.value, earlier.plies or 0) < (earlier.value, later.plies or 0)


def _has_seen_enough(best: Finding) -> bool:
    """A search far deeper than a win or a loss is unlikely to change its length."""
    return best.exact and best.plies is not None and best.depth >= 4 * best.plies + 16


def settled(job: Job, finding: Finding) -> Finding:
    """A win of the most that the game can pay is its exact value, and likewise a loss of the least."""
    if finding.outcome not in ("win", "loss"):
        return finding
    low, high = contract.bounds(job.start, job.player)
    extreme = finding.value == (high if finding.outcome == "win" else low)
    return dataclasses.replace(finding, exact=finding.exact or extreme)
