"""Playing levels: look less far ahead, and now and then prefer a move that only looks nearly as good."""

from __future__ import annotations

import dataclasses
import math
import random
from typing import NamedTuple

from outplay.algorithms.scores import INFINITE
from outplay.drivers.findings import Finding
from outplay.drivers.fixed_depth import Reader
from outplay.drivers.job import Job


class Level(NamedTuple):
    depth: int | None
    nodes: int | None
    blur: float
    """The error in judging a move, as a share of the gap between the best and the worst."""
    simulations: int | None
    """What `mcts` has in place of all three."""


# Spaced by matches at Connect Four (benchmarks/levels.py), for each to score about two thirds against the
# one below. Level 2 blurs the most: it already gains by seeing a threat, which level 1 cannot.
LEVELS = {
    1: Level(1, 2_000, 1.5, 3),
    2: Level(2, 4_000, 2.5, 16),
    3: Level(3, 8_000, 1.0, 40),
    4: Level(4, 16_000, 0.7, 100),
    5: Level(5, 32_000, 0.42, 250),
    6: Level(6, 64_000, 0.26, 700),
    7: Level(8, 128_000, 0.16, 2_000),
    8: Level(10, 400_000, 0.08, 8_000),
    9: Level(12, 1_200_000, 0.0, 40_000),
    10: Level(None, None, 0.0, None),
}


def choose(job: Job, best: Finding, read: Reader, blur: float, seed: int | None) -> Finding:
    """Pick among the root's moves. A win in sight is never passed up, nor a loss in sight walked into."""
    if blur == 0 or best.outcome in ("win", "loss") or best.depth == 0 or not best.steps:
        return best
    options = [best]
    job.set_window(-INFINITE, INFINITE)
    for move in range(len(job.moves)):
        if move != best.steps[0][1]:
            job.search.depth, job.search.only_move, job.search.first_move = best.depth, move, move
            if not job.ask():
                break
            finding = read(job, best.depth)
            if finding.outcome != "loss" and math.isfinite(finding.value - best.value):
                # This is the value of one move, which proves nothing about the position.
                options.append(dataclasses.replace(finding, exact=False, outcome=None, plies=None))
    # With few moves the whole gap lies between neighbours, and the full blur would make the choice a toss-up.
    blur *= min((len(options) - 1) / 3, 1)
    spread = blur * (best.value - min(option.value for option in options)) if len(options) > 1 else 0
    dice = random.Random(seed)
    dice.shuffle(options)
    return max(options, key=lambda option: option.value + dice.gauss(0, spread))
