"""The search of one position, with several of its leaves in each batch."""

from outplay.algorithms.common.budget import ERRAND
from outplay.algorithms.puct import backup, descent
from outplay.algorithms.puct.forest import EVEN, LOST, OPEN, WON, Branch, Edge, Forest, PuctSearch, Tree
from outplay.compiler.intrinsics.host import clock, notify
from outplay.compiler.intrinsics.primitives import apart, view
from outplay.game import CHANCE
from outplay.rules.node import Node

__kernel__ = True

VISITS_A_LEAF = 24
"""A batch grows with the tree: in a small one, each answer matters to the next choice."""
LONGEST_RUN = 4096
"""Simulations that need no network, after which there is a pause to report."""
REPORT_NANOSECONDS = 250_000_000


def run(search: PuctSearch, root: Node) -> None:
    forest = view(Forest, search.forest)
    tree, next_report = view(Tree, forest.current), search.began + REPORT_NANOSECONDS // 4
    while search.try_alone(root, _fill_batch) and (forest.count > 0 or not _is_done(search, tree)):
        if search.wants_progress and search.nodes > 0 and clock() >= next_report:
            _trace(search, tree.root())
            search.report()
            next_report = clock() + REPORT_NANOSECONDS
        if forest.count > 0:
            notify(ERRAND)
    _trace(search, tree.root())


def _is_done(search: PuctSearch, tree: Tree) -> bool:
    return tree.is_full or tree.root().result != OPEN or search.is_spent()


def _merit(edge: Edge) -> tuple[int, int, float, float]:
    """The quickest win; else the most visited move that does not lose; else the longest resistance."""
    if edge.result == WON or edge.result == LOST:
        return edge.result, -edge.result * edge.plies, float(edge.visits), 0.0
    return EVEN, edge.visits, edge.total, edge.prior


def _trace(search: PuctSearch, branch: Branch) -> None:
    """Make the best moves the search's line."""
    search.lines[0] = 0
    while branch.player != CHANCE and branch.is_ready:
        best = 0
        for move in range(1, branch.count):
            if _merit(branch.edge(move)) > _merit(branch.edge(best)):
                best = move
        if search.lines[0] > 0 and branch.edge(best).visits == 0:
            return
        search.lines[0] += 1
        search.lines[search.lines[0]] = 4 * best + branch.source
        if branch.edge(best).branch == 0:
            return
        branch = view(Branch, branch.edge(best).branch)


@apart
def _fill_batch(search: PuctSearch, root: Node) -> None:
    forest = view(Forest, search.forest)
    tree, node = view(Tree, forest.current), root.copy()
    backup.take_answers(search, forest)
    if tree.used == 0:
        node.save(tree.position)
        node.generate()
        descent.plant(forest, tree, node)
        return
    wanted = min(forest.room, 1 + tree.root().visits // VISITS_A_LEAF)
    for _ in range(LONGEST_RUN):
        is_enough = forest.count >= wanted or search.nodes + forest.count >= search.node_limit
        if is_enough or tree.root().result != OPEN:
            return
        search.poll()
        if not descent.simulate(search, forest, tree, node):
            return
