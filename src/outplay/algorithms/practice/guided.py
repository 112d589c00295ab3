"""Self-play by `puct`, for the games that are too wide for a search to a depth."""

import math

from outplay.algorithms.practice import games
from outplay.algorithms.practice.field import EXACT, WHOLE_SHARE, Field
from outplay.algorithms.puct import descent, growing
from outplay.algorithms.puct.tree import LOST, OPEN, WON, Branch, Edge, PuctSearch
from outplay.compiler.intrinsics.primitives import inline
from outplay.rules.node import Node

__kernel__ = True

NOISE_SHARE = 0.25
LEAST_WEIGHT, WINNING_WEIGHT = 0.01, 1e6


def by_puct(search: PuctSearch, root: Node) -> None:
    games.play(search, root, _choose)


def _choose(search: PuctSearch, field: Field, root: Node) -> int:
    tree, search.dice = search.tree(), field.dice
    descent.plant(search, root)
    top, tree.simulations = tree.root(), 0
    for player in range(search.players):
        tree.sums[player] = 0.0
    if field.challenger == 0:
        _add_noise(field, top)
    while top.visits < field.effort and top.result == OPEN and descent.simulate(search, root):
        search.tick()
    search.length = 0
    if field.challenger == 0:
        _add_sample(search, field, root, top)
    return growing.best_move(top)


def _add_noise(field: Field, top: Branch) -> None:
    """From a flat Dirichlet distribution. The same dice are thrown for the total and for the shares."""
    dice, total = field.dice, 0.0
    for _ in range(top.count):
        total -= math.log(field.fraction())
    field.dice = dice
    for move in range(top.count):
        edge = top.edge(move)
        edge.set_prior(edge.prior() + NOISE_SHARE * (-math.log(field.fraction()) / total - edge.prior()))


@inline
def _weight(edge: Edge) -> float:
    """How much the search likes a move."""
    if edge.result == WON:
        return WINNING_WEIGHT
    return LEAST_WEIGHT if edge.result == LOST else LEAST_WEIGHT + edge.visits


def _add_sample(search: PuctSearch, field: Field, root: Node, top: Branch) -> None:
    tree, sample, best = (
        search.tree(),
        field.add(root, field.games, EXACT, False),
        top.edge(growing.best_move(top)),
    )
    own = best.mean(top.estimate)
    for player in range(search.players):
        other = -own if tree.is_duel else tree.sums[player] / max(tree.simulations, 1)
        field.values[sample * search.players + player] = tree.centre + tree.scale * (
            own if player == root.player else other
        )
    root.generate()
    if (first := field.add_lesson(root, sample)) >= 0:
        most = 0.0
        for move in range(top.count):
            most = max(most, _weight(top.edge(move)))
        for move in range(top.count):
            field.shares[first + move] = round(_weight(top.edge(move)) / most * WHOLE_SHARE)
