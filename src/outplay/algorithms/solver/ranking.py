"""The order in which the solver tries moves. Without `hint_priority` it has a choice of `ORDERS`."""

from outplay.algorithms.common import ordering
from outplay.algorithms.common.scores import rank_of
from outplay.algorithms.common.table_state import Choice
from outplay.algorithms.solver import corner, lookahead
from outplay.algorithms.solver.state import SolverSearch
from outplay.compiler.intrinsics.primitives import inline
from outplay.rules.node import Node

__kernel__ = True

ORDERS = LEARNT, REPLIES, ESTIMATES, SHORT_SEARCHES = tuple(range(4))
"""By killers and history alone; or first by the fewest replies, by `evaluate`, or by searches on that."""
FAR_FROM_THE_END = 13
"""From here a short search orders the moves. It goes a ply deeper for every few more that remain."""
REMAINING_PER_PLY = 3
DEEPEST_LOOKAHEAD = 6
SPARED_BITS = 5
"""Where only a ply's usual work tells how far the end is, looking ahead may take a 32nd of that."""


@inline
def first_sight(search: SolverSearch, node: Node, child: Node) -> int:
    """The upper half of a rank."""
    is_own_turn = child.player == node.player
    if search.order == REPLIES:
        return child.generate() * (1 if is_own_turn else -1) << 32
    if has_estimates(node) and search.order >= ESTIMATES:
        return rank_of(search.sign(node) * child.evaluate(search.viewpoint)) >> 32 << 32
    return 0


@inline
def has_estimates(node: Node) -> bool:
    return node.has("evaluate") or node.is_observed()


@inline
def rank(search: SolverSearch, node: Node, choice: Choice) -> int:
    if node.has("hint_priority"):
        return ordering.static_rank(node, choice.move)
    return (
        choice.rank
        | ordering.static_rank(node, choice.move)
        | ordering.learnt_rank(search, node, choice.move)
    )


@inline
def look_ahead(search: SolverSearch, node: Node, waiting: int) -> None:
    """Rank the moves again by a short search, if the work ahead repays one."""
    depth = -1
    if node.has("hint_remaining"):
        beyond = node.number("hint_remaining") - FAR_FROM_THE_END
        depth = int(min(beyond / REMAINING_PER_PLY, DEEPEST_LOOKAHEAD)) if beyond >= 0 else -1
    elif not node.has("hint_priority") and has_estimates(node) and search.order == SHORT_SEARCHES:
        breadth = waiting.bit_length()
        bits = corner.usual_work(search, node.ply).bit_length() - SPARED_BITS - breadth
        depth = min(4 * bits // (3 * breadth), DEEPEST_LOOKAHEAD) or -1
    for index in range(waiting if depth >= 0 else 0):
        choice = search.choices[node.first + index]
        choice.rank = lookahead.rank(search, node, choice.move, depth)
