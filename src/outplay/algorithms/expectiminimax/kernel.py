"""Alpha-beta with chance nodes. The viewpoint maximises, and every other player minimises.

With two players that is expectiminimax, and with more it is the paranoid search.
"""

import math

from outplay.algorithms.common import leaves, ordering, paths, remarks, table
from outplay.algorithms.common.scores import PLY_BITS, estimate_score, rank_of, value_of
from outplay.algorithms.common.state import NO_ANCHOR, NO_MOVE
from outplay.algorithms.expectation import nodes, rolls
from outplay.algorithms.expectation.rolls import Roll
from outplay.algorithms.expectiminimax.state import ExpectiminimaxSearch
from outplay.compiler.intrinsics.primitives import apart, inline, low_word
from outplay.game import CHANCE
from outplay.rules.node import Node

__kernel__ = True

SLACK = 1e-9
"""Widens the windows that chance nodes work out, so that rounding can never cause a wrong cut."""


@inline
def value(search: ExpectiminimaxSearch, node: Node, depth: int, alpha: float, beta: float) -> float:
    """Exact inside the window, and outside it a bound on that side."""
    key = node.key() if depth > 0 or not search.allows_chance else 0
    how = nodes.ending(search, node, key, depth)
    if how == leaves.GOES_ON:
        found = inner_value(search, node, key, depth, alpha, beta)
    else:
        found = leaves.leaf_value(search, node, how, search.viewpoint)
        if how == leaves.FINISHED and search.players == 2:
            search.note_payoffs(found, node.payoff(1 - search.viewpoint))
    search.record_value(node, depth, found, alpha, beta)
    return found


@inline
def value_after(
    search: ExpectiminimaxSearch, node: Node, move: int, depth: int, alpha: float, beta: float
) -> float:
    child = node.after(move)
    return (
        mean_of_draws(search, node, move, depth)
        if node.has_drawn()
        else value(search, child, depth, alpha, beta)
    )


def mean_of_draws(search: ExpectiminimaxSearch, node: Node, move: int, depth: int) -> float:
    total = found = 0.0
    for child, weight, is_repeat in rolls.draws(search, node, move):
        found = found if is_repeat else value(search, child, depth, -math.inf, math.inf)
        total += weight * found
    return total


def inner_value(
    search: ExpectiminimaxSearch, node: Node, key: int, depth: int, alpha: float, beta: float
) -> float:
    """Apart from `value`, so that a leaf costs no call."""
    is_stored = depth > 0 and not search.is_plain
    key = nodes.table_key(search, node, key, depth) if is_stored else 0
    entry, favourite = table.look_up(search, key, depth) if is_stored else (None, NO_MOVE)
    if entry is not None and node.ply > 0:
        known = value_of(low_word(entry.score() >> PLY_BITS))
        # Before the first chance move an exact value is searched again, to have its line.
        wanted = table.LOWER if known >= beta else table.UPPER if known <= alpha else table.EXACT
        needs_line = wanted == table.EXACT and search.depth - depth == node.ply
        if entry.flags & wanted == wanted and not needs_line and paths.trusts_table(search, node):
            search.estimates += entry.flags & table.PROVEN == 0
            search.remark(node, remarks.TABLE)
            return known

    estimates, outer_anchor = search.estimates, search.anchor
    search.anchor = NO_ANCHOR
    if node.player == CHANCE:
        found, move = (
            average(search, node, nodes.depth_after_chance(search, node, depth), alpha, beta),
            NO_MOVE,
        )
    else:
        found, move = choose(search, node, depth, alpha, beta, favourite)
    if is_stored and search.anchor >= node.ply:
        flags = table.LOWER if found >= beta else table.UPPER if found <= alpha else table.EXACT
        flags |= table.PROVEN if search.estimates == estimates else 0
        table.save(search, key, depth, flags, estimate_score(found), move)
    search.anchor = min(search.anchor, outer_anchor)
    return min(max(found, alpha), beta) if search.fails_hard else found


@inline
def choose(
    search: ExpectiminimaxSearch, node: Node, depth: int, alpha: float, beta: float, favourite: int
) -> tuple[float, int]:
    """A player's node. The minimiser's values are turned over, so that one loop serves both."""
    sign = float(search.sign(node))
    floor, ceiling = (alpha, beta) if sign > 0 else (-beta, -alpha)
    ordering.rank_moves(search, node, favourite)
    best, best_move = -math.inf, NO_MOVE
    for turn in range(node.count):
        move = (
            search.in_turn(node, turn)
            if search.is_plain
            else ordering.pick(search, node, turn, node.count).move
        )
        if node.ply == 0 and search.only_move != NO_MOVE and move != search.only_move:
            continue
        # A tie goes to the first move in the game's order, so an earlier one need only equal the best.
        to_beat = value_of(rank_of(best) - 1) if move < best_move and not search.is_plain else best
        low = floor if search.never_cuts else max(floor, to_beat)
        found = sign * value_after(
            search, node, move, depth - 1, low if sign > 0 else -ceiling, ceiling if sign > 0 else -low
        )
        if found > to_beat:
            best, best_move = found, move
            search.extend_line(node, move)
            if found > ceiling if search.is_strict else found >= ceiling:
                ordering.reward(search, node, turn, depth)
                search.remark(node, remarks.CUT)
                break
    return sign * best, best_move


@inline
def average(search: ExpectiminimaxSearch, node: Node, depth: int, alpha: float, beta: float) -> float:
    total_weight = rolls.weigh(search, node)
    if node.has("hint_bounds") and not (search.allows_draws or search.is_plain):
        return pruned_average(search, node, depth, alpha, beta, total_weight)
    total = 0.0
    for move in range(node.count):
        weight = rolls.roll_of(search, node, move).weight
        if weight > 0:
            total += weight * value_after(search, node, move, depth, -math.inf, math.inf)
    return total / total_weight


@inline
def pruned_average(
    search: ExpectiminimaxSearch, node: Node, depth: int, alpha: float, beta: float, total_weight: float
) -> float:
    """Star1 and Star2: stop once the moves left cannot bring the average inside the window."""
    lowest = highest = 0.0
    for move in range(node.count):
        roll = rolls.roll_of(search, node, move)
        roll.low, roll.high = 0.0, 0.0
        if roll.weight > 0:
            roll.low, roll.high = node.after(move).bounds(search.viewpoint)
        lowest, highest = lowest + roll.weight * roll.low, highest + roll.weight * roll.high
    bounded = highest - lowest < math.inf
    slack = SLACK * (abs(lowest) + abs(highest))
    floor, ceiling = alpha * total_weight - slack, beta * total_weight + slack

    # The first round (Star2) tries one reply to each move, which bounds it cheaply; the second is Star1.
    total = 0.0
    for probing in (True, False):
        for move in range(node.count if not probing or (bounded and depth > 1) else 0):
            roll = rolls.roll_of(search, node, move)
            if roll.weight == 0:
                continue
            low = (floor - highest) / roll.weight + roll.high if bounded else -math.inf
            high = (ceiling - lowest) / roll.weight + roll.low if bounded else math.inf
            least, most = roll.low, roll.high
            if low < most and high > least:
                least, most = narrow(search, node.after(move), depth, roll, low, high, probing)
            lowest, highest = (
                lowest + roll.weight * (least - roll.low),
                highest + roll.weight * (most - roll.high),
            )
            roll.low, roll.high = least, most
            if most <= low:
                search.remark(node, remarks.CUT)
                return min((highest + slack) / total_weight, alpha)
            if least >= high:
                search.remark(node, remarks.CUT)
                return max((lowest - slack) / total_weight, beta)
            total += 0.0 if probing else roll.weight * least
    return total / total_weight


@inline
def narrow(
    search: ExpectiminimaxSearch, node: Node, depth: int, roll: Roll, low: float, high: float, probing: bool
) -> tuple[float, float]:
    """Tighter bounds on the value after a chance move, which is held within the hint's bounds."""
    if not probing:
        found = value(search, node, depth, low, high)
        held = min(max(found, roll.low), roll.high)
        return held if found > low else roll.low, held if found < high else roll.high
    maximising = node.player == search.viewpoint
    if node.player == CHANCE or (high > roll.high if maximising else low < roll.low):
        return roll.low, roll.high  # no reply could give a cut
    key = node.key()
    how = nodes.ending(search, node, key, depth)
    search.remark(node, remarks.PROBED)
    if how != leaves.GOES_ON:
        search.record_value(node, depth, roll.low if maximising else roll.high, low, high)
        return roll.low, roll.high
    key = nodes.table_key(search, node, key, depth)
    ordering.rank_moves(search, node, table.look_up(search, key, depth)[1])
    reply = node.after(ordering.pick(search, node, 0, node.count).move)
    found = value(
        search, reply, depth - 1, -math.inf if maximising else low, high if maximising else math.inf
    )
    search.record_value(node, depth, found, low, high)
    held = min(max(found, roll.low), roll.high)
    return (held, roll.high) if maximising else (roll.low, held)


@apart
def search_root(search: ExpectiminimaxSearch, root: Node) -> None:
    search.bound = value(search, root, search.depth, -math.inf, math.inf)
