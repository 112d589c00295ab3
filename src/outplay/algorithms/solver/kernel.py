"""Exact solving, by null-window searches that each ask: does the viewpoint get at least the threshold?"""

import math

from outplay.algorithms.common import ordering, paths
from outplay.algorithms.common.state import NO_MOVE, FoundCycle
from outplay.algorithms.common.table_state import Choice
from outplay.algorithms.solver import corner, lookahead, proofs, threads
from outplay.algorithms.solver.state import NO_HORIZON, SolverSearch
from outplay.compiler.intrinsics.primitives import apart, inline
from outplay.rules.node import Node, Source, mix

__kernel__ = True

HISTORY_DEPTH = 4
UNORDERED = 6
"""With no more moves than this remaining, ordering them costs more than it saves."""
UNSTORED = 7
"""The same for the table."""
FAR_FROM_THE_END = 13
"""From here a short search orders the moves. It goes a ply deeper for every few more that remain."""
REMAINING_PER_PLY = 3
DEEPEST_LOOKAHEAD = 6


def test(search: SolverSearch, node: Node, key: int, is_stored: bool, needs_move: bool) -> float:
    """A bound on the value: a lower one if it is at least the threshold, else an upper one.

    The key is read only if `is_stored`. With `needs_move` the table may not answer, so that
    `search.move` is left at the move found.
    """
    known = proofs.look_up(search, node.ply, key) if is_stored and not needs_move else None
    if known is not None:
        return known
    if search.threads > 1:
        threads.watch(search, node, key if is_stored else threads.NO_KEY)
    nodes = search.nodes
    bound, search.move = test_moves(search, node)
    if threads.is_overtaken(search, node):
        return threads.give_up(search, node)
    corner.note(search, node.ply, search.nodes - nodes)
    if is_stored:
        proofs.save(search, node.ply, key, bound, search.nodes - nodes)
    return bound


@inline
def test_moves(search: SolverSearch, node: Node) -> tuple[float, int]:
    """As `test`, and a move that gets the mover what it wants, if one does."""
    count = list_moves(search, node)
    if count == 0:
        return final_value(search, node), NO_MOVE
    maximising = node.player == search.viewpoint
    sign, best, waiting = 1.0 if maximising else -1.0, -math.inf, 0
    are_stored = not ends_within(node, UNSTORED + 1)

    # 1. Glance at every child. One that settles the question saves searching its elder siblings.
    for move in range(count):
        search.visit()
        child = node.after(move)
        bound = glance(search, child)
        if bound is None:
            choice = search.choices[node.first + waiting]
            choice.move = move
            if are_stored:
                choice.key = table_key(search, child)
                proofs.expect(search, child.ply, choice.key)
            waiting += 1
        elif (bound >= search.threshold) == maximising:
            return bound, move
        else:
            best = max(best, sign * bound)

    # 2. Rank the rest while their buckets are on the way from memory. Then the table may settle it.
    for index in range(waiting if waiting > 1 else 0):
        choice = search.choices[node.first + index]
        choice.rank = rank(search, node, choice.move)
    for index in range(waiting if waiting > 1 and are_stored else 0):
        choice = search.choices[node.first + index]
        bound = proofs.look_up(search, node.ply + 1, choice.key)
        if bound is not None and (bound >= search.threshold) == maximising:
            return bound, choice.move

    # 3. Search them, the most promising first.
    if node.has("hint_remaining") and waiting > 1:
        look_ahead(search, node, waiting)
    are_shared = are_stored and threads.is_worthwhile(search, node)
    for turn in range(waiting):
        mark = threads.claim(search, node, turn, waiting) if are_shared and turn > 0 else threads.NO_MARK
        choice = ordering.pick(search, node, turn, waiting)
        found = test_move(search, node, choice, are_stored)
        threads.release(search, mark)
        if threads.is_overtaken(search, node):
            break
        if (found >= search.threshold) == maximising:
            if not node.has("hint_priority"):
                ordering.reward(search, node, turn, HISTORY_DEPTH)
            return found, choice.move
        best = max(best, sign * found)
    return sign * best, NO_MOVE


@inline
def test_move(search: SolverSearch, node: Node, choice: Choice, is_stored: bool) -> float:
    is_ordered = not ends_within(node, UNORDERED + 1)
    child = node.after(choice.move)
    if node.has("hint_repetition"):
        is_own_key = not (seeks_quickest(search, node) or paths.hides_past(search, node))
        key = choice.key if is_own_key else child.key() ^ search.salt
        if search.repeats(child, key):
            raise FoundCycle
    return test(search, child, choice.key, is_stored, False) if is_ordered else finish(search, child)


def finish(search: SolverSearch, node: Node) -> float:
    """As `test`, but with no table, and the moves in the game's order."""
    count = list_moves(search, node)
    if count == 0:
        return final_value(search, node)
    maximising = node.player == search.viewpoint
    best = -math.inf if maximising else math.inf
    for move in range(count):
        search.visit()
        child = node.after(move)
        bound = glance(search, child)
        if bound is None:
            bound = finish(search, child)
        if (bound >= search.threshold) == maximising:
            return bound
        best = max(best, bound) if maximising else min(best, bound)
    return best


@inline
def ends_within(node: Node, moves: int) -> bool:
    """Never where positions can repeat, since their keys are then needed to the end."""
    return (
        node.has("hint_remaining")
        and not node.has("hint_repetition")
        and node.number("hint_remaining") <= moves
    )


@inline
def look_ahead(search: SolverSearch, node: Node, waiting: int) -> None:
    """Rank the moves again by a short search, if the work ahead repays one."""
    beyond = node.number("hint_remaining") - FAR_FROM_THE_END
    if beyond >= 0:
        depth = int(min(beyond / REMAINING_PER_PLY, DEEPEST_LOOKAHEAD))
        for index in range(waiting):
            choice = search.choices[node.first + index]
            choice.rank = lookahead.rank(search, node, choice.move, depth)


@inline
def list_moves(search: SolverSearch, node: Node) -> int:
    """Candidates keep the value, but need not include the move that hurries or delays."""
    is_narrowed = node.has("hint_candidates") and not seeks_quickest(search, node)
    count = (node.generate(Source.CANDIDATES) if is_narrowed else 0) or node.generate()
    search.deepest = max(search.deepest, node.ply + (count > 0))
    return count


@inline
def glance(search: SolverSearch, node: Node) -> float | None:
    """A bound that settles the question without a search, if there is one."""
    if not node.has("hint_bounds") and node.is_over():
        return final_value(search, node)
    if node.is_drawn() and not node.is_over():
        return search.draw_payoff
    if not node.has("hint_bounds"):
        return None
    low, high = node.bounds(search.viewpoint)
    if seeks_quickest(search, node):
        low = min(timed(search, low, node.ply), timed(search, low, NO_HORIZON))
        high = max(timed(search, high, node.ply), timed(search, high, NO_HORIZON))
    return low if low >= search.threshold else high if high < search.threshold else None


@inline
def final_value(search: SolverSearch, node: Node) -> float:
    value = node.payoff(search.viewpoint)
    search.note_payoffs(value, node.payoff(1 - search.viewpoint))
    return timed(search, value, node.ply) if seeks_quickest(search, node) else value


@inline
def seeks_quickest(search: SolverSearch, node: Node) -> bool:
    return search.horizon != NO_HORIZON and (node.has("hint_repetition") or not node.has("hint_bounds"))


@inline
def timed(search: SolverSearch, value: float, ply: int) -> float:
    return search.late_tie if value == search.tie and ply > search.horizon else value


@inline
def table_key(search: SolverSearch, node: Node) -> int:
    key = paths.proof_key(search, node) ^ search.salt
    return mix(key + max(search.horizon - node.ply, -1)) if seeks_quickest(search, node) else key


@inline
def rank(search: SolverSearch, node: Node, move: int) -> int:
    learnt = 0 if node.has("hint_priority") else ordering.learnt_rank(search, node, move)
    return ordering.static_rank(node, move) | learnt


def ask(search: SolverSearch, node: Node) -> int:
    search.repeats(node, node.key() ^ search.salt)
    search.bound = test(search, node, table_key(search, node), True, True)
    return search.move


def follow(search: SolverSearch, node: Node, value: float, above: float, horizon: int) -> None:
    """Write out a line on which both players keep the root's value, as far as the limits allow."""
    while node.ply == 0 or not node.is_drawn():
        maximising = node.player == search.viewpoint
        search.threshold = value if maximising else above
        if horizon != NO_HORIZON:
            # The winner must finish by the horizon, and the loser must last until it.
            winning = maximising == (search.late_tie < search.tie)
            search.horizon = horizon if winning else horizon - 1
            if not winning:
                search.threshold = search.late_tie if maximising else search.tie
        move = max(ask(search, node), 0)  # when the value is infinite, no move beats it and any will do
        if node.count == 0:
            return
        search.lines[0], search.lines[node.ply + 1] = node.ply + 1, 4 * move + node.source
        node = node.after(move)


@apart
def search_root(search: SolverSearch, root: Node) -> None:
    """Given a `guess_depth`, only guess the value."""
    search.visit()
    search.lines[0] = 0
    corner.begin(search)
    threads.begin(search)
    if root.has("hint_remaining") and search.guess_depth > 0:
        search.bound = lookahead.estimate(search, root, search.guess_depth, -math.inf, math.inf)
        return
    if search.following:
        follow(search, root, search.tie, search.threshold, search.horizon)
        return
    move = ask(search, root)
    if move != NO_MOVE:
        search.lines[0], search.lines[1] = 1, 4 * move + root.source
