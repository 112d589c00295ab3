"""`tune`: fits the numbers in an author's own `evaluate` by self-play."""

from __future__ import annotations

import math
import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from outplay.algorithms.hosting.job import Job, Request
from outplay.algorithms.hosting.memory import Memory
from outplay.algorithms.practice import driver as practice
from outplay.algorithms.practice import estimates
from outplay.core.interrupts import interruptible
from outplay.core.limits import Limits, check_threads, checked_minutes, whole_number
from outplay.core.stacks import roomy
from outplay.game import Game
from outplay.learning import targets
from outplay.learning.judging import Judge, Side, without_history
from outplay.learning.style import Style
from outplay.learning.threads import usual_count
from outplay.learning.tuning import fitting, rewriting
from outplay.learning.tuning.fitting import Vector
from outplay.learning.tuning.rewriting import Place, Tunable
from outplay.models.survey import Survey

DEFAULT_MINUTES = 1
SIMULATIONS = 128
MATCH_SHARE = 0.35
ROUNDS_WANTED = 12
FEWEST_SAMPLES, SAMPLES_A_WEIGHT, MOST_ESTIMATES = 20_000, 1000, 10_000_000
PATIENCE = 0.9
TABLE_BYTES = 1 << 20
DIGITS = 3

_Lesson = tuple[NDArray[np.int32], NDArray[np.int32], Vector]
"""A line of games, places in it, and each player's target there."""


@dataclass(frozen=True)
class Weight:
    name: str
    """Of the constant, or of the function in which it is written."""
    file: str
    line: int
    old: float
    new: float


@dataclass(frozen=True)
class Tuning:
    weights: tuple[Weight, ...]
    score: float
    """Of the new weights against the old, in a match at equal time."""
    low: float
    high: float
    """Its 95% interval."""
    games: int
    seconds: float
    """For each move of that match."""
    rounds: int
    sources: dict[str, str] = field(repr=False)
    """The text of each file that has a weight, with the new ones in it."""


@interruptible
@roomy
def tune(
    game: Game,
    *,
    minutes: float | None = None,
    rounds: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    on_progress: Callable[[int], object] | None = None,
) -> Tuning:
    """Fit the weights in the game's `evaluate`, and play them against the old ones. No file is changed.

    It stops at the first limit reached, or after a minute. `on_progress` is told the rounds so far.
    """
    began = time.monotonic()
    seconds = 60 * checked_minutes(DEFAULT_MINUTES if minutes is None and rounds is None else minutes)
    count = math.inf if rounds is None else whole_number("rounds", rounds, 1)
    dice = random.Random(None if seed is None else whole_number("seed", seed, -(1 << 127)))
    threads = usual_count() if threads is None else check_threads(threads)
    Style.check(game)
    survey = Survey.of(game, min(seconds / 20, 3))
    tuner = _Tuner(survey, Tunable(without_history(survey.start)), threads, dice)
    judge = Judge(tuner.style, threads, dice.getrandbits(30))
    judge.compile(Side(), Side(tuner.tunable.with_numbers(list(tuner.numbers))))
    first = time.monotonic()
    left = max(began + seconds - first, seconds / 2)  # however slow the start was
    done, last = 0, 0.0
    while done < count and (not done or time.monotonic() + last < first + (1 - MATCH_SHARE) * left):
        started = time.monotonic()
        tuner.improve(None if left == math.inf else (1 - MATCH_SHARE) * left / ROUNDS_WANTED)
        done, last = done + 1, time.monotonic() - started
        if on_progress is not None:
            on_progress(done)
    places = tuner.tunable.places
    numbers = [_rounded(number, place) for number, place in zip(tuner.numbers.tolist(), places, strict=True)]
    match_seconds = min(MATCH_SHARE * left, max(time.monotonic() - first, 0.5))
    score = judge.match(Side(tuner.tunable.with_numbers(numbers)), Side(), match_seconds)
    sources = dict.fromkeys(place.source for place in places)
    files = {source.file: rewriting.with_new_numbers(source, places, numbers) for source in sources}
    return Tuning(_weights(places, numbers), *score, done, files)


def _rounded(number: float, place: Place) -> float:
    decimals = DIGITS - 1 - math.floor(math.log10(place.size))
    return round(number) if decimals <= 0 and isinstance(place.value, int) else round(number, decimals) + 0.0


def _weights(places: Sequence[Place], numbers: Sequence[float]) -> tuple[Weight, ...]:
    pairs = sorted(
        zip(places, numbers, strict=True), key=lambda pair: (pair[0].source.file, pair[0].nodes[0].lineno)
    )
    return tuple(
        Weight(each.name, each.source.file, each.nodes[0].lineno, each.value, new) for each, new in pairs
    )


class _Tuner:
    def __init__(self, survey: Survey, tunable: Tunable, threads: int, dice: random.Random) -> None:
        self.style, self._gauge = Style.of(survey, SIMULATIONS, may_guide=False), survey.gauge
        self.tunable, self._dice = tunable, dice
        self._first = self.numbers = np.array([place.value for place in tunable.places], float)
        self._sizes = np.array([place.size for place in tunable.places], float)
        self._memories = [Memory(TABLE_BYTES) for _ in range(threads)]
        self._played: list[_Lesson] = []
        self._wanted = min(
            max(SAMPLES_A_WEIGHT * len(self._first), FEWEST_SAMPLES), MOST_ESTIMATES // len(self._first)
        )
        self._play(self._memories[0], 0, 0, None)
        estimates.along(
            self._job(self._memories[0], self.numbers), np.zeros(0, np.int32), np.zeros(0, np.int32)
        )

    def _job(self, memory: Memory, numbers: Vector, seconds: float | None = None) -> Job:
        return Job(memory, self.tunable.with_numbers(numbers.tolist()), Request(Limits(time=seconds)))

    @roomy
    def _play(self, memory: Memory, seed: int, samples: int, seconds: float | None) -> practice.Spoils:
        style = self.style
        bout = style.bout(seed, 4 * samples + 1, samples)
        return practice.play(
            self._job(memory, self.numbers, seconds), style.algorithm, style.shape, bout, None
        )

    def improve(self, seconds: float | None) -> None:
        """A round: new games, and a step that fits them and those of the round before."""
        share, seeds = (
            self._wanted // len(self._memories) // 2,
            [self._dice.getrandbits(62) for _ in self._memories],
        )
        with ThreadPoolExecutor(len(self._memories)) as pool:
            try:
                bouts = list(
                    pool.map(lambda own, seed: self._play(own, seed, share, seconds), self._memories, seeds)
                )
            except BaseException:
                for memory in self._memories:
                    memory.stop_flag.value = 1
                raise
        self._played = self._played[-len(bouts) :] + [self._lesson(spoils) for spoils in bouts]

        def estimate(numbers: Vector) -> Vector:
            jobs = ((self._job(self._memories[0], numbers), line, places) for line, places, _ in self._played)
            found = np.concatenate([estimates.along(*job).ravel() for job in jobs])
            return np.clip(found - self._gauge.centre, -1e30, 1e30)

        wanted = np.concatenate([values.ravel() for _, _, values in self._played])
        if len(wanted):
            better = fitting.improved(
                estimate, self.numbers, self._first, self._sizes, wanted, self._gauge.is_duel
            )
            self.numbers = better

    def _lesson(self, spoils: practice.Spoils) -> _Lesson:
        """Where the search saw the end of the game, `evaluate` has nothing to add."""
        found = targets.of_samples(self._gauge, spoils, False, PATIENCE)
        is_wanted = (spoils.notes["game"] < len(spoils.results)) & (spoils.notes["is_ending"] == 0)
        return spoils.line.copy(), spoils.notes["place"][is_wanted], found[is_wanted]
