"""Drives the searches that go to a depth, as their own `driver.py` does."""

import math

from outplay.algorithms.common import found as findings
from outplay.algorithms.common.budget import NEVER
from outplay.algorithms.common.deepening import BEST, DeepeningSearch
from outplay.algorithms.common.found import Found, Steps
from outplay.algorithms.common.state import EVEN, LOST, NO_MOVE, WON
from outplay.algorithms.expectiminimax import entry as expectiminimax
from outplay.algorithms.expectiminimax.state import ExpectiminimaxSearch
from outplay.algorithms.hosting.looking_ahead import DOUBTS
from outplay.algorithms.maxn import entry as maxn
from outplay.algorithms.maxn.state import MaxnSearch
from outplay.algorithms.pvs import entry as pvs
from outplay.algorithms.pvs.endgame import MOST_REMAINING, NODE_SHARE, REACH, SELECTIVE_REACH, TIME_SHARE
from outplay.algorithms.pvs.state import REPLIES_SIZE, PvsSearch
from outplay.algorithms.solver import narrowing
from outplay.algorithms.solver.driver import CORNER_WORK, QUICKEST_WIN_NODES, STARTING_NODES
from outplay.algorithms.solver.state import SolverSearch
from outplay.compiler.intrinsics.primitives import address_of, apart, machine, view
from outplay.exporting.runtime import answering, asking, seeds
from outplay.exporting.runtime.intrinsics import trait
from outplay.exporting.runtime.state import AUTO, EXPECTIMINIMAX, MAXN, PVS, SOLVER, desk, zero
from outplay.rules.native import NativeNode

__kernel__ = True


@apart
def search(root: NativeNode, algorithm: int, buckets: int) -> None:
    """Leaves the desk's `answer`."""
    is_plain = asking.has_only_depth() and asking.is_full_strength() and not desk().is_selective
    asking.take_level()
    asking.take_up(root, algorithm)
    asking.use_table(buckets)
    if PVS in trait("algorithms"):
        _put_question(is_plain)
        _search_duel(root, buckets)
        return
    _put_question(not trait("has_chance") and (asking.has_only_depth() or not trait("has_one_value")))
    if EXPECTIMINIMAX in trait("algorithms") and algorithm == EXPECTIMINIMAX:
        expectiminimax.run(machine(ExpectiminimaxSearch), root)
    elif MAXN in trait("algorithms"):
        is_puzzle = trait("players") == 1 and not trait("has_chance")
        machine(MaxnSearch).keeps_shortest = is_puzzle and desk().algorithm == AUTO
        maxn.run(machine(MaxnSearch), root)
    _take_best(root)


def _put_question(is_plain: bool) -> None:
    own, search = desk(), machine(DeepeningSearch)
    search.exact_depth = asking.has_only_depth() or not asking.is_full_strength()
    search.minds_line, search.doubts = is_plain, DOUBTS
    if own.level:
        search.blur, search.root_moves = asking.BLURS[own.level], own.moves
        search.dice = seeds.first_bits(own.seed, 63)
    search.most_depth = own.depth
    search.has_only_depth, search.has_one_scale = asking.has_only_depth(), trait("has_one_scale")


def _take_best(root: NativeNode) -> None:
    if (best := machine(DeepeningSearch).found(BEST)).exists:
        findings.copy(desk().answer, best)
    else:
        answering.guess(root, desk().answer)


def _search_duel(root: NativeNode, buckets: int) -> None:
    own, search = desk(), machine(PvsSearch)
    search.handover_depth, search.selective = NEVER, own.is_selective
    if own.is_selective:
        search.margin = trait("margin")
        if not search.has_old_entries:
            zero(address_of(search.replies), 2 * REPLIES_SIZE)
    may_hand_over = root.has("hint_remaining") and not root.has("hint_repetition")
    if may_hand_over and asking.is_full_strength():
        _watch_for_the_end(search, root.number("hint_remaining"))
    pvs.run(search, root)
    hands_over = search.hands_over
    _take_best(root)
    if may_hand_over and hands_over and not own.answer.exact:
        _solve(root, buckets)


def _watch_for_the_end(search: PvsSearch, remaining: float) -> None:
    own = desk()
    if remaining > MOST_REMAINING or (own.depth != NEVER and (not own.is_selective or own.depth < remaining)):
        return
    search.handover_depth, search.handover_deadline = 0, asking.deadline(TIME_SHARE)
    while (SELECTIVE_REACH if own.is_selective else REACH) * search.handover_depth < remaining:
        search.handover_depth += 1
    search.handover_nodes = NEVER if own.nodes == NEVER else math.ceil(own.nodes * NODE_SHARE)


def _solve(root: NativeNode, buckets: int) -> None:
    """What `pvs` found stands, unless the solver does better."""
    own, search = desk(), machine(SolverSearch)
    asking.take_up(root, SOLVER)
    asking.use_table(buckets)
    search.quickest_win_nodes, search.nodes_alone = QUICKEST_WIN_NODES, STARTING_NODES
    search.corner_work, search.starting_nodes, search.wants_progress = CORNER_WORK, STARTING_NODES, False
    narrowing.run(search, root)
    found, low, high, has_step = own.answer, search.low, search.high, search.kept_step != NO_MOVE
    is_known = low >= high and (search.lines[0] > 0 or has_step)
    if is_known or (has_step and low > trait("total") / 2 and found.outcome != WON):
        answering.guess(root, found)
        answering.begin(found, min(max(found.value, low), max(low, high)), search.deepest, is_known)
        found.length, found.steps()[0] = 1, search.kept_step
        found.outcome = search.outcome_of(low)
        if is_known and search.lines[0] > 0:
            found.take_line(view(Steps, search.lines, 4), search.lines[0], 0)
        if is_known:
            _judge(root, search, found)
    found.depth = min(found.depth, own.depth or NEVER)


def _judge(root: NativeNode, search: SolverSearch, found: Found) -> None:
    found.depth = max(found.depth, search.lines[0])
    if not search.is_line_complete:
        return
    end, player = answering.follow(root, found, False), desk().player
    found.outcome = EVEN
    if end.count == 0:
        found.outcome = answering.outcome_of(answering.payoff(end, player), answering.payoff(end, 1 - player))
    is_timed = search.is_line_quickest or trait("has_timed_payoffs")
    if found.outcome in (WON, LOST) and (is_timed or (found.outcome == WON and found.length == 1)):
        found.plies = found.length
