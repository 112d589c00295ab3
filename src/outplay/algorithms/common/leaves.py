"""What the end of a line is worth, for the searches whose values are on the payoff's own scale."""

import math

from outplay.algorithms.common import remarks
from outplay.algorithms.common.state import NotFinite, Search
from outplay.compiler.intrinsics.primitives import inline
from outplay.compiler.types.structs import Buffer
from outplay.rules.node import Node

__kernel__ = True

GOES_ON, FINISHED, DRAWN, ESTIMATED = remarks.GOES_ON, remarks.FINISHED, remarks.DRAWN, remarks.ESTIMATED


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
