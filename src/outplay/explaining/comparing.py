"""What each refinement of minimax saves, measured by running it to the same depth."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from outplay.algorithms import choice
from outplay.algorithms.common.deepening import WHOLE_TREE
from outplay.algorithms.hosting import looking_ahead
from outplay.algorithms.hosting.findings import finding_at
from outplay.algorithms.hosting.job import Answer, Job, Kernel, Request
from outplay.algorithms.hosting.memory import Memory
from outplay.algorithms.hosting.signals import explained
from outplay.algorithms.textbook import driver as textbook
from outplay.algorithms.textbook.state import TextbookSearch
from outplay.core.limits import Limits
from outplay.core.stacks import roomy
from outplay.errors import ArgumentError
from outplay.game import Game
from outplay.rules import contract
from outplay.rules.shape import shape_of
from outplay.rules.walk import FoundChance

ROW_SECONDS = 5.0
SIZING_SHARE, SIZING_NODES = 0.4, 5_000_000


@dataclass(frozen=True)
class Method:
    name: str
    kernel: Kernel[TextbookSearch]
    orders_moves: bool = False
    deepens: bool = False


METHODS = (
    Method("minimax", textbook.MINIMAX),
    Method("alpha-beta", textbook.ALPHABETA),
    Method("+ table", textbook.REFINED),
    Method("+ ordering", textbook.REFINED, orders_moves=True),
    Method("+ deepening", textbook.REFINED, orders_moves=True, deepens=True),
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
        row = _measure(Job(memory, game, Request(each)), method, min(depth, WHOLE_TREE))
        depth = row.depth
        yield row


@roomy
def _depth_to_suit(memory: Memory, game: Game, each: Limits) -> int:
    """As deep as minimax gets with a part of what one row may spend."""
    sizing = Limits((each.time or 0) * SIZING_SHARE, None, SIZING_NODES).tightened(None, each.nodes)
    job = Job(memory, game, Request(sizing, "minimax"))
    return _in_a_duel(job, lambda job: max(choice.search(job).depth, 1))


def _in_a_duel(job: Job, work: Callable[[Job], Answer]) -> Answer:
    shape, name = shape_of(job.game), type(job.game).__name__
    if job.is_finished:
        raise ArgumentError("the game is over, so there is no search to compare")
    if shape.is_duel:
        with contextlib.suppress(FoundChance):
            return explained(job, work)
        shape = shape._replace(chance=True)
    raise ArgumentError(f"a comparison needs two opposed players and no chance, but {name} {shape}")


@roomy
def _measure(job: Job, method: Method, depth: int) -> Row:
    def drive(search: TextbookSearch) -> Row:
        job.memory.table.clear()
        job.use_table(search)
        looking_ahead.put_question(job, search)
        search.minds_line, search.exact_depth, search.most_depth = True, True, depth
        search.orders_moves, search.deepens = method.orders_moves, method.deepens
        search.nodes, start = 0, job.seconds
        job.call()
        seconds, found = job.seconds - start, finding_at(search)
        if found is None or (found.depth < depth and not found.exact):
            return Row(method.name, depth, False, job.player, None, search.nodes, seconds, None)
        # Only minimax is sure to meet the longest line.
        reached = min(depth, search.deepest) if method is METHODS[0] else depth
        factor = branching_factor(search.nodes, reached)
        return Row(method.name, reached, True, job.player, found.value, search.nodes, seconds, factor)

    return _in_a_duel(job, lambda job: job.run(method.name, method.kernel, drive))


def branching_factor(nodes: int, depth: int) -> float:
    """The b for which a uniform tree, 1 + b + b**2 ... + b**depth, has that many nodes."""
    low, high = 0.0, float(nodes ** (1 / depth))
    for _ in range(60):
        middle = (low + high) / 2
        is_too_few = sum(middle**ply for ply in range(depth + 1)) < nodes
        low, high = (middle, high) if is_too_few else (low, middle)
    return high
