"""Principal variation search: fail-soft negamax with a table, move ordering and quiescence."""

from outplay.algorithms import ordering, table
from outplay.algorithms.scores import DECIDED, INFINITE, WIN, estimate_score, finished_score, shifted
from outplay.algorithms.state import NO_ANCHOR, NO_MOVE, Search
from outplay.compiler.library.primitives import inline, prefetch
from outplay.compiler.structs import Wide
from outplay.rules.node import Node, Source

__kernel__ = True

QUIESCENCE_PLIES = 32


def pvs(search: Search, node: Node, depth: int, alpha: Wide, beta: Wide) -> Wide:
    """The node's score for its mover: exact inside the window, and outside it a bound on that side.

    Afterwards `search.estimates` has grown only if the result rests on an estimate, and `search.anchor` is
    below the node's ply only if it rests on repeating an ancestor.
    """
    if depth <= 0:
        return quiesce(search, node, depth, alpha, beta)
    search.enter(node)
    key = node.key()
    prefetch(table.bucket_address(search, key ^ search.salt))

    # 1. The line may end here.
    if node.generate() == 0:
        return search.sign(node) * finished_score(search, node, node.ply)
    if search.repeats(node, key) or (node.ply > 0 and node.is_drawn()):
        return search.sign(node) * estimate_score(search.draw_payoff)

    # 2. Once a win is in hand, a position that cannot give a larger or quicker one needs no search.
    if node.has("hint_bounds") and (alpha > DECIDED or beta < -DECIDED):
        worst, best = extreme_scores(search, node)
        if alpha > DECIDED and best <= alpha:
            return best
        if beta < -DECIDED and worst >= beta:
            return worst

    # 3. The table may answer. It is not asked on the principal variation, which would be cut short.
    entry, favourite = table.look_up(search, key, depth)
    if entry is not None and beta - alpha == 1:
        score = shifted(entry.score(), node.ply)
        if entry.flags & (table.LOWER if score >= beta else table.UPPER):
            search.estimates += entry.flags & table.PROVEN == 0
            return score
    if node.ply == 0 and search.first_move != NO_MOVE:
        favourite = search.first_move

    # 4. Search the moves, and store what that showed.
    estimates, outer_anchor = search.estimates, search.anchor
    search.anchor = NO_ANCHOR
    score, move = search_moves(search, node, depth, alpha, beta, favourite)
    flags = table.LOWER if score >= beta else table.UPPER if score <= alpha else table.EXACT
    if search.anchor < node.ply:  # true of this line, but perhaps not of the position
        flags = 0 if search.exact_depth else flags
    elif search.estimates == estimates:
        flags |= table.PROVEN
    if node.ply > 0 or search.only_move == NO_MOVE:
        table.save(search, key, depth, flags, shifted(score, -node.ply), move)
    search.anchor = min(search.anchor, outer_anchor)
    return score


@inline
def search_moves(
    search: Search, node: Node, depth: int, alpha: Wide, beta: Wide, favourite: int
) -> tuple[Wide, int]:
    ordering.rank_moves(search, node, favourite)
    best, best_move, estimates = -INFINITE, NO_MOVE, search.estimates
    principal = beta - alpha > 1
    for turn in range(1 if node.ply == 0 and search.only_move != NO_MOVE else node.count):
        move = ordering.pick(search, node, turn, node.count).move
        child = node.after(move)
        before = search.estimates

        # Later moves are probably worse, which a null window shows cheaply.
        score = beta
        if turn > 0:
            score = child_score(search, node, child, depth - 1, alpha, alpha + 1)
        if turn == 0 or alpha < score < beta:
            search.estimates = before
            score = child_score(search, node, child, depth - 1, alpha, beta)

        best = max(best, score)
        if score > alpha:
            best_move = move
            if principal:
                search.extend_line(node, move)
            if node.ply == 0:
                search.score, search.move = score, move
            if score >= beta:
                search.estimates += estimates - before  # a cut rests on this move alone
                ordering.reward(search, node, turn, depth)
                break
            alpha = score
    return best, best_move


@inline
def child_score(search: Search, node: Node, child: Node, depth: int, alpha: Wide, beta: Wide) -> Wide:
    """An extra turn keeps the score's sign and the window as they are."""
    if search.sign(child) == search.sign(node):
        return pvs(search, child, depth, alpha, beta)
    return -pvs(search, child, depth, -beta, -alpha)


def quiesce(search: Search, node: Node, depth: int, alpha: Wide, beta: Wide) -> Wide:
    """Past the depth, follow only noisy moves, so that no position is judged in the middle of an exchange."""
    search.enter(node)
    if node.is_over():
        return search.sign(node) * finished_score(search, node, node.ply)
    if search.is_draw(node):
        return search.sign(node) * estimate_score(search.draw_payoff)
    search.estimates += 1
    best = search.sign(node) * estimate_score(node.evaluate(search.viewpoint))  # the mover may stay quiet
    if not node.has("hint_noisy_moves") or best >= beta or depth == -QUIESCENCE_PLIES:
        return best
    node.generate(Source.NOISY)
    ordering.rank_moves(search, node, NO_MOVE)
    for turn in range(node.count):
        move = ordering.pick(search, node, turn, node.count).move
        score = child_score(search, node, node.after(move), depth - 1, max(alpha, best), beta)
        if score > best:
            best = score
            search.extend_line(node, move)
            if score >= beta:
                break
    return best


def extreme_scores(search: Search, node: Node) -> tuple[Wide, Wide]:
    """The worst loss and the best win that the bounds hint allows the mover."""
    low, high = node.bounds(search.viewpoint)
    worst, best = estimate_score(low) - WIN + node.ply + 1, estimate_score(high) + WIN - node.ply - 1
    return (worst, best) if search.sign(node) > 0 else (-best, -worst)


def run(search: Search, root: Node) -> None:
    search.score = pvs(search, root, search.depth, search.alpha, search.beta)
