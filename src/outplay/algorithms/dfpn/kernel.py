"""Depth-first proof-number search: always work where the least is left to show, one way or the other.

A position's *need* is roughly how many others must be settled for its mover to get what they want, and its
*risk* the same for the opponent. A node searches its least needy child until another looks better.
A sum of the children's risks would count a transposed position many times, so each but the riskiest counts 1.

A repetition is a draw. A result that rests on one further up the line is used there, but never stored.
"""

import math

from outplay.algorithms.common import ordering, paths
from outplay.algorithms.common.state import NO_ANCHOR, NO_MOVE
from outplay.algorithms.common.table_state import Choice
from outplay.algorithms.solver import narrowing, notes, proofs, ranking, threads
from outplay.algorithms.solver.questions import final_value, glance, list_moves, seeks_quickest, table_key
from outplay.algorithms.solver.state import SolverSearch
from outplay.compiler.intrinsics.primitives import float_bits, inline
from outplay.compiler.types.structs import struct
from outplay.rules.node import Node

__kernel__ = True

NUMBER_BITS = 20
MOST = (1 << NUMBER_BITS) - 1
"""A limit above this is none."""
WORK_SHIFT, MOST_WORK = 6, (1 << 22) - 1
SLACK_SHIFT = 1
"""A child may go on until it is half as needy again as the next best, so the search seldom turns back."""
TURNS_PER_SLACK = 16
"""The limits also grow with each turn, which ends the search however much the table forgets."""
SETTLED = 0


@struct
class DfpnSearch(SolverSearch):
    @inline
    def counts_proofs(self) -> bool:
        return True

    def prove(self, node: Node, key: int) -> float:
        self.anchor = NO_ANCHOR
        return grow(self, node, key, 0, MOST + 1, MOST + 1)[1]


def run(search: DfpnSearch, root: Node) -> None:
    narrowing.run(search, root)


@inline
def packed(search: DfpnSearch, node: Node, need: int, risk: int, work: int) -> int:
    """The viewpoint's number is lowest, whoever moves."""
    low, high = (need, risk) if node.player == search.viewpoint else (risk, need)
    effort = min(work >> WORK_SHIFT, MOST_WORK)
    return (effort << NUMBER_BITS | min(high, MOST)) << NUMBER_BITS | min(low, MOST)


@inline
def unpacked(search: DfpnSearch, node: Node, numbers: int) -> tuple[int, int]:
    """The need and the risk of this node's mover."""
    low, high = numbers & MOST, numbers >> NUMBER_BITS & MOST
    return (low, high) if node.player == search.viewpoint else (high, low)


def grow(
    search: DfpnSearch, node: Node, key: int, before: int, most_need: int, most_risk: int
) -> tuple[int, float]:
    """The node's numbers once one has reached its limit, or else `SETTLED` and a bound as from `test`."""
    nodes, outer_anchor, search.anchor, search.reached = search.nodes, search.anchor, NO_ANCHOR, node.ply
    need, risk, bound, search.move = _grow_moves(search, node, most_need, most_risk)
    work = search.nodes - nodes + (before >> 2 * NUMBER_BITS << WORK_SHIFT) + (1 << WORK_SHIFT - 1)
    numbers = packed(search, node, need, risk, work) if need > 0 else SETTLED
    suits_draw = (bound >= search.threshold) == (search.draw_payoff >= search.threshold)
    if numbers == SETTLED and suits_draw and search.anchor < node.ply:
        search.anchor = min(search.anchor, outer_anchor)
        return SETTLED, bound
    search.anchor = outer_anchor
    kind, word = (proofs.NUMBERS, numbers) if numbers else (proofs.side_of(search, bound), float_bits(bound))
    proofs.store(search, node.ply, key, kind, word, work)
    notes.heed(search, node, kind, word, search.nodes - nodes if numbers else work)
    return numbers, bound


@inline
def _grow_moves(
    search: DfpnSearch, node: Node, most_need: int, most_risk: int
) -> tuple[int, int, float, int]:
    """The need, which is 0 if the node is settled; the risk; a bound; and a move that gets it."""
    count = list_moves(search, node)
    if count == 0:
        return 0, 0, final_value(search, node), NO_MOVE
    maximising = node.player == search.viewpoint
    sign, best, waiting = 1.0 if maximising else -1.0, -math.inf, 0

    # 1. Glance at every child, and rank the rest as the solver would.
    for move in range(count):
        search.visit()
        child = node.after(move)
        bound = glance(search, child)
        if bound is None:
            choice = search.choices[node.first + waiting]
            choice.move, choice.key = move, table_key(search, child)
            proofs.expect(search, child.ply, choice.key)
            choice.rank = 0 if node.has("hint_priority") else ranking.first_sight(search, node, child)
            choice.rank = ranking.rank(search, node, choice)
            waiting += 1
        elif (bound >= search.threshold) == maximising:
            return 0, 0, bound, move
        else:
            best = max(best, sign * bound)

    # 2. From here a rank is a child's numbers. Those that are new are the needier the later they come.
    for turn in range(waiting):
        choice = ordering.pick(search, node, turn, waiting)
        known = proofs.numbers_of(search, node.ply + 1, choice.key)
        choice.rank = known or packed(search, node, 1 + turn, 1, 0)

    turns, is_stale = 0, True
    while True:
        index = 0
        while is_stale and index < waiting:
            choice = search.choices[node.first + index]
            bound = proofs.look_up(search, node.ply + 1, choice.key)
            if bound is None:
                index += 1
            elif (bound >= search.threshold) == maximising:
                return 0, 0, bound, choice.move
            else:
                best, waiting = max(best, sign * bound), _drop(search, node, index, waiting)
        if waiting == 0:
            return 0, 0, sign * best, NO_MOVE

        # 3. Search the least needy, within limits that keep this node within its own.
        index, need, second, risk = _survey(search, node, waiting)
        if need >= most_need or risk >= most_risk:
            return need, risk, 0.0, NO_MOVE
        slack, choice = turns // TURNS_PER_SLACK, search.choices[node.first + index]
        child_need = min(most_need, second + 1 + (second >> SLACK_SHIFT)) + slack
        child_risk = most_risk - (waiting - 1) * (most_risk <= MOST) + slack
        nodes = search.nodes
        choice.rank, found = _grow_move(search, node, choice, child_need, child_risk)
        turns, is_stale = turns + 1, search.nodes - nodes > 4 * count
        if choice.rank == SETTLED:
            if (found >= search.threshold) == maximising:
                if not node.has("hint_priority"):
                    ordering.make_killer(search, node, node.move_code(choice.move))
                return 0, 0, found, choice.move
            best, waiting = max(best, sign * found), _drop(search, node, index, waiting)


@inline
def _drop(search: DfpnSearch, node: Node, index: int, waiting: int) -> int:
    for place in range(node.first + index, node.first + waiting - 1):
        choice, following = search.choices[place], search.choices[place + 1]
        choice.rank, choice.move, choice.key = following.rank, following.move, following.key
    return waiting - 1


@inline
def _survey(search: DfpnSearch, node: Node, waiting: int) -> tuple[int, int, int, int]:
    """The child to search, the node's need, the next least need, and the node's risk."""
    chosen, least, second, need, risk = 0, 2 * MOST + 2, 2 * MOST + 2, MOST, 0
    for index in range(waiting):
        choice = search.choices[node.first + index]
        own_need, own_risk = unpacked(search, node, choice.rank)
        need, risk = min(need, own_need), max(risk, own_risk)
        if search.threads > 1 and threads.is_marked(search, choice.key):
            own_need = 2 * own_need + 1
        if own_need < least:
            chosen, least, second = index, own_need, least
        else:
            second = min(second, own_need)
    return chosen, need, second, min(risk + waiting - 1, MOST)


@inline
def _grow_move(search: DfpnSearch, node: Node, choice: Choice, need: int, risk: int) -> tuple[int, float]:
    child = node.after(choice.move)
    if node.has("hint_repetition"):
        is_own_key = not (seeks_quickest(search, node) or paths.hides_past(search, node))
        if search.repeats(child, choice.key if is_own_key else child.key() ^ search.salt):
            return SETTLED, search.draw_payoff
    mark = threads.mark(search, choice.key) if search.threads > 1 else threads.NO_MARK
    if (child.player == search.viewpoint) != (node.player == search.viewpoint):
        need, risk = risk, need
    found = grow(search, child, choice.key, choice.rank, need, risk)
    threads.release(search, mark)
    return found
