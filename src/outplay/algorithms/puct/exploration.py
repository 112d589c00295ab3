"""What makes games of self-play differ: noise in the root's priors, and moves drawn by their visits."""

import math

from outplay.algorithms.puct.forest import LOST, WON, Branch, Edge, Tree
from outplay.compiler.intrinsics.primitives import inline

__kernel__ = True

NOISE_SHARE = 0.25
LEAST_WEIGHT, WINNING_WEIGHT = 0.01, 1e6


def add_noise(tree: Tree) -> None:
    """From a flat Dirichlet distribution. The same dice are thrown for the total and for the shares."""
    root, dice, total = tree.root(), tree.dice, 0.0
    for _ in range(root.count):
        total -= math.log(tree.fraction())
    tree.dice = dice
    for move in range(root.count):
        edge = root.edge(move)
        edge.prior += NOISE_SHARE * (-math.log(tree.fraction()) / total - edge.prior)


@inline
def weight(edge: Edge) -> float:
    """How much the search likes a move."""
    if edge.result == WON:
        return WINNING_WEIGHT
    return LEAST_WEIGHT if edge.result == LOST else LEAST_WEIGHT + edge.visits


def total_weight(root: Branch, power: float) -> float:
    total = 0.0
    for move in range(root.count):
        total += math.pow(weight(root.edge(move)), power)
    return total


def draw_move(tree: Tree, power: float) -> int:
    """A higher power favours the best move more."""
    root = tree.root()
    left = total_weight(root, power) * tree.fraction()
    for move in range(root.count - 1):
        left -= math.pow(weight(root.edge(move)), power)
        if left < 0:
            return move
    return root.count - 1
