"""The way down a tree: choose moves as far as a new position, and add that to the batch."""

import math

from outplay.algorithms.common.state import Inconstant, NotFinite, Search
from outplay.algorithms.puct import backup
from outplay.algorithms.puct.forest import BRANCH_SIZE, EDGE_SIZE, LOST, OPEN, Branch, Edge, Forest, Tree
from outplay.compiler.intrinsics.primitives import address_of, inline, view
from outplay.game import CHANCE
from outplay.rules.node import MAX_PLIES, Node, Source, TooManyMoves

__kernel__ = True

EXPLORATION = 2.0
FIRST_TRY_PENALTY = 0.2
"""An untried move is taken to be this much worse than its position."""


def plant(forest: Forest, tree: Tree, node: Node) -> None:
    """Start a tree at this node, whose moves are listed and whose position is saved."""
    tree.used, tree.is_full, tree.deepest = 0, False, 0
    if not _sprout(forest, tree, node, 0, 0):
        raise TooManyMoves


def simulate(search: Search, forest: Forest, tree: Tree, node: Node) -> bool:
    """False if it came to nothing, because its leaf is in the batch already or the tree is full."""
    forest.current, tree.length = address_of(tree), tree.played
    node.load(tree.position)
    branch, turns = tree.root(), 0
    while branch.is_ready:
        if (_candidates(node) if branch.source else node.generate()) != branch.count:
            raise Inconstant
        move = _select(tree, branch)
        edge, turns = branch.edge(move), turns + (branch.player != CHANCE)
        tree.deepest = max(tree.deepest, turns)
        if edge.result != OPEN:
            forest.values[branch.player] = float(edge.result)
            forest.values[1 - branch.player] = float(-edge.result)
            backup.back_up(search, forest, tree, branch, edge)
            return True
        tree.note(node, move)
        node.advance(move)
        if edge.branch == 0:
            if is_over(search, forest, node) or _is_endless(search, forest, tree, node, branch):
                if forest.is_duel and branch.player != CHANCE:
                    edge.result, edge.plies = int(forest.values[branch.player]), 1
                backup.back_up(search, forest, tree, branch, edge)
                return True
            narrow(forest, node)
            if not _sprout(forest, tree, node, address_of(branch), address_of(edge)):
                return False
            if node.player != CHANCE:
                return True
        branch = view(Branch, edge.branch)
    return False


@inline
def narrow(forest: Forest, node: Node) -> None:
    """In place of the legal moves, list the candidates, if there are any."""
    if forest.is_duel and node.has("hint_candidates") and _candidates(node) == 0:
        node.generate()


@inline
def _candidates(node: Node) -> int:
    return node.generate(Source.CANDIDATES) if node.has("hint_candidates") else 0


def _select(tree: Tree, branch: Branch) -> int:
    """By the dice, or by PUCT. A leaf that waits for the network counts as lost, so that others are tried."""
    if branch.player == CHANCE:
        return _roll(tree, branch)
    curiosity = EXPLORATION * math.sqrt(branch.visits + branch.waiting + 1)
    untried = (branch.estimate + branch.total) / (branch.visits + 1) - FIRST_TRY_PENALTY
    best, best_score = 0, -math.inf
    for move in range(branch.count):
        edge = branch.edge(move)
        tries = edge.visits + edge.waiting
        mean = (edge.total - edge.waiting) / tries if tries else untried
        score = (mean if edge.result == OPEN else 0.0) + curiosity * edge.prior / (tries + 1)
        if score > best_score and edge.result != LOST:
            best, best_score = move, score
    return best


def _roll(tree: Tree, branch: Branch) -> int:
    left, chosen = tree.fraction(), 0
    for move in range(branch.count):
        if branch.edge(move).prior > 0 and left > 0:
            left, chosen = left - branch.edge(move).prior, move
    return chosen


def is_over(search: Search, forest: Forest, node: Node) -> bool:
    """List the moves. If the game has ended, set the forest's `values`."""
    if node.generate() > 0:
        if not node.is_drawn():
            return False
        set_drawn(search, forest)
    elif forest.is_duel:
        first, second = node.payoff(0), node.payoff(1)
        search.note_payoffs(first, second)
        forest.values[0] = 1.0 if first > second else -1.0 if first < second else 0.0
        forest.values[1] = -forest.values[0]
    else:
        for player in range(search.players):
            forest.values[player] = (node.payoff(player) - forest.centre) / forest.scale
            if not abs(forest.values[player]) < math.inf:
                raise NotFinite
    return True


def set_drawn(search: Search, forest: Forest) -> None:
    for player in range(search.players):
        forest.values[player] = 0.0 if forest.is_duel else (search.draw_payoff - forest.centre) / forest.scale


@inline
def can_repeat(forest: Forest, node: Node) -> bool:
    return node.has("hint_repetition") and not forest.has_chance


def _is_endless(search: Search, forest: Forest, tree: Tree, node: Node, parent: Branch) -> bool:
    """A line that comes back to a position, or goes on and on, is a draw."""
    is_endless = tree.length - tree.played >= MAX_PLIES
    if can_repeat(forest, node):
        key, address = node.key(), address_of(parent)
        while address != 0 and not is_endless:
            is_endless, address = view(Branch, address).key == key, view(Branch, address).parent
    if is_endless:
        tree.has_repeated = True
        set_drawn(search, forest)
    return is_endless


def _sprout(forest: Forest, tree: Tree, node: Node, parent: int, entry: int) -> bool:
    """Add a branch for a node whose moves are listed. False if there is no room."""
    size = BRANCH_SIZE + node.count * EDGE_SIZE
    if tree.used + size > tree.size:
        tree.is_full = True
        return False
    branch = view(Branch, tree.start + tree.used)
    branch.parent, branch.entry, branch.key = parent, entry, node.key() if can_repeat(forest, node) else 0
    branch.estimate, branch.total, branch.visits, branch.waiting = 0.0, 0.0, 0, 0
    branch.player, branch.count, branch.result, branch.plies = node.player, node.count, OPEN, 0
    branch.source, branch.is_ready = node.source, node.player == CHANCE
    weight = node.total_weight() if node.player == CHANCE else 1.0
    for move in range(node.count):
        edge = branch.edge(move)
        edge.total, edge.branch, edge.visits, edge.waiting, edge.result, edge.plies = 0.0, 0, 0, 0, OPEN, 0
        if node.player == CHANCE:
            edge.prior = node.weight(move) / weight
        else:
            edge.action = node.action(move)
    if node.player != CHANCE:
        node.observe(forest.row(forest.count))
        leaf = forest.leaves[forest.count]
        leaf.tree, leaf.branch, leaf.asker = address_of(tree), address_of(branch), tree.asker
        forest.count += 1
        backup.count_waiting(branch, 1)
    tree.used += size
    if entry != 0:
        view(Edge, entry).branch = address_of(branch)
    return True
