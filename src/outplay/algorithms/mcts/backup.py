"""Carries the results of simulations back up the tree."""

from outplay.algorithms.common.state import EVEN, OPEN, WON, Search
from outplay.algorithms.mcts.selection import falls_short
from outplay.algorithms.mcts.tree import (
    MOST_VISITS,
    NO_BATCH,
    Branch,
    Edge,
    Stage,
    Tree,
    advice_of,
)
from outplay.compiler.intrinsics.primitives import address_of, inline
from outplay.game import CHANCE

__kernel__ = True


@inline
def back_up(search: Search, tree: Tree, ply: int) -> None:
    """As far as the first move whose batch goes on, or else to the thread's `base`."""
    while True:
        stage = tree.stages[ply]
        goes_on = search.nodes < stage.until
        if goes_on or stage.gathered > 0:
            _gather(search, tree, ply)
        if goes_on:
            tree.held = ply
            return
        count(search, tree, stage)
        if ply == tree.base:
            tree.held = NO_BATCH
            return
        allow_for_known(search, tree, stage)
        ply -= 1


@inline
def end_batches(tree: Tree, first_ply: int, last_ply: int) -> None:
    for ply in range(first_ply, last_ply + 1):
        tree.stages[ply].until = 0


@inline
def _gather(search: Search, tree: Tree, ply: int) -> None:
    """Merge the sample with those that wait at a stage. Both then hold the means of all."""
    stage, sample = tree.stages[ply], tree.sample
    # What an empty stage holds is left over from another move, and perhaps of another scale.
    is_empty, total = stage.gathered == 0, stage.gathered + tree.weight
    part = tree.weight / max(total, 1)
    stage.gathered = tree.weight = total
    if tree.is_duel:
        stage.reward = tree.reward = tree.reward if is_empty else _blend(stage.reward, tree.reward, part)
        stage.payoff = sample[0] = sample[0] if is_empty else _blend(stage.payoff, sample[0], part)
        sample[1] = -stage.payoff
        return
    for player in range(search.players):
        place = ply * search.players + player
        mean = sample[player] if is_empty else _blend(tree.payoffs[place], sample[player], part)
        tree.payoffs[place] = sample[player] = mean


@inline
def _blend(mean: float, value: float, part: float) -> float:
    """The difference of the two might overflow."""
    return mean + (value * part - mean * part)


@inline
def count(search: Search, tree: Tree, stage: Stage) -> None:
    edge = stage.edge
    edge.visits = min(edge.visits + tree.weight, MOST_VISITS)
    if edge.outcome != OPEN or tree.weight == 0:
        return
    part = tree.weight / edge.visits
    if tree.is_duel:
        edge.worth += (tree.reward_for(stage.owner) - edge.worth) * part
    else:
        means = tree.means(edge)
        for player in range(search.players):
            means[player] = _blend(means[player], tree.sample[player], part)
    edge.mean = _blend(edge.mean, tree.sample[max(stage.owner, 0)], part)


@inline
def allow_for_known(search: Search, tree: Tree, stage: Stage) -> None:
    """Simulations avoid the moves with known values, which must count all the same."""
    branch = stage.branch
    if branch.decided == 0:
        return
    if branch.player == CHANCE:
        _mix_with_known(search, tree, branch, stage.edge)
    else:
        _prefer_known(search, tree, tree.edge(branch, branch.best), stage.edge, branch.player)


@inline
def _prefer_known(search: Search, tree: Tree, known: Edge, edge: Edge, mover: int) -> None:
    if edge.outcome == OPEN and not falls_short(edge, known, tree.for_the_win):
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
            _pool_branch(tree, tree.stages[ply + 1].branch, stamp | played & 255)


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
