"""Plays a position out in place, and reads the result."""

import math

from outplay.algorithms.common.leaves import DRAWN, ESTIMATED, FINISHED, read_values
from outplay.algorithms.common.state import EVEN, LOST, OPEN, WON, Search
from outplay.algorithms.mcts.tree import Tree, code_of
from outplay.compiler.intrinsics.primitives import inline, multiply_high
from outplay.game import CHANCE
from outplay.rules.node import Node

__kernel__ = True

MARGIN_BONUS = 0.03
"""The part of a duel's reward that goes by the margin, so that a player who is ahead stays ahead."""
SIGN = -(1 << 63)


def play_out(tree: Tree, node: Node) -> int:
    """Says how the playout ended."""
    end = tree.length + tree.playout_limit
    while True:
        follows_policy = node.has("hint_playout_move") and node.player != CHANCE
        if node.is_over() if follows_policy else node.generate() == 0:
            return FINISHED
        if node.is_drawn():
            return DRAWN
        if tree.length == end:
            return ESTIMATED
        move = 0
        if follows_policy:
            luck = tree.luck() | SIGN
            tree.note(luck)
            node.suggest(luck)
        else:
            is_weighted = node.has("probability") and node.player == CHANCE
            move = _roll(tree, node) if is_weighted else multiply_high(tree.luck(), node.count)
            tree.note(4 * move)
        if node.has("hint_rave"):
            tree.note_code(code_of(node, move), node.player)
        node.advance(move)
        tree.tick()


def _roll(tree: Tree, node: Node) -> int:
    left, chosen = node.total_weight() * tree.fraction(), 0
    for move in range(node.count):
        weight = node.weight(move)
        if weight > 0:
            left, chosen = left - weight, move
            if left < 0:
                break
    return chosen


@inline
def read_sample(search: Search, tree: Tree, node: Node, how: int) -> tuple[int, float]:
    """Set the tree's `sample` and `reward`. In a duel, also give player 0's outcome and true value."""
    outcome, value = EVEN, 0.0
    if tree.is_duel:
        outcome, value = _read_duel(search, tree, node, how)
        # An infinite value would swamp every mean.
        finite = value if abs(value) < math.inf else search.draw_payoff + (1 if value > 0 else -1)
        tree.sample[0], tree.sample[1] = finite, -finite
    else:
        read_values(search, node, how, tree.sample)
    for player in range(search.players):
        # Threads share these, so they are written only when they change.
        if tree.sample[player] < tree.lows[player]:
            tree.lows[player] = tree.sample[player]
        if tree.sample[player] > tree.highs[player]:
            tree.highs[player] = tree.sample[player]
    tree.weight = 1
    return outcome, value


@inline
def _read_duel(search: Search, tree: Tree, node: Node, how: int) -> tuple[int, float]:
    tree.reward = 0.5
    if how == DRAWN:
        return EVEN, search.draw_payoff
    if how == ESTIMATED:
        estimate = node.evaluate(0)
        lead, tree.typical_estimate = _squashed(estimate, search.draw_payoff, tree.typical_estimate)
        tree.reward += lead / 2
        return OPEN, estimate
    own, other = node.payoff(0), node.payoff(1)
    search.note_payoffs(own, other)
    if own == other:
        return EVEN, own
    lead, tree.typical_margin = _squashed(own, other, tree.typical_margin)
    tree.reward += (MARGIN_BONUS * lead + (1 - MARGIN_BONUS if own > other else MARGIN_BONUS - 1)) / 2
    return WON if own > other else LOST, own


@inline
def _squashed(value: float, level: float, typical: float) -> tuple[float, float]:
    """A lead from -1 to 1, where a half is typical whatever the game's scale; and what is typical now."""
    lead = value / 4 - level / 4
    if not 0 < abs(lead) < math.inf:
        return 1.0 if value > level else -1.0 if value < level else 0.0, typical
    typical = typical + (abs(lead) - typical) / 256 if typical > 0 else abs(lead)
    return lead / (abs(lead) + typical), typical
