"""Games of a network against itself or against another, as jobs that can be done anywhere."""

from __future__ import annotations

import ctypes
import dataclasses
import math
import time
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outplay.algorithms.hosting.job import Job, Kernel, Request
from outplay.algorithms.hosting.memory import Memory
from outplay.algorithms.hosting.signals import explained
from outplay.algorithms.puct import self_play as kernel
from outplay.algorithms.puct.batches import Batches
from outplay.algorithms.puct.forest import BRANCH_SIZE, EDGE_SIZE, PuctSearch
from outplay.core.limits import Limits
from outplay.core.stacks import roomy
from outplay.game import Game
from outplay.models import blas
from outplay.models.encodings import Encoding
from outplay.models.networks import Guide, Weights
from outplay.rules import hints

FEWEST_LANES, MOST_LANES = 8, 128
SHORTEST_CAP, LONGEST_CAP = 100, 1000
"""A game is called a draw after four times the longest random game, but within these."""
PLIES_OF_PATIENCE = 4
"""A position's target looks about a quarter of a game ahead."""
SPARE_TREE = 1 << 20


@dataclass(frozen=True)
class Setting:
    """What all the games of a training run have in common."""

    game: Game
    encoding: Encoding
    simulations: int
    typical_length: float
    longest: int
    widest: int


@dataclass(frozen=True)
class Order:
    weights: Weights
    seed: int
    seconds: float | None
    positions: int = 0
    """For self-play: no new game is begun after this many."""
    challenger: Weights | None = None
    pairs: int = 0
    """For a match: the pairs of games."""


@dataclass
class Samples:
    features: NDArray[np.int16]
    policies: NDArray[np.int16]
    values: NDArray[np.float32]
    """The mover's first. In a duel, the mover's alone."""

    def __len__(self) -> int:
        return len(self.values)


@dataclass
class Harvest:
    samples: Samples
    scores: list[float]
    """For each pair of a match's games that was finished, the challenger's share."""
    games: int
    seconds: float
    network_seconds: float
    compiled: bool


class Station:
    def __init__(self, setting: Setting) -> None:
        self._setting, self._memory = setting, Memory(0)
        self._game = setting.encoding.observed(setting.game)

    @roomy
    def __call__(self, order: Order) -> Harvest:
        job = Job(self._memory, self._game, Request(Limits(time=order.seconds)))

        def drive(search: PuctSearch) -> Harvest:
            return _Field(job, search, self._setting, order).play()

        with blas.one_thread():
            return explained(
                job, lambda job: job.run("puct", Kernel(kernel.run, PuctSearch), drive, chance=True)
            )

    def close(self) -> None:
        """Also stops an order that another thread is working on."""
        self._memory.stop_flag.value = 1


class _Field:
    def __init__(self, job: Job, search: PuctSearch, setting: Setting, order: Order) -> None:
        self._job, self._encoding, self._order = job, setting.encoding, order
        is_match = order.challenger is not None
        self._field = field = kernel.Field(
            seed=order.seed,
            simulations=setting.simulations,
            longest_opening=int(setting.typical_length),
            early_moves=int(0.5 * setting.typical_length),
            longest_game=min(max(4 * setting.longest, SHORTEST_CAP), LONGEST_CAP),
            repetitions=hints.drawing_occurrence(job.game),
            is_match=is_match,
            games_wanted=2 * order.pairs if is_match else 4 * order.positions,
            samples_wanted=1 if is_match else order.positions,
            patience=min(max(1 - PLIES_OF_PATIENCE / setting.typical_length, 0.5), 0.97),
        )
        expected = field.games_wanted if is_match else int(order.positions / setting.typical_length)
        lanes = min(max(expected, FEWEST_LANES), MOST_LANES)
        self._batches = batches = Batches(job, search, field, setting.encoding, lanes)
        self._lay_lanes(lanes, setting)
        room, players = 0 if is_match else order.positions + lanes * field.longest_game, job.game.players
        self._features = batches.attach(field, "sample_features", np.int16, room, field.inputs)
        self._policies = batches.attach(field, "policies", np.int16, room, field.actions)
        self._targets = batches.attach(field, "targets", np.float64, room, players)
        self._movers = batches.attach(field, "movers", np.int64, room)
        batches.attach(field, "earlier", np.int64, room)
        self._results = batches.attach(field, "results", np.float64, order.pairs, 2)
        self._results[:] = math.nan

    def _lay_lanes(self, count: int, setting: Setting) -> None:
        field, batches = self._field, self._batches
        field.lanes = batches.reserve(count * kernel.LANE_SIZE).address
        size = SPARE_TREE + 2 * (setting.simulations + 1) * (BRANCH_SIZE + setting.widest * EDGE_SIZE)
        for lane in (kernel.Lane * count).from_address(field.lanes):
            batches.equip(lane, size, field.longest_game)
            batches.attach(lane, "keys", np.int64, field.longest_game + 1)
            field.current = ctypes.addressof(lane)

    def play(self) -> Harvest:
        job, order, network_seconds = self._job, self._order, 0.0
        sides = [order.weights] if order.challenger is None else [order.weights, order.challenger]
        guides = [Guide(weights, self._encoding.is_duel) for weights in sides]
        while job.call() and self._field.count:
            began = time.perf_counter()
            self._batches.answer(*guides)
            network_seconds += time.perf_counter() - began
        self._batches.warn()
        leads = self._results[:, 0] - self._results[:, 1]
        scores = np.clip(0.5 + leads[~np.isnan(leads)] / 4, 0, 1).tolist()
        games, compiled = self._field.games, job.session.compiled
        return Harvest(self._samples(), scores, games, job.seconds, network_seconds, compiled)

    def _samples(self) -> Samples:
        """A game that the clock cut short keeps the search's own values, where it has them."""
        players = self._job.game.players
        rows = np.flatnonzero(~np.isnan(self._targets[: self._field.samples, 0]))
        seats = (self._movers[rows, None] + np.arange(1 if self._encoding.is_duel else players)) % players
        values = self._targets[rows[:, None], seats].astype(np.float32)
        return Samples(self._features[rows], self._policies[rows], values)


def joined(parts: list[Samples]) -> Samples:
    columns: list[Any] = [[getattr(part, f.name) for part in parts] for f in dataclasses.fields(Samples)]
    return Samples(*map(np.concatenate, columns))
