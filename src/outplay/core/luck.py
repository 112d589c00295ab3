"""Makes code that draws lots draw the same ones again."""

from __future__ import annotations

import contextlib
import random
import sys
import threading
from collections.abc import Iterator
from typing import Any

_lock = threading.RLock()


@contextlib.contextmanager
def seeded(seed: int | None) -> Iterator[None]:
    """For the generators of `random` and NumPy, and for those that this thread makes without a seed.

    The shared ones are as they were afterwards.
    """
    if seed is None:
        yield
        return
    import numpy as np

    module: Any = sys.modules["random"]
    source, thread = random.Random(seed), threading.get_ident()

    def seed_one(generator: random.Random, a: Any = None, version: int = 2) -> None:
        is_ours = a is None and threading.get_ident() == thread
        usual_seed(generator, source.getrandbits(64) if is_ours else a, version)

    def entropy(count: int) -> Any:
        return source.randbytes(count) if threading.get_ident() == thread else usual_entropy(count)

    with _lock:
        states = random.getstate(), np.random.get_state()
        usual_seed, usual_entropy = (
            random.Random.seed,
            module._urandom,
        )  # NumPy draws its seeds from the latter
        random.seed(source.getrandbits(64))
        np.random.seed(source.getrandbits(32))
        module.Random.seed, module._urandom = seed_one, entropy
        try:
            yield
        finally:
            module.Random.seed, module._urandom = usual_seed, usual_entropy
            random.setstate(states[0])
            np.random.set_state(states[1])
