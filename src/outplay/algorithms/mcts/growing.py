"""A whole search by `mcts`: simulations, with a pause now and then for a report."""

from typing import Annotated

from outplay.algorithms.common.budget import COOPERATE, NEVER, OTHER_TASKS, PASS, WAS_STOPPED
from outplay.algorithms.common.buffers import Shared
from outplay.algorithms.common.state import OPEN, Search
from outplay.algorithms.mcts import proofs, selection, simulation, storage
from outplay.algorithms.mcts.tree import Tree
from outplay.compiler.intrinsics.host import clock
from outplay.compiler.intrinsics.primitives import apart, inline, view
from outplay.compiler.types.structs import Buffer, struct
from outplay.core.limits import MAX_THREADS
from outplay.game import CHANCE
from outplay.rules.node import Node
from outplay.rules.walk import MAX_PLIES

__kernel__ = True

TRIM = OTHER_TASKS
FIRST_REPORT = 64
REPORT_NANOSECONDS = 250_000_000


@struct
class MctsSearch(Search):
    views: Annotated[Buffer[int], Shared(MAX_THREADS)]
    """The address of each thread's `Tree`."""

    @inline
    def tree(self, number: int) -> Tree:
        return view(Tree, self.views[number])


def run(search: MctsSearch, root: Node) -> None:
    """Reports come at doubling counts of simulations, and then a few times a second."""
    if search.task == PASS:
        _grow(search, root)
        return
    if search.task == TRIM:
        storage.trim(search.tree(0))
        return
    batch, top = FIRST_REPORT, search.tree(0).root()
    while True:
        search.limit_nodes(batch if search.wants_progress else NEVER)
        is_over = not _simulates(search, root) or top.exact or search.is_spent()
        if is_over or search.most_threads > 1:
            _gather(search)
        _trace(search, search.tree(0), root)
        if is_over or top.exact:
            return
        search.report()
        share = min(REPORT_NANOSECONDS / max(clock() - search.began, 1), 1.0)
        batch = max(int(search.nodes * share), 1)


@apart
def _grow(search: MctsSearch, root: Node) -> None:
    simulation.grow(search, search.tree(search.number), root)


def _simulates(search: MctsSearch, root: Node) -> bool:
    """False if a limit stopped it."""
    if search.most_threads == 1:
        return search.try_alone(root, _grow)
    search.begin_pass()
    return search.call_team(COOPERATE) != WAS_STOPPED


def _gather(search: MctsSearch) -> None:
    """Let the tree, and the first thread's view of it, have all that each thread has seen."""
    first = search.tree(0)
    for number in range(search.most_threads):
        tree = search.tree(number)
        first.deepest, first.anchor = max(first.deepest, tree.deepest), min(first.anchor, tree.anchor)
        simulation.settle(search, tree)
        proofs.is_solved(tree)


def _trace(search: MctsSearch, tree: Tree, node: Node) -> None:
    """Make the preferred moves the search's line."""
    edge, length = tree.root(), 0
    is_tried = edge.visits > 0 or edge.outcome != OPEN
    while is_tried and edge.branch != 0 and tree.below(edge).player != CHANCE and length < MAX_PLIES:
        branch = tree.below(edge)
        move = selection.preferred(tree, node, branch)
        edge, length = tree.edge(branch, move), length + 1
        search.lines[length] = 4 * move + branch.source
    search.lines[0] = length
