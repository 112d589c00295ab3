"""The outcomes that a search follows at a chance node: all of them, or a sample if they are too many.

A run of chance moves may fan out to `search.breadth` lines. Where it would pass that, evenly spaced points
choose among the outcomes. The points depend on the outcomes so far and not on the players' moves, so the
moves are compared on the same luck.
"""

from outplay.algorithms.common.state import BEFORE_ROOT
from outplay.algorithms.expectation.state import ExpectationSearch
from outplay.compiler.intrinsics.primitives import inline, multiply_high, view
from outplay.compiler.types.problems import Signal
from outplay.compiler.types.structs import Struct, struct
from outplay.game import CHANCE
from outplay.rules.node import Node, mix

__kernel__ = True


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
    if not search.may_sample:
        raise TooBroad
    search.anchor = BEFORE_ROOT  # keeps it out of the table, and marks the result as sampled
    offset = multiply_high(_luck(node), 1 << 53) / float(1 << 53)
    covered, taken = 0.0, 0
    for move in range(node.count):
        roll = roll_of(search, node, move)
        covered += roll.weight
        reached = min(int(covered / total * points + offset), points)
        roll.weight, taken = float(reached - taken), reached
    return float(taken)


@inline
def _luck(node: Node) -> int:
    luck = mix(1)
    for back in range(node.ply):
        if node.offset(-back - 1).player == CHANCE:
            luck = mix(luck + node.offset(-back).step + 1)
    return luck
