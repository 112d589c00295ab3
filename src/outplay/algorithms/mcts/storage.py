"""Hands out the tree's memory, and takes back what a new root no longer needs.

Each thread takes a stretch at a time. A child always lies beyond its parent.
"""

from outplay.algorithms.common.state import OPEN, Search
from outplay.algorithms.mcts.tree import BRANCH_SIZE, MOST_VISITS, UNTRIED, WORD, Branch, Edge, Tree
from outplay.compiler.intrinsics.atomics import compare_and_swap, field_address, load_relaxed
from outplay.compiler.intrinsics.primitives import address_of, inline, move_bytes, view

__kernel__ = True

BRANCHES_A_STRETCH = 64
DOUBLINGS = 8
"""How often reluctance doubles as the memory fills, so that the last of it goes to the likeliest lines."""


@inline
def allocate(search: Search, tree: Tree, moves: int) -> int:
    """The place of a branch for the end of the current line, or 0 if there is no room."""
    size = BRANCH_SIZE + moves * tree.stride
    parent = address_of(tree.stages[tree.length].branch) - tree.start if tree.length > 0 else 0
    if (tree.free + size > tree.free_end or tree.free < parent) and not _take_stretch(search, tree, size):
        return 0
    place = tree.free
    tree.free += size
    branch = view(Branch, tree.start, place)
    branch.count, branch.parent, branch.latch = moves, 0, 0
    if tree.free < tree.free_end:
        view(Branch, tree.start, tree.free).count = (tree.free - tree.free_end) // WORD
    return place


def _take_stretch(search: Search, tree: Tree, size: int) -> bool:
    counter = field_address(tree.common, "used")
    # A thread may have to leave its stretch when its claim ends, so a short claim takes little.
    branches = BRANCHES_A_STRETCH if search.threads == 1 else min(tree.promised // 2, BRANCHES_A_STRETCH)
    while True:
        used = load_relaxed(counter)
        start = tree.free if tree.free_end == used else used
        room = tree.size - start
        is_full = room < BRANCH_SIZE + tree.stride
        tree.reluctance = MOST_VISITS if is_full else 1 << DOUBLINGS * start // tree.size
        if size > room:
            return False
        end = start + size + min(branches * size, (room - size) // (BRANCHES_A_STRETCH * WORD) * WORD)
        if compare_and_swap(counter, used, end):
            tree.free, tree.free_end = start, end
            return True


def trim(tree: Tree) -> None:
    """Slide what lies below the root to the start of the memory. One pass meets every parent first."""
    root = tree.root()
    read, write = WORD * root.branch, tree.stride
    tree.below(root).parent = address_of(root)
    _reopen(tree, root)
    while read < tree.common.used:
        branch = view(Branch, tree.start, read)
        if branch.count < 0:
            read -= WORD * branch.count
            continue
        size = BRANCH_SIZE + branch.count * tree.stride
        if branch.parent != 0:
            view(Edge, branch.parent).branch = write // WORD
            branch.parent = 0
            move_bytes(tree.start + write, branch, size)
            _mark_children(tree, view(Branch, tree.start, write))
            write += size
        read += size
    tree.common.used, tree.common.touched = write, max(tree.common.touched, tree.common.used)


@inline
def _mark_children(tree: Tree, branch: Branch) -> None:
    for move in range(branch.count):
        edge = tree.edge(branch, move)
        if edge.branch != 0:
            tree.below(edge).parent = address_of(edge)
        _reopen(tree, edge)
    if tree.forgets_proofs:
        branch.decided = 0


@inline
def _reopen(tree: Tree, edge: Edge) -> None:
    """A proof that rests on repeating a position from before the root no longer holds."""
    if tree.forgets_proofs and edge.outcome != OPEN:
        edge.outcome, edge.exact, edge.mean, edge.worth, edge.visits = OPEN, False, 0.0, UNTRIED, 0
