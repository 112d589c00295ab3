"""What settles a node of `pvs` or its quiescence without a search, and what a search has settled."""

from outplay.algorithms import paths, remarks, table
from outplay.algorithms.scores import DECIDED, WIN, estimate_score, shifted
from outplay.algorithms.state import BEFORE_ROOT, Search
from outplay.compiler.library.primitives import inline
from outplay.compiler.structs import Wide
from outplay.rules.node import Node

__kernel__ = True


@inline
def is_drawn(search: Search, node: Node, key: int) -> bool:
    """For a node with moves: whether a repetition or a rule ends the line. Never at the root."""
    if search.repeats(node, key):
        return True
    if node.ply == 0 or not node.is_drawn():
        return False
    if paths.hides_past(search, node):
        search.anchor = BEFORE_ROOT
    return True


@inline
def from_bounds(search: Search, node: Node, alpha: Wide, beta: Wide) -> Wide | None:
    """Once a win is in hand, a position that cannot give a larger or quicker one needs no search."""
    if not node.has("hint_bounds") or not (alpha > DECIDED or beta < -DECIDED):
        return None
    low, high = node.bounds(search.viewpoint)
    worst, best = estimate_score(low) - WIN + node.ply + 1, estimate_score(high) + WIN - node.ply - 1
    if search.sign(node) < 0:
        worst, best = -best, -worst
    if alpha > DECIDED and best <= alpha:
        return best
    return worst if beta < -DECIDED and worst >= beta else None


@inline
def from_entry(search: Search, node: Node, entry: table.Entry | None, beta: Wide) -> Wide | None:
    """The entry's score, if it answers a null window."""
    if entry is None:
        return None
    score = shifted(entry.score(), node.ply)
    if not entry.flags & (table.LOWER if score >= beta else table.UPPER):
        return None
    if not paths.outlasts_draws(search, node, entry, score >= beta) or not paths.trusts_table(search, node):
        return None
    search.estimates += entry.flags & table.PROVEN == 0
    search.remark(node, remarks.TABLE)
    return score


@inline
def flags(search: Search, node: Node, score: Wide, alpha: Wide, beta: Wide, is_proof: bool) -> int:
    """How to store a score that the node's search gave for this window."""
    bound = table.LOWER if score >= beta else table.UPPER if score <= alpha else table.EXACT
    if search.anchor < node.ply:  # true of this line, but perhaps not of the position
        return 0 if search.exact_depth else bound
    return bound | table.PROVEN if is_proof else bound
