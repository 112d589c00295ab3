"""One simulation: down the tree, out to the end of the game, and back up."""

from outplay.algorithms.leaves import DRAWN, ESTIMATED
from outplay.algorithms.mcts import backup, expansion, playout, proofs, selection
from outplay.algorithms.mcts.tree import BRANCH_SIZE, Branch, Edge, Tree, advice_of, trim
from outplay.algorithms.state import Search
from outplay.compiler.library.primitives import address_of, inline, prefetch, view
from outplay.game import CHANCE
from outplay.rules.node import MAX_PLIES, Node, Source

__kernel__ = True

GROW, TRIM, TRACE = range(3)
PREFETCHED_LINES = 5


class Inconstant(Exception):
    """The same line has led to different moves."""


def run(search: Search, root: Node) -> None:
    tree = view(Tree, search.graph)
    if tree.task == TRIM:
        trim(tree)
    elif tree.task == TRACE:
        _trace(tree, root)
    else:
        expansion.set_patience(tree, root)
        while search.nodes < search.node_limit and not proofs.is_solved(tree):
            _simulate(search, tree, root.copy())
            search.nodes += 1


@inline
def _simulate(search: Search, tree: Tree, node: Node) -> None:
    """A limit can stop it only before the results start to be written."""
    tree.length = 0
    for_the_win = selection.plays_for_the_win(tree, node)
    turns = _descend(search, tree, node, for_the_win)
    leaf_ply = tree.length
    is_new = tree.edge_into(leaf_ply).visits == 0
    how = DRAWN if is_new and _repeats(search, tree, node) else playout.play_out(tree, node)
    outcome, value = playout.read_sample(search, tree, node, how)
    if tree.length == leaf_ply and how != ESTIMATED:
        proofs.prove(search, tree, leaf_ply, outcome, value)
    if node.has("hint_rave"):
        backup.pool(tree, leaf_ply)
    backup.back_up(search, tree, leaf_ply, for_the_win)
    tree.deepest = max(tree.deepest, turns)


@inline
def _descend(search: Search, tree: Tree, node: Node, for_the_win: bool) -> int:
    """Play down to a leaf, expanding the one before it if that is due. Gives the players' moves made."""
    edge, turns = tree.root(), 0
    while tree.length < MAX_PLIES and (turns < tree.depth_limit or node.player == CHANCE):
        if edge.branch == 0:
            is_due = edge.visits >= tree.patience and tree.used + BRANCH_SIZE + tree.stride <= tree.size
            if not ((is_due or tree.length == 0) and expansion.expand(search, tree, node, edge)):
                break
        elif not node.can_keep_moves():
            _list_again(node, tree.below(edge))
        branch = tree.below(edge)
        move = selection.select(tree, node, branch, edge.visits, for_the_win)
        edge, turns = tree.edge(branch, move), turns + (branch.player != CHANCE)
        tree.note(4 * move + branch.source)
        tree.path[tree.length] = address_of(edge)
        _follow(tree, node, edge, move)
    return turns


@inline
def _list_again(node: Node, branch: Branch) -> None:
    narrowed = node.has("hint_candidates") and branch.source != 0
    if (node.generate(Source.CANDIDATES) if narrowed else node.generate()) != branch.count:
        raise Inconstant


@inline
def _follow(tree: Tree, node: Node, edge: Edge, move: int) -> None:
    for line in range(PREFETCHED_LINES):
        prefetch(address_of(tree.below(edge)) + 64 * line)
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
        if tree.below(tree.edge_into(ply)).key == key and not node.is_over():
            tree.anchor = min(tree.anchor, ply)
            return True
    return False


def _trace(tree: Tree, node: Node) -> None:
    """Leave the line of preferred moves in the trail."""
    edge, tree.length = tree.root(), 0
    while edge.branch != 0 and tree.below(edge).player != CHANCE and tree.length < MAX_PLIES:
        branch = tree.below(edge)
        move = selection.preferred(tree, node, branch)
        tree.note(4 * move + branch.source)
        edge = tree.edge(branch, move)
