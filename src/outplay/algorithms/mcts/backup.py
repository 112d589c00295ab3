"""Carries a simulation's result back up the tree."""

import math

from outplay.algorithms.mcts.selection import falls_short
from outplay.algorithms.mcts.tree import (
    EVEN,
    MOST_VISITS,
    OPEN,
    SPREAD_UNIT,
    WON,
    Branch,
    Edge,
    Tree,
    advice_of,
)
from outplay.algorithms.state import Search
from outplay.compiler.library.primitives import address_of, inline
from outplay.game import CHANCE

__kernel__ = True


@inline
def back_up(search: Search, tree: Tree, leaf_ply: int, for_the_win: bool) -> None:
    for ply in range(leaf_ply, 0, -1):
        edge, branch = tree.edge_into(ply), tree.below(tree.edge_into(ply - 1))
        _count(search, tree, edge, branch.player)
        if branch.decided > 0:
            # Simulations avoid the moves with known values, which must count all the same.
            if branch.player == CHANCE:
                _mix_with_known(search, tree, branch, edge)
            else:
                _prefer_known(search, tree, tree.edge(branch, branch.best), edge, branch.player, for_the_win)
    _count(search, tree, tree.root(), tree.root_owner)


@inline
def _count(search: Search, tree: Tree, edge: Edge, owner: int) -> None:
    edge.visits = min(edge.visits + 1, MOST_VISITS)
    part = 1.0 / edge.visits
    edge.spread = int(SPREAD_UNIT * math.sqrt(part))
    if edge.outcome != OPEN:
        return
    if tree.is_duel:
        edge.worth += (tree.reward_for(owner) - edge.worth) * part
    else:
        means = tree.means(edge)
        for player in range(search.players):
            means[player] += tree.sample[player] * part - means[player] * part
    edge.mean += tree.sample[max(owner, 0)] * part - edge.mean * part


@inline
def _prefer_known(search: Search, tree: Tree, known: Edge, edge: Edge, mover: int, for_the_win: bool) -> None:
    if edge.outcome == OPEN and not falls_short(edge, known, for_the_win):
        return
    if not tree.is_duel:
        for player in range(search.players):
            tree.sample[player] = tree.means(known)[player]
    elif known.outcome == EVEN and edge.outcome != WON:
        tree.reward, tree.sample[mover], tree.sample[1 - mover] = 0.5, known.mean, -known.mean


def _mix_with_known(search: Search, tree: Tree, branch: Branch, taken: Edge) -> None:
    for player in range(search.players):
        total, unknown, known_sum = 0.0, 0.0, 0.0
        for move in range(branch.count):
            edge = tree.edge(branch, move)
            total += edge.worth
            if edge.outcome == OPEN or address_of(edge) == address_of(taken):
                unknown += edge.worth
            else:
                known_sum += edge.worth * tree.means(edge)[player]
        tree.sample[player] = known_sum / total + unknown / total * tree.sample[player]


def pool(tree: Tree, leaf_ply: int) -> None:
    """RAVE: credit each move of the simulation to every earlier position where its player could make it."""
    tree.serial += 1
    stamp = tree.serial << 8
    for ply in range(tree.length - 1, -1, -1):
        played = tree.played[ply]
        if played & 255 == CHANCE + 1:
            continue
        tree.first_plays[played >> 8] = stamp | played & 255
        if ply < leaf_ply:
            _pool_branch(tree, tree.below(tree.edge_into(ply)), stamp | played & 255)


@inline
def _pool_branch(tree: Tree, branch: Branch, mark: int) -> None:
    mover, first_plays = branch.player, tree.first_plays
    reward = tree.reward_for(mover) if tree.is_duel else tree.share(tree.sample[mover], mover)
    for move in range(branch.count):
        advice = advice_of(tree.edge(branch, move))
        # Arithmetic, since a branch here would be guessed wrong half the time.
        counted = int(first_plays[advice.code] == mark) & int(advice.pooled_visits < MOST_VISITS)
        advice.pooled_visits += counted
        advice.pooled_reward += counted * reward
