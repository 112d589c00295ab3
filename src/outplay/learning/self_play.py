"""Games of a network against itself or against another, as jobs that can be done anywhere."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass

import numpy as np

from outplay.algorithms import with_model
from outplay.algorithms.hosting.job import Job, Request
from outplay.algorithms.hosting.memory import Memory
from outplay.algorithms.practice import driver as practice
from outplay.algorithms.practice.driver import Spoils
from outplay.core.limits import Limits
from outplay.core.stacks import roomy
from outplay.learning import samples, targets
from outplay.learning.samples import Samples
from outplay.learning.style import Style
from outplay.models.encodings import Encoding
from outplay.models.networks import Weights
from outplay.models.quantising import Seer
from outplay.models.survey import Survey

LEAST_DEPTH, TREE_SHARE = 2, 0.2
ENDLESS_MARGIN = LARGEST_BASE = 1e30
MOST_MOVES_LEARNT = 400
HOPELESS = 1.3
"""In units of a model that corrects `evaluate`, which needs no lessons in how to finish a won game."""
CORRECTING_PATIENCE = 0.9
"""Such a model has little to learn from a search by the same `evaluate`, and much from how games went on.

For that reason it also gets no samples from inside the tree, which would drown the others.
"""
MEASURED_GAMES, MEASURED_SAMPLES = 500, 40_000
TABLE_BYTES, TREE_BYTES = 1 << 20, 64 << 20


@dataclass(frozen=True)
class Setting:
    """What all the games of a training run have in common."""

    style: Style
    encoding: Encoding
    widest: int
    steepness: float

    @staticmethod
    def of(survey: Survey, simulations: int, encoding: Encoding) -> Setting:
        style = Style.of(survey, simulations, may_guide=True)
        return Setting(style, encoding, survey.widest, survey.steepness if survey.shape.is_duel else 0.0)


@dataclass(frozen=True)
class Order:
    weights: Weights | None
    """None has the author's `evaluate` play."""
    seed: int
    seconds: float | None
    samples: int = 0
    """For self-play: no new game is begun after this many."""
    challenger: Weights | None = None
    pairs: int = 0
    """For a match: the pairs of games."""


@dataclass
class Harvest:
    samples: Samples | None
    scores: list[float]
    """For each pair of a match's games that was finished, the challenger's share."""
    games: int
    seconds: float
    compiled: bool


class Station:
    def __init__(self, setting: Setting) -> None:
        self._style, self._encoding = style, encoding = setting.style, setting.encoding
        self._widest = min(setting.widest + setting.widest // 2, MOST_MOVES_LEARNT) * bool(
            encoding.move_codes
        )
        self._gauge = encoding.gauge._replace(steepness=setting.steepness)
        self._memory = Memory(TREE_BYTES if style.algorithm == "puct" else TABLE_BYTES)
        self._game = with_model.evaluated(encoding, style.game, style.algorithm == "pvs")
        # The network's margin means nothing in the units of the author's estimates.
        self._authors = with_model.evaluated(encoding, style.game, style.algorithm == "pvs")
        if style.algorithm == "pvs":
            self._authors.hint_margin = float(style.game.hint_margin or ENDLESS_MARGIN)

    @roomy
    def __call__(self, order: Order) -> Harvest:
        style, encoding = self._style, self._encoding
        game = self._game if order.weights is not None else self._authors
        job = Job(self._memory, game, Request(Limits(time=order.seconds)))
        job.network = Seer(encoding, order.weights, orders_moves=True)
        if order.challenger is None:
            bout = style.bout(order.seed, 4 * order.samples + 1, order.samples)
            bout = dataclasses.replace(bout, widest=self._widest)
            if encoding.unit:
                bout = dataclasses.replace(bout, hopeless=HOPELESS * encoding.unit)
            else:
                bout = dataclasses.replace(bout, least_depth=LEAST_DEPTH, tree_share=TREE_SHARE)
            spoils = practice.play(job, style.algorithm, style.shape, bout, encoding)
            return Harvest(
                self._samples(spoils, job.is_learnt), [], len(spoils.results), job.seconds, spoils.compiled
            )
        bout = style.bout(order.seed, 2 * order.pairs, 1)
        bout = dataclasses.replace(bout, shortest_opening=bout.longest_opening // 2)
        challenger = Seer(encoding, order.challenger, orders_moves=True)
        spoils = practice.play(job, style.algorithm, style.shape, bout, encoding, challenger)
        return Harvest(None, self._scores(spoils), len(spoils.results), job.seconds, spoils.compiled)

    @roomy
    def unit(self, seed: int, seconds: float | None) -> float:
        """The scale of the author's `evaluate`, from games that it plays."""
        style = self._style
        job = Job(self._memory, self._authors, Request(Limits(time=seconds)))
        job.network = Seer(self._encoding)
        bout = style.bout(seed, MEASURED_GAMES, MEASURED_SAMPLES)
        spoils = practice.play(job, style.algorithm, style.shape, bout, self._encoding)
        return targets.unit_of(self._gauge._replace(unit=1.0), spoils)

    def close(self) -> None:
        """Also stops an order that another thread is working on."""
        self._memory.stop_flag.value = 1

    def _samples(self, spoils: Spoils, is_learnt: bool) -> Samples:
        encoding, notes = self._encoding, spoils.notes
        patience = CORRECTING_PATIENCE if encoding.unit else self._style.patience
        found = targets.of_samples(self._gauge, spoils, is_learnt, patience)
        graded, seen = samples.packed(spoils.rows.view(np.int16))
        seen["movers"] = notes["mover"].astype(np.uint8)
        own = targets.from_the_mover(found, notes["mover"], encoding.values).astype(np.float32)
        taught = np.flatnonzero(notes["lesson"] >= 0)
        lessons: samples.Table = {"columns": spoils.columns.copy(), "shares": spoils.shares.copy()}
        values: samples.Table = {
            **seen,
            "targets": own,
            "bounds": notes["bound"].astype(np.int8),
            "bases": np.clip(spoils.bases, -LARGEST_BASE, LARGEST_BASE).astype(np.float32),
        }
        quiet = samples.rows_of(values, np.flatnonzero(notes["is_quiet"]))
        return Samples(graded, quiet, samples.rows_of(seen, taught) | lessons)

    def _scores(self, spoils: Spoils) -> list[float]:
        encoding, pairs = self._encoding, len(spoils.results) // 2
        payoffs = spoils.results[: 2 * pairs]
        results = (
            np.sign(payoffs - payoffs[:, ::-1])
            if encoding.is_duel
            else targets.of_endings(encoding.gauge, payoffs)
        )
        own = results[np.arange(2 * pairs), np.arange(2 * pairs) // 2 % results.shape[1]]
        return list(map(float, np.clip(0.5 + (own[::2] - own[1::2]) / 4, 0, 1)))
