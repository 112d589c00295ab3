"""Predictive, discounted CFR+ (Xu and others, 2024), with the players taking turns.

Each view plays its moves in proportion to how much it regrets not having played them, counting the latest
round twice as a guess at the next. The mean of those strategies tends to an equilibrium.
"""

import math
from collections.abc import Iterator

from outplay.algorithms.cfr import tree
from outplay.algorithms.cfr.tree import CfrSearch, Decision
from outplay.compiler.intrinsics.primitives import apart, inline
from outplay.rules.node import Node

__kernel__ = True

DISCOUNTING, LATENESS = 2.3, 5
"""Old regrets fade, and late strategies count for more, by these powers of the round's number."""
UNREACHED = 1e-9
"""A view that its player's strategy avoids still needs a mean strategy of its own."""
FIRST_STALL, STALL_SPAN = 4096, 8
"""A run ends if so many times the rounds bring it no nearer, as when a view forgets what matters."""


def run(search: CfrSearch, root: Node) -> None:
    if search.try_alone(root, tree.build):
        search.tolerance *= search.highest - search.lowest
        search.try_alone(root, _converge)
        _measure(search)


@apart
def _converge(search: CfrSearch, root: Node) -> None:
    milestone, was = FIRST_STALL // STALL_SPAN, math.inf
    while True:
        for _ in range(1 + search.rounds // 8):
            search.rounds += 1
            for player in range(search.players):
                _improve(search, player)
            if search.rounds * search.leaf_count >> 14 != (search.rounds - 1) * search.leaf_count >> 14:
                search.poll()
        _measure(search)
        if search.exploitability <= search.tolerance:
            return
        if search.rounds >= milestone:
            if search.exploitability > 0.75 * was:
                return
            milestone, was = STALL_SPAN * milestone, search.exploitability
        search.report()


def _decisions_of(search: CfrSearch, player: int, is_backwards: bool) -> Iterator[tuple[Decision, int]]:
    """Each with its number of moves. One comes after the decision that leads to it."""
    for number in range(search.decision_count):
        decision = search.decisions[search.decision_count - 1 - number if is_backwards else number]
        if decision.player == player:
            yield decision, search.options[decision.options].count


@inline
def _set_reach(search: CfrSearch, player: int, is_mean: bool) -> None:
    search.sequences[player].reach = 1.0
    for decision, count in _decisions_of(search, player, False):
        whole = 0.0
        for move in range(count if is_mean else 0):
            whole += search.options[decision.options + move].total
        for move in range(count):
            option = search.options[decision.options + move]
            share = option.total / whole if whole > 0 else option.share
            search.sequences[decision.first + move].reach = search.sequences[decision.parent].reach * share


@inline
def _set_gains(search: CfrSearch, player: int) -> None:
    """What each of the player's sequences gets from the leaves at its very end, against the other's reach."""
    for number in range(search.sequence_count):
        search.sequences[number].gain = 0.0
    for number in range(search.leaf_count):
        leaf = search.leaves[number]
        own, other = (leaf.second, leaf.first) if player else (leaf.first, leaf.second)
        search.sequences[own].gain += (-leaf.worth if player else leaf.worth) * search.sequences[other].reach


def _improve(search: CfrSearch, player: int) -> None:
    _set_reach(search, 0, False)
    _set_reach(search, 1, False)
    _set_gains(search, player)
    for decision, count in _decisions_of(search, player, True):
        value, reach = 0.0, search.sequences[decision.parent].reach + UNREACHED
        for move in range(count):
            value += (
                search.options[decision.options + move].share * search.sequences[decision.first + move].gain
            )
        for move in range(count):
            option = search.options[decision.options + move]
            option.latest += search.sequences[decision.first + move].gain - value
            option.total += reach * option.share * float(search.rounds) ** LATENESS
        search.sequences[decision.parent].gain += value

    weight = math.pow(search.rounds, DISCOUNTING)
    kept, first = weight / (weight + 1), 0
    while first < search.option_count:
        last, whole = first + search.options[first].count, 0.0
        for number in range(first, last if search.options[first].player == player else first):
            option = search.options[number]
            option.regret = kept * max(option.regret + option.latest, 0.0)
            option.share, option.latest = max(option.regret + option.latest, 0.0), 0.0
            whole += option.share
        for number in range(first, last if search.options[first].player == player else first):
            search.options[number].share = (
                search.options[number].share / whole if whole > 0 else 1 / (last - first)
            )
        first = last


@apart
def _measure(search: CfrSearch) -> None:
    """The mean strategies' value, and what the best replies to them would get."""
    _set_reach(search, 0, True)
    _set_reach(search, 1, True)
    search.value = search.asked_value = search.asked_odds = 0.0
    for number in range(search.leaf_count):
        leaf = search.leaves[number]
        reach = search.sequences[leaf.first].reach * search.sequences[leaf.second].reach
        search.value += reach * leaf.worth
        search.asked_value += reach * leaf.worth * (leaf.odds_if_asked > 0)
        search.asked_odds += reach * leaf.odds_if_asked
    gains = 0.0
    for player in range(2):
        _set_gains(search, player)
        for decision, count in _decisions_of(search, player, True):
            best = -math.inf
            for move in range(count):
                best = max(best, search.sequences[decision.first + move].gain)
            search.sequences[decision.parent].gain += best
        gains += search.sequences[player].gain
    search.exploitability = max(gains, 0.0) / search.players
