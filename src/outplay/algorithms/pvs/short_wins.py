"""Looks through every move for a win of the largest payoff within so many plies.

The window admits nothing else, so `hint_bounds` ends each line at that length and nothing is evaluated.
"""

import math

from outplay.algorithms.common import deepening
from outplay.algorithms.common.budget import NEVER
from outplay.algorithms.common.deepening import SEARCHING, SEEKING_A_WIN
from outplay.algorithms.common.found import Found
from outplay.algorithms.common.scores import INFINITE, WIN, estimate_score
from outplay.algorithms.common.state import WON
from outplay.algorithms.pvs.kernel import search_root
from outplay.algorithms.pvs.state import PvsSearch
from outplay.compiler.intrinsics.primitives import between_passes
from outplay.rules.node import Node
from outplay.rules.walk import MAX_PLIES

__kernel__ = True

FEWEST_NODES = 500
"""Less than this is not worth a pass."""


@between_passes
def within(search: PvsSearch, root: Node, plies: int, nodes: int, win: Found) -> bool:
    """Whether the quickest win is found within the plies and the nodes. A later call goes on."""
    if not root.has("hint_bounds") or abs(search.ceiling) == math.inf or nodes < FEWEST_NODES:
        return False
    before, selective, exact_depth = search.nodes, search.selective, search.exact_depth
    search.set_style(False, False)
    search.limit_nodes(nodes)
    search.purpose = SEEKING_A_WIN
    is_found = _lengthen(search, root, plies)
    if is_found:
        deepening.read_score(search, win, search.depth)
        win.exact = True
    search.win_nodes += search.nodes - before
    search.purpose = SEARCHING
    search.limit_nodes(NEVER)
    search.set_style(selective, exact_depth)
    return is_found


@between_passes
def _lengthen(search: PvsSearch, root: Node, plies: int) -> bool:
    while search.excluded < min(plies, MAX_PLIES - 1):
        search.depth = min(search.excluded + 1 | 1, plies)  # most games are won on the winner's move
        search.alpha, search.beta = estimate_score(search.ceiling) + WIN - search.depth - 1, INFINITE
        if not deepening.finishes(search, root, search_root, True):
            return False
        if search.score > search.alpha:
            return True
        search.excluded = search.depth
    return False


@between_passes
def settle(search: PvsSearch, found: Found) -> None:
    """A win of the most that the game can pay is its exact value, and likewise a loss of the least."""
    if found.is_decided() and found.value == (search.ceiling if found.outcome == WON else search.floor):
        found.exact = True
