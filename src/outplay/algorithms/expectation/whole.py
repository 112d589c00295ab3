"""A whole search or solve, for either algorithm."""

import math

from outplay.algorithms.common import deepening, levels
from outplay.algorithms.common.budget import NEVER, OTHER_TASKS
from outplay.algorithms.common.deepening import BEST, WHOLE_TREE, Reader
from outplay.algorithms.common.state import Searcher
from outplay.algorithms.expectation.rolls import TooBroad
from outplay.algorithms.expectation.state import ExpectationSearch
from outplay.rules.node import Node

__kernel__ = True

SOLVE, SOLVE_LINE_BY_LINE = range(OTHER_TASKS, OTHER_TASKS + 2)
"""The first refuses cycles. The second judges each repetition on its own line."""
WHOLE_BREADTH = 50_000
"""Where depth is the only limit, a run of chance moves with up to this many outcomes is followed in full."""
BROADENING = 6
USUAL_BREADTH = BROADENING**3
"""Past this, depth is worth more than a larger sample."""


def run(search: ExpectationSearch, root: Node, searcher: Searcher, read: Reader) -> None:
    search.begin()
    search.breadth = math.inf
    if search.task >= SOLVE:
        _solve(search, root, searcher, read)
        return
    if not _deepens_in_full(search, root, searcher, read):
        _deepen_by_samples(search, root, searcher, read)
    levels.blur(search, root, searcher, read)


def _deepens_in_full(search: ExpectationSearch, root: Node, searcher: Searcher, read: Reader) -> bool:
    if search.allows_chance and not search.has_only_depth:
        return False
    search.breadth = WHOLE_BREADTH
    try:
        deepening.deepen(search, root, searcher, read)
    except TooBroad:
        return False
    return True


def _deepen_by_samples(search: ExpectationSearch, root: Node, searcher: Searcher, read: Reader) -> None:
    """The first depth starts from one sample, so that any limit lets it compare the moves."""
    search.breadth, search.may_sample, search.found(BEST).exists = 1, True, False
    for depth in deepening.depths(search):
        search.depth = depth
        if not _broadens(search, root, searcher, read):
            break
        search.report()
        if search.estimates == 0:
            break
        search.breadth = USUAL_BREADTH


def _broadens(search: ExpectationSearch, root: Node, searcher: Searcher, read: Reader) -> bool:
    """Search one depth with larger and larger samples. False if a limit stopped that."""
    best = search.found(BEST)
    while deepening.finishes(search, root, searcher, best.exists):
        read(search, best, search.depth)
        is_last = search.estimates == 0 or search.depth == search.most_depth
        widest = math.inf if is_last and not search.exact_depth else USUAL_BREADTH
        if not search.was_sampled() or search.breadth >= widest:
            return True
        search.breadth *= BROADENING
    return False


def _solve(search: ExpectationSearch, root: Node, searcher: Searcher, read: Reader) -> None:
    """One pass to the end of the game, with the table remembering each position's value."""
    if search.deadline != NEVER:  # a first look, should the time run out
        search.depth, search.breadth, search.may_sample = 1, BROADENING**2, True
        if search.try_alone(root, searcher):
            read(search, search.found(BEST), 1)
    search.depth, search.breadth, search.refuses_cycles = WHOLE_TREE, math.inf, search.task == SOLVE
    if search.task == SOLVE_LINE_BY_LINE:
        search.minds_line, search.doubts = True, 0  # nothing is pruned, so any cycle will be met
        search.choose_salt()
    if deepening.finishes(search, root, searcher, False):
        read(search, search.found(BEST), search.deepest_turn)
