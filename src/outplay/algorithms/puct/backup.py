"""The way up a tree: the network's answers, and the results that are proven."""

import math

from outplay.algorithms.common.state import Search
from outplay.algorithms.puct.forest import LOST, OPEN, WON, Branch, Edge, Forest, Tree
from outplay.compiler.intrinsics.primitives import view
from outplay.game import CHANCE

__kernel__ = True


def take_answers(search: Search, forest: Forest) -> None:
    """Empty the batch, which the network has now seen."""
    for number in range(forest.count):
        tree, branch = view(Tree, forest.leaves[number].tree), view(Branch, forest.leaves[number].branch)
        _set_priors(forest, branch, number * forest.actions)
        for seat in range(search.players):
            value = forest.estimates[number * search.players + seat]
            if not abs(value) < math.inf:
                value, forest.bad_values = 0.0, forest.bad_values + 1
            forest.values[(branch.player + seat) % search.players] = value
        branch.estimate, branch.is_ready = forest.values[branch.player], True
        count_waiting(branch, -1)
        if branch.entry != 0:
            back_up(search, forest, tree, view(Branch, branch.parent), view(Edge, branch.entry))
    forest.count = 0


def _set_priors(forest: Forest, branch: Branch, row: int) -> None:
    """A move that the network has no column for gets an even share."""
    total, known = 0.0, 0
    for move in range(branch.count):
        if branch.edge(move).action >= 0:
            prior = forest.priors[row + branch.edge(move).action]
            total, known = total + (prior if prior >= 0 else math.nan), known + 1
    is_sound = 0 < total < math.inf
    forest.bad_priors += known > 0 and not is_sound
    for move in range(branch.count):
        edge = branch.edge(move)
        share = forest.priors[row + edge.action] / total * known if is_sound and edge.action >= 0 else 1.0
        edge.prior = share / branch.count


def count_waiting(branch: Branch, change: int) -> None:
    while branch.entry != 0:
        view(Edge, branch.entry).waiting += change
        branch = view(Branch, branch.parent)
        branch.waiting += change


def back_up(search: Search, forest: Forest, tree: Tree, branch: Branch, edge: Edge) -> None:
    """Add the forest's `values` to this edge and all that are above it."""
    search.nodes += 1
    for player in range(search.players):
        tree.sums[player] += forest.values[player]
    while True:
        value = forest.values[max(branch.player, 0)]
        edge.visits, edge.total = edge.visits + 1, edge.total + value
        branch.visits, branch.total = branch.visits + 1, branch.total + value
        if edge.result != OPEN and branch.result == OPEN:
            _settle(branch)
        if branch.entry == 0:
            return
        below, edge, branch = branch, view(Edge, branch.entry), view(Branch, branch.parent)
        if below.result != OPEN and branch.player != CHANCE:
            edge.result = below.result if below.player == branch.player else -below.result
            edge.plies = below.plies + 1


def _settle(branch: Branch) -> None:
    """One winning move proves a position. Anything else needs all its moves proven."""
    result, plies, is_open = LOST, 0, False
    for move in range(branch.count):
        edge = branch.edge(move)
        if edge.result == WON:
            branch.result, branch.plies = WON, edge.plies
            return
        if edge.result == OPEN:
            is_open = True
        else:
            result, plies = max(result, edge.result), max(plies, edge.plies)
    if not is_open:
        branch.result, branch.plies = result, plies
