"""NumPy's generators, written in Python for the compiler to inline. A `size` is None or one number."""

import itertools
from typing import Any

import numpy as np

from outplay.compiler.library.draws import refuse_unless
from outplay.compiler.library.random_prelude import Random, by_weights, mix, take

__prelude__ = True


def _sized(size: Any, draw: Any) -> Any:
    return draw() if size is None else np.array([draw() for _ in range(size)])


def _as_array(a: Any) -> Any:
    return np.arange(a) if isinstance(a, int) else np.array(a)


def _chosen(a: Any, size: Any, replace: Any, p: Any) -> Any:
    items = _as_array(a)
    if p is not None:
        totals = list(itertools.accumulate(p))
        refuse_unless((replace or size is None) and len(totals) == len(items) and abs(totals[-1] - 1) < 1e-8)
        return _sized(size, lambda: items[by_weights(totals)])
    if size is None or replace:
        return _sized(size, lambda: Random.choice(items))
    return np.array([items[place] for place in take(list(range(len(items))), size)])


class _Either:
    @staticmethod
    def random(size: Any = None) -> Any:
        return _sized(size, Random.random)

    @staticmethod
    def uniform(low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        return _sized(size, lambda: Random.uniform(low, high))

    @staticmethod
    def shuffle(x: Any) -> None:
        if isinstance(x, np.ndarray):
            x[:] = _Either.permutation(x)
        else:
            mix(x)

    @staticmethod
    def permutation(x: Any) -> Any:
        items = _as_array(x)
        return np.array([items[place] for place in take(list(range(len(items))), len(items))])

    @staticmethod
    def choice(a: Any, size: Any = None, replace: Any = True, p: Any = None) -> Any:
        found = _chosen(a, size, replace, p)
        return int(found) if size is None and isinstance(a, int) else found


class RandomState(_Either):
    rand = random_sample = _Either.random

    @staticmethod
    def randint(low: Any, high: Any = None, size: Any = None) -> Any:
        return _sized(size, lambda: Random.randrange(low, high))


class Generator(_Either):
    @staticmethod
    def integers(low: Any, high: Any = None, size: Any = None, *, endpoint: Any = False) -> Any:
        start, stop = (0, low) if high is None else (low, high)
        return _sized(size, lambda: np.int64(Random.randrange(start, stop + endpoint)))
