"""Counts the move sequences of an exact length."""

from outplay.algorithms.state import Search
from outplay.rules.node import Node

__kernel__ = True


def count(search: Search, node: Node, depth: int) -> int:
    search.visit()
    moves = node.generate()
    if depth == 1:
        return moves
    total = 0
    for move in range(moves):
        total += count(search, node.after(move), depth - 1)
    return total


def run(search: Search, root: Node) -> None:
    search.score = count(search, root, search.depth)
