"""A short search without a table, from which the solver takes its first guess and its order of moves."""

import math

from outplay.algorithms.common import ordering
from outplay.algorithms.common.scores import rank_of
from outplay.algorithms.common.table_state import TableSearch
from outplay.compiler.intrinsics.primitives import inline
from outplay.rules.node import Node

__kernel__ = True

_BEYOND_ESTIMATES = 1e30
_PLACES = 1 << 14
"""Among moves that rank alike, the game's order decides."""


def estimate(search: TableSearch, node: Node, depth: int, alpha: float, beta: float) -> float:
    """Fail-soft alpha-beta for the mover. With `hint_remaining`, payoffs and estimates are on one scale."""
    search.visit()
    if depth <= 0 and not node.is_over():
        return search.sign(node) * node.evaluate(search.viewpoint)
    if depth <= 0 or node.generate() == 0:
        payoff = search.sign(node) * node.payoff(search.viewpoint)
        lead = payoff - search.sign(node) * search.payoff_sum / 2
        return payoff if node.has("hint_remaining") else lead * _BEYOND_ESTIMATES / (node.ply + 1)
    for move in range(node.count if depth > 1 else 0):
        choice = search.choices[node.first + move]
        choice.move = move
        choice.rank = rank(search, node, move, depth // 3 - 1)
    best = -math.inf
    for turn in range(node.count):
        move = ordering.pick(search, node, turn, node.count).move if depth > 1 else turn
        best = max(best, after(search, node, move, depth - 1, max(alpha, best), beta))
        if best >= beta:
            break
    return best


@inline
def after(search: TableSearch, node: Node, move: int, depth: int, alpha: float, beta: float) -> float:
    """The estimate of a move, for the player who makes it."""
    child = node.after(move)
    if search.sign(child) == search.sign(node):
        return estimate(search, child, depth, alpha, beta)
    return -estimate(search, child, depth, -beta, -alpha)


@inline
def rank(search: TableSearch, node: Node, move: int, depth: int) -> int:
    """By the move's priority, plus its estimate unless the depth is negative."""
    promise = node.rate("hint_priority", move)
    if depth >= 0:
        promise += after(search, node, move, depth, -math.inf, math.inf)
    return rank_of(promise) >> 32 << 32 | max(_PLACES - move, 0)
