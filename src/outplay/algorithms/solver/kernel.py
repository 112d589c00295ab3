"""Exact solving, by null-window searches that each ask: does the viewpoint get at least the threshold?"""

import math

from outplay.algorithms.common import lookup, ordering, paths
from outplay.algorithms.common.budget import Stopped
from outplay.algorithms.common.state import NO_MOVE, FoundCycle
from outplay.algorithms.common.table_state import Choice
from outplay.algorithms.solver import corner, lookahead, notes, proofs, ranking, threads
from outplay.algorithms.solver.questions import final_value, glance, list_moves, seeks_quickest, table_key
from outplay.algorithms.solver.state import NO_HORIZON, SolverSearch
from outplay.compiler.intrinsics.primitives import apart, float_bits, inline
from outplay.rules.node import Node

__kernel__ = True

HISTORY_DEPTH = 4
UNORDERED = 6
"""With no more moves than this remaining, ordering them costs more than it saves."""
UNSTORED = 7
"""The same for the table."""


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
    nodes, search.reached = search.nodes, node.ply
    bound, search.move = test_moves(search, node)
    if threads.is_overtaken(search, node):
        return threads.give_up(search, node)
    corner.note(search, node.ply, search.nodes - nodes)
    if is_stored:
        work = search.nodes - nodes + notes.earlier_work(search, node, key)
        proofs.save(search, node.ply, key, bound, work)
        notes.heed(search, node, proofs.side_of(search, bound), float_bits(bound), work)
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
            if not node.has("hint_priority"):
                choice.rank = ranking.first_sight(search, node, child)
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
        choice.rank = ranking.rank(search, node, choice)
    for index in range(waiting if waiting > 1 and are_stored else 0):
        choice = search.choices[node.first + index]
        bound = proofs.look_up(search, node.ply + 1, choice.key)
        if bound is not None and (bound >= search.threshold) == maximising:
            return bound, choice.move

    # 3. Search them, the most promising first.
    is_resumed = node.ply < search.resumed_plies and are_stored and notes.resume(search, node, waiting)
    if waiting > 1 and not is_resumed:
        ranking.look_ahead(search, node, waiting)
    are_shared = are_stored and threads.is_worthwhile(search, node)
    for turn in range(waiting):
        is_claimed = are_shared and (turn > 0 or search.has_colleagues)
        mark = threads.claim(search, node, turn, waiting) if is_claimed else threads.NO_MARK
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


def ask(search: SolverSearch, node: Node) -> int:
    search.repeats(node, node.key() ^ search.salt)
    if not search.floor < search.threshold <= search.ceiling and list_moves(search, node) > 0:
        return NO_MOVE  # every move does alike
    if search.counts_proofs():
        search.bound = search.prove(node, table_key(search, node))
    else:
        search.bound = test(search, node, table_key(search, node), True, True)
    return search.move


def follow(search: SolverSearch, node: Node, value: float, above: float, horizon: int) -> None:
    """Write out a line on which both players keep the root's value, as far as the limits allow."""
    while node.ply == 0 or not node.is_drawn():
        if node.ply > 0 and lookup.probe(search, node) is not None:
            raise Stopped  # the tablebase has the rest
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
        if search.counts_proofs() and search.has_repeated and horizon == NO_HORIZON:
            search.lines[0] = 0
            raise Stopped  # moves that only keep the value could go round for ever
        search.lines[0], search.lines[node.ply + 1] = node.ply + 1, 4 * move + node.source
        node = node.after(move)


@apart
def search_root(search: SolverSearch, root: Node) -> None:
    """Given a `guess_depth`, only guess the value."""
    search.visit()
    search.lines[0] = 0
    corner.begin(search)
    threads.begin(search)
    is_resumed = search.threshold == search.resumed_threshold and search.horizon == NO_HORIZON
    search.resumed_plies = search.resumed_length if is_resumed else 0
    if root.has("hint_remaining") and search.guess_depth > 0:
        search.bound = lookahead.estimate(search, root, search.guess_depth, -math.inf, math.inf)
        return
    if search.following:
        follow(search, root, search.tie, search.threshold, search.horizon)
        return
    move = ask(search, root)
    if move != NO_MOVE:
        search.lines[0], search.lines[1] = 1, 4 * move + root.source
