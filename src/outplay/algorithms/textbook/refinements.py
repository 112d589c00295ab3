"""Textbook alpha-beta with a table, and with move ordering if that is switched on: for `explain --compare`.

Unlike `pvs` it has no quiescence and no pruning, so it gives the value that minimax does.
"""

from outplay.algorithms.common import ordering, paths, table, verdicts
from outplay.algorithms.common.scores import INFINITE
from outplay.algorithms.common.state import NO_ANCHOR, NO_MOVE
from outplay.algorithms.textbook.kernel import leaf_score
from outplay.algorithms.textbook.state import TextbookSearch
from outplay.compiler.intrinsics.primitives import apart
from outplay.compiler.types.structs import Wide
from outplay.rules.node import Node

__kernel__ = True


def refined(search: TextbookSearch, node: Node, depth: int, alpha: Wide, beta: Wide) -> Wide:
    leaf = leaf_score(search, node, depth)
    if leaf is not None:
        return leaf
    key = paths.proof_key(search, node)
    entry, favourite = table.look_up(search, key, depth)
    if entry is not None and node.ply > 0:
        known = entry.score()
        wanted = table.LOWER if known >= beta else table.UPPER if known <= alpha else table.EXACT
        if entry.flags & wanted == wanted and paths.trusts_table(search, node):
            search.estimates += entry.flags & table.PROVEN == 0
            return known

    estimates, outer_anchor, search.anchor = search.estimates, search.anchor, NO_ANCHOR
    score, move = choose(search, node, depth, alpha, beta, favourite)
    flags = verdicts.flags(search, node, score, alpha, beta, search.estimates == estimates)
    table.save(search, key, depth, flags, score, move)
    search.anchor = min(search.anchor, outer_anchor)
    return score


def choose(
    search: TextbookSearch, node: Node, depth: int, alpha: Wide, beta: Wide, favourite: int
) -> tuple[Wide, int]:
    maximising = node.player == search.viewpoint
    best, best_move = -INFINITE if maximising else INFINITE, NO_MOVE
    if search.orders_moves:
        ordering.rank_moves(search, node, favourite)
    for turn in range(node.count):
        move = ordering.pick(search, node, turn, node.count).move if search.orders_moves else turn
        score = refined(search, node.after(move), depth - 1, alpha, beta)
        if score > best if maximising else score < best:
            best, best_move = score, move
        if maximising:
            alpha = max(alpha, best)
        else:
            beta = min(beta, best)
        if alpha >= beta:
            if search.orders_moves:
                ordering.reward(search, node, turn, depth)
            break
    return best, best_move


@apart
def refined_root(search: TextbookSearch, root: Node) -> None:
    search.score = refined(search, root, search.depth, -INFINITE, INFINITE)
