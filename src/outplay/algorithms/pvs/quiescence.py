"""Past its depth `pvs` follows only noisy moves, so as not to judge a position in mid-exchange."""

from collections.abc import Callable

from outplay.algorithms.common import ordering, remarks, table, verdicts
from outplay.algorithms.common.scores import DECIDED, INFINITE, estimate_score, shifted
from outplay.algorithms.common.state import NO_MOVE
from outplay.algorithms.pvs import selectivity, staged_moves
from outplay.algorithms.pvs.state import PvsSearch
from outplay.compiler.intrinsics.primitives import inline, prefetch
from outplay.compiler.types.structs import Wide
from outplay.rules.node import Node
from outplay.rules.walk import Source

__kernel__ = True

QUIESCENCE_PLIES = 32


def quiesce(search: PvsSearch, node: Node, depth: int, alpha: Wide, beta: Wide) -> Wide:
    """As `pvs`, at a depth of 0 or less."""
    search.enter(node)
    follows = node.has("hint_noisy_moves") or node.has("hint_threatened")
    uses_table = follows and selectivity.is_on(search, node)
    key = node.key() if uses_table or node.has("hint_repetition") else 0
    if uses_table:
        prefetch(table.bucket_address(search, key ^ search.salt))
    if node.is_over():
        search.remark(node, remarks.FINISHED)
        return search.sign(node) * verdicts.finished_score(search, node, node.ply)
    if verdicts.is_drawn(search, node, key):
        search.remark(node, remarks.DRAWN)
        return search.sign(node) * estimate_score(search.draw_payoff)
    bound = verdicts.from_bounds(search, node, alpha, beta) if follows else None
    if bound is not None:
        search.remark(node, remarks.BOUNDS)
        return bound

    # The mover may stay quiet and take the estimate, unless a threat has to be met.
    best, estimate = -INFINITE, 0.0
    threatened = depth > -QUIESCENCE_PLIES and node.holds("hint_threatened")
    if not threatened:
        search.estimates += 1
        estimate = search.sign(node) * node.evaluate(search.viewpoint)
        best = estimate_score(estimate)
        search.remark(node, remarks.ESTIMATED)
        if not node.has("hint_noisy_moves") or best >= beta or depth == -QUIESCENCE_PLIES:
            return best
    if uses_table and beta - alpha == 1:  # by now its bucket has come from memory
        known = verdicts.from_entry(search, node, table.look_up(search, key, 0)[0], beta)
        if known is not None:
            return known
    if not follows or (node.generate() if threatened else node.generate(Source.NOISY)) == 0:
        return best

    staged_moves.rank_noisy_moves(search, node)
    for turn in range(node.count):
        choice = ordering.pick(search, node, turn, node.count)
        if selectivity.is_on(search, node) and best > -DECIDED:
            hope = selectivity.noisy_hope(search, node, choice, estimate, threatened)
            if hope <= max(alpha, best):
                search.estimates += 1
                search.remark_futile(node, choice.move)
                best = max(best, hope)
                continue
        move = choice.move
        score = child_score(quiesce, search, node, node.after(move), depth - 1, max(alpha, best), beta)
        search.remark_best(node, score > best)
        if score > best:
            best = score
            if beta - alpha > 1:
                search.extend_line(node, move)
            if score >= beta:
                search.remark(node, remarks.CUT)
                break
    if uses_table and table.find(search, key) is None:
        flags = verdicts.flags(search, node, best, alpha, beta, False)
        table.save(search, key, 0, flags, shifted(best, -node.ply), NO_MOVE)
    return best


@inline
def child_score(
    searcher: Callable[..., Wide],
    search: PvsSearch,
    node: Node,
    child: Node,
    depth: int,
    alpha: Wide,
    beta: Wide,
    *more: object,
) -> Wide:
    """The child's score for the node's mover. An extra turn keeps its sign and the window as they are."""
    same = search.sign(child) == search.sign(node)
    low, high = alpha if same else -beta, beta if same else -alpha
    score = searcher(search, child, depth, low, high, *more)
    search.record(child, depth, score, low, high)
    return score if same else -score
