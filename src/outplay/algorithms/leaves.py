"""Where a line ends, for the searches whose values are expectations on the payoff's own scale."""

import math

from outplay.algorithms import paths, remarks
from outplay.algorithms.state import FoundCycle, NotFinite, Search
from outplay.compiler.library.primitives import inline
from outplay.compiler.structs import Buffer
from outplay.game import CHANCE
from outplay.rules.node import Node, mix

__kernel__ = True

GOES_ON, FINISHED, DRAWN, ESTIMATED = remarks.GOES_ON, remarks.FINISHED, remarks.DRAWN, remarks.ESTIMATED
LONGEST_FREE_RUN = 64


@inline
def ending(search: Search, node: Node, key: int, depth: int) -> int:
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
def leaf_value(search: Search, node: Node, how: int, player: int) -> float:
    search.remark(node, how)
    if how == DRAWN:
        return search.draw_payoff
    value = node.payoff(player) if how == FINISHED else node.evaluate(player)
    if not abs(value) < math.inf:
        raise NotFinite
    return value


@inline
def read_values(search: Search, node: Node, how: int, values: Buffer[float]) -> None:
    """Every player's."""
    for player in range(search.players):
        values[player] = leaf_value(search, node, how, player)
    if how == FINISHED and search.players == 2:
        search.note_payoffs(values[0], values[1])


@inline
def table_key(search: Search, node: Node, key: int, depth: int) -> int:
    """Dice bring a position back at every depth. Where each needs its own entry, they must not crowd out."""
    key = node.whole_key() if paths.hides_past(search, node) else key
    return mix(key + depth) if search.exact_depth and search.allows_chance else key


def depth_after_chance(search: Search, node: Node, depth: int) -> int:
    """Chance moves cost no depth, unless they go round in a circle or on and on, as rerolls can."""
    for back in range(1, 0 if search.refuses_cycles else node.ply + 1):
        earlier = node.offset(-back)
        if earlier.player != CHANCE:
            break
        if back >= LONGEST_FREE_RUN or earlier.key() == node.key():
            return depth - 1
    return depth
