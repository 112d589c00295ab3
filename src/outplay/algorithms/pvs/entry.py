"""What one call of `pvs` does."""

import math

from outplay.algorithms.common import deepening, levels
from outplay.algorithms.common.budget import OTHER_TASKS, PASS, WHOLE
from outplay.algorithms.common.deepening import BEST
from outplay.algorithms.common.recording import Recording
from outplay.algorithms.common.scores import INFINITE
from outplay.algorithms.common.state import NO_MOVE
from outplay.algorithms.pvs import iterations, several_lines, short_wins
from outplay.algorithms.pvs.kernel import search_root
from outplay.algorithms.pvs.state import PvsSearch
from outplay.rules.node import Node
from outplay.rules.walk import MAX_PLIES

__kernel__ = True

SEVERAL_LINES, WIN_WITHIN_PLIES, WIN_WITHIN_NODES = range(OTHER_TASKS, OTHER_TASKS + 3)


def run(search: PvsSearch, root: Node) -> None:
    if search.task == PASS:
        search.forget_earlier_ordering()
        search_root(search, root)
        return
    _begin(search, root)
    if search.task == WHOLE:
        iterations.deepen(search, root)
        search.alpha, search.beta = -INFINITE, INFINITE
        levels.blur(search, root, search_root, deepening.read_score)
    elif search.task == SEVERAL_LINES:
        several_lines.deepen(search, root, search.wanted)
    elif search.task == WIN_WITHIN_PLIES:
        iterations.seek_win(search, root, search.wanted)
    else:
        short_wins.within(search, root, MAX_PLIES, search.wanted, search.found(BEST))


def _begin(search: PvsSearch, root: Node) -> None:
    search.begin()
    search.set_style(search.selective, search.exact_depth and not search.selective)
    search.first_move, search.floor, search.ceiling = NO_MOVE, -math.inf, math.inf
    if root.has("hint_bounds") and (search.selective or search.task != WHOLE):
        search.floor, search.ceiling = root.bounds(search.viewpoint)


class RecordedPvs(Recording, PvsSearch):
    pass


def run_recorded(search: RecordedPvs, root: Node) -> None:
    run(search, root)
