"""A search with `model=`: `puct` under its guidance, or another algorithm with its value for `evaluate`."""

from __future__ import annotations

import contextlib
import functools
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
from outplay.models.model import DEEP, GUIDED, SELECTIVE, UNUSED, Model, load_model
from outplay.models.quantising import Seer
from outplay.models.version_1 import Guide
from outplay.result import Result
from outplay.rules import contract
from outplay.rules.walk import FoundDraw

MARGIN = 0.12
"""For a selective search, as a share of a sure win."""
LEAST_CHECKING_SECONDS = 0.05
"""Enough to replay all of a usual model's sample games, which is done once."""


def search(new_job: Callable[[Game], Job], game: Game, model: Any, request: Request) -> Result:
    began, name, limits = time.perf_counter(), request.algorithm, request.limits
    model = opened(model)
    if not isinstance(model, Model) and not callable(model):
        raise ArgumentError(f"model must be the folder of a training run or a callable, not {model!r:.60}")
    guided = choice.guided_by_model()
    if contract.is_hidden(game):
        raise ArgumentError(f"{type(game).__name__} has hidden information, which a model would see")
    if name != "auto" and not choice.BY_NAME[name].takes_model:
        raise ArgumentError(
            f"{name} plays games out and takes no model; {guided.name} is the same search with one"
        )
    seconds = math.inf if limits.time is None else max(limits.time / 2, LEAST_CHECKING_SECONDS)
    use = DEEP if request.conventions.plain else use_of(model, game, name, limits.depth)
    if isinstance(model, Model):
        model.encoding.check(game, seconds)
    elif use != GUIDED:
        raise ArgumentError(
            f"a callable can guide only {guided.name}; {name} needs a model from `outplay train`"
        )
    if use != GUIDED:
        job = new_job(game if use == UNUSED else evaluated(model.encoding, game, use == SELECTIVE))
        job.network = None if use == UNUSED else model.ordering_seer if limits.depth is None else model.seer
        job.limits = _remaining(limits, began)
        return choice.search(job)

    if isinstance(model, Model):
        encoding, evaluator = model.encoding, model.guide
    else:
        encoding, evaluator = _encoding_for(model, game), model
        encoding.identity.check(game)
    job, algorithm = new_job(encoding.observed(game)), choice.BY_NAME.get(name, guided)
    if job.is_finished:
        return job.final_result(algorithm.name, encoding.is_duel)
    job.limits = Limits(time=DEFAULT_SECONDS) if limits == Limits() else _remaining(limits, began)
    job.guide, job.network = (encoding, evaluator), model.seer if evaluator is None else _blank(encoding)
    with blas.one_thread() if isinstance(evaluator, Guide) else contextlib.nullcontext():
        try:
            return explained(job, algorithm.search)
        except FoundDraw:
            raise ArgumentError(
                f"{type(game).__name__} draws at random in play, which {algorithm.name} cannot follow"
            ) from None


def opened(model: Any) -> Any:
    return load_model(model) if isinstance(model, str | os.PathLike) else model


def use_of(model: Any, game: Game, algorithm: str, depth: int | None) -> str:
    """One of a model's `CHOICES`."""
    if algorithm != "auto" and choice.BY_NAME[algorithm].needs_model:
        return GUIDED
    if not isinstance(model, Model):
        return GUIDED if algorithm == "auto" else DEEP
    if depth is not None:
        return DEEP
    if algorithm == "auto":
        return model.choice(game)
    return SELECTIVE if algorithm == "pvs" else DEEP


def evaluated(encoding: Encoding, game: Game, is_selective: bool) -> Game:
    """A copy of the game for a search in which a network stands in for `evaluate`."""
    position: Any = encoding.observed(game)
    if encoding.unit:
        return position  # type: ignore[no-any-return]
    # The author's margin is in the units of their own estimates.
    position.hint_margin = float(MARGIN * encoding.scale) if is_selective else 0
    if is_selective:
        position.hint_reductions = True
    return position  # type: ignore[no-any-return]


_blank = functools.lru_cache(maxsize=4)(Seer)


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
