"""Makes room in a tree, by sliding the branches that are worth keeping to its start."""

from outplay.algorithms.puct.tree import BRANCH_SIZE, EDGE_SIZE, OPEN, Branch, Edge, Tree
from outplay.compiler.intrinsics.primitives import move_bytes, view

__kernel__ = True


def keep_below(tree: Tree, top: int, least_visits: int) -> None:
    """The branch at this address becomes the root. A proof's line is kept, however few its visits."""
    view(Branch, top).parent = view(Branch, top).entry = 0
    view(Branch, top).is_kept, place, end, tree.used = True, top, tree.start + tree.used, 0
    while place < end:
        size = BRANCH_SIZE + view(Branch, place).count * EDGE_SIZE
        if view(Branch, place).is_kept:
            move_bytes(tree.start + tree.used, place, size)
            _rejoin(tree.start + tree.used, least_visits)
            tree.used += size
        place += size
    tree.is_full = False


def _rejoin(address: int, least_visits: int) -> None:
    branch = view(Branch, address)
    branch.is_kept = False
    if branch.entry != 0:
        view(Edge, branch.entry).branch = address
    for move in range(branch.count):
        edge = branch.edge(move)
        if edge.branch != 0 and edge.visits < least_visits and edge.result == OPEN:
            edge.branch = 0
        elif edge.branch != 0:
            child = view(Branch, edge.branch)
            child.is_kept, child.parent, child.entry = True, address, address + BRANCH_SIZE + move * EDGE_SIZE


def thin(tree: Tree) -> bool:
    """Free half of it. False if that cannot be done."""
    least_visits = 4
    while 2 * tree.used > tree.size and least_visits <= tree.root().visits:
        keep_below(tree, tree.start, least_visits)
        least_visits *= 2
    return 2 * tree.used <= tree.size and not tree.is_full
