"""The best few moves, each with its own value and line."""

from outplay.algorithms.common import deepening
from outplay.algorithms.common.deepening import SHELF
from outplay.algorithms.common.found import Found, copy
from outplay.algorithms.common.state import LOST, WON
from outplay.algorithms.pvs import aspiration, short_wins
from outplay.algorithms.pvs.state import PvsSearch
from outplay.compiler.intrinsics.primitives import between_passes
from outplay.rules.node import Node

__kernel__ = True


@between_passes
def deepen(search: PvsSearch, root: Node, count: int) -> None:
    """The shelf holds `lines_found` lines of the last depth, best first, and then those being searched."""
    for rank in range(count):
        search.found(SHELF + rank).exists, search.trends[rank].count = False, 0
    for depth in deepening.depths(search):
        found = _search_lines(search, root, depth, count)
        if found < count and search.lines_found > 0:
            return
        are_exact = _shelve(search, count, found)
        if found < count:
            return
        search.report()
        if are_exact:
            return


@between_passes
def _search_lines(search: PvsSearch, root: Node, depth: int, count: int) -> int:
    """The best move; then the best of the others; and so on. Gives how many were finished."""
    rank, was_skipping = 0, search.skipping
    while rank < count:
        last, line = search.found(SHELF + rank), search.found(SHELF + count + rank)
        if not aspiration.search_to(search, root, depth, last, search.trends[rank], line):
            break
        search.skipped[line.move()], search.skipping = 1, True
        rank += 1
    for taken in range(rank):
        search.skipped[search.found(SHELF + count + taken).move()] = 0
    search.skipping = was_skipping
    return rank


@between_passes
def _shelve(search: PvsSearch, count: int, found: int) -> bool:
    """Put the new lines in order in place of the old. True if the search showed all to be exact."""
    are_exact = True
    for rank in range(found):
        best = search.found(SHELF + count)
        for other in range(1, found):
            line = search.found(SHELF + count + other)
            if line.exists and (not best.exists or _is_better(line, best)):
                best = line
        are_exact = are_exact and best.exact
        short_wins.settle(search, best)
        copy(search.found(SHELF + rank), best)
        search.trends[rank].add(best.value)
        best.exists = False
    search.lines_found = found
    return are_exact


def _is_better(one: Found, other: Found) -> bool:
    side, other_side = _side(one), _side(other)
    if side != other_side:
        return side > other_side
    return one.value > other.value or (one.value == other.value and side * one.plies < side * other.plies)


def _side(line: Found) -> int:
    return 1 if line.outcome == WON else -1 if line.outcome == LOST else 0
