"""Which move a simulation follows, and which is played in the end.

A simulation never follows a move whose value is known, so each brings a proof nearer.
"""

import math

from outplay.algorithms.common.state import EVEN, LOST, OPEN, Search
from outplay.algorithms.mcts.tree import (
    LARGEST_BATCH,
    LEFT_OUT,
    MOST_VISITS,
    Branch,
    Edge,
    Tree,
    advice_of,
    is_guided,
)
from outplay.compiler.intrinsics.primitives import float_bits, inline, machine
from outplay.game import CHANCE
from outplay.rules.node import Node

__kernel__ = True

EXPLORATION = 0.7
RAVE_EXPLORATION = 0.02
UNPOOLED_PLIES = 2
RAVE_EQUIVALENCE = 3000
"""The visits at which a move's own results count as much as any number of pooled ones."""
EVEN_PRIOR = 10
"""The playouts, half of them won, that a guided move starts with."""
ONE_SIDED, ONE_SIDED_VISITS = 0.45, 64
HOPELESS = 0.25
ALL_CLOSED = -1
FEWEST_PASSES, MOST_PASSES = 8, 255
_ROOTS = tuple(math.sqrt(math.log((4 + step % 4) / 4 * 2 ** (step // 4))) for step in range(4 * 32))
_SPREADS = tuple(1 / math.sqrt(max(visits, 1)) for visits in range(512))


@inline
def plays_for_the_win(tree: Tree, node: Node) -> bool:
    """A duel is played for its outcome, until that is so clear that only the margin tells moves apart."""
    root = tree.root()
    if not tree.is_duel or root.outcome != OPEN:
        return False
    return is_guided(node) or root.visits < ONE_SIDED_VISITS or abs(root.worth - 0.5) < ONE_SIDED


@inline
def select(tree: Tree, node: Node, branch: Branch, visits: int, is_shared: bool) -> int:
    """In a branch that other threads may be working below, the answer can be `ALL_CLOSED`."""
    if branch.player == CHANCE:
        return _by_chance(tree, branch, visits < MOST_VISITS)
    exploration = RAVE_EXPLORATION if tree.for_the_win and node.has("hint_rave") else EXPLORATION
    boldness = _root_of_logarithm(visits + 1) * exploration
    if tree.for_the_win and not is_guided(node) and not is_shared:
        return _by_worth(tree, branch, boldness)
    return _by_promise(tree, node, branch, boldness, is_shared)


@inline
def _spread(visits: int) -> float:
    return _SPREADS[visits] if visits < len(_SPREADS) else 1 / math.sqrt(visits)


@inline
def _root_of_logarithm(number: int) -> float:
    """Looked up by the number's exponent and next two bits, since every step down the tree waits for it."""
    return _ROOTS[(float_bits(float(number)) >> 50) - (1023 << 2)]


@inline
def _by_worth(tree: Tree, branch: Branch, boldness: float) -> int:
    """UCB1: the usual case of `_by_promise`, with nothing to ask of each move."""
    chosen, highest = 0, -math.inf
    for move in range(branch.count):
        edge = tree.edge(branch, move)
        promise = edge.worth + boldness * _spread(edge.visits)
        chosen = move if promise > highest else chosen
        highest = promise if promise > highest else highest
    return chosen


@inline
def _by_promise(tree: Tree, node: Node, branch: Branch, boldness: float, is_shared: bool) -> int:
    # Where the outcome is known, the moves that share it may still differ in margin.
    rival = tree.edge(branch, branch.best).outcome if tree.is_decided(branch) else OPEN
    chosen, highest, has_closed = ALL_CLOSED, -math.inf, False
    for move in range(branch.count):
        edge = tree.edge(branch, move)
        if edge.outcome != OPEN and (edge.exact or edge.outcome != rival):
            continue
        if is_shared and edge.is_closed:
            has_closed = True
            continue
        pending = edge.pending if is_shared else 0
        doubt = boldness * _spread(edge.visits + pending)
        if _is_unpooled(tree, node, edge):
            doubt *= EXPLORATION / RAVE_EXPLORATION
        promise = _merit(tree, node, branch, edge, pending) + doubt
        if promise > highest or chosen == ALL_CLOSED:
            chosen, highest = move, promise
    return ALL_CLOSED if has_closed and _must_wait(tree, node, branch, boldness, highest) else chosen


@inline
def _is_unpooled(tree: Tree, node: Node, edge: Edge) -> bool:
    """A move that no playout makes, such as a swap, gets nothing from RAVE. Near the root, UCB1 tries it."""
    if not (node.has("hint_rave") and tree.for_the_win and node.ply < UNPOOLED_PLIES):
        return False
    advice = advice_of(edge)
    return tree.root().visits > RAVE_EQUIVALENCE and advice.pooled_visits <= edge.visits and advice.prior >= 0


@inline
def _merit(tree: Tree, node: Node, branch: Branch, edge: Edge, losses: int) -> float:
    """A move's mean reward, as it would be after so many more simulations that were all lost."""
    merit = edge.worth if tree.for_the_win or edge.visits == 0 else tree.share(edge.mean, branch.player)
    if losses > 0:
        merit *= edge.visits / (edge.visits + losses)
    return _advised(edge, merit, edge.visits + losses) if is_guided(node) else merit


def _must_wait(tree: Tree, node: Node, branch: Branch, boldness: float, promise: float) -> bool:
    """Whether to wait for a closed move, rather than heap visits on an open one with this promise.

    The open move must have a chance of being better. And a closed move is passed over only so often, since
    its thread may have lost its core.
    """
    must_wait = False
    for move in range(branch.count):
        edge = tree.edge(branch, move)
        if edge.is_closed and _merit(tree, node, branch, edge, 0) + boldness * _spread(edge.visits) > promise:
            patience = min(
                FEWEST_PASSES + machine(Search).threads + edge.visits // LARGEST_BATCH, MOST_PASSES
            )
            edge.passes = min(edge.passes + 1, MOST_PASSES)
            must_wait |= edge.passes >= patience or _merit(tree, node, branch, edge, edge.pending) > promise
    return must_wait


@inline
def _advised(edge: Edge, reward: float, visits: int) -> float:
    """A move's own results and its prior, blended with pooled results, which count less as its own grow."""
    advice = advice_of(edge)
    prior = 0 if advice.prior == LEFT_OUT else advice.prior
    own = float(visits + EVEN_PRIOR + abs(prior))
    won = reward * visits + (EVEN_PRIOR / 2 + max(prior, 0))
    trust = 1 + advice.pooled_visits * (1 / RAVE_EQUIVALENCE)
    blend = (won * trust + advice.pooled_reward) / (own * trust + advice.pooled_visits)
    return blend - 1000 if advice.prior == LEFT_OUT else blend


def _by_chance(tree: Tree, branch: Branch, is_counted: bool) -> int:
    """At random among the outcomes that are owed a visit, which makes up for batches and for closed moves."""
    weight, visits = 0.0, 1
    for move in range(branch.count):
        edge = tree.edge(branch, move)
        if edge.outcome == OPEN:
            weight, visits = weight + edge.worth, visits + edge.visits + edge.pending
    total = 0.0
    for move in range(branch.count):
        total += _owed(tree.edge(branch, move), weight, visits, is_counted)
    left, chosen = total * tree.fraction(), ALL_CLOSED
    for move in range(branch.count):
        owed = _owed(tree.edge(branch, move), weight, visits, is_counted)
        if owed > 0 and left >= 0:
            left, chosen = left - owed, move
    return chosen


@inline
def _owed(edge: Edge, weight: float, visits: int, is_counted: bool) -> float:
    if edge.outcome != OPEN or edge.is_closed:
        return 0.0
    return max(edge.worth / weight * visits - (edge.visits + edge.pending if is_counted else 0), 0.0)


@inline
def falls_short(edge: Edge, known: Edge, for_the_win: bool) -> bool:
    """Whether an open move looks no better than one whose value is known."""
    return known.outcome == EVEN and (edge.worth <= 0.5 if for_the_win else edge.mean <= known.mean)


def _most_visited(tree: Tree, node: Node, branch: Branch, with_unpooled: bool) -> int:
    chosen, highest = 0, -math.inf
    for move in range(branch.count):
        edge = tree.edge(branch, move)
        if edge.outcome == OPEN and (with_unpooled or not _is_unpooled(tree, node, edge)):
            merit = edge.worth if tree.is_duel else tree.share(edge.mean, branch.player)
            if is_guided(node):
                merit = _advised(edge, merit, edge.visits)
            elif edge.visits == 0:
                merit = 0.0
            if edge.visits + merit / 2 > highest:
                chosen, highest = move, edge.visits + merit / 2
    return chosen


def preferred(tree: Tree, node: Node, branch: Branch) -> int:
    """The move to play: the best that is proven, or the most visited."""
    if tree.is_decided(branch):
        return branch.best
    chosen = _most_visited(tree, node, branch, True)
    if _is_unpooled(tree, node, tree.edge(branch, chosen)):  # its visits may only be those of exploring
        other = _most_visited(tree, node, branch, False)
        rival = tree.edge(branch, other)
        if rival.outcome == OPEN and rival.visits > 0 and rival.worth > tree.edge(branch, chosen).worth:
            chosen = other
    if branch.decided == 0:
        return chosen
    edge, known = tree.edge(branch, chosen), tree.edge(branch, branch.best)
    if known.outcome == LOST:
        futile = is_guided(node) and advice_of(edge).prior == LEFT_OUT and edge.worth < HOPELESS
        return branch.best if futile else chosen
    return branch.best if edge.visits == 0 or falls_short(edge, known, tree.is_duel) else chosen
