"""What each refinement of minimax saves, measured by running it to the same depth."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from outplay import contract
from outplay.algorithms import refinements, textbook
from outplay.drivers import choice, fixed_depth
from outplay.drivers.job import Job, split_score
from outplay.drivers.limits import Limits
from outplay.drivers.memory import Memory
from outplay.drivers.shape import Shape
from outplay.errors import ArgumentError
from outplay.game import Game
from outplay.rules import catalogue

ROW_SECONDS = 5.0
SIZING = Limits(time=2.0, nodes=5_000_000)
"""Without a depth, the rows go as deep as minimax gets within these."""


@dataclass(frozen=True)
class Method:
    name: str
    entry: catalogue.Entry
    orders_moves: bool = False
    deepens: bool = False


METHODS = (
    Method("minimax", textbook.run_minimax),
    Method("alpha-beta", textbook.run_alphabeta),
    Method("+ table", refinements.run),
    Method("+ ordering", refinements.run, orders_moves=True),
    Method("+ deepening", refinements.run, orders_moves=True, deepens=True),
)


@dataclass(frozen=True)
class Row:
    method: str
    depth: int
    finished: bool
    player: int
    value: float | None
    nodes: int
    seconds: float
    branching_factor: float | None


def compare(game: Game, table_bytes: int, limits: Limits) -> Iterator[Row]:
    """A row for each method, each with an empty table. The time and the nodes limit one row."""
    contract.check_game(game)
    memory = Memory(table_bytes)
    if limits.depth == 0:
        raise ArgumentError("a comparison needs a depth of 1 or more")
    each = Limits(ROW_SECONDS if limits.time is None else limits.time, None, limits.nodes)
    depth = limits.depth
    if depth is None:
        sizing = Limits(min(SIZING.time or 0, each.time or 0), None, SIZING.nodes).tightened(None, limits.nodes)
        depth = max(choice.search(_duel(memory, game, sizing), "minimax", None, None).depth, 1)
    for method in METHODS:
        yield _measure(_duel(memory, game, each), method, min(depth, fixed_depth.WHOLE_TREE))


def _duel(memory: Memory, game: Game, limits: Limits) -> Job:
    job = Job(memory, game, limits, None)
    if job.is_finished:
        raise ArgumentError("the game is over, so there is no search to compare")
    choice._by_shape(job, lambda shape: _require_duel(game, shape))
    return job


def _require_duel(game: Game, shape: Shape) -> None:
    if not shape.is_duel:
        raise ArgumentError(
            f"a comparison needs two opposed players and no chance, but {type(game).__name__} {shape}"
        )


def _measure(job: Job, method: Method, depth: int) -> Row:
    def drive(job: Job) -> Row:
        job.search.orders_moves, finished = method.orders_moves, False
        for job.search.depth in range(1 if method.deepens else depth, depth + 1):
            if not (finished := job.ask()) or job.search.deepest < job.search.depth:
                break
        nodes, seconds = job.search.nodes, job.seconds
        if not finished:
            return Row(method.name, depth, False, job.player, None, nodes, seconds, None)
        factor = branching_factor(nodes, min(depth, job.search.deepest))
        return Row(method.name, depth, True, job.player, split_score(job.score)[0], nodes, seconds, factor)

    def prepare(job: Job) -> Row:
        job.use_table()
        return drive(job)

    def work(shape: Shape) -> Row:
        _require_duel(job.game, shape)
        job.memory.table.clear()
        return job.run(method.name, method.entry, prepare)

    job.exact_depth = True
    return choice._by_shape(job, work)


def branching_factor(nodes: int, depth: int) -> float:
    """The b for which a uniform tree, 1 + b + b**2 ... + b**depth, has that many nodes."""
    low, high = 0.0, nodes ** (1 / depth)
    for _ in range(60):
        middle = (low + high) / 2
        is_too_few = sum(middle**ply for ply in range(depth + 1)) < nodes
        low, high = (middle, high) if is_too_few else (low, middle)
    return high
