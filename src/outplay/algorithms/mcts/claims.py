"""How threads share the tree.

A thread walks down from the root, and *claims* a move with few visits. It runs one batch below that move,
where no other thread goes, and then brings the results and proofs back up. Meanwhile the batch counts as lost
on the moves above, which steers the other threads elsewhere.

Moves are chosen from figures that other threads may be changing, which can only make a choice worse. Each
branch has a *latch*, held for the few instructions that change one of its moves. A thread that holds one
takes only the one above it, never calls the game's rules, and is never stopped.
"""

from outplay.algorithms.common.budget import SPINS
from outplay.algorithms.common.state import OPEN, Search
from outplay.algorithms.mcts import backup, proofs, selection
from outplay.algorithms.mcts.tree import EDGE_SIZE, Edge, Tree, batch_size
from outplay.compiler.intrinsics.atomics import (
    compare_and_swap,
    field_address,
    give_way,
    load_relaxed,
    pause,
    store_release,
)
from outplay.compiler.intrinsics.host import clock
from outplay.compiler.intrinsics.primitives import address_of, apart, inline, move_bytes, view
from outplay.rules.node import Node

__kernel__ = True

CLAIM_NANOSECONDS = 12_000
"""For each thread. Longer claims spend less on the shared moves, and shorter ones distort the search less."""
CLAIMS_A_THREAD = 4
"""However quick the simulations, a claim leaves most of the tree to the others."""


@apart
def claim(search: Search, tree: Tree, node: Node) -> bool:
    """Wait for a part of the tree, and make it the thread's `base`. False once the root is solved."""
    while not _is_solved(tree):
        if _find_base(search, tree, node):
            tree.claimed_at = clock()
            tree.claims += 1
            return True
        search.wait()
        while load_relaxed(field_address(tree.root(), "is_closed"), 1):
            search.wait()
    return False


@inline
def _is_solved(tree: Tree) -> bool:
    root = tree.root()
    if load_relaxed(field_address(root, "outcome"), 1) == OPEN:
        return False
    _latch(tree, 0)  # its branch is written with its outcome
    tree.stages[1].branch = tree.below(root)
    _unlatch(tree, 0)
    _latch(tree, 1)
    _latch(tree, 0)
    is_solved = not root.is_closed and proofs.is_solved(tree)
    _unlatch(tree, 0)
    _unlatch(tree, 1)
    return is_solved


@inline
def _find_base(search: Search, tree: Tree, node: Node) -> bool:
    tree.for_the_win = selection.plays_for_the_win(tree, node)
    tree.claim_limit = min(tree.claim_limit, tree.root().visits // (CLAIMS_A_THREAD * search.threads))
    ply = 0
    while _enter(tree, ply):
        if tree.claimed != 0:
            return True
        edge = tree.stages[ply].edge
        move = selection.select(tree, node, tree.below(edge), edge.visits, True)
        if move == selection.ALL_CLOSED:
            _leave(tree, ply, True)
            break
        tree.step(ply, tree.below(edge), move)
        ply += 1
    for above in range(ply - 1, -1, -1):
        _leave(tree, above, False)
    return False


@inline
def _enter(tree: Tree, ply: int) -> bool:
    """Pass through the move into this ply, or claim it. False if it was closed or solved meanwhile."""
    stage = tree.stages[ply]
    edge = stage.edge
    _latch(tree, ply)
    is_open = not (edge.is_closed or edge.exact)
    if is_open and edge.pending == 0 and not _is_too_large(tree, edge, ply):
        move_bytes(tree.stand_in, edge, tree.stride)
        edge.pending, edge.is_closed = batch_size(stage), True
        tree.base, tree.claimed, stage.edge = ply, address_of(edge), tree.stand_in
    elif is_open:
        edge.pending += tree.promised
    _unlatch(tree, ply)
    return is_open


def _leave(tree: Tree, ply: int, is_full: bool) -> None:
    """A move stays closed only while another thread is below it, who will open it again."""
    edge = tree.stages[ply].edge
    _latch(tree, ply)
    edge.pending -= tree.promised
    edge.is_closed = is_full and edge.pending > 0
    _unlatch(tree, ply)


@inline
def _is_too_large(tree: Tree, edge: Edge, ply: int) -> bool:
    return (
        edge.branch != 0 and edge.visits >= tree.claim_limit and tree.may_go_on(ply, tree.below(edge).player)
    )


@apart
def give_back(search: Search, tree: Tree) -> None:
    """End the claim. The sample holds the means of its batch."""
    is_brief = clock() - tree.claimed_at < CLAIM_NANOSECONDS * search.threads
    tree.claim_limit += 1 + tree.claim_limit // 8 if is_brief else -(tree.claim_limit // 8)
    edge = tree.stages[tree.base].edge = view(Edge, tree.claimed)
    tree.claimed, batch = 0, edge.pending
    _latch(tree, tree.base)
    # Its advice stays as it is, since the threads have been pooling there.
    move_bytes(edge, tree.stand_in, EDGE_SIZE)
    move_bytes(tree.means(edge), tree.means(tree.stand_in), tree.move_offset - tree.means_offset)
    is_proven = edge.outcome != OPEN
    for ply in range(tree.base, 0, -1):
        _latch(tree, ply - 1)
        is_proven = is_proven and proofs.pass_up(search, tree, ply)
        backup.allow_for_known(search, tree, tree.stages[ply])
        _unlatch(tree, ply)
        above = tree.stages[ply - 1]
        backup.count(search, tree, above)
        above.edge.pending -= tree.promised
        above.edge.is_closed, above.edge.passes = False, 0
    _unlatch(tree, 0)
    tree.promised = batch


@inline
def _latch_of(tree: Tree, ply: int) -> int:
    """That of the move into this ply."""
    return field_address(tree.stages[ply].branch, "latch") if ply > 0 else field_address(tree.common, "latch")


def _latch(tree: Tree, ply: int) -> None:
    latch, spins = _latch_of(tree, ply), 0
    if compare_and_swap(latch, 0, 1, 1):
        return
    tree.collisions += 1
    while load_relaxed(latch, 1) != 0 or not compare_and_swap(latch, 0, 1, 1):
        pause()
        spins += 1
        if spins % SPINS == 0:  # the holder may be waiting for this core
            give_way()


@inline
def _unlatch(tree: Tree, ply: int) -> None:
    store_release(_latch_of(tree, ply), 0, 1)
