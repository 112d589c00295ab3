"""The outcomes that a search follows at a chance node: all of them, or a sample if they are too many.

A run of chance moves may fan out to `search.breadth` lines. Where it would pass that, evenly spaced points
choose among the outcomes. The points depend on the outcomes so far and not on the players' moves, so the
moves are compared on the same luck.
"""

import math
from collections.abc import Iterator

from outplay.algorithms.common import paths
from outplay.algorithms.common.state import BEFORE_ROOT, LINE_ROOM
from outplay.algorithms.expectation.state import ExpectationSearch
from outplay.compiler.intrinsics.primitives import inline, multiply_high, view
from outplay.compiler.types.problems import Signal
from outplay.compiler.types.structs import Struct, struct
from outplay.core import lots
from outplay.game import CHANCE
from outplay.rules.hashing import mix
from outplay.rules.node import Node

__kernel__ = True

MOST_WAYS, SAMPLES_IN_SOLVING = 50_000, 1296


class TooBroad(Signal):
    """A run of chance needs sampling, which the search has not allowed."""


@struct
class Roll(Struct):
    """One chance move, and what is known of the value after it. It takes the room of a `Choice`."""

    weight: float
    low: float
    high: float


@inline
def roll_of(search: ExpectationSearch, node: Node, move: int) -> Roll:
    return view(Roll, search.choices[node.first + move])


@inline
def weigh(search: ExpectationSearch, node: Node) -> float:
    """Give each move's `Roll` its weight, which is 0 if it is not followed, and give their total."""
    total, possible = 0.0, 0
    for move in range(node.count):
        roll = roll_of(search, node, move)
        roll.weight = node.weight(move)
        total, possible = total + roll.weight, possible + (roll.weight > 0)
    node.check_total(total)
    lines = search.spreads[node.ply - 1] if node.ply > 0 and node.offset(-1).player == CHANCE else 1.0
    search.spreads[node.ply] = lines * possible
    if possible == 1 or lines * possible <= search.breadth:
        return total
    return _sample(search, node, total, max(int(search.breadth / lines), 1))


def _sample(search: ExpectationSearch, node: Node, total: float, points: int) -> float:
    _note_sampling(search)
    offset = multiply_high(_luck(node), 1 << 53) / float(1 << 53)
    covered, taken = 0.0, 0
    for move in range(node.count):
        roll = roll_of(search, node, move)
        covered += roll.weight
        reached = min(int(covered / total * points + offset), points)
        roll.weight, taken = float(reached - taken), reached
    return float(taken)


def draws(search: ExpectationSearch, node: Node, move: int) -> Iterator[tuple[Node, float, bool]]:
    """After a move that draws at random: each position, its probability, and whether it is the last again."""
    is_solving = search.breadth == math.inf
    most = MOST_WAYS if is_solving else int(min(search.breadth, MOST_WAYS))
    samples = 0 if lots.count_ways(search, lambda: node.after(move), most) else most
    if samples and is_solving:
        samples, search.estimates = SAMPLES_IN_SOLVING, search.estimates + 1
    elif samples:
        _note_sampling(search)
    last, seed = 0, mix(search.luck + node.ply)
    for child, weight in lots.outcomes(search, lambda: node.after(move), samples, seed):
        key = paths.proof_key(search, child)
        if key == last:
            search.visit()
        yield child, weight, key == last
        last = key
    search.lines[(node.ply + 1) * LINE_ROOM] = 0


@inline
def _note_sampling(search: ExpectationSearch) -> None:
    if not search.may_sample:
        raise TooBroad
    search.anchor = BEFORE_ROOT  # keeps it out of the table, and marks the result as sampled


@inline
def _luck(node: Node) -> int:
    luck = mix(1)
    for back in range(node.ply):
        if node.offset(-back - 1).player == CHANCE:
            luck = mix(luck + node.offset(-back).step + 1)
    return luck
