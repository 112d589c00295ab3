"""The rounds of a training run: self-play, then training, and now and then a match against the best."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import logging
import math
import statistics
import time
from collections.abc import Generator, Iterator

import numpy as np

from outplay.cluster import Cluster
from outplay.learning import fitting, replay, self_play
from outplay.learning.checkpoint import Checkpoint, Learner
from outplay.learning.history import Round
from outplay.learning.self_play import Harvest, Order, Setting, Station
from outplay.learning.threads import Threads, usual_count
from outplay.models import networks
from outplay.models.model import Model
from outplay.models.survey import Survey

SMALLEST_ROUND, LARGEST_ROUND = 2048, 16_384
"""Positions. Early rounds are short, since there is most to gain from new weights."""
BRIDGED_SHARE = 8
"""Rules that run as Python get rounds and matches this many times smaller."""
REUSE = 6
"""How often a sample is trained on, on average."""
PAIRS, FEWEST_PAIRS = 100, 8
PLAY_BETWEEN_MATCHES = 12
"""So many times a match's length."""
LEAST_SECONDS = 1.0

log = logging.getLogger("outplay")


class Trainer:
    def __init__(self, survey: Survey, checkpoint: Checkpoint, simulations: int, threads: int | None) -> None:
        encoding = checkpoint.best.encoding
        sizes = survey.typical_length, max(survey.lengths), survey.widest
        self._setting = setting = Setting(survey.start, encoding, simulations, *sizes)
        self._checkpoint, self._deadline = checkpoint, math.inf
        self._symmetries = replay.symmetries(survey.start, encoding, tuple(survey.moves))
        self._replay = replay.Replay(encoding, checkpoint.latest.positions)
        self._spent = dict(checkpoint.latest.spent)
        self._dice = np.random.default_rng([checkpoint.seed % (1 << 64), checkpoint.latest.round])
        log.info(
            f"Training on the {fitting.device().upper()}, with {len(encoding.move_codes):,} moves and "
            f"{encoding.size:,} features from {'its attributes' if encoding.attributes else 'hint_planes'}"
        )
        is_compiled = Station(setting)(self._order(0)).compiled
        self._threads = Threads(setting, threads or (usual_count() if is_compiled else 1))
        self._shrink = 1 if is_compiled else BRIDGED_SHARE
        self._fit(0)  # so that JAX's compiling does not look like the length of a round
        pairs = int(LARGEST_ROUND / 4 / setting.typical_length)
        self._pairs = max(min(pairs, PAIRS) // self._shrink, FEWEST_PAIRS)
        self._unmatched = 0
        self._match_seconds = 0.0

    def rounds(
        self, cluster: Cluster, count: float, began: float, seconds: float
    ) -> Generator[Round, None, None]:
        """Each is yielded once it is in the checkpoint. The last always has a match."""
        self._deadline = max(began + seconds, time.monotonic() + seconds / 2)  # however slow the start was
        orders = iter(lambda: self._order(self._round_size() // 4), None)
        remote = cluster.run(functools.partial(Station, self._setting), orders)
        origin = began - self._checkpoint.latest.seconds
        self._spent["starting"] += time.monotonic() - began
        with contextlib.closing(remote):
            while count > 0:
                started = time.monotonic()
                latest = self._learn(self._play_here() if cluster.is_here else self._collect(remote))
                needed = 1.1 * (time.monotonic() - started) + self._match_seconds
                count = count - 1 if self._seconds_left > needed + self._match_seconds else 0
                if count == 0 or self._is_match_due(latest):
                    latest = self._challenge(latest)
                total = time.monotonic() - origin
                self._spent["other"] += total - sum(self._spent.values())
                self._checkpoint.rounds.append(
                    dataclasses.replace(latest, seconds=total, spent=dict(self._spent))
                )
                yield self._checkpoint.latest

    def close(self) -> None:
        self._threads.close()

    @property
    def _seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def _round_size(self) -> int:
        played = self._checkpoint.latest.positions * self._shrink
        return min(max(played // 6, SMALLEST_ROUND), LARGEST_ROUND) // self._shrink

    def _order(self, positions: int) -> Order:
        seconds = max(0.7 * self._seconds_left, LEAST_SECONDS)
        seed = int(self._dice.integers(1 << 62))
        return Order(
            self._checkpoint.learner.averaged, seed, seconds if seconds < math.inf else None, positions
        )

    def _play_here(self) -> list[Harvest]:
        threads, began = self._threads, time.monotonic()
        harvests = threads.do(
            [self._order(self._round_size() // threads.count + 1) for _ in range(threads.count)]
        )
        self._note_self_play(harvests, began)
        return harvests

    def _collect(self, remote: Iterator[Harvest]) -> list[Harvest]:
        """Workers go on playing, with the weights that they were last sent, while this process trains."""
        began, harvests = time.monotonic(), [next(remote)]
        while sum(len(each.samples) for each in harvests) < self._round_size() and self._seconds_left > 0:
            harvests.append(next(remote))
        self._note_self_play(harvests, began)
        return harvests

    def _note_self_play(self, harvests: list[Harvest], began: float) -> None:
        seconds = time.monotonic() - began
        share = sum(each.network_seconds for each in harvests) / sum(each.seconds for each in harvests)
        self._spent["network"] += share * seconds
        self._spent["search"] += (1 - share) * seconds

    def _learn(self, harvests: list[Harvest]) -> Round:
        checkpoint, before, began = self._checkpoint, self._checkpoint.latest, time.monotonic()
        samples, losses = self_play.joined([each.samples for each in harvests]), [0.0, 0.0]
        if len(samples):
            self._replay.add(samples)
            checkpoint.learner, *losses = self._fit(REUSE * len(samples) * min(self._shrink, 4))
        self._spent["training"] += time.monotonic() - began
        self._unmatched += len(samples)
        positions = before.positions + len(samples)
        return Round(
            round=before.round + 1,
            games=before.games + sum(each.games for each in harvests),
            positions=positions,
            positions_per_second=positions / (self._spent["search"] + self._spent["network"]),
            policy_loss=losses[0],
            value_loss=losses[1],
            elo=before.elo,
        )

    def _fit(self, samples: int) -> tuple[Learner, float, float]:
        learner, is_duel = self._checkpoint.learner, self._setting.encoding.is_duel
        return fitting.fit(learner, self._replay, self._symmetries, is_duel, samples, self._dice)

    def _is_match_due(self, latest: Round) -> bool:
        """Early on, also whenever the play has doubled, so that a run cut short has a useful model."""
        length = 2 * self._pairs * self._setting.typical_length
        return self._unmatched >= min(PLAY_BETWEEN_MATCHES * length, latest.positions / 2)

    def _challenge(self, latest: Round) -> Round:
        """The winner is rated by a second match, since the one that chose it tends to flatter it."""
        checkpoint, began = self._checkpoint, time.monotonic()
        score, elo = self._match(), latest.elo
        self._unmatched, self._match_seconds = 0, 2 * (time.monotonic() - began)
        if promoted := networks.is_untrained(checkpoint.best.weights) if score is None else score >= 0.5:
            if (second := self._match()) is not None:
                second = min(max(second, 0.25 / self._pairs), 1 - 0.25 / self._pairs)
                elo += 400 * math.log10(second / (1 - second))
            checkpoint.best = Model(self._setting.encoding, checkpoint.learner.averaged)
        self._spent["matches"] += time.monotonic() - began
        return dataclasses.replace(latest, score=score, elo=elo, promoted=promoted)

    def _match(self) -> float | None:
        """None if the time ran out before a pair of games was finished."""
        checkpoint, count = self._checkpoint, self._threads.count
        sides = {"weights": checkpoint.best.weights, "challenger": checkpoint.learner.averaged}
        orders = [
            dataclasses.replace(self._order(0), **sides, pairs=-(-self._pairs // count))  # type: ignore[arg-type]
            for _ in range(count)
        ]
        scores = [score for harvest in self._threads.do(orders) for score in harvest.scores]
        return statistics.fmean(scores) if scores else None
