"""Where a line of expected values ends, and how its nodes are counted and keyed."""

from outplay.algorithms.common import paths
from outplay.algorithms.common.leaves import DRAWN, ESTIMATED, FINISHED, GOES_ON
from outplay.algorithms.common.state import FoundCycle
from outplay.algorithms.expectation.state import ExpectationSearch
from outplay.compiler.intrinsics.primitives import inline
from outplay.game import CHANCE
from outplay.rules.hashing import mix
from outplay.rules.node import Node

__kernel__ = True

LONGEST_FREE_RUN = 64


@inline
def ending(search: ExpectationSearch, node: Node, key: int, depth: int) -> int:
    """Visit a node, and say whether its line ends here. If not, its moves are listed."""
    search.enter(node)
    search.deepest_turn = max(search.deepest_turn, search.depth - depth)
    at_horizon = depth < 0 or (depth == 0 and node.player != CHANCE)
    if node.is_over() if at_horizon else node.generate() == 0:
        return FINISHED
    if node.ply > 0 and node.is_drawn():
        return DRAWN
    if (search.refuses_cycles or not search.allows_chance) and search.repeats(node, key):
        if search.refuses_cycles:
            raise FoundCycle
        return DRAWN
    if at_horizon:
        search.estimates += 1
        return ESTIMATED
    return GOES_ON


@inline
def table_key(search: ExpectationSearch, node: Node, key: int, depth: int) -> int:
    """Dice bring a position back at every depth. Where each needs its own entry, they must not crowd out."""
    key = node.whole_key() if paths.hides_past(search, node) else key
    return mix(key + depth) if search.exact_depth and search.allows_chance else key


def depth_after_chance(search: ExpectationSearch, node: Node, depth: int) -> int:
    """Chance moves cost no depth, unless they go round in a circle or on and on, as rerolls can."""
    if not search.refuses_cycles:
        node.keep_key()
    for back in range(1, 0 if search.refuses_cycles else node.ply + 1):
        earlier = node.offset(-back)
        if earlier.player != CHANCE:
            break
        if back >= LONGEST_FREE_RUN or earlier.kept_key() == node.kept_key():
            return depth - 1
    return depth
