"""`random`, written in Python for the compiler to inline. Each draw is from the search."""

import itertools
from typing import Any

from outplay.compiler.library.draws import drawn_lots, is_listing, refuse_unless
from outplay.core import lots

__prelude__ = True


def _below(count: Any) -> Any:
    refuse_unless(count > 0)
    return max(min(lots.below(drawn_lots(), count), count - 1), 0)


def by_weights(totals: Any) -> Any:
    refuse_unless(len(totals) > 0 and 0 < totals[-1] < 1e300)
    return lots.by_weights(drawn_lots(), totals)


def mix(items: Any) -> None:
    for last in range(len(items) - 1, 0, -1):
        other = _below(last + 1)
        items[last], items[other] = items[other], items[last]


def take(pool: Any, count: Any) -> Any:
    refuse_unless(0 <= count <= len(pool))
    taken = []
    for done in range(count):
        place = _below(len(pool) - done)
        taken.append(pool[place])
        pool[place] = pool[len(pool) - done - 1]
    return taken


class Random:
    @staticmethod
    def random() -> float:
        return lots.any_fraction(drawn_lots())

    @staticmethod
    def uniform(a: Any, b: Any) -> Any:
        return a + (b - a) * Random.random()

    @staticmethod
    def getrandbits(k: Any) -> Any:
        return _below(1 << k)

    @staticmethod
    def randrange(start: Any, stop: Any = None, step: Any = 1) -> Any:
        if stop is None:
            refuse_unless(step == 1)
            return range(start)[_below(start)]
        return Random.choice(range(start, stop, step))

    @staticmethod
    def randint(a: Any, b: Any) -> Any:
        return Random.choice(range(a, b + 1))

    @staticmethod
    def choice(seq: Any) -> Any:
        return seq[_below(len(seq))]

    @staticmethod
    def shuffle(x: Any) -> None:
        if not is_listing():
            mix(x)

    @staticmethod
    def sample(population: Any, k: Any, *, counts: Any = None) -> Any:
        if counts is None:
            return take([population[place] for place in range(len(population))], k)
        return take([item for item, count in zip(population, counts, strict=True) for _ in range(count)], k)

    @staticmethod
    def choices(population: Any, weights: Any = None, *, cum_weights: Any = None, k: Any = 1) -> Any:
        if weights is None and cum_weights is None:
            return [Random.choice(population) for _ in range(k)]
        refuse_unless(weights is None or cum_weights is None)
        totals = list(itertools.accumulate(weights) if cum_weights is None else cum_weights)
        refuse_unless(len(totals) == len(population))
        return [population[by_weights(totals)] for _ in range(k)]
