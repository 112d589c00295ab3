"""The list of algorithms. It picks one for a game, and refuses one that would be unsound for it."""

from __future__ import annotations

import functools

from outplay.algorithms import blind
from outplay.algorithms.declaration import Algorithm
from outplay.algorithms.expectiminimax import driver as expectiminimax
from outplay.algorithms.hosting.job import Job
from outplay.algorithms.hosting.levels import FULL_STRENGTH
from outplay.algorithms.hosting.signals import by_shape
from outplay.algorithms.ismcts import driver as ismcts
from outplay.algorithms.maxn import driver as maxn
from outplay.algorithms.mcts import driver as mcts
from outplay.algorithms.puct import driver as puct
from outplay.algorithms.pvs import driver as pvs
from outplay.algorithms.textbook import driver as textbook
from outplay.core.limits import DEFAULT_SECONDS, NO_LIMITS, Limits
from outplay.errors import ArgumentError, suggestion
from outplay.result import Result
from outplay.rules import contract
from outplay.rules.shape import Shape

_LISTED = (
    *textbook.ALGORITHMS,
    pvs.ALGORITHM,
    expectiminimax.ALGORITHM,
    maxn.ALGORITHM,
    expectiminimax.PARANOID,
    mcts.ALGORITHM,
    ismcts.ALGORITHM,
    puct.ALGORITHM,
)
BY_NAME = {algorithm.name: algorithm for algorithm in _LISTED}
ALGORITHMS = ("auto", *BY_NAME)
_PLAIN_FORMS = [algorithm.name for algorithm in _LISTED if algorithm.has_plain_form]
_USUAL_PLAIN_FORMS = "alphabeta", "expectiminimax", "paranoid"


def check_algorithm(algorithm: str, is_plain: bool = False) -> None:
    if algorithm not in ALGORITHMS:
        raise ArgumentError(f"unknown algorithm {algorithm!r}. {suggestion(str(algorithm), ALGORITHMS)}")
    if is_plain and algorithm not in ("auto", *_PLAIN_FORMS):
        raise ArgumentError(f"{algorithm} takes no conventions; those that do are {', '.join(_PLAIN_FORMS)}")


@functools.cache
def usual_for(shape: Shape) -> Algorithm:
    return next(
        algorithm for algorithm in _LISTED if algorithm.is_usual_for(shape) and _is_sound(algorithm, shape)
    )


def _is_sound(algorithm: Algorithm, shape: Shape) -> bool:
    return algorithm.suits(shape) and (algorithm.keeps_secrets or not shape.hidden)


def guided_by_model() -> Algorithm:
    return next(algorithm for algorithm in _LISTED if algorithm.needs_model)


def search(job: Job) -> Result:
    """By `job.algorithm`, which may be `auto`."""
    named = BY_NAME.get(job.algorithm)
    needs_limit = (named is None or named.needs_limit) and not job.conventions.plain
    if job.limits == NO_LIMITS and (needs_limit or job.level is not None):
        job.limits = Limits(time=DEFAULT_SECONDS)
    return by_shape(job, _search)


def _search(job: Job) -> Result:
    game, shape, usual = job.game, job.shape, usual_for(job.shape)
    algorithm = BY_NAME.get(job.algorithm, usual)
    is_chosen = job.algorithm != "auto" or job.conventions.plain
    if job.algorithm == "auto" and is_chosen:
        algorithm = next(BY_NAME[name] for name in _USUAL_PLAIN_FORMS if BY_NAME[name].suits(shape))
    if not _is_sound(algorithm, shape):
        is_outnumbered = algorithm.has_plain_form and shape.players > 2 and not shape.hidden
        advice = usual.name + ", or paranoid for one maximiser against several minimisers" * is_outnumbered
        raise ArgumentError(
            f"{algorithm.name} is unsound for {type(game).__name__}, which {shape}; use {advice}"
        )
    is_open_ended = not is_chosen and job.limits.depth is None and not job.is_learnt
    if is_open_ended:
        algorithm = next(
            (each for each in _LISTED if each.is_asked_for_by(game) and _is_sound(each, shape)), usual
        )
    if job.is_finished:
        return job.final_result(algorithm.name, shape.is_duel)
    if algorithm.borrows_table:
        return algorithm.search(job)
    if is_open_ended and algorithm is usual and job.level in FULL_STRENGTH and _is_blind(job):
        return blind.prove_or_sample(job, algorithm)
    job.memory.reclaim_table()
    return algorithm.search(job)


def _is_blind(job: Job) -> bool:
    """Whether a search that stops short of the end learns nothing. Playouts seldom solve a puzzle."""
    return not contract.overrides(job.game, "evaluate") and (job.shape.players > 1 or job.shape.chance)
