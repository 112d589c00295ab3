"""Turns what stops a kernel into an error for the caller, or into another try."""

from __future__ import annotations

import math
from collections.abc import Callable

from outplay.algorithms.common.state import MAX_PLAYERS, Inconstant, NotFinite
from outplay.algorithms.hosting import stakes
from outplay.algorithms.hosting.job import Answer, Job
from outplay.errors import GameError, LimitError
from outplay.result import Result
from outplay.rules.shape import shape_of
from outplay.rules.walk import MAX_MOVES, MAX_PLIES, FoundChance, FoundDraw, TooDeep, TooManyMoves

SHAPE_SHARE = 0.1
"""Of the time, for the playouts that look for chance."""


def explained(job: Job, work: Callable[[Job], Answer]) -> Answer:
    name = type(job.game).__name__
    try:
        return work(job)
    except TooDeep:
        raise LimitError(f"a line of {name} is longer than the limit of {MAX_PLIES:,} plies") from None
    except TooManyMoves:
        raise LimitError(
            f"{name} has more than {MAX_MOVES:,} moves along one line; does moves() end?"
        ) from None
    except NotFinite:
        raise GameError(
            f"{name} has an infinite payoff or estimate {job.session.place()}; "
            "with chance, or without exactly two opposed players, values must be finite"
        ) from None
    except Inconstant:
        raise GameError(
            f"{name}.moves() is not the same each time {job.session.place()}; `outplay check` can say why"
        ) from None


def by_shape(job: Job, work: Callable[[Job], Result]) -> Result:
    """Do the work for the game's shape, and again if chance turns up that a first look missed."""
    if job.game.players > MAX_PLAYERS:
        raise LimitError(f"a game can have up to {MAX_PLAYERS} players, not {job.game.players}")
    job.shape = shape_of(job.game, math.inf if job.limits.time is None else job.deadline(SHAPE_SHARE))
    limits, result = job.limits, None
    while result is None:
        try:
            result = explained(job, work)
        except (FoundChance, FoundDraw) as found:
            met = job.shape._replace(chance=True, draws=job.shape.draws or isinstance(found, FoundDraw))
            if met == job.shape:
                raise
            job.shape, job.limits = met, limits
    is_short_proof = (result.exact or result.outcome) and result.nodes <= 2 * stakes.NEAREST
    if (
        is_short_proof
        and not (job.is_finished or job.shape.hidden)
        and job.search.is_opposed
        and job.rules != job.memory.surveyed
    ):
        job.stakes.check_nearby(job.game, job.search.has_met_sum, lambda: job.is_spent)
        job.memory.surveyed = job.rules
    return result
