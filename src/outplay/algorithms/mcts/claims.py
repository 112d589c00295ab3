"""How threads share the tree.

A thread walks down from the root under the lock, and *claims* a move with few visits. It runs one batch below
that move with no lock, since no other thread goes there, and then brings the results and proofs back up.
Meanwhile the batch counts as lost on the moves above, which steers the other threads elsewhere.
"""

from outplay.algorithms.common.state import OPEN, Search
from outplay.algorithms.mcts import backup, proofs, selection
from outplay.algorithms.mcts.locking import lock, unlock
from outplay.algorithms.mcts.tree import EDGE_SIZE, Edge, Tree, batch_size
from outplay.compiler.intrinsics.atomics import field_address, load_relaxed
from outplay.compiler.intrinsics.host import clock
from outplay.compiler.intrinsics.primitives import address_of, inline, move_bytes, view
from outplay.rules.node import Node

__kernel__ = True

CLAIM_NANOSECONDS = 12_000
"""For each thread. Longer claims spend less on the lock, and shorter ones distort the search less."""
CLAIMS_A_THREAD = 4
"""However quick the simulations, a claim leaves most of the tree to the others."""


def claim(search: Search, tree: Tree, node: Node) -> bool:
    """Wait for a part of the tree, and make it the thread's `base`. False once the root is solved."""
    root = tree.root()
    while True:
        while load_relaxed(field_address(root, "is_closed"), 1):
            search.wait()
        lock(tree)
        is_solved = not root.is_closed and proofs.is_solved(tree)
        is_found = not root.is_closed and not is_solved and _find_base(search, tree, node)
        if is_found:
            _take_base(tree)
        unlock(tree)
        if is_found or is_solved:
            tree.claimed_at = clock()
            return is_found


@inline
def _find_base(search: Search, tree: Tree, node: Node) -> bool:
    tree.for_the_win = selection.plays_for_the_win(tree, node)
    tree.claim_limit = min(tree.claim_limit, tree.root().visits // (CLAIMS_A_THREAD * search.threads))
    ply = 0
    while ply >= 0:
        edge = tree.stages[ply].edge
        if edge.pending == 0 and not _is_too_large(tree, edge, ply):
            tree.base = ply
            return True
        move = selection.select(tree, node, tree.below(edge), edge.visits, True)
        if move == selection.ALL_CLOSED:
            edge.is_closed, ply = True, ply - 1
        else:
            tree.step(ply, tree.below(edge), move)
            ply += 1
    return False


@inline
def _is_too_large(tree: Tree, edge: Edge, ply: int) -> bool:
    return (
        edge.branch != 0 and edge.visits >= tree.claim_limit and tree.may_go_on(ply, tree.below(edge).player)
    )


@inline
def _take_base(tree: Tree) -> None:
    base = tree.stages[tree.base]
    move_bytes(tree.stand_in, base.edge, tree.stride)
    tree.promised = batch_size(base)
    for ply in range(tree.base + 1):
        tree.stages[ply].edge.pending += tree.promised
    base.edge.is_closed = True
    tree.claimed, base.edge = address_of(base.edge), tree.stand_in


def give_back(search: Search, tree: Tree) -> None:
    """End the claim. The sample holds the means of its batch."""
    is_brief = clock() - tree.claimed_at < CLAIM_NANOSECONDS * search.threads
    tree.claim_limit += 1 + tree.claim_limit // 8 if is_brief else -(tree.claim_limit // 8)
    edge = tree.stages[tree.base].edge = view(Edge, tree.claimed)
    tree.claimed = 0
    lock(tree)
    # Its advice stays as it is, since the threads have been pooling there.
    move_bytes(edge, tree.stand_in, EDGE_SIZE)
    move_bytes(tree.means(edge), tree.means(tree.stand_in), tree.move_offset - tree.means_offset)
    if edge.outcome != OPEN:
        proofs.carry_up(search, tree, tree.base, 0)
    for ply in range(tree.base, 0, -1):
        backup.allow_for_known(search, tree, tree.stages[ply])
        above = tree.stages[ply - 1]
        backup.count(search, tree, above)
        above.edge.pending -= tree.promised
        above.edge.is_closed, above.edge.passes = False, 0
    unlock(tree)
