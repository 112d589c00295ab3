"""Keeps what is true of one way to a position from being believed on another.

Two rules look at the way: a repetition ends the line, and `hint_drawn` may count what `hint_key` leaves out.
A result that met such a draw is not stored as a proof, which `Search.anchor` sees to. This module has the
other half: a result that met none may still be false on a path that would.
"""

from outplay.algorithms.common import table
from outplay.algorithms.common.scores import estimate_score, value_of
from outplay.algorithms.common.state import Search
from outplay.algorithms.common.table_state import TableSearch
from outplay.compiler.intrinsics.primitives import inline
from outplay.rules.node import Node

__kernel__ = True


@inline
def hides_past(search: Search, node: Node) -> bool:
    """Whether positions with one key can be drawn at different times."""
    return node.has("hint_key") and node.has("hint_drawn") and search.minds_past


@inline
def proof_key(search: Search, node: Node) -> int:
    return node.whole_key() if hides_past(search, node) else node.key()


@inline
def trusts_table(search: TableSearch, node: Node) -> bool:
    """Asked when the table could answer a search whose value must be that of the plain tree.

    Any stored result may rest on a position of the current line, and then be a draw here. So the first few
    answers are searched all the same, and once the game has shown a repetition all of them are.
    """
    if not node.has("hint_repetition") or not search.minds_line:
        return True
    if search.has_repeated or search.doubts > 0:
        search.doubts -= 1
        return False
    search.has_trusted = True
    return True


@inline
def outlasts_draws(search: TableSearch, node: Node, entry: table.Entry, is_lower: bool) -> bool:
    """More draws only bring a value nearer to a draw, so only a proof of something beyond one can fail."""
    if not hides_past(search, node):
        return True
    if entry.ending == 0 and entry.flags & table.PROVEN == 0 and not search.minds_line:
        return True  # only an estimate
    draw = search.sign(node) * estimate_score(search.draw_payoff)
    if entry.score() <= draw if is_lower else entry.score() >= draw:
        return True
    if entry.ending == 0 or not node.has("hint_undrawn_plies") or not node.has("hint_bounds"):
        return False
    # The length is that of every line only if the loser cannot last longer by losing more.
    low, high = node.bounds(search.viewpoint)
    value = search.sign(node) * value_of(entry.rank)
    return (value <= low or value >= high) and abs(entry.ending) - 1 <= node.number("hint_undrawn_plies")
