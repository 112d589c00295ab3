"""The way down a tree: choose moves as far as a new position, and have it valued."""

import math

from outplay.algorithms.common.state import Inconstant, NotFinite
from outplay.algorithms.puct import backup
from outplay.algorithms.puct.tree import (
    BRANCH_SIZE,
    EDGE_SIZE,
    LOST,
    OPEN,
    Batch,
    Branch,
    Edge,
    PuctSearch,
    Tree,
)
from outplay.compiler.intrinsics.atomics import compare_and_swap, field_address, load_acquire
from outplay.compiler.intrinsics.primitives import address_of, apart, inline, view
from outplay.game import CHANCE
from outplay.rules.network import Sight
from outplay.rules.node import Node
from outplay.rules.walk import MAX_PLIES, Source, TooManyMoves

__kernel__ = True

EXPLORATION = 2.0
FIRST_TRY_PENALTY = 0.2
"""An untried move is taken to be this much worse than its position."""
TEMPERATURE = 1.4
"""Flatter priors let a longer search find what the policy overlooks."""


def plant(search: PuctSearch, root: Node) -> None:
    tree, node = search.tree(), root.copy()
    tree.used, tree.is_full, tree.has_repeated, search.length = 0, False, False, 0
    node.generate()
    if _sprout(search, node, 0, 0) == 0:
        raise TooManyMoves


@apart
def simulate(search: PuctSearch, root: Node) -> bool:
    """False if it came to nothing, because its leaf is in the batch already or the tree is full."""
    tree, node, search.length = search.tree(), root.copy(), 0
    branch, turns, is_listed = tree.root(), 0, False
    while branch.is_ready:
        if not is_listed and (_candidates(node) if branch.source else node.generate()) != branch.count:
            raise Inconstant
        move = _select(search, branch)
        edge, turns = branch.edge(move), turns + (branch.player != CHANCE)
        backup.count_waiting(search, edge, 1)
        if turns > tree.deepest:
            tree.deepest = turns
        if edge.result != OPEN:
            search.values[branch.player] = float(edge.result)
            search.values[1 - branch.player] = float(-edge.result)
            backup.back_up(search, branch, edge)
            return True
        search.note(node, move)
        node.advance(move)
        below = load_acquire(field_address(edge, "branch"))
        if is_listed := below == 0:
            if _ends_here(search, node, branch, edge):
                backup.back_up(search, branch, edge)
                return True
            below = _grow(search, node, branch, edge)
            if below == 0:
                backup.count_waiting(search, edge, -1)
                break
            if not view(Branch, below).is_ready:
                return True
        branch = view(Branch, below)
    backup.give_up(search, branch)
    return False


@inline
def _ends_here(search: PuctSearch, node: Node, branch: Branch, edge: Edge) -> bool:
    """If so, the search has its `values`. Few leaves are met again, so a first visit adds no branch."""
    if _is_over(search, node) or _is_endless(search, node, branch):
        if search.tree().is_duel and branch.player != CHANCE:
            backup.prove(field_address(edge, "result"), int(search.values[branch.player]), 1)
        return True
    if search.batch != 0 or edge.visits > 0 or node.player == CHANCE:
        return False
    _read_values(search, node, node.look())
    return True


@inline
def _grow(search: PuctSearch, node: Node, branch: Branch, edge: Edge) -> int:
    """The address of the edge's new branch, or 0 if there is no room."""
    if not search.tree().is_duel or _candidates(node) == 0:
        node.generate()
    made = _sprout(search, node, address_of(branch), address_of(edge))
    if made == 0 or compare_and_swap(field_address(edge, "branch"), 0, made):
        return made
    return load_acquire(field_address(edge, "branch"))  # another thread was quicker


@inline
def _candidates(node: Node) -> int:
    return node.generate(Source.CANDIDATES) if node.has("hint_candidates") else 0


def _select(search: PuctSearch, branch: Branch) -> int:
    """By the dice, or by PUCT. A simulation that is under way counts as lost, so that others are tried."""
    if branch.player == CHANCE:
        return _roll(search, branch)
    curiosity = EXPLORATION * math.sqrt(branch.visits + 1)
    untried = (branch.estimate + branch.total) / (branch.visits + 1) - FIRST_TRY_PENALTY
    best, best_score = 0, -math.inf
    for move in range(branch.count):
        edge = branch.edge(move)
        tries = edge.visits + edge.waiting
        mean = (edge.total - edge.waiting) / tries if tries else untried
        score = (mean if edge.result == OPEN else 0.0) + curiosity * edge.prior() / (tries + 1)
        if score > best_score and edge.result != LOST:
            best, best_score = move, score
    return best


def _roll(search: PuctSearch, branch: Branch) -> int:
    left, chosen = search.fraction(), 0
    for move in range(branch.count):
        if branch.edge(move).share > 0 and left > 0:
            left, chosen = left - branch.edge(move).prior(), move
    return chosen


@inline
def _is_over(search: PuctSearch, node: Node) -> bool:
    tree = search.tree()
    if not node.is_over():
        if not node.is_drawn():
            return False
        _set_drawn(search)
    elif tree.is_duel:
        first, second = node.payoff(0), node.payoff(1)
        search.note_payoffs(first, second)
        search.values[0] = 1.0 if first > second else -1.0 if first < second else 0.0
        search.values[1] = -search.values[0]
    else:
        for player in range(search.players):
            search.values[player] = (node.payoff(player) - tree.centre) / tree.scale
            if not abs(search.values[player]) < math.inf:
                raise NotFinite
    return True


def _set_drawn(search: PuctSearch) -> None:
    tree = search.tree()
    for player in range(search.players):
        search.values[player] = 0.0 if tree.is_duel else (search.draw_payoff - tree.centre) / tree.scale


@inline
def _can_repeat(tree: Tree, node: Node) -> bool:
    return node.has("hint_repetition") and not tree.has_chance


def _is_endless(search: PuctSearch, node: Node, parent: Branch) -> bool:
    """A line that comes back to a position, or goes on and on, is a draw."""
    is_endless = search.length >= MAX_PLIES
    if _can_repeat(search.tree(), node):
        key, address = node.key(), address_of(parent)
        while address != 0 and not is_endless:
            is_endless, address = view(Branch, address).key == key, view(Branch, address).parent
    if is_endless:
        search.tree().has_repeated = True
        _set_drawn(search)
    return is_endless


def _read_values(search: PuctSearch, node: Node, sight: Sight) -> None:
    if search.tree().is_duel:
        search.values[node.player] = node.learnt_value(sight, 0)
        search.values[1 - node.player] = -search.values[node.player]
        return
    for seat in range(search.players):
        value = node.learnt_value(sight, seat)
        search.values[(node.player + seat) % search.players] = value


@apart
def _sprout(search: PuctSearch, node: Node, parent: int, entry: int) -> int:
    """Make a branch for a node whose moves are listed. Gives its address, or 0 if there is no room."""
    tree, size = search.tree(), BRANCH_SIZE + node.count * EDGE_SIZE
    while True:
        offset = load_acquire(field_address(tree, "used"))
        if offset + size > tree.size:
            tree.is_full = True
            return 0
        if compare_and_swap(field_address(tree, "used"), offset, offset + size):
            break
    branch = view(Branch, tree.start + offset)
    branch.parent, branch.entry, branch.key = parent, entry, node.key() if _can_repeat(tree, node) else 0
    branch.estimate, branch.total, branch.visits, branch.is_kept = 0.0, 0.0, 0, False
    branch.player, branch.count, branch.result, branch.plies = node.player, node.count, OPEN, 0
    branch.source, branch.is_ready = node.source, node.player == CHANCE or search.batch == 0
    for move in range(node.count):
        edge = branch.edge(move)
        edge.total, edge.branch, edge.visits, edge.waiting, edge.result, edge.plies = 0.0, 0, 0, 0, OPEN, 0
    if node.player == CHANCE:
        _weigh(node, branch)
    elif search.batch == 0:
        _advise(node, branch)
    else:
        _add_to(view(Batch, search.batch), node, branch)
    return address_of(branch)


@inline
def _weigh(node: Node, branch: Branch) -> None:
    total = node.total_weight()
    for move in range(node.count):
        branch.edge(move).set_prior(node.weight(move) / total)


@inline
def _advise(node: Node, branch: Branch) -> None:
    """A move that the network has no column for gets an even share. Meanwhile `total` holds the logits."""
    sight, highest, whole, known = node.look(), -math.inf, 0.0, 0
    branch.estimate = node.learnt_value(sight, 0)
    for move in range(node.count):
        logit = branch.edge(move).total = node.logit(sight, move)
        highest = logit if logit > highest else highest
    for move in range(node.count):
        edge = branch.edge(move)
        edge.total = math.exp((edge.total - highest) * (1 / TEMPERATURE))
        if edge.total == edge.total:
            whole, known = whole + edge.total, known + 1
    for move in range(node.count):
        edge = branch.edge(move)
        edge.set_prior((edge.total * known / whole if edge.total == edge.total else 1.0) / node.count)
        edge.total = 0.0


@inline
def _add_to(batch: Batch, node: Node, branch: Branch) -> None:
    for move in range(node.count):
        branch.edge(move).share = node.action(move)
    node.observe(batch.row(batch.count))
    batch.branches[batch.count] = address_of(branch)
    batch.count += 1
