"""What a solver asks of one position."""

from outplay.algorithms.common import lookup, paths
from outplay.algorithms.solver.state import NO_HORIZON, SolverSearch
from outplay.compiler.intrinsics.primitives import inline
from outplay.rules.hashing import mix
from outplay.rules.node import Node
from outplay.rules.walk import Source

__kernel__ = True


@inline
def list_moves(search: SolverSearch, node: Node) -> int:
    """Candidates keep the value, but need not include the move that hurries or delays."""
    is_narrowed = node.has("hint_candidates") and not seeks_quickest(search, node)
    count = (node.generate(Source.CANDIDATES) if is_narrowed else 0) or node.generate()
    search.deepest = max(search.deepest, node.ply + (count > 0))
    return count


@inline
def glance(search: SolverSearch, node: Node) -> float | None:
    """A bound that settles the question without a search, if there is one."""
    if not node.has("hint_bounds") and node.is_over():
        return final_value(search, node)
    if node.is_drawn() and not node.is_over():
        return search.draw_payoff
    found = lookup.probe(search, node)
    if found is not None:
        return timed(search, found[0], node.ply + found[2]) if seeks_quickest(search, node) else found[0]
    if not node.has("hint_bounds"):
        return None
    low, high = node.bounds(search.viewpoint)
    if seeks_quickest(search, node):
        low = min(timed(search, low, node.ply), timed(search, low, NO_HORIZON))
        high = max(timed(search, high, node.ply), timed(search, high, NO_HORIZON))
    return low if low >= search.threshold else high if high < search.threshold else None


@inline
def final_value(search: SolverSearch, node: Node) -> float:
    value = node.payoff(search.viewpoint)
    search.note_payoffs(value, node.payoff(1 - search.viewpoint))
    return timed(search, value, node.ply) if seeks_quickest(search, node) else value


@inline
def seeks_quickest(search: SolverSearch, node: Node) -> bool:
    return search.horizon != NO_HORIZON and (node.has("hint_repetition") or not node.has("hint_bounds"))


@inline
def timed(search: SolverSearch, value: float, ply: int) -> float:
    return search.late_tie if value == search.tie and ply > search.horizon else value


@inline
def table_key(search: SolverSearch, node: Node) -> int:
    key = paths.proof_key(search, node) ^ search.salt
    return mix(key + max(search.horizon - node.ply, -1)) if seeks_quickest(search, node) else key
