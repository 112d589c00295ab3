"""Counts the move sequences of an exact length."""

from outplay.algorithms.common.state import Search
from outplay.compiler.types.structs import struct
from outplay.rules.node import Node

__kernel__ = True


@struct
class PerftSearch(Search):
    depth: int
    total: int


def count(search: Search, node: Node, depth: int) -> int:
    search.visit()
    moves = node.generate()
    if depth == 1:
        return moves
    total = 0
    for move in range(moves):
        total += count(search, node.after(move), depth - 1)
    return total


def run(search: PerftSearch, root: Node) -> None:
    search.total = count(search, root, search.depth)
