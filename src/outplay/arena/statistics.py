"""Elo with an interval, and the sequential test.

Games from one opening are not independent, so both take the *set* of games that share it as one observation.
"""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from outplay.errors import ArgumentError

Sets = Mapping[tuple[int, float], float]
"""How many independent sets there were with each number of games and of points."""
Rating = tuple[float, float, float]
"""An Elo and its 95% limits."""

UNRATED: Rating = 0.0, -math.inf, math.inf
Z_95 = 1.959964
DEFAULT_ERROR_RATE = 0.05
LARGEST_BOUND = 2000
BISECTIONS = 44


def elo_of(score: float) -> float:
    return -math.inf if score <= 0 else math.inf if score >= 1 else 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return float(1 / (1 + 10 ** (-elo / 400)))


def student(observations: int) -> float:
    """The 95% limit of Student's t, from its series in the normal one."""
    free, z = observations - 1, Z_95
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return {1: 12.706, 2: 4.303}.get(free) or z + sum(
        term / free**power for power, term in enumerate(terms, 1)
    )


def wilson(share: float, observations: float) -> tuple[float, float]:
    """The 95% limits of a share."""
    pull = Z_95**2 / observations
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return (0.0 if share == 0 else centre - reach), (1.0 if share == 1 else centre + reach)


def elo_interval(sets: Sets) -> Rating:
    """The estimate and its 95% limits: Wilson's, for the sample size that the sets' spread implies."""
    games = sum(size * count for (size, _), count in sets.items())
    if not games:
        return UNRATED
    score = min(sum(points * count for (_, points), count in sets.items()) / games, 1.0)
    observations = sum(sets.values())
    # The spread as a share of the most that it could be. One imagined set at that most keeps a few
    # identical results from passing for certainty.
    spread = 1.0
    if 0 < score < 1:
        squares = sum(count * (points - score * size) ** 2 for (size, points), count in sets.items())
        spread = (squares * (observations / games) ** 2 / (score * (1 - score)) + 1) / observations
    low, high = wilson(score, observations / spread)
    # A clean sweep has no finite estimate, so it is rated as if a quarter of a point had gone astray.
    rated = score if 0 < score < 1 else abs(score - 0.25 / games)
    return elo_of(rated), elo_of(low), elo_of(high)


@dataclass(frozen=True)
class Sprt:
    """Tests H0, that the difference is `elo0`, against H1, that it is `elo1`."""

    elo0: float
    elo1: float
    alpha: float = DEFAULT_ERROR_RATE
    beta: float = DEFAULT_ERROR_RATE

    @staticmethod
    def read(given: Any) -> Sprt:
        """From two to four numbers, or from text such as `0,10` or `elo0=0,elo1=10,alpha=0.01`."""
        try:
            if isinstance(given, str):
                words = [word for word in re.split(r"[\s,:;\[\]()]+", given) if word]
                named = dict(word.split("=") for word in words if "=" in word)
                plain = [word for word in words if "=" not in word]
            else:
                named, plain = (dict(given), []) if isinstance(given, Mapping) else ({}, list(given))
            test = Sprt(*map(float, plain), **{name: float(value) for name, value in named.items()})
        except (TypeError, ValueError):
            raise ArgumentError(
                f"sprt is elo0,elo1 or elo0,elo1,alpha,beta, as in 0,10, not {given!r}"
            ) from None
        if not -LARGEST_BOUND <= test.elo0 < test.elo1 <= LARGEST_BOUND:
            raise ArgumentError(
                f"sprt needs elo0 below elo1, both within {LARGEST_BOUND} of 0, not {given!r}"
            )
        if not (0 < test.alpha < 0.5 and 0 < test.beta < 0.5):
            raise ArgumentError(f"sprt needs alpha and beta above 0 and below 0.5, not {given!r}")
        return test

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, sets: Sets) -> float:
        """The log of the likelihood ratio, each hypothesis taking the distribution that suits it best."""
        return _misfit(sets, score_of(self.elo0)) - _misfit(sets, score_of(self.elo1))

    def verdict(self, llr: float) -> str | None:
        lower, upper = self.bounds
        return "H1" if llr >= upper else "H0" if llr <= lower else None


def _misfit(sets: Sets, mean: float) -> float:
    """The log-likelihood lost by making the distribution of the sets' scores have this mean.

    The best such distribution weights a score x by 1 / (1 + tilt * (x - mean)), for the tilt that makes
    the loss greatest while no weight from 0 to 1 is negative.
    """
    gaps = [(points / size - mean, count) for (size, points), count in sets.items()]
    low, high = -1 / (1 - mean), 1 / mean
    for _ in range(BISECTIONS):
        tilt = (low + high) / 2
        if sum([count * gap / (1 + tilt * gap) for gap, count in gaps]) > 0:
            low = tilt
        else:
            high = tilt
    return sum(count * math.log1p(tilt * gap) for gap, count in gaps)
