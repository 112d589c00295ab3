"""`train`."""

from __future__ import annotations

import contextlib
import dataclasses
import importlib.util
import logging
import math
import os
import random
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from outplay.algorithms.pvs import own_model
from outplay.cluster import Cluster
from outplay.compiler.intrinsics.vectors import LANES
from outplay.core.interrupts import interruptible
from outplay.core.limits import check_threads, checked_minutes, whole_number
from outplay.core.stacks import roomy
from outplay.errors import ArgumentError, OutplayError
from outplay.game import Game
from outplay.learning import checkpoint as checkpoints
from outplay.learning.checkpoint import Checkpoint, Learner
from outplay.learning.history import Round
from outplay.learning.replay import Replay
from outplay.learning.rounds import Trainer
from outplay.learning.self_play import Setting, Station
from outplay.learning.style import Style
from outplay.models import model, networks
from outplay.models.survey import Survey
from outplay.rules.network import USUAL_WIDTH, WIDEST

DEFAULT_MINUTES = 10
DEFAULT_SIMULATIONS, MOST_SIMULATIONS = 32, 10_000
DEFAULT_DATA_MB = 512
PLOT_SECONDS = 20
LEAST_SURVEY_SECONDS = 5

log = logging.getLogger("outplay")


@interruptible
@roomy
def train(
    game: Game,
    out: str | os.PathLike[str],
    *,
    minutes: float | None = None,
    rounds: int | None = None,
    simulations: int | None = None,
    width: int = USUAL_WIDTH,
    seed: int | None = None,
    threads: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    data_mb: int = DEFAULT_DATA_MB,
    force: bool = False,
    on_progress: Callable[[Round], object] | None = None,
) -> Round:
    """Learn the game by self-play from this position, in the folder `out`, and give the last round's figures.

    It stops at the first limit reached, or after ten minutes. A folder that holds a run goes on from there.
    """
    began = time.monotonic()
    seconds = 60 * checked_minutes(DEFAULT_MINUTES if minutes is None and rounds is None else minutes)
    count = math.inf if rounds is None else whole_number("rounds", rounds, 1)
    simulations = DEFAULT_SIMULATIONS if simulations is None else simulations
    simulations = whole_number("simulations", simulations, 2, MOST_SIMULATIONS)
    seed = None if seed is None else whole_number("seed", seed, -(1 << 127))
    threads = None if threads is None else check_threads(threads)
    if (width := whole_number("width", width, LANES, WIDEST)) % LANES:
        raise ArgumentError(f"width must be a multiple of {LANES}, not {width}")
    data_mb = whole_number("data_mb", data_mb, 1)
    if not isinstance(out, str | os.PathLike) or not os.fspath(out).strip() or "\0" in str(out):
        raise ArgumentError(f"out must be the path of a folder, not {out!r}")
    cluster, folder = Cluster(workers, scheduler), Path(os.path.expanduser(out))
    if not importlib.util.find_spec("matplotlib"):
        raise OutplayError('training needs matplotlib, from the learn extra: pip install ".[learn]"')
    Style.check(game)
    survey = Survey.of(game, max(seconds / 10, LEAST_SURVEY_SECONDS))
    with checkpoints.claimed(folder):
        from outplay.learning import plot

        if not force and not plot.may_replace(folder):
            raise ArgumentError(
                f"cannot write {folder / plot.FILE}: it exists, and training did not draw it; "
                "choose another folder, or use --force"
            )
        checkpoint = _resumed(folder, game) or _new(survey, seed, simulations, width, seconds)
        checkpoint.seed = checkpoint.seed if seed is None else seed

        data = Replay(folder, checkpoint, data_mb << 20)
        with contextlib.closing(Trainer(survey, checkpoint, data, simulations, threads)) as trainer:
            _save(folder, checkpoint, with_model=True)
            with contextlib.closing(trainer.rounds(cluster, count, began, seconds)) as stream:
                try:
                    _follow(stream, folder, checkpoint, on_progress)
                except KeyboardInterrupt:
                    stream.close()
                    if trainer.judge_in_haste():
                        _save(folder, checkpoint, with_model=True)
                        if on_progress is not None:
                            on_progress(checkpoint.latest)
                    raise
    return checkpoint.latest


def _follow(
    rounds: Iterable[Round],
    folder: Path,
    checkpoint: Checkpoint,
    on_progress: Callable[[Round], object] | None,
) -> None:
    from outplay.learning import plot

    next_plot = 0.0
    for latest in rounds:
        _save(folder, checkpoint, with_model=latest.promoted or latest.verdict is not None)
        if latest.verdict is not None or (latest.score is not None and time.monotonic() > next_plot):
            plot.save(folder, checkpoint.best.encoding.identity.name, checkpoint.rounds)
            next_plot = time.monotonic() + PLOT_SECONDS
        if on_progress is not None:
            on_progress(latest)


def _save(folder: Path, checkpoint: Checkpoint, with_model: bool) -> None:
    """The checkpoint has the best weights too, so a model file that a kill left behind is renewed."""
    checkpoint.save(folder)
    if with_model:
        checkpoint.best.save(folder)


def _resumed(folder: Path, game: Game) -> Checkpoint | None:
    if os.path.lexists(folder / checkpoints.FILE):
        checkpoint = Checkpoint.load(folder)
        checkpoint.best.check(game)
        log.info(f"Resuming from round {checkpoint.latest.round}")
        return checkpoint
    if os.path.lexists(folder / model.FILE):
        best = model.load_model(folder)
        best.check(game)
        log.info(f"There is no checkpoint in {folder}, so training starts from its model")
        return Checkpoint(best, Learner.starting_from(best.weights), [], random.getrandbits(63))
    return None


def _new(survey: Survey, seed: int | None, simulations: int, width: int, seconds: float) -> Checkpoint:
    seed, columns = random.getrandbits(63) if seed is None else seed, survey.columns(may_turn=True)
    dice = np.random.default_rng(seed % (1 << 64))
    own = own_model.of(survey.start)
    if own is not None and own.weights["input.weight"].shape == (columns.size, width):
        encoding, weights = survey.encoding(dataclasses.replace(columns, unit=own.encoding.unit)), own.weights
    else:
        if survey.is_correctable:
            station = Station(Setting.of(survey, simulations, columns))
            unit = station.unit(int(dice.integers(1 << 62)), None if seconds == math.inf else seconds / 10)
            columns = dataclasses.replace(columns, unit=unit)
        encoding = survey.encoding(columns)
        weights = networks.random_weights(encoding, dice, width)
    return Checkpoint(model.Model(encoding, weights), Learner.starting_from(weights), [], seed)
