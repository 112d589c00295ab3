"""Gives a leaf of the tree its moves."""

import math

from outplay.algorithms.common.state import EVEN, OPEN, Search
from outplay.algorithms.mcts import storage
from outplay.algorithms.mcts.tree import (
    LEFT_OUT,
    UNTRIED,
    WORD,
    Branch,
    Edge,
    Tree,
    advice_of,
    code_of,
    is_guided,
)
from outplay.compiler.intrinsics.primitives import address_of, inline, view
from outplay.game import CHANCE
from outplay.rules.node import Node
from outplay.rules.walk import BadNumber, Source

__kernel__ = True

PATIENCE = 1
"""The visits that a leaf needs before it is expanded."""
GUIDED_PATIENCE = 4
"""Hints go with wide games, whose branches are large."""
LARGEST_PRIOR = 30_000.0


@inline
def is_due(tree: Tree, node: Node, leaf: Edge) -> bool:
    return leaf.visits >= (GUIDED_PATIENCE if is_guided(node) else PATIENCE) * tree.reluctance


def expand(search: Search, tree: Tree, node: Node, parent: Edge) -> bool:
    """List the moves of an unfinished position and give it a branch. False if there is no room."""
    if not (tree.is_duel and node.has("hint_candidates") and node.generate(Source.CANDIDATES) > 0):
        node.generate()
    place = storage.allocate(search, tree, node.count) if node.count > 0 else 0
    if place == 0:
        return False
    branch = view(Branch, tree.start, place)
    branch.player, branch.source, branch.decided, branch.best = node.player, node.source, 0, 0
    if node.has("hint_repetition") and not search.allows_chance:
        branch.key = node.key()
    for move in range(node.count):
        edge = tree.edge(branch, move)
        # The random part sets the order of first visits.
        edge.worth, edge.mean = UNTRIED + tree.fraction(), 0.0
        edge.visits = edge.branch = edge.pending = edge.passes = edge.plies = 0
        edge.outcome, edge.exact, edge.is_closed = OPEN, False, False
        for player in range(0 if tree.is_duel else search.players):
            tree.means(edge)[player] = 0.0
        if node.can_keep_moves():
            node.keep(move, address_of(edge) + tree.move_offset)
        if is_guided(node) and node.player != CHANCE:
            _advise(tree, node, move, edge)
    if node.player == CHANCE:
        _weigh(tree, node, branch)
    # Only now does it join the tree, since a limit may have stopped the search meanwhile.
    parent.branch = place // WORD
    return True


@inline
def _advise(tree: Tree, node: Node, move: int, edge: Edge) -> None:
    advice, prior = advice_of(edge), node.rate("hint_prior", move)
    if prior != prior:
        raise BadNumber
    advice.prior = LEFT_OUT if prior == -math.inf else round(max(min(prior, LARGEST_PRIOR), -LARGEST_PRIOR))
    advice.code = code_of(node, move) if node.has("hint_rave") else 0
    advice.pooled_reward, advice.pooled_visits = (edge.worth - UNTRIED) / 1024, 0
    if node.has("hint_prior"):
        tree.tick()


@inline
def _weigh(tree: Tree, node: Node, branch: Branch) -> None:
    node.total_weight()  # which checks them
    for move in range(node.count):
        edge = tree.edge(branch, move)
        edge.worth = node.weight(move)
        if edge.worth == 0:
            edge.outcome, edge.exact = EVEN, True
            branch.decided += 1
