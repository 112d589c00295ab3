"""Counts the move sequences of an exact length."""

from outplay.algorithms.common.state import Search
from outplay.algorithms.expectation.rolls import MOST_WAYS
from outplay.compiler.types.structs import struct
from outplay.core import lots
from outplay.errors import LimitError
from outplay.rules.node import Node

__kernel__ = True


class TooManyWays(LimitError):
    def __str__(self) -> str:
        return f"perft cannot count past a move whose random draws can fall in more than {MOST_WAYS:,} ways"


@struct
class PerftSearch(Search):
    depth: int
    total: int


def count(search: Search, node: Node, depth: int) -> int:
    search.visit()
    if depth == 1:
        return node.count_moves()
    total = 0
    for move in range(node.generate()):
        child = node.after(move)
        total += (
            count_draws(search, node, move, depth - 1)
            if node.has_drawn()
            else count(search, child, depth - 1)
        )
    return total


def count_draws(search: Search, node: Node, move: int, depth: int) -> int:
    """A sequence that goes on after a random draw counts once for each way that the draw can fall."""
    total = 0
    if lots.count_ways(search, lambda: node.after(move), MOST_WAYS) == 0:
        raise TooManyWays
    for child, _ in lots.outcomes(search, lambda: node.after(move), 0, 0):
        total += count(search, child, depth)
    return total


def run(search: PerftSearch, root: Node) -> None:
    search.total = count(search, root, search.depth)
