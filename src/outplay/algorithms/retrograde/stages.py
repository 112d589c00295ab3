"""A whole solve: list the positions, then sweep them until they settle."""

from collections.abc import Iterator

from outplay.algorithms.common.budget import ERRAND, NEVER
from outplay.algorithms.common.state import Search
from outplay.algorithms.retrograde import kernel
from outplay.algorithms.retrograde.graph import Graph, IndexFull, explore
from outplay.compiler.intrinsics.host import notify
from outplay.compiler.intrinsics.primitives import apart
from outplay.compiler.types.structs import struct
from outplay.rules.node import Node
from outplay.rules.walk import MAX_PLIES, TooDeep

__kernel__ = True

MAX_SWEEPS = 100_000
MAX_RESTARTS = 100


@struct
class RetrogradeSearch(Search):
    """The host's errand is to give the graph a larger index."""

    graph: Graph
    nodes_per_report: int
    is_solved: bool


def run(search: RetrogradeSearch, root: Node) -> None:
    if not _explores(search, root):
        return
    for _ in range(MAX_RESTARTS):
        if not (
            _settles(search, root) and _measures(search, root) and _does(search, root, kernel.RESET_UNREACHED)
        ):
            return
        if not search.graph.change:
            search.is_solved = _does(search, root, kernel.FOLLOW)
            return


@apart
def _stage(search: RetrogradeSearch, root: Node) -> None:
    if search.graph.stage == kernel.EXPLORE:
        explore(search, search.graph, root)
    elif search.graph.stage == kernel.FOLLOW:
        kernel.follow(search, search.graph, root)
    else:
        kernel.sweep(search, search.graph)


def _does(search: RetrogradeSearch, root: Node, stage: int) -> bool:
    """False, like those below, if a limit stopped it."""
    search.graph.stage = stage
    return search.try_alone(root, _stage)


def _explores(search: RetrogradeSearch, root: Node) -> bool:
    while True:
        search.limit_nodes(search.nodes_per_report)
        try:
            if _does(search, root, kernel.EXPLORE):
                search.limit_nodes(NEVER)
                return True
        except IndexFull:
            notify(ERRAND)
            continue
        if search.is_spent():
            return False
        search.report()


def _sweeps(search: RetrogradeSearch) -> Iterator[int]:
    yield from range(MAX_SWEEPS if search.allows_chance else MAX_PLIES + 2)
    if not search.allows_chance:
        raise TooDeep  # each sweep settles every position that is one more move from its end


def _settles(search: RetrogradeSearch, root: Node) -> bool:
    """Sweep the values until none changes. A small change proves nothing: a loop may leak slowly."""
    for sweep in _sweeps(search):
        if not _does(search, root, kernel.SWEEP_VALUES):
            return False
        if not search.graph.change:
            return True
        if sweep % 16 == 0:
            search.report()
    return False


def _measures(search: RetrogradeSearch, root: Node) -> bool:
    """Count each position's moves to the end."""
    if _does(search, root, kernel.FORGET_DISTANCES):
        for _ in _sweeps(search):
            if not _does(search, root, kernel.SWEEP_DISTANCES):
                break
            if not search.graph.change:
                return True
    return False
