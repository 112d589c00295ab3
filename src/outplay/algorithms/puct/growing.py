"""A whole search by `puct`: simulations, with a pause now and then for a batch, a report or more room."""

from outplay.algorithms.common.budget import COOPERATE, ERRAND, NEVER, PASS
from outplay.algorithms.puct import backup, descent, pruning
from outplay.algorithms.puct.tree import EVEN, LOST, OPEN, WON, Batch, Branch, Edge, PuctSearch
from outplay.compiler.intrinsics.atomics import field_address, load_relaxed
from outplay.compiler.intrinsics.host import clock, notify
from outplay.compiler.intrinsics.primitives import apart, view
from outplay.game import CHANCE
from outplay.rules.node import Node

__kernel__ = True

VISITS_A_LEAF = 24
"""A batch grows with the tree: in a small one, each answer matters to the next choice."""
LONGEST_RUN = 4096
"""Simulations, after which there is a pause to report."""
REPORT_NANOSECONDS = 250_000_000


def run(search: PuctSearch, root: Node) -> None:
    tree = search.tree()
    if search.task == PASS:
        _simulate(search, root)
        return
    if search.new_root != 0:
        pruning.keep_below(tree, search.new_root, 0)
    else:
        descent.plant(search, root)
    _answer(search)
    next_report = search.began + REPORT_NANOSECONDS // 4
    while tree.root().result == OPEN and not search.is_spent() and (not tree.is_full or pruning.thin(tree)):
        _run_a_while(search, root)
        _answer(search)
        if search.wants_progress and search.nodes > 0 and clock() >= next_report:
            _trace(search, tree.root())
            search.report()
            next_report = clock() + REPORT_NANOSECONDS
    _trace(search, tree.root())


def _run_a_while(search: PuctSearch, root: Node) -> None:
    search.limit_nodes(LONGEST_RUN * search.most_threads if search.wants_progress else NEVER)
    if search.most_threads == 1:
        search.try_alone(root, _simulate)
    else:
        search.begin_pass()
        search.call_team(COOPERATE)
        search.stranded = 0


def _answer(search: PuctSearch) -> None:
    if search.batch != 0 and view(Batch, search.batch).count > 0:
        notify(ERRAND)
        backup.take_answers(search, view(Batch, search.batch))


@apart
def _simulate(search: PuctSearch, root: Node) -> None:
    tree, batch = search.tree(), view(Batch, search.batch)
    while tree.root().result == OPEN and not tree.is_full:
        if search.batch != 0:
            wanted = min(batch.room, 1 + tree.root().visits // VISITS_A_LEAF)
            if batch.count >= wanted or search.nodes + batch.count >= search.node_limit:
                return
        if search.nodes >= load_relaxed(field_address(search, "next_poll")):
            search.poll()
        if not descent.simulate(search, root):
            return


def _merit(edge: Edge) -> tuple[int, int, float, float]:
    """The quickest win; else the most visited move that does not lose; else the longest resistance."""
    if edge.result == WON or edge.result == LOST:
        return edge.result, -edge.result * edge.plies, float(edge.visits), 0.0
    return EVEN, edge.visits, edge.total, edge.prior()


def best_move(branch: Branch) -> int:
    best = 0
    for move in range(1, branch.count):
        if _merit(branch.edge(move)) > _merit(branch.edge(best)):
            best = move
    return best


def _trace(search: PuctSearch, branch: Branch) -> None:
    """Make the best moves the search's line."""
    search.lines[0] = 0
    while branch.player != CHANCE and branch.is_ready:
        best = best_move(branch)
        if search.lines[0] > 0 and branch.edge(best).visits == 0:
            return
        search.lines[0] += 1
        search.lines[search.lines[0]] = 4 * best + branch.source
        if branch.edge(best).branch == 0:
            return
        branch = view(Branch, branch.edge(best).branch)
