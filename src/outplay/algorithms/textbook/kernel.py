"""Minimax, negamax and alpha-beta as the textbooks give them.

They try moves in the game's order to a fixed depth, with no table, so they match a tree worked by hand.
"""

from outplay.algorithms.common import remarks, verdicts
from outplay.algorithms.common.scores import INFINITE, estimate_score
from outplay.algorithms.textbook.state import TextbookSearch
from outplay.compiler.intrinsics.primitives import apart
from outplay.compiler.types.structs import Wide
from outplay.rules.node import Node

__kernel__ = True


def leaf_score(search: TextbookSearch, node: Node, depth: int) -> Wide | None:
    """Visit a node. Gives its score for the player at the root if the search goes no further."""
    search.enter(node)
    finished = node.generate() == 0 if depth > 0 else node.is_over()
    if finished:
        search.remark(node, remarks.FINISHED)
        return verdicts.finished_score(search, node, 0)
    if search.is_draw(node):
        search.remark(node, remarks.DRAWN)
        return estimate_score(search.draw_payoff)
    if depth == 0:
        search.remark(node, remarks.ESTIMATED)
        search.estimates += 1
        return estimate_score(node.evaluate(search.viewpoint))
    return None


def minimax(search: TextbookSearch, node: Node, depth: int) -> Wide:
    """The player at the root takes the largest score, and the opponent the smallest."""
    leaf = leaf_score(search, node, depth)
    if leaf is not None:
        return leaf
    maximising = node.player == search.viewpoint
    best = -INFINITE if maximising else INFINITE
    for turn in range(node.count):
        move = search.in_turn(node, turn)
        child = node.after(move)
        score = minimax(search, child, depth - 1)
        search.record(child, depth - 1, score)
        if score > best if maximising else score < best:
            best = score
            search.extend_line(node, move)
    return best


def negamax(search: TextbookSearch, node: Node, depth: int) -> Wide:
    """Minimax with one case: a score is for the player to move, and turns over when the player does."""
    leaf = leaf_score(search, node, depth)
    if leaf is not None:
        return search.sign(node) * leaf
    best = -INFINITE
    for turn in range(node.count):
        move = search.in_turn(node, turn)
        child = node.after(move)
        score = negamax(search, child, depth - 1)
        search.record(child, depth - 1, score)
        if search.sign(child) != search.sign(node):
            score = -score
        if score > best:
            best = score
            search.extend_line(node, move)
    return best


def alphabeta(search: TextbookSearch, node: Node, depth: int, alpha: Wide, beta: Wide) -> Wide:
    """Minimax that skips what cannot matter.

    The maximiser is already sure of `alpha` elsewhere, and the minimiser of `beta`. A score between them is
    exact. Any other is only a bound, but good enough, since one of the two will steer clear of this node.
    """
    leaf = leaf_score(search, node, depth)
    if leaf is not None:
        return leaf
    maximising = node.player == search.viewpoint
    best, floor, ceiling = -INFINITE if maximising else INFINITE, alpha, beta
    for turn in range(node.count):
        move = search.in_turn(node, turn)
        child = node.after(move)
        score = alphabeta(search, child, depth - 1, alpha, beta)
        search.record(child, depth - 1, score, alpha, beta)
        if score > best if maximising else score < best:
            best = score
            search.extend_line(node, move)
        if maximising:
            alpha = max(alpha, best)
        else:
            beta = min(beta, best)
        if alpha > beta if search.is_strict else alpha >= beta:
            search.remark(node, remarks.CUT)
            break
    return min(max(best, floor), ceiling) if search.fails_hard else best


@apart
def minimax_root(search: TextbookSearch, root: Node) -> None:
    search.score = minimax(search, root, search.depth)
    search.record(root, search.depth, search.score)


@apart
def negamax_root(search: TextbookSearch, root: Node) -> None:
    search.score = negamax(search, root, search.depth)
    search.record(root, search.depth, search.score)


@apart
def alphabeta_root(search: TextbookSearch, root: Node) -> None:
    search.score = alphabeta(search, root, search.depth, -INFINITE, INFINITE)
    search.record(root, search.depth, search.score, -INFINITE, INFINITE)
