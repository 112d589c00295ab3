"""Move ordering: the table's move, then the game's priorities, then killers, then history."""

from outplay.algorithms.common.scores import rank_of
from outplay.algorithms.common.table_state import HISTORY_SIZE, Choice, TableSearch
from outplay.compiler.intrinsics.primitives import inline
from outplay.rules.network import Sight
from outplay.rules.node import Node

__kernel__ = True

HISTORY_LIMIT = 1 << 14
KILLER_LOGITS, HISTORY_LOGITS = 1.5, 1.0
FIRST = (1 << 63) - 1
SORTED_AHEAD = 256
"""Among very many moves, the next is picked from this many, which keeps the work linear."""

#  A rank:  | priority: 32 bits | killer: 2 | history: 16 | place in the game's order, inverted: 14 |
KILLER_SHIFT, HISTORY_SHIFT, _PLACES = 30, 14, (1 << 14) - 1


@inline
def _history_slot(node: Node, code: int) -> int:
    return ((2 * code + node.player) * 0x9E3779B97F4A7C15 >> 40) & (HISTORY_SIZE - 1)


@inline
def static_rank(node: Node, move: int) -> int:
    priority = rank_of(node.rate("hint_priority", move)) >> 32 if node.has("hint_priority") else 0
    return priority << 32 | max(_PLACES - move, 0)


@inline
def history_rank(search: TableSearch, node: Node, code: int, history: int) -> int:
    """For a history within twice its limit."""
    killer = 2 * (code == search.killers[2 * node.ply]) + (code == search.killers[2 * node.ply + 1])
    return killer << KILLER_SHIFT | (history + 2 * HISTORY_LIMIT) << HISTORY_SHIFT


@inline
def learnt_rank(search: TableSearch, node: Node, move: int) -> int:
    code = node.move_code(move)
    return history_rank(search, node, code, search.history[_history_slot(node, code)])


@inline
def is_advised(node: Node) -> bool:
    return node.is_learnt() and node.network().orders_moves


@inline
def advised_rank(node: Node, sight: Sight, move: int, rank: int) -> int:
    """A network's policy takes the place of history, which then only tips it."""
    logit, history = node.logit(sight, move), (rank >> HISTORY_SHIFT & 0xFFFF) - 2 * HISTORY_LIMIT
    lead = (logit if logit == logit else 0.0) + KILLER_LOGITS * (rank >> KILLER_SHIFT & 3 != 0)
    advised = int(
        max(-16.0, min(lead + history * (HISTORY_LOGITS / HISTORY_LIMIT), 15.0)) * (HISTORY_LIMIT / 8)
    )
    return rank >> 32 << 32 | (advised + 2 * HISTORY_LIMIT) << HISTORY_SHIFT | rank & _PLACES


def rank_moves(search: TableSearch, node: Node, favourite: int) -> None:
    for move in range(node.count):
        choice = search.choices[node.first + move]
        choice.move = move
        choice.rank = (
            FIRST if move == favourite else static_rank(node, move) | learnt_rank(search, node, move)
        )
    advise(search, node, 0)


@inline
def advise(search: TableSearch, node: Node, start: int) -> None:
    if is_advised(node) and node.count - start > 1:
        sight = node.look()
        for place in range(start, node.count):
            choice = search.choices[node.first + place]
            if choice.rank != FIRST:
                choice.rank = advised_rank(node, sight, choice.move, choice.rank)


@inline
def pick(search: TableSearch, node: Node, turn: int, count: int) -> Choice:
    """Bring the best of the untried moves forward. Most nodes cut early, so a full sort would be wasted."""
    chosen = search.choices[node.first + turn]
    place, top = turn, chosen.rank
    for index in range(turn + 1, min(count, turn + SORTED_AHEAD)):
        rank = search.choices[node.first + index].rank
        place, top = index if rank > top else place, max(rank, top)
    best = search.choices[node.first + place]
    chosen.rank, best.rank = best.rank, chosen.rank
    chosen.move, best.move = best.move, chosen.move
    chosen.key, best.key = best.key, chosen.key
    return chosen


def reward(search: TableSearch, node: Node, turn: int, depth: int) -> None:
    """The move tried at `turn` gave a cut: try it sooner from now on, and those before it later."""
    if search.goes_once:
        return
    bonus = min(depth * depth, HISTORY_LIMIT // 16)
    for earlier in range(turn + 1):
        code = node.move_code(search.choices[node.first + earlier].move)
        slot = _history_slot(node, code)
        # Each step shrinks near the limit, so old results fade.
        change = bonus if earlier == turn else -bonus
        search.history[slot] += change - search.history[slot] * bonus // HISTORY_LIMIT
    make_killer(search, node, code)


@inline
def make_killer(search: TableSearch, node: Node, code: int) -> None:
    search.learnt[0].plies = max(search.learnt[0].plies, node.ply + 1)
    if search.killers[2 * node.ply] != code:
        search.killers[2 * node.ply + 1] = search.killers[2 * node.ply]
        search.killers[2 * node.ply] = code
