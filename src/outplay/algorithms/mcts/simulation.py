"""One simulation: down the tree, out to the end of the game, and back up."""

from outplay.algorithms.common.leaves import DRAWN, ESTIMATED
from outplay.algorithms.common.state import Inconstant, Search
from outplay.algorithms.mcts import backup, claims, expansion, playout, proofs, selection
from outplay.algorithms.mcts.tree import NO_BATCH, Branch, Edge, Tree, advice_of, batch_size
from outplay.compiler.intrinsics.primitives import address_of, inline, prefetch
from outplay.rules.node import Node
from outplay.rules.walk import Source

__kernel__ = True

PREFETCHED_LINES = 5
WORTH_A_CAMP = 4
"""The simulations that a batch must have left for its position to be kept."""


@inline
def grow(search: Search, tree: Tree, root: Node) -> None:
    """A lone thread leaves its batches open, so that pausing for a report changes nothing."""
    while search.has_allowance():
        if tree.held == NO_BATCH and not _begin_batch(search, tree, root):
            return
        _simulate(search, tree, _retrace(search, tree, root))
        if tree.held == NO_BATCH and tree.claimed != 0:
            claims.give_back(search, tree)
    if search.threads > 1:
        settle(search, tree)
    else:
        proofs.is_solved(tree)


def _begin_batch(search: Search, tree: Tree, root: Node) -> bool:
    """False if there is nothing left to learn."""
    top = tree.stages[0]
    top.edge, top.owner, top.turns, top.gathered = tree.root(), tree.root_owner, 0, 0
    if search.threads > 1:
        if not claims.claim(search, tree, root):
            return False
    elif proofs.is_solved(tree):
        return False
    else:
        tree.base, tree.for_the_win = 0, selection.plays_for_the_win(tree, root)
    tree.held, tree.camp = tree.base, 0
    tree.stages[tree.base].until = search.nodes + batch_size(tree.stages[tree.base])
    return True


def settle(search: Search, tree: Tree) -> None:
    """End the batches early, and let the tree have their results."""
    if tree.held != NO_BATCH:
        backup.end_batches(tree, tree.base, tree.held)
        tree.weight = 0
        backup.back_up(search, tree, tree.held)
    if tree.claimed != 0:
        claims.give_back(search, tree)


@inline
def _simulate(search: Search, tree: Tree, node: Node) -> None:
    """A limit can stop it only before the results start to be written."""
    _descend(search, tree, node)
    leaf_ply = tree.length
    leaf = tree.stages[leaf_ply]
    how = DRAWN if leaf.edge.visits == 0 and _repeats(search, tree, node) else playout.play_out(tree, node)
    outcome, value = playout.read_sample(search, tree, node, how)
    search.nodes += 1
    if tree.length == leaf_ply and how != ESTIMATED:
        backup.end_batches(tree, proofs.prove(search, tree, leaf_ply, outcome, value), leaf_ply)
    if node.has("hint_rave"):
        backup.pool(tree, leaf_ply)
    backup.back_up(search, tree, leaf_ply)
    if tree.held < tree.camp:
        tree.camp = 0
    tree.deepest = max(tree.deepest, leaf.turns)


@inline
def _retrace(search: Search, tree: Tree, root: Node) -> Node:
    """A copy of the position after the moves whose batches go on. That after the longer ones is kept."""
    tree.length = tree.camp
    node = root.offset(1) if tree.camp > 0 else root
    while tree.camp < tree.held:
        if tree.stages[max(tree.camp + 1, tree.base)].until - search.nodes < WORTH_A_CAMP:
            break
        tree.camp += 1
    while True:
        if tree.length == 0 or tree.length == tree.camp:
            node = node.copy()
        if tree.length == tree.held:
            return node
        stage = tree.stages[tree.length + 1]
        if not node.can_keep_moves():
            _list_again(node, stage.branch)
        _follow(tree, node, stage.edge, tree.trail[tree.length] >> 2)


@inline
def _descend(search: Search, tree: Tree, node: Node) -> None:
    """Play on down to a leaf, expanding the one before it if that is due."""
    edge, until = tree.stages[tree.length].edge, tree.stages[tree.length].until
    while tree.may_go_on(tree.length, node.player):
        if edge.branch == 0:
            is_due = tree.length == 0 or expansion.is_due(tree, node, edge)
            if not (is_due and expansion.expand(search, tree, node, edge)):
                break
        elif not node.can_keep_moves():
            _list_again(node, tree.below(edge))
        branch = tree.below(edge)
        move = selection.select(tree, node, branch, edge.visits, False)
        edge, stage = tree.step(tree.length, branch, move), tree.stages[tree.length + 1]
        stage.until = until = min(until, search.nodes + batch_size(stage))
        for line in range(PREFETCHED_LINES):
            prefetch(address_of(tree.below(edge)) + 64 * line)
        _follow(tree, node, edge, move)


@inline
def _list_again(node: Node, branch: Branch) -> None:
    narrowed = node.has("hint_candidates") and branch.source != 0
    if (node.generate(Source.CANDIDATES) if narrowed else node.generate()) != branch.count:
        raise Inconstant


@inline
def _follow(tree: Tree, node: Node, edge: Edge, move: int) -> None:
    tree.length += 1
    if node.has("hint_rave"):
        tree.note_code(advice_of(edge).code, node.player)
    if node.can_keep_moves():
        node.advance_kept(address_of(edge) + tree.move_offset)
    else:
        node.advance(move)
    tree.tick()


@inline
def _repeats(search: Search, tree: Tree, node: Node) -> bool:
    if not node.has("hint_repetition") or search.allows_chance:
        return False
    key = node.key()
    for ply in range(tree.length - 1, -1, -1):
        if tree.stages[ply + 1].branch.key == key and not node.is_over():
            tree.anchor = min(tree.anchor, ply)
            return True
    return False
