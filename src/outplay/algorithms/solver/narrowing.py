"""A whole solve: narrow the value with null-window tests, then find the line."""

import math

from outplay.algorithms.common.budget import NEVER, PASS
from outplay.algorithms.common.scores import PLY_BITS, next_above, next_below, rank_of
from outplay.algorithms.common.state import EVEN, NO_MOVE, WON
from outplay.algorithms.solver import notes
from outplay.algorithms.solver.kernel import search_root
from outplay.algorithms.solver.state import NO_HORIZON, ONE_TEST, SolverSearch
from outplay.compiler.intrinsics.primitives import between_passes
from outplay.rules.node import Node

__kernel__ = True

STRIDES = 16
"""A test is at most one part in this many of the first bounds' width from a bound."""
DEEPEST_GUESS = 9
TESTS_FROM_GUESS = 12
"""Each test steps on from the last bound. If so many have not found the value, the guess was a bad one."""
MOST_FOR_QUICKEST = 1 << 24
FIRST_RESTART, LAST_RESTART, RESTART_GROWTH = 1 << 13, 1 << 20, 7
"""The first moves of a pass matter most, and are chosen before anything has been learnt."""
MOST_EARLIER_WORK = 1 << 27
_PRIME = (1 << 61) - 1


def run(search: SolverSearch, root: Node) -> None:
    """If it is stopped, `low` is still below `high` or the line is not complete."""
    if not search.goes_on():
        search.forget_earlier_ordering()
    if search.task == PASS:
        search_root(search, root)
        return
    search.choose_salt()
    if not search.is_ranged:
        search.floor, search.ceiling = -math.inf, math.inf
    search.horizon, search.kept_step, search.lines[0] = NO_HORIZON, NO_MOVE, 0
    search.low, search.high = search.floor, search.ceiling
    if search.task == ONE_TEST:
        search.is_line_complete = search.try_alone(root, search_root)
        return
    notes.take_in(search, root)
    if root.has("hint_bounds"):
        search.low, search.high = root.bounds(search.viewpoint)
    if not _narrow(search, root) or search.wants_only_value:
        return
    is_timed = root.has("hint_repetition") or not root.has("hint_bounds")
    if is_timed and search.outcome_of(search.low) != EVEN and _follow_quickest(search, root):
        search.is_line_complete = search.is_line_quickest = True
    else:
        search.horizon = NO_HORIZON
        search.is_line_complete = _follow(search, root)


@between_passes
def _narrow(search: SolverSearch, root: Node) -> bool:
    guided = TESTS_FROM_GUESS if _guesses(search, root) else 0
    guess, stride = search.bound, (search.high - search.low) / STRIDES
    while search.low < search.high:
        if guided > 0:
            threshold, guided = guess, guided - 1
        else:
            threshold = _next_threshold(search.low, search.high, search.draw_payoff, stride)
        search.threshold = min(max(threshold, next_above(search.low)), search.high)
        if not _test(search, root):
            return False
        if search.bound >= search.threshold:
            search.low, search.kept_step = search.bound, search.lines[1] if search.lines[0] else NO_MOVE
        else:
            search.high = search.bound
        if search.low < search.high:
            search.report()
    return True


def _guesses(search: SolverSearch, root: Node) -> bool:
    """For a game that says how far its end is, a short search leaves its estimate in `bound`."""
    if not root.has("hint_remaining"):
        return False
    search.guess_depth = int(max(1.0, min(root.number("hint_remaining") / 2 - 2, DEEPEST_GUESS)))
    is_finished = search.try_alone(root, search_root)
    search.guess_depth = 0
    return is_finished


def _next_threshold(low: float, high: float, draw: float, stride: float) -> float:
    """Where the value is bounded, close in on it from both ends. Where it is not, this is MTD(f)."""
    if low == -math.inf and high == math.inf:
        return next_above(draw)
    if high - low == math.inf:
        return low if high == math.inf else high
    # A bold claim is soon refuted, while a modest one is slow to prove and says little.
    if draw - 2 * stride <= low < draw < high <= draw + 2 * stride:  # no claim is bold any longer
        return next_above(max(high - stride, draw))
    if high - draw >= draw - low:
        return next_above(high - min(stride, (high - max(low, draw)) / 2))
    return low + min(stride, (min(high, draw) - low) / 2)


@between_passes
def _test(search: SolverSearch, root: Node) -> bool:
    if search.most_threads > 1 and search.nodes < search.nodes_alone:
        search.limit_nodes(search.nodes_alone - search.nodes)
        is_done = search.try_alone(root, search_root)
        search.limit_nodes(NEVER)
        if is_done:
            return True
    while search.restarts and search.resumed_length == 0 and search.nodes < LAST_RESTART:
        search.earlier_work = RESTART_GROWTH * max(search.nodes, FIRST_RESTART)
        search.limit_nodes(search.earlier_work)
        is_done = search.race(root, search_root)
        search.limit_nodes(NEVER)
        if is_done or search.is_spent():
            return is_done
    search.earlier_work = min(RESTART_GROWTH * search.nodes, MOST_EARLIER_WORK)
    return search.race(root, search_root)


@between_passes
def _follow(search: SolverSearch, root: Node) -> bool:
    search.tie, search.threshold, search.following = search.low, next_above(search.low), True
    return search.try_alone(root, search_root)


@between_passes
def _follow_quickest(search: SolverSearch, root: Node) -> bool:
    """Find the line on which the winner hurries and the loser delays, if that costs little more."""
    value, salt = search.low, search.salt
    winning = search.outcome_of(value) == WON
    search.tie, search.late_tie = value, next_below(value) if winning else next_above(value)
    search.salt ^= (2 * _folded(value) + winning + 1) * 0xD6E8FEB86659FD93 & NEVER
    search.limit_nodes(max(search.quickest_win_nodes, min(search.nodes // 4, MOST_FOR_QUICKEST)))
    is_followed = _finds_horizon(search, root, winning) and _follow(search, root)
    search.salt = salt
    search.limit_nodes(NEVER)
    return is_followed


def _folded(value: float) -> int:
    """The value's score modulo a prime, for which a shift is a rotation."""
    rest = rank_of(value) % _PRIME
    return (rest << PLY_BITS & _PRIME) | rest >> 61 - PLY_BITS


@between_passes
def _finds_horizon(search: SolverSearch, root: Node, winning: bool) -> bool:
    """The horizon doubles until the win fits, and is then bisected."""
    too_few, enough = 0, NO_HORIZON
    while enough - too_few > 1:
        search.horizon = min(2 * too_few + 1, (too_few + enough) // 2)
        search.threshold = max(search.tie, search.late_tie)
        if not search.race(root, search_root):
            return False
        if (search.bound >= search.threshold) == winning:
            enough = search.horizon
        else:
            too_few = search.horizon
    search.horizon = enough
    return True
