"""One depth of `pvs`, searched in a window round the last depth's value."""

import math

from outplay.algorithms.common import deepening
from outplay.algorithms.common.found import Found
from outplay.algorithms.common.scores import INFINITE, estimate_score
from outplay.algorithms.common.state import LOST, NO_MOVE, OPEN
from outplay.algorithms.pvs.kernel import search_root
from outplay.algorithms.pvs.state import PvsSearch, Trend
from outplay.compiler.intrinsics.primitives import between_passes
from outplay.rules.node import Node

__kernel__ = True

RECENT_DEPTHS = 4
WIDENINGS = 3


@between_passes
def search_to(search: PvsSearch, root: Node, depth: int, last: Found, trend: Trend, found: Found) -> bool:
    """The window widens on the side where the value falls outside it.

    False if a limit stops that. Then `found` exists only if a better move than the last has turned up.
    """
    search.depth, search.first_move = depth, last.move() if last.exists else NO_MOVE
    centre, widenings, found.exists = last.value if last.exists else 0.0, 0, False
    below = above = _width(search, last, trend)
    while True:
        search.alpha = -INFINITE if below == math.inf else estimate_score(centre - below) - 1
        search.beta = INFINITE if above == math.inf else estimate_score(centre + above) + 1
        is_finished = deepening.finishes(search, root, search_root, last.exists)
        if is_finished and search.alpha < search.score < search.beta:
            deepening.read_score(search, found, depth)
            return True
        if search.move != NO_MOVE:
            _note_improvement(search, last, found)
            search.first_move = search.move
        if not is_finished:
            return False
        widenings += 1
        growth = 3.0 if widenings < WIDENINGS else math.inf
        if search.score <= search.alpha:
            below *= growth
        else:
            above *= growth


@between_passes
def _width(search: PvsSearch, last: Found, trend: Trend) -> float:
    """How far the value may move. Without `hint_margin` only its last moves tell the game's scale."""
    if trend.count < RECENT_DEPTHS or last.outcome != OPEN:
        return math.inf
    if search.selective and search.margin != 0:
        width = search.margin / 4 + abs(trend.latest - trend.second) / 2
    else:
        width = max(trend.latest, trend.second, trend.third, trend.fourth)
        width -= min(trend.latest, trend.second, trend.third, trend.fourth)
    return width if width > 0 and abs(trend.latest) < math.inf else math.inf


def _note_improvement(search: PvsSearch, last: Found, found: Found) -> None:
    """Part of an iteration counts only if it has found a better move, and that move is not a loss."""
    found.exists = False
    if not last.exists or (search.move != last.move() and last.outcome == OPEN):
        deepening.read_score(search, found, last.depth if last.exists else 0, False)
        found.exists = found.outcome != LOST
