"""What settles a node of a duel without a search, and what a search has settled."""

from outplay.algorithms.common import lookup, paths, remarks, table
from outplay.algorithms.common.deepening import DeepeningSearch
from outplay.algorithms.common.scores import DECIDED, WIN, estimate_score, shifted
from outplay.algorithms.common.state import BEFORE_ROOT
from outplay.compiler.intrinsics.primitives import inline
from outplay.compiler.types.structs import Wide
from outplay.rules.node import Node

__kernel__ = True


@inline
def finished_score(search: DeepeningSearch, node: Node, plies: int) -> Wide:
    """A finished game's score for the viewpoint, reached after `plies` moves."""
    own, other = node.payoff(search.viewpoint), node.payoff(1 - search.viewpoint)
    search.note_payoffs(own, other)
    return _score_of(search, own, other, plies)


@inline
def from_tablebase(search: DeepeningSearch, node: Node) -> Wide | None:
    found = lookup.probe(search, node) if node.ply > 0 else None
    if found is None:
        return None
    return search.sign(node) * _score_of(search, found[0], found[1], node.ply + found[2])


@inline
def _score_of(search: DeepeningSearch, own: float, other: float, plies: int) -> Wide:
    if own == other or search.has_one_scale:
        return estimate_score(own)
    return estimate_score(own) + (WIN - plies if own > other else plies - WIN)


@inline
def is_drawn(search: DeepeningSearch, node: Node, key: int) -> bool:
    """For a node with moves: whether a repetition or a rule ends the line. Never at the root."""
    if search.repeats(node, key):
        return True
    if node.ply == 0 or not node.is_drawn():
        return False
    if paths.hides_past(search, node):
        search.anchor = BEFORE_ROOT
    return True


@inline
def from_bounds(search: DeepeningSearch, node: Node, alpha: Wide, beta: Wide) -> Wide | None:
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
def from_entry(search: DeepeningSearch, node: Node, entry: table.Entry | None, beta: Wide) -> Wide | None:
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
def flags(search: DeepeningSearch, node: Node, score: Wide, alpha: Wide, beta: Wide, is_proof: bool) -> int:
    """How to store a score that the node's search gave for this window."""
    bound = table.LOWER if score >= beta else table.UPPER if score <= alpha else table.EXACT
    if search.anchor < node.ply:  # true of this line, but perhaps not of the position
        return 0 if search.exact_depth else bound
    return bound | table.PROVEN if is_proof else bound
