"""The solver within the tree: values that follow from finished games, carried up as far as they hold."""

import math

from outplay.algorithms.common.state import EVEN, LOST, OPEN, WON, Search
from outplay.algorithms.mcts.tree import Branch, Edge, Tree
from outplay.compiler.intrinsics.primitives import inline
from outplay.game import CHANCE

__kernel__ = True


def prove(search: Search, tree: Tree, leaf_ply: int, outcome: int, value: float) -> int:
    """The game ends at this leaf: in a duel with this outcome and value for player 0, else as sampled.

    Gives the first ply that this decides, going no higher than the thread's `base`.
    """
    stage = tree.stages[leaf_ply]
    for player in range(0 if tree.is_duel else search.players):
        tree.means(stage.edge)[player] = tree.sample[player]
    _decide(tree, stage.edge, stage.owner, 0, outcome, value)
    stage.edge.exact, stage.edge.plies = True, 0
    ply = leaf_ply
    while ply > tree.base and pass_up(search, tree, ply):
        ply -= 1
    return ply


def pass_up(search: Search, tree: Tree, ply: int) -> bool:
    """The move into this ply has a new proof. Says whether that decides the move before."""
    branch, above = tree.stages[ply].branch, tree.stages[ply - 1]
    _rank(search, tree, branch)
    if not tree.is_decided(branch):
        return False
    if branch.player == CHANCE:
        _average(search, tree, branch, above.edge)
        above.edge.exact = True
    else:
        _adopt(search, tree, branch, above.edge)
    best = tree.edge(branch, branch.best)
    _decide(tree, above.edge, above.owner, branch.player, best.outcome, best.mean)
    above.edge.plies = best.plies + 1
    return True


@inline
def _decide(tree: Tree, edge: Edge, owner: int, viewpoint: int, outcome: int, value: float) -> None:
    if not tree.is_duel:
        edge.outcome, edge.mean = EVEN, tree.means(edge)[max(owner, 0)]
        return
    edge.outcome, edge.mean = (outcome, value) if owner == viewpoint else (WON + LOST - outcome, -value)
    edge.worth = -math.inf


def _rank(search: Search, tree: Tree, branch: Branch) -> None:
    branch.decided = 0
    for move in range(branch.count):
        edge = tree.edge(branch, move)
        if edge.outcome != OPEN:
            if branch.decided == 0 or _beats(search, edge, tree.edge(branch, branch.best)):
                branch.best = move
            branch.decided += 1


@inline
def _beats(search: Search, edge: Edge, other: Edge) -> bool:
    """By outcome, then by margin, then by length. A lone player must not put the end off for ever."""
    if edge.outcome != other.outcome:
        return edge.outcome > other.outcome
    if edge.mean != other.mean:
        return edge.mean > other.mean
    if edge.outcome == LOST:
        return edge.plies > other.plies
    return (edge.outcome == WON or search.players == 1) and edge.plies < other.plies


@inline
def _adopt(search: Search, tree: Tree, branch: Branch, parent: Edge) -> None:
    """A win's margin is exact only once no other move could win by more."""
    best, exact = tree.edge(branch, branch.best), True
    for move in range(branch.count):
        edge = tree.edge(branch, move)
        exact = exact and (edge.exact or OPEN < edge.outcome < best.outcome)
    parent.exact = exact or (best.outcome == WON and best.mean == math.inf)
    for player in range(0 if tree.is_duel else search.players):
        tree.means(parent)[player] = tree.means(best)[player]


@inline
def _average(search: Search, tree: Tree, branch: Branch, parent: Edge) -> None:
    for player in range(search.players):
        total, weights = 0.0, 0.0
        for move in range(branch.count):
            edge = tree.edge(branch, move)
            total, weights = total + edge.worth * tree.means(edge)[player], weights + edge.worth
        tree.means(parent)[player] = total / weights


@inline
def is_solved(tree: Tree) -> bool:
    """Whether the root's value is exact, as it also is when a proof reaches the game's own bound."""
    root = tree.root()
    if root.outcome != OPEN and tree.is_duel:
        best = tree.edge(tree.below(root), tree.below(root).best)
        if best.mean >= tree.ceiling if best.outcome == WON else best.mean <= tree.floor:
            root.exact = True
    return root.exact
