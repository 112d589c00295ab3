"""Principal variation search: fail-soft negamax with a table, move ordering and quiescence.

For a game that opts in it is also selective: see `selectivity`.
For the order of its moves, and for its threads, see `turns`.
"""

from outplay.algorithms.common import remarks, table, verdicts
from outplay.algorithms.common.scores import (
    DECIDED,
    INFINITE,
    estimate_of,
    estimate_score,
    shifted,
)
from outplay.algorithms.common.state import NO_ANCHOR, NO_MOVE
from outplay.algorithms.pvs import selectivity, staged_moves
from outplay.algorithms.pvs.quiescence import child_score, quiesce
from outplay.algorithms.pvs.state import PvsSearch
from outplay.algorithms.pvs.turns import Turns
from outplay.compiler.intrinsics.primitives import apart, inline, local, prefetch
from outplay.compiler.types.structs import Wide
from outplay.rules.node import Node

__kernel__ = True


def pvs(search: PvsSearch, node: Node, depth: int, alpha: Wide, beta: Wide, expects_cut: bool) -> Wide:
    """The node's score for its mover: exact inside the window, and outside it a bound on that side.

    Afterwards `search.estimates` has grown only if the result rests on an estimate, and `search.anchor` is
    below the node's ply only if it rests on the way that the node was reached.
    """
    if depth <= 0:
        return quiesce(search, node, 0, alpha, beta)
    search.enter(node)
    key = node.key()
    prefetch(table.bucket_address(search, key ^ search.salt))

    # 1. The line may end here. Where most nodes are pruned, listing the moves can wait.
    if node.is_over() if selectivity.is_offered(node) else node.generate() == 0:
        search.remark(node, remarks.FINISHED)
        return search.sign(node) * verdicts.finished_score(search, node, node.ply)
    if verdicts.is_drawn(search, node, key):
        search.remark(node, remarks.DRAWN)
        return search.sign(node) * estimate_score(search.draw_payoff)
    bound = verdicts.from_tablebase(search, node)
    if bound is None:
        bound = verdicts.from_bounds(search, node, alpha, beta)
    if bound is not None:
        search.remark(node, remarks.BOUNDS)
        return bound

    if selectivity.is_on(search, node):
        selectivity.size_up(search, node)  # while the table's bucket comes from memory

    # 2. The table may answer. It is not asked on the principal variation, which would be cut short.
    entry, favourite = table.look_up(search, key, depth)
    known = verdicts.from_entry(search, node, entry, beta) if beta - alpha == 1 else None
    if known is not None:
        return known
    if node.ply == 0 and search.first_move != NO_MOVE:
        favourite = search.first_move

    # 3. A selective search may give up on a position that looks far too good for the opponent to allow.
    extension = 0
    if selectivity.is_on(search, node):
        guess = selectivity.best_guess(search, node, table.find(search, key))
        cut = early_cut(search, node, depth, beta, guess) if beta - alpha == 1 else None
        if cut is not None:
            search.estimates += 1
            search.remark(node, remarks.FAR_AHEAD)
            return cut
        node.generate()
        if favourite == NO_MOVE and depth >= selectivity.UNGUIDED_DEPTH and node.has("hint_reductions"):
            depth -= 1  # a position that was not worth a visit before is probably not worth much now
        bar = selectivity.singular_bar(search, node, key, depth, favourite)
        if bar is not None:
            rivals = best_rival(search, node, depth, bar, favourite, expects_cut)
            search.remark_trials(node)
            if rivals >= bar >= beta:
                search.remark(node, remarks.TWO_CUTS)
                return bar  # two moves cut, so one of them will hold
            extension = 1 if rivals < bar else 0
    elif selectivity.is_offered(node):
        node.generate()

    # 4. Search the moves, and store what that showed.
    estimates, outer_anchor = search.estimates, search.anchor
    search.anchor = NO_ANCHOR
    score, move = search_moves(search, node, depth, alpha, beta, favourite, extension, expects_cut)
    if node.ply > 0 or (search.only_move == NO_MOVE and not search.skipping):
        flags = verdicts.flags(search, node, score, alpha, beta, search.estimates == estimates)
        table.save(search, key, depth, flags, shifted(score, -node.ply), move)
    search.anchor = min(search.anchor, outer_anchor)
    return score


LEAVE_OUT = -1
"""As the favourite's extension: search only its rivals."""


def search_moves(
    search: PvsSearch,
    node: Node,
    depth: int,
    alpha: Wide,
    beta: Wide,
    favourite: int,
    extension: int,
    expects_cut: bool,
) -> tuple[Wide, int]:
    best, best_move, estimates, principal = -INFINITE, NO_MOVE, search.estimates, beta - alpha > 1
    turns = local(Turns)
    turns.begin(search, node, depth, favourite, favourite if extension == LEAVE_OUT else NO_MOVE)
    while turns.advance(search, node, best, alpha):
        choice, before = turns.choice(search, node), search.estimates
        move = choice.move
        child = node.after(move)
        child_depth, reduction = depth - 1, 0
        if selectivity.is_on(search, node):
            forcing, singular = child.holds("hint_threatened"), move == favourite and extension > 0
            staged_moves.note_move(search, node, choice)
            child_depth += selectivity.extension(search, node, move, forcing, singular)
            reduction = selectivity.reduction(
                search, node, choice, depth, turns.tried, principal, expects_cut, forcing
            )
            child = node.again(child)

        # Later moves are probably worse, which a null window shows cheaply, and a shallower one more so.
        score = beta
        if reduction > 0:
            score = child_score(pvs, search, node, child, child_depth - reduction, alpha, alpha + 1, True)
        if turns.tried > 0 and score > alpha:
            search.estimates = before
            score = child_score(pvs, search, node, child, child_depth, alpha, alpha + 1, not expects_cut)
        if turns.tried == 0 or alpha < score < beta:
            search.estimates, child_cuts = before, not (principal or expects_cut)
            score = child_score(pvs, search, node, child, child_depth, alpha, beta, child_cuts)
        turns.finish(search, move)

        search.remark_best(node, score > best)
        best = max(best, score)
        if score > alpha:
            alpha, best_move = score, move
            keep_move(search, node, move, score, principal)
        if score >= beta:
            search.estimates += estimates - before  # a cut rests on this move alone
            staged_moves.learn(search, node, turns.turn, depth)
            search.remark(node, remarks.CUT)
            break
    return best, best_move


@inline
def keep_move(search: PvsSearch, node: Node, move: int, score: Wide, principal: bool) -> None:
    """At the root it is noted at once, since a limit may stop the pass."""
    if principal:
        search.extend_line(node, move)
    if node.ply == 0:
        search.score, search.move = score, move


@inline
def early_cut(search: PvsSearch, node: Node, depth: int, beta: Wide, guess: float) -> Wide | None:
    """A score of at least beta, if the estimate is far above it or even giving the turn away keeps it."""
    lead = guess - estimate_of(beta)
    if not (lead >= 0 and -DECIDED < beta < DECIDED):
        return None
    if selectivity.is_safe_lead(search, node, depth, lead):
        return max(estimate_score(guess - lead / 2), beta)
    if not node.has("hint_null_move") or not selectivity.may_give_turn(search, node, depth):
        return None
    child = node.after_null_move()
    if child is None:
        return None
    staged_moves.note_null_move(search, node)
    shallower = depth - selectivity.null_move_reduction(search, node, depth, lead)
    anchor = search.anchor
    score = child_score(pvs, search, node, child, shallower, beta - 1, beta, False)
    search.anchor = anchor
    return None if score < beta else beta if score > DECIDED else score


@inline
def best_rival(
    search: PvsSearch, node: Node, depth: int, bar: Wide, favourite: int, expects_cut: bool
) -> Wide:
    """Whether any other move comes near the favourite. If none does, the line deserves more depth."""
    search.estimates += 1
    return search_moves(search, node, (depth - 1) // 2, bar - 1, bar, favourite, LEAVE_OUT, expects_cut)[0]


@apart
def search_root(search: PvsSearch, root: Node) -> None:
    if search.only_move != NO_MOVE:
        search.first_move = search.only_move
    search.score = pvs(search, root, search.depth, search.alpha, search.beta, False)
    search.record(root, search.depth, search.score, search.alpha, search.beta)
