"""A search with `model=`: `puct` under its guidance, or another algorithm with its value for `evaluate`."""

from __future__ import annotations

import contextlib
import dataclasses
import logging
import math
import os
import time
from collections.abc import Callable
from typing import Any

from outplay.drivers import choice, levels, sampling
from outplay.drivers.job import Job
from outplay.drivers.limits import DEFAULT_SECONDS, Limits
from outplay.errors import ArgumentError
from outplay.game import Game
from outplay.learning import blas, guided, identity, survey
from outplay.learning.encodings import Encoding
from outplay.learning.model import Model, load_model
from outplay.result import Result

LEAST_CHECKING_SECONDS = 0.05
"""Enough to replay all of a usual model's sample games, which is done once."""
MOST_SIMULATIONS = (1 << 31) - 64
"""Visits are counted in 32 bits."""


def search(
    new_job: Callable[[Game], Job],
    game: Game,
    model: Any,
    algorithm: str,
    limits: Limits,
    level: int | None,
    seed: int | None,
) -> Result:
    began = time.perf_counter()
    model = load_model(model) if isinstance(model, str | os.PathLike) else model
    if not isinstance(model, Model) and not callable(model):
        raise ArgumentError(f"model must be the folder of a training run or a callable, not {model!r:.60}")
    if algorithm == "mcts":
        raise ArgumentError("mcts plays games out and takes no model; puct is the same search with one")
    seconds = math.inf if limits.time is None else max(limits.time / 2, LEAST_CHECKING_SECONDS)
    is_guided = algorithm == "puct" or (algorithm == "auto" and (limits.depth is None or callable(model)))
    if not is_guided:
        if not isinstance(model, Model):
            raise ArgumentError(
                f"a callable can guide only puct; {algorithm} needs a model from `outplay train`"
            )
        model.encoding.check(game, seconds)
        job = new_job(model.evaluating(game))
        job.limits = _remaining(limits, began)
        return choice.search(job, algorithm, level, seed)

    if isinstance(model, Model):
        encoding, evaluator = model.encoding, model.guide
        encoding.check(game, seconds)
    else:
        encoding, evaluator = _encoding_for(model, game), model
        encoding.identity.check(game)
    job = new_job(encoding.observed(game))
    if job.is_finished:
        return job.final_result("puct", encoding.is_duel)
    job.limits = Limits(time=DEFAULT_SECONDS) if limits == Limits() else _remaining(limits, began)
    job.limits = job.limits.tightened(None, levels.LEVELS[level or 10].simulations or MOST_SIMULATIONS)
    if limits.depth is not None:
        simulations = sampling.SIMULATIONS_AT_DEPTH_0 << min(limits.depth, 48) if limits.depth else 0
        job.limits = job.limits.tightened(None, simulations)
    with choice.explained(job), blas.one_thread() if isinstance(model, Model) else contextlib.nullcontext():
        return guided.search(job, encoding, evaluator, seed)


def _remaining(limits: Limits, began: float) -> Limits:
    """Reading and checking a model count against the time, but must leave some to search in."""
    if limits.time is None:
        return limits
    return dataclasses.replace(limits, time=max(limits.time - (time.perf_counter() - began), limits.time / 2))


def _encoding_for(evaluator: Any, game: Game) -> Encoding:
    if isinstance(given := getattr(evaluator, "encoding", None), Encoding):
        return given
    known = survey.from_the_start(type(game))
    if found := next((each for each in known if not each.identity.difference(game)), None):
        return found
    logging.getLogger("outplay").info("Surveying %s", type(game).__name__)
    known[:] = [_from_the_start(game), *known[: survey.ENCODINGS_KEPT - 1]]
    return known[0]


def _from_the_start(game: Game) -> Encoding:
    """Columns must mean the same in every position, so a new game is surveyed where one can be made."""
    for arguments in ({}, identity.arguments_of(game)):
        with contextlib.suppress(Exception):  # whatever its `__init__` makes of them
            found = survey.Survey.of(type(game)(**arguments)).columns()
            if not found.identity.difference(game):
                return found
    return survey.Survey.of(game).columns()
