"""When `pvs` searches a move less deeply, more deeply, or not at all. Only games that opt in get this.

Each rule is a bet that is usually right. Distances between estimates are counted in the game's
`hint_margin`, so none of them knows a game's scale.
"""

import math

from outplay.algorithms.common import table
from outplay.algorithms.common.scores import DECIDED, INFINITE, estimate_of, estimate_score
from outplay.algorithms.common.state import NO_MOVE
from outplay.algorithms.common.table_state import Choice
from outplay.algorithms.pvs import staged_moves
from outplay.algorithms.pvs.state import PvsSearch
from outplay.compiler.intrinsics.primitives import inline
from outplay.compiler.types.structs import Wide
from outplay.rules.node import Node
from outplay.rules.walk import NULL_MOVE

__kernel__ = True

UNGUIDED_DEPTH = 4
SINGULAR_DEPTH = 7
PRUNING_DEPTH = 8
_LOGS = tuple(math.log(max(number, 1)) for number in range(64))


@inline
def is_offered(node: Node) -> bool:
    return node.has("hint_reductions") or node.has("hint_margin") or node.has("hint_null_move")


@inline
def is_on(search: PvsSearch, node: Node) -> bool:
    return is_offered(node) and search.selective


@inline
def size_up(search: PvsSearch, node: Node) -> None:
    """Note the node's estimate: minus infinity under a threat, when no bet is placed on it."""
    frame = search.frames[node.ply]
    if node.holds("hint_threatened") or not (node.has("hint_margin") or node.has("hint_null_move")):
        frame.estimate, frame.improving = -math.inf, not node.has("hint_margin")
    else:
        frame.estimate = search.sign(node) * node.evaluate(search.viewpoint)
        frame.improving = node.ply < 2 or frame.estimate > search.frames[node.ply - 2].estimate


@inline
def best_guess(search: PvsSearch, node: Node, entry: table.Entry | None) -> float:
    """The estimate, corrected by what an earlier search of any depth found."""
    guess = search.frames[node.ply].estimate
    if entry is not None and entry.ending == 0 and guess > -math.inf:
        found = estimate_of(entry.score())
        if entry.flags & (table.LOWER if found > guess else table.UPPER):
            return found
    return guess


@inline
def is_safe_lead(search: PvsSearch, node: Node, depth: int, lead: float) -> bool:
    """Whether the opponent could hardly make up this much in the plies that are left."""
    needed = search.margin * (depth - 0.75 * search.frames[node.ply].improving)
    return node.has("hint_margin") and depth <= PRUNING_DEPTH and lead >= needed


@inline
def may_give_turn(search: PvsSearch, node: Node, depth: int) -> bool:
    return depth >= 2 and node.ply > 0 and node.step != NULL_MOVE


@inline
def null_move_reduction(search: PvsSearch, node: Node, depth: int, lead: float) -> int:
    return 4 + depth // 4 + (int(min(lead / (2 * search.margin), 3.0)) if node.has("hint_margin") else 0)


@inline
def singular_bar(search: PvsSearch, node: Node, key: int, depth: int, favourite: int) -> Wide | None:
    """A little under the favourite's known score, if it is worth asking whether any other move reaches it."""
    if not node.has("hint_margin") or depth < SINGULAR_DEPTH or not 0 < node.ply < 2 * search.depth:
        return None
    entry = None if favourite == NO_MOVE else table.find(search, key)
    if entry is None or entry.ending != 0 or not entry.flags & table.LOWER or entry.depth < depth - 3:
        return None
    return estimate_score(estimate_of(entry.score()) - search.margin * depth / 40)


@inline
def extension(search: PvsSearch, node: Node, move: int, forcing: bool, singular: bool) -> int:
    """A threat is answered at no cost in depth, unless making it gives something away."""
    if singular:
        return 1
    return 1 if forcing and node.ply < 2 * search.depth and node.rate("hint_gain", move) >= 0 else 0


@inline
def _usual_reduction(depth: int, tried: int) -> float:
    return 0.8 + _LOGS[min(depth, 63)] * _LOGS[min(tried + 1, 63)] / 2.3


@inline
def _depth_left(node: Node, depth: int, tried: int) -> int:
    return max(depth - int(_usual_reduction(depth, tried)), 0) if node.has("hint_reductions") else depth


@inline
def _is_hopeless(search: PvsSearch, node: Node, depth: int, tried: int, alpha: Wide) -> bool:
    """Whether a quiet move could hardly bring the estimate up to alpha."""
    reach = search.margin * (1.0 + 1.2 * _depth_left(node, depth, tried))
    estimate = search.frames[node.ply].estimate
    return depth <= PRUNING_DEPTH and alpha < DECIDED and -math.inf < estimate <= estimate_of(alpha) - reach


@inline
def is_too_late(
    search: PvsSearch, node: Node, turn: int, favourite: int, depth: int, tried: int, alpha: Wide
) -> bool:
    """Near the leaves, once many moves have failed the quiet ones that are left will fail too."""
    if not (node.has("hint_reductions") and node.has("hint_margin")):
        return False
    if node.has("hint_gain") and not staged_moves.only_quiet_left(search, node, turn, favourite):
        return False
    if tried >= (3 + depth * depth) >> (0 if search.frames[node.ply].improving else 1):
        return True
    return node.has("hint_gain") and _is_hopeless(search, node, depth, tried, alpha)


@inline
def is_futile(search: PvsSearch, node: Node, choice: Choice, depth: int, tried: int, alpha: Wide) -> bool:
    """Whether the move is hopeless or gives too much away."""
    if not node.has("hint_margin") or depth > PRUNING_DEPTH or staged_moves.is_tactical(node, choice):
        return False
    is_hopeless = _is_hopeless(search, node, depth, tried, alpha)
    if not node.has("hint_gain"):  # so nothing says what a threat may be worth
        return is_hopeless and not (
            node.has("hint_threatened") and node.after(choice.move).holds("hint_threatened")
        )
    left = _depth_left(node, depth, tried)
    affordable = depth if choice.rank < 0 else 0.3 * left * left
    return is_hopeless or node.rate("hint_gain", choice.move) < -search.margin * affordable


@inline
def reduction(
    search: PvsSearch,
    node: Node,
    choice: Choice,
    depth: int,
    tried: int,
    principal: bool,
    expects_cut: bool,
    forcing: bool,
) -> int:
    """How much less deeply to try a late move at first."""
    if (
        not node.has("hint_reductions")
        or depth < 3
        or tried <= principal
        or staged_moves.is_tactical(node, choice)
    ):
        return 0
    plies = _usual_reduction(depth, tried) - staged_moves.reputation(node, choice)
    plies += expects_cut - principal - forcing + 0.7 * (not search.frames[node.ply].improving)
    return min(int(plies), depth - 2)


@inline
def noisy_hope(search: PvsSearch, node: Node, choice: Choice, estimate: float, threatened: bool) -> Wide:
    """The most that a move is likely to be worth in quiescence."""
    if not (node.has("hint_gain") and node.has("hint_margin")):
        return INFINITE
    if threatened:
        return INFINITE if staged_moves.is_tactical(node, choice) else -INFINITE
    gain = -1.0 if choice.rank < 0 else node.rate("hint_gain", choice.move)
    return -INFINITE if gain < 0 else estimate_score(estimate + gain + 2 * search.margin)
