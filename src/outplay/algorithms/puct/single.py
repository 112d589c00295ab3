"""The search of one position, with several of its leaves in each batch."""

from outplay.algorithms.puct import backup, descent
from outplay.algorithms.puct.forest import OPEN, Forest, Tree
from outplay.algorithms.state import Search
from outplay.compiler.library.primitives import view
from outplay.rules.node import Node

__kernel__ = True

VISITS_A_LEAF = 24
"""A batch grows with the tree: in a small one, each answer matters to the next choice."""
LONGEST_RUN = 4096
"""Simulations that need no network, after which Python gets a turn to report."""


def run(search: Search, root: Node) -> None:
    forest = view(Forest, search.graph)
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
