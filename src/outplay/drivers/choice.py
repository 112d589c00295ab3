"""Picks the algorithm for a game, and refuses one that would be unsound for it."""

from __future__ import annotations

from outplay.algorithms import perft as counting
from outplay.algorithms import pvs, solver, textbook
from outplay.drivers import deepening, fixed_depth, solving
from outplay.drivers.job import Job, Progress
from outplay.drivers.limits import Limits
from outplay.drivers.memory import Memory
from outplay.game import Game
from outplay.result import Result

TEXTBOOK = {
    "minimax": textbook.run_minimax,
    "negamax": textbook.run_negamax,
    "alphabeta": textbook.run_alphabeta,
}
ALGORITHMS = ("auto", *TEXTBOOK, "pvs")


def search(
    memory: Memory,
    game: Game,
    limits: Limits,
    algorithm: str,
    level: int | None,
    seed: int | None,
    progress: Progress | None,
) -> Result:
    algorithm = "pvs" if algorithm == "auto" else algorithm
    if algorithm in TEXTBOOK:
        return Job(memory, game, limits, progress).run(algorithm, TEXTBOOK[algorithm], fixed_depth.search)
    if limits == Limits():
        limits = Limits(time=1.0)
    return Job(memory, game, limits, progress).run(algorithm, pvs.run, deepening.search)


def solve(memory: Memory, game: Game, limits: Limits, progress: Progress | None) -> Result:
    return Job(memory, game, limits, progress).run("solver", solver.run, solving.solve)


def perft(job: Job, depth: int) -> int:
    def count(job: Job) -> int:
        job.search.depth = min(depth, fixed_depth.WHOLE_TREE + 1)
        job.ask()
        return job.score

    return job.run("perft", counting.run, count, chance=True) if depth else 1
