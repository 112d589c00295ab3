"""A search with `model=`: `puct` under its guidance, or another algorithm with its value for `evaluate`."""

from __future__ import annotations

import contextlib
import logging
import math
import os
import time
from collections.abc import Callable
from typing import Any

from outplay.algorithms import choice
from outplay.algorithms.hosting.job import Job, Request
from outplay.algorithms.hosting.signals import explained
from outplay.core.limits import DEFAULT_SECONDS, Limits
from outplay.errors import ArgumentError
from outplay.game import Game
from outplay.models import blas, identity, survey
from outplay.models.encodings import Encoding
from outplay.models.model import Model, load_model
from outplay.result import Result

LEAST_CHECKING_SECONDS = 0.05
"""Enough to replay all of a usual model's sample games, which is done once."""


def search(new_job: Callable[[Game], Job], game: Game, model: Any, request: Request) -> Result:
    began, name, limits = time.perf_counter(), request.algorithm, request.limits
    model = load_model(model) if isinstance(model, str | os.PathLike) else model
    if not isinstance(model, Model) and not callable(model):
        raise ArgumentError(f"model must be the folder of a training run or a callable, not {model!r:.60}")
    guided = choice.guided_by_model()
    if name != "auto" and not choice.BY_NAME[name].takes_model:
        raise ArgumentError(
            f"{name} plays games out and takes no model; {guided.name} is the same search with one"
        )
    seconds = math.inf if limits.time is None else max(limits.time / 2, LEAST_CHECKING_SECONDS)
    if not is_guided(model, name, limits.depth):
        if not isinstance(model, Model):
            raise ArgumentError(
                f"a callable can guide only {guided.name}; {name} needs a model from `outplay train`"
            )
        model.encoding.check(game, seconds)
        job = new_job(model.evaluating(game))
        job.limits = _remaining(limits, began)
        return choice.search(job)

    if isinstance(model, Model):
        encoding, evaluator = model.encoding, model.guide
        encoding.check(game, seconds)
    else:
        encoding, evaluator = _encoding_for(model, game), model
        encoding.identity.check(game)
    job, algorithm = new_job(encoding.observed(game)), choice.BY_NAME.get(name, guided)
    if job.is_finished:
        return job.final_result(algorithm.name, encoding.is_duel)
    job.limits = Limits(time=DEFAULT_SECONDS) if limits == Limits() else _remaining(limits, began)
    job.guide = encoding, evaluator
    with blas.one_thread() if isinstance(model, Model) else contextlib.nullcontext():
        return explained(job, algorithm.search)


def is_guided(model: Any, name: str, depth: int | None) -> bool:
    """Whether the model is to guide the search, rather than stand in for `evaluate`."""
    return (depth is None or callable(model)) if name == "auto" else choice.BY_NAME[name].needs_model


def _remaining(limits: Limits, began: float) -> Limits:
    """Reading and checking a model count against the time, but must leave some to search in."""
    if limits.time is None:
        return limits
    return limits._replace(time=max(limits.time - (time.perf_counter() - began), limits.time / 2))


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
