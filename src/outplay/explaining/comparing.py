"""What each refinement of minimax saves, measured by running it to the same depth."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from outplay import contract
from outplay.algorithms import refinements, textbook
from outplay.drivers import choice, fixed_depth
from outplay.drivers.findings import split_score
from outplay.drivers.job import Answer, Job
from outplay.drivers.limits import Limits
from outplay.drivers.memory import Memory
from outplay.drivers.shape import shape_of
from outplay.errors import ArgumentError
from outplay.game import Game
from outplay.rules import catalogue
from outplay.rules.node import FoundChance
from outplay.stacks import roomy

ROW_SECONDS = 5.0
SIZING_SHARE, SIZING_NODES = 0.4, 5_000_000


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
    depth = limits.depth or _depth_to_suit(memory, game, each)
    for method in METHODS:
        row = _measure(Job(memory, game, each, None), method, min(depth, fixed_depth.WHOLE_TREE))
        depth = row.depth
        yield row


@roomy
def _depth_to_suit(memory: Memory, game: Game, each: Limits) -> int:
    """As deep as minimax gets with a part of what one row may spend."""
    sizing = Limits((each.time or 0) * SIZING_SHARE, None, SIZING_NODES).tightened(None, each.nodes)
    job = Job(memory, game, sizing, None)
    return _in_a_duel(job, lambda: max(choice.search(job, "minimax", None, None).depth, 1))


def _in_a_duel(job: Job, work: Callable[[], Answer]) -> Answer:
    shape, name = shape_of(job.game), type(job.game).__name__
    if job.is_finished:
        raise ArgumentError("the game is over, so there is no search to compare")
    if shape.is_duel:
        with choice.explained(job), contextlib.suppress(FoundChance):
            return work()
        shape = dataclasses.replace(shape, chance=True)
    raise ArgumentError(f"a comparison needs two opposed players and no chance, but {name} {shape}")


@roomy
def _measure(job: Job, method: Method, depth: int) -> Row:
    def drive(job: Job) -> Row:
        search = job.search
        job.memory.table.clear()
        job.use_table()
        job.mind_line(doubts=0)
        search.orders_moves, search.nodes, start = method.orders_moves, 0, job.seconds
        for each in range(1 if method.deepens else depth, depth + 1):
            search.depth = each
            if not fixed_depth.ask(job, False):
                return Row(
                    method.name, depth, False, job.player, None, search.nodes, job.seconds - start, None
                )
            if search.estimates == 0:
                break
        seconds, value = job.seconds - start, split_score(job.score)[0]
        # Only minimax is sure to meet the longest line.
        reached = min(depth, search.deepest) if method is METHODS[0] else depth
        factor = branching_factor(search.nodes, reached)
        return Row(method.name, reached, True, job.player, value, search.nodes, seconds, factor)

    job.exact_depth = True
    return _in_a_duel(job, lambda: job.run(method.name, method.entry, drive))


def branching_factor(nodes: int, depth: int) -> float:
    """The b for which a uniform tree, 1 + b + b**2 ... + b**depth, has that many nodes."""
    low, high = 0.0, float(nodes ** (1 / depth))
    for _ in range(60):
        middle = (low + high) / 2
        is_too_few = sum(middle**ply for ply in range(depth + 1)) < nodes
        low, high = (middle, high) if is_too_few else (low, middle)
    return high
