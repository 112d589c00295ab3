"""A whole search by `pvs`: deeper and deeper.

Pruning can overlook a quiet or paradoxical win for a long time. So where the search is selective, a small
share of the nodes goes to a search of every move that asks only whether there is a short one.
"""

from collections.abc import Iterator

from outplay.algorithms.common import deepening
from outplay.algorithms.common.budget import NEVER
from outplay.algorithms.common.deepening import BEST, LATEST, SPARE, TRIAL
from outplay.algorithms.common.found import Found, copy
from outplay.algorithms.common.state import WON
from outplay.algorithms.pvs import aspiration, selectivity, short_wins
from outplay.algorithms.pvs.state import PvsSearch
from outplay.compiler.intrinsics.host import clock
from outplay.compiler.intrinsics.primitives import between_passes
from outplay.rules.node import Node

__kernel__ = True

PROOF_SHARE = 0.08
TAXED_FIRST, SPARED = 80_000, 150_000
"""The first nodes pay for a win in three plies. The next are spared, since a quick search needs them more."""
SURE_PLIES = 5
"""Where depth is the only limit, a win within it and within this many plies is always found."""


def _iterations(search: PvsSearch, root: Node) -> Iterator[bool]:
    """Leaves each depth's result in `LATEST`, and last that of an unfinished one if it is of use.

    Yields whether the depth was finished.
    """
    latest, trial, trend = search.found(LATEST), search.found(TRIAL), search.trends[0]
    trend.count = 0
    for depth in deepening.depths(search):
        is_finished = aspiration.search_to(search, root, depth, latest, trend, trial)
        if trial.exists:
            copy(latest, trial)
            trend.add(trial.value)
            yield is_finished
        if not is_finished:
            return


@between_passes
def deepen(search: PvsSearch, root: Node) -> None:
    best, latest, is_selective = search.found(BEST), search.found(LATEST), selectivity.is_on(search, root)
    for is_finished in _iterations(search, root):
        is_done = latest.exact
        if not is_selective:
            copy(best, latest)
        elif _review(search, root, best, latest):
            is_done = True
        if is_finished or is_selective:
            search.report()
            search.hands_over = best.depth >= search.handover_depth and _is_early(search)
        if is_done or search.hands_over:
            break


def _is_early(search: PvsSearch) -> bool:
    return search.nodes < search.handover_nodes and clock() < search.handover_deadline


@between_passes
def _review(search: PvsSearch, root: Node, best: Found, latest: Found) -> bool:
    """Bring the best up to date after a selective depth. True if there is no more to find."""
    if best.exists and _forgets_win(best, latest):
        best.depth = latest.depth
    else:
        copy(best, latest)
    is_quickest = not latest.exact and not search.is_spent() and _finds_quickest_win(search, root, best)
    short_wins.settle(search, best)
    # A search far deeper than a win or a loss is unlikely to change its length.
    return is_quickest or (best.exact and best.plies != 0 and best.depth >= 4 * best.plies + 16)


def _forgets_win(earlier: Found, later: Found) -> bool:
    """A win is a proof, and stands even if a later depth prunes it."""
    if earlier.outcome != WON or later.outcome != WON:
        return earlier.outcome == WON
    return later.value < earlier.value or (later.value == earlier.value and earlier.plies < later.plies)


@between_passes
def _finds_quickest_win(search: PvsSearch, root: Node, best: Found) -> bool:
    """Whether the best is now the best that there can be, with the nodes that are due."""
    if search.has_only_depth and _takes_win(search, root, best, min(best.depth, SURE_PLIES), NEVER):
        return True
    claimed = best.plies if best.outcome == WON and best.value == search.ceiling else 0
    nodes = search.nodes
    due = nodes // 2 if claimed else int(PROOF_SHARE * max(min(nodes, TAXED_FIRST), nodes - SPARED))
    if _takes_win(search, root, best, claimed - 1 if claimed else best.depth, due - search.win_nodes):
        return True
    return claimed != 0 and search.excluded >= claimed - 1


@between_passes
def _takes_win(search: PvsSearch, root: Node, best: Found, plies: int, nodes: int) -> bool:
    win = search.found(SPARE)
    if not short_wins.within(search, root, plies, nodes, win):
        return False
    win.depth = max(win.depth, best.depth)
    copy(best, win)
    return True


@between_passes
def seek_win(search: PvsSearch, root: Node, plies: int) -> None:
    """The usual search finds most wins long before one of every move could, so the two take turns."""
    best, latest = search.found(BEST), search.found(LATEST)
    for _ in _iterations(search, root):
        if not short_wins.within(search, root, plies, search.nodes - 2 * search.win_nodes, best):
            copy(best, latest)
        short_wins.settle(search, best)
        search.report()
        is_answered = (best.outcome == WON and best.plies <= plies) or search.excluded >= plies
        if is_answered or (latest.exact and not search.selective):
            break
