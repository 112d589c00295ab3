"""The rounds of a training run: self-play, training beside it, and now and then a match against the best."""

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
from outplay.learning import replay, samples
from outplay.learning.checkpoint import Checkpoint
from outplay.learning.fitting import Fitter
from outplay.learning.history import Round
from outplay.learning.judging import Judge, Side
from outplay.learning.replay import Replay
from outplay.learning.self_play import Harvest, Order, Setting, Station
from outplay.learning.threads import Threads, usual_count
from outplay.models import networks
from outplay.models.model import Model
from outplay.models.survey import Survey
from outplay.rules import contract

SMALLEST_ROUND, LARGEST_ROUND = 4096, 131_072
"""Samples. Early rounds are short, since there is most to gain from new weights. A long run's grow on."""
ROUND_BYTES = 256 << 20
BRIDGED_SHARE = 16
"""Rules that run as Python get rounds and matches this many times smaller."""
REUSE = 3
"""How often a sample is trained on, on average."""
AUTHORS_ROUNDS = 4
PAIRS, FEWEST_PAIRS = 64, 8
PLAY_BETWEEN_MATCHES = 400
"""So many times a match's length."""
LEAST_SECONDS, LONGEST_SECONDS = 1.0, 10.0
"""For a round's self-play."""
JUDGING_SHARE, LEAST_JUDGING_SECONDS, LONGEST_JUDGING_SECONDS = 0.1, 0.4, 600
HASTY_SECONDS = 4

log = logging.getLogger("outplay")


class Trainer:
    def __init__(
        self, survey: Survey, checkpoint: Checkpoint, data: Replay, simulations: int, threads: int | None
    ) -> None:
        encoding = checkpoint.best.encoding
        self._setting = setting = Setting.of(survey, simulations, encoding)
        self._style = style = setting.style
        self._checkpoint, self._replay, self._deadline = checkpoint, data, math.inf
        symmetries = replay.symmetries(survey.start, encoding, tuple(survey.moves))
        self._fitter = Fitter(encoding, len(checkpoint.learner.raw["input.bias"]), symmetries)
        self._spent = dict(checkpoint.latest.spent)
        self._dice = np.random.default_rng([checkpoint.seed % (1 << 64), checkpoint.latest.round])
        self._starts_from_author = (
            networks.is_untrained(checkpoint.best.weights)
            and contract.overrides(survey.start, "evaluate")
            and style.algorithm != "puct"
            and not encoding.unit
        )
        log.info(
            f"Training with {len(encoding.move_codes):,} moves and "
            f"{encoding.size:,} features from {encoding.source}"
        )
        is_compiled = Station(setting)(self._order(0)).compiled
        self._threads = threads or (usual_count() if is_compiled else 1)
        self._pool = Threads(setting, self._threads)
        self._shrink = 1 if is_compiled else BRIDGED_SHARE
        self._pairs = max(
            min(int(SMALLEST_ROUND / style.typical_length), PAIRS) // self._shrink, FEWEST_PAIRS
        )
        self._unmatched, self._match_seconds, self._rounds_before = 0, 0.0, len(checkpoint.rounds)
        self._judge = Judge(style, self._threads, int(self._dice.integers(1 << 30)))
        self._judge.compile(Side(), *self._judge.uses(dataclasses.replace(checkpoint.best, original=None)))

    def rounds(
        self, cluster: Cluster, count: float, began: float, seconds: float
    ) -> Generator[Round, None, None]:
        """Each is yielded once it is in the checkpoint. The last always has a match, and then the verdict."""
        first, done = time.monotonic(), 0
        end = max(began + seconds, first + seconds / 2)  # however slow the start was
        self._deadline = deadline = end - min(JUDGING_SHARE * seconds, LONGEST_JUDGING_SECONDS)
        orders = iter(lambda: self._order(self._round_size() // 4), None)
        remote = cluster.run(functools.partial(Station, self._setting), orders)
        origin = began - self._checkpoint.latest.seconds
        self._spent["starting"] += first - began
        playing = self._begin_playing() if cluster.is_here else None
        with contextlib.closing(remote):
            while done < count:
                started = time.monotonic()
                harvests = self._collect(remote) if playing is None else list(playing)
                self._spent["search"] += time.monotonic() - started
                done, progress = done + 1, max(done / count, (started - first) / (deadline - first))
                if self._seconds_left < 2.2 * max(each.seconds for each in harvests) + self._match_seconds:
                    count = done
                has_match = done == count or self._is_match_due(harvests)
                # The next round's games go on beside this one's training, unless a match needs the threads.
                if playing is not None and not has_match:
                    playing = self._begin_playing()
                latest = self._learn(harvests, progress)
                if has_match:
                    latest = self._challenge(latest)
                    playing = self._begin_playing() if playing is not None and done < count else playing
                if done == count:
                    due = (time.monotonic() - began) * JUDGING_SHARE / (1 - JUDGING_SHARE)
                    latest = self._judged(latest, min(due, LONGEST_JUDGING_SECONDS))
                yield self._noted(latest, time.monotonic() - origin)

    def judge_in_haste(self) -> bool:
        """After an interruption, so that the model is not left unmeasured. False if it is as it was."""
        rounds = self._checkpoint.rounds
        if not any(each.promoted for each in rounds[self._rounds_before :]) or rounds[-1].verdict:
            return False
        log.info(f"Measuring the model for {HASTY_SECONDS} seconds. Ctrl-C again skips that")
        self.close()
        rounds[-1] = self._judged(rounds[-1], HASTY_SECONDS)
        return True

    def _judged(self, latest: Round, seconds: float) -> Round:
        """Find how the best model is best used, and whether that beats the untrained default."""
        began, best = time.monotonic(), self._checkpoint.best
        verdict = self._judge.verdict(best, max(seconds, LEAST_JUDGING_SECONDS))
        self._checkpoint.best = dataclasses.replace(best, verdict=verdict)
        self._spent["matches"] += time.monotonic() - began
        return dataclasses.replace(latest, verdict=dataclasses.asdict(verdict))

    def _noted(self, latest: Round, total: float) -> Round:
        self._spent["other"] += total - sum(self._spent.values())
        self._checkpoint.rounds.append(dataclasses.replace(latest, seconds=total, spent=dict(self._spent)))
        return self._checkpoint.latest

    def close(self) -> None:
        self._pool.close()

    @property
    def _seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def _round_size(self) -> int:
        played = self._checkpoint.latest.positions * self._shrink
        largest = min(max(LARGEST_ROUND, played // 256), ROUND_BYTES // (2 * self._setting.encoding.size))
        return min(max(played // 8, SMALLEST_ROUND), largest) // self._shrink

    def _order(self, samples: int) -> Order:
        checkpoint = self._checkpoint
        # However slow the rules, there should be time for many rounds.
        seconds = max(min(0.4 * self._seconds_left, LONGEST_SECONDS), LEAST_SECONDS)
        is_authors = self._starts_from_author and checkpoint.latest.round < AUTHORS_ROUNDS
        weights, seed = None if is_authors else checkpoint.learner.averaged, int(self._dice.integers(1 << 62))
        return Order(weights, seed, seconds if self._deadline < math.inf else None, samples)

    def _begin_playing(self) -> Iterator[Harvest]:
        return self._pool.begin(
            [self._order(self._round_size() // self._threads + 1) for _ in range(self._threads)]
        )

    def _collect(self, remote: Iterator[Harvest]) -> list[Harvest]:
        """Workers go on playing, with the weights that they were last sent, while this process trains."""
        harvests = [next(remote)]
        while _count(harvests) < self._round_size() and self._seconds_left > 0:
            harvests.append(next(remote))
        return harvests

    def _learn(self, harvests: list[Harvest], progress: float) -> Round:
        checkpoint, before, began = self._checkpoint, self._checkpoint.latest, time.monotonic()
        found = samples.joined([each.samples for each in harvests if each.samples is not None])
        losses = [0.0, 0.0]
        if len(found):
            self._replay.add(before.round + 1, found)
            learner, encoding = checkpoint.learner, self._setting.encoding
            reach = np.maximum(learner.raw[networks.REACH], replay.reach_of(found, encoding.size))
            learner = dataclasses.replace(learner, raw=learner.raw | {networks.REACH: reach})
            # Few samples are worth going over more often.
            amount = REUSE * max(len(found), min(8 * len(found), LARGEST_ROUND // 8))
            checkpoint.learner, *losses = self._fitter.fit(
                learner, self._replay.rounds, amount, progress, self._dice
            )
        self._spent["training"] += time.monotonic() - began
        self._unmatched += len(found)
        positions = before.positions + len(found)
        return Round(
            round=before.round + 1,
            games=before.games + sum(each.games for each in harvests),
            positions=positions,
            positions_per_second=positions / (self._spent["search"] + self._spent["training"]),
            policy_loss=losses[0],
            value_loss=losses[1],
            elo=before.elo,
        )

    def _is_match_due(self, harvests: list[Harvest]) -> bool:
        """Early on, also whenever the play has quadrupled, so that a run cut short has a useful model."""
        length, new = 2 * self._pairs * self._style.typical_length, _count(harvests)
        played = self._checkpoint.latest.positions + new
        return self._unmatched + new >= min(PLAY_BETWEEN_MATCHES * length, 0.75 * played)

    def _challenge(self, latest: Round) -> Round:
        """A small match is noisy, and later weights are nearly always better, so only a clear loss counts."""
        checkpoint, began = self._checkpoint, time.monotonic()
        scores, elo = self._match(), latest.elo
        self._unmatched, self._match_seconds = 0, time.monotonic() - began
        score = statistics.fmean(scores) if scores else None
        is_worse = score is not None and score < 0.5 - 2 * statistics.pstdev(scores) / math.sqrt(len(scores))
        is_first = networks.is_untrained(checkpoint.best.weights)
        if promoted := is_first or not (is_worse or score is None):
            held = 0.5 if score is None else min(max(score, 0.25 / self._pairs), 1 - 0.25 / self._pairs)
            elo += 400 * math.log10(held / (1 - held))
            checkpoint.best = Model(
                self._setting.encoding, checkpoint.learner.averaged, checkpoint.best.verdict
            )
        self._spent["matches"] += time.monotonic() - began
        return dataclasses.replace(latest, score=score, elo=elo, promoted=promoted)

    def _match(self) -> list[float]:
        """The challenger's share of each pair of games that was finished in time."""
        checkpoint, pairs = self._checkpoint, -(-self._pairs // self._threads)
        orders = [
            dataclasses.replace(
                self._order(0),
                weights=checkpoint.best.weights,
                challenger=checkpoint.learner.averaged,
                pairs=pairs,
            )
            for _ in range(self._threads)
        ]
        return [score for harvest in self._pool.begin(orders) for score in harvest.scores]


def _count(harvests: list[Harvest]) -> int:
    return sum(len(each.samples) for each in harvests if each.samples is not None)
