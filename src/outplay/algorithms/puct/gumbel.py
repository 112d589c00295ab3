"""The root's moves in self-play: Gumbel sampling with sequential halving (Danihelka et al., 2022).

A few moves are drawn by their priors and searched equally, and the worse half is dropped again and again.
That improves on the priors even with fewer simulations than there are moves.
"""

import math

from outplay.algorithms.puct.forest import OPEN, Branch, Edge, Tree
from outplay.compiler.library.primitives import inline
from outplay.compiler.structs import Buffer, struct

__kernel__ = True

MOST_DRAWN = 16
TRUST = 0.04
"""How far values outweigh priors, for each visit."""
VISITS_GRANTED = 50
PROVEN_WEIGHT = 2.0
SMALLEST_PRIOR = 1e-12


@struct
class Contest(Tree):
    """A tree whose root's moves compete."""

    luck: Buffer[float]
    """For each move, its noise. Minus infinity once it is out."""
    survivors: int
    """0 until the moves are drawn."""
    stages: int
    quota: int
    """The visits that each survivor is to have by the end of this stage."""


def next_move(contest: Contest, simulations: int) -> int:
    root = contest.root()
    if contest.survivors == 0:
        _draw(contest, simulations)
    neediest = _neediest(contest, root)
    if root.edge(neediest).visits >= contest.quota:
        _keep_best(contest, max((contest.survivors + 1) // 2, 2), simulations)
        neediest = _neediest(contest, root)
    return neediest


def _draw(contest: Contest, simulations: int) -> None:
    contest.survivors, contest.quota = contest.root().count, 0
    for move in range(contest.survivors):
        contest.luck[move] = -math.log(-math.log(contest.fraction()))
    drawn = max(min(contest.survivors, MOST_DRAWN, simulations // 4), 2)
    contest.stages = (drawn - 1).bit_length()
    _keep_best(contest, drawn, simulations)


def _neediest(contest: Contest, root: Branch) -> int:
    neediest, fewest = 0, 1 << 62
    for move in range(root.count):
        if contest.luck[move] > -math.inf and root.edge(move).visits < fewest:
            neediest, fewest = move, root.edge(move).visits
    return neediest


def _keep_best(contest: Contest, count: int, simulations: int) -> None:
    root = contest.root()
    usual, trust = usual_value(root), trust_in(root)
    while contest.survivors > count:
        worst, lowest = 0, math.inf
        for move in range(root.count):
            if contest.luck[move] > -math.inf:
                score = contest.luck[move] + improved_logit(root.edge(move), usual, trust)
                if score < lowest:
                    worst, lowest = move, score
        contest.luck[worst], contest.survivors = -math.inf, contest.survivors - 1
    contest.quota += max(simulations // (contest.stages * contest.survivors), 1)


def winner(contest: Contest) -> int:
    root = contest.root()
    usual, trust = usual_value(root), trust_in(root)
    best, highest = 0, -math.inf
    for move in range(root.count if contest.survivors else 0):
        score = contest.luck[move] + improved_logit(root.edge(move), usual, trust)
        if score > highest:
            best, highest = move, score
    return best


def usual_value(root: Branch) -> float:
    """What an unvisited move is taken to be worth: the network's value, and the others' by their priors."""
    weight = total = 0.0
    for move in range(root.count):
        edge = root.edge(move)
        if edge.visits > 0:
            prior = max(edge.prior, SMALLEST_PRIOR)
            weight, total = weight + prior, total + prior * worth(edge, 0.0)
    return (root.estimate + root.visits * total / weight) / (root.visits + 1) if weight else root.estimate


def trust_in(root: Branch) -> float:
    most = 0
    for move in range(root.count):
        most = max(most, root.edge(move).visits)
    return TRUST * (VISITS_GRANTED + most)


@inline
def worth(edge: Edge, usual: float) -> float:
    return float(edge.result) if edge.result != OPEN else edge.total / edge.visits if edge.visits else usual


@inline
def improved_logit(edge: Edge, usual: float, trust: float) -> float:
    weight = 1.0 if edge.result == OPEN else PROVEN_WEIGHT
    return math.log(max(edge.prior, SMALLEST_PRIOR)) + trust * weight * worth(edge, usual)
