"""Move ordering: the table's move, then the game's priorities, then killers, then history.

A selective search leans far more on the order, so its history also knows which moves answered the last two.
"""

from outplay.algorithms.scores import rank_of
from outplay.algorithms.state import NO_MOVE, Choice, Search
from outplay.compiler.library.primitives import inline
from outplay.rules.node import Node, mix

__kernel__ = True

HISTORY_SIZE = 1 << 12
HISTORY_LIMIT = 1 << 14
CONTEXTS = 1 << 18
CONTEXT_SIZE = 1 << 13
REPLIES_SIZE = CONTEXTS + 3 * CONTEXT_SIZE
"""The contexts overlap, each starting where its move's hash says. After them each player has one alone."""
FIRST = (1 << 63) - 1
SORTED_AHEAD = 256
"""Among very many moves, the next is picked from this many, which keeps the work linear."""

#  A rank:  | priority: 32 bits | killer: 2 | history: 16 | place in the game's order, inverted: 14 |
_KILLER_SHIFT, _HISTORY_SHIFT, _PLACES = 30, 14, (1 << 14) - 1


@inline
def _history_slot(node: Node, code: int) -> int:
    return ((2 * code + node.player) * 0x9E3779B97F4A7C15 >> 40) & (HISTORY_SIZE - 1)


@inline
def static_rank(node: Node, move: int) -> int:
    priority = rank_of(node.priority(move)) >> 32 if node.has("hint_priority") else 0
    return priority << 32 | max(_PLACES - move, 0)


@inline
def _is_selective(search: Search, node: Node) -> bool:
    return node.has("hint_reductions") and search.selective


@inline
def _reply_slots(search: Search, node: Node, code: int) -> tuple[int, int, int]:
    """The move's history anywhere, after the last move, and after the one before."""
    offset = (code * 0x9E3779B97F4A7C15 >> 51) & (CONTEXT_SIZE - 1)
    anywhere = CONTEXTS + CONTEXT_SIZE * (1 + (node.player & 1))
    last, before = search.frames[node.ply - 1].context, search.frames[node.ply - 2].context
    return anywhere + offset, last + offset, (before ^ (CONTEXTS >> 1)) + offset


@inline
def learnt_rank(search: Search, node: Node, move: int) -> int:
    code = node.move_code(move)
    killer = (
        2 if code == search.killers[2 * node.ply] else 1 if code == search.killers[2 * node.ply + 1] else 0
    )
    if _is_selective(search, node):
        anywhere, last, before = _reply_slots(search, node, code)
        history = (search.replies[anywhere] + search.replies[last] + search.replies[before]) >> 1
        history += 2 * HISTORY_LIMIT
    else:
        history = search.history[_history_slot(node, code)] + HISTORY_LIMIT
    return killer << _KILLER_SHIFT | history << _HISTORY_SHIFT


def rank_moves(search: Search, node: Node, favourite: int) -> None:
    for move in range(node.count):
        choice = search.choices[node.first + move]
        choice.move, choice.key = move, 0
        choice.rank = (
            FIRST if move == favourite else static_rank(node, move) | learnt_rank(search, node, move)
        )


@inline
def pick(search: Search, node: Node, turn: int, count: int) -> Choice:
    """Bring the best of the untried moves forward. Most nodes cut early, so a full sort would be wasted."""
    chosen = best = search.choices[node.first + turn]
    for index in range(turn + 1, min(count, turn + SORTED_AHEAD)):
        other = search.choices[node.first + index]
        if other.rank > best.rank:
            best = other
    chosen.rank, best.rank = best.rank, chosen.rank
    chosen.move, best.move = best.move, chosen.move
    chosen.key, best.key = best.key, chosen.key
    return chosen


@inline
def next_choice(search: Search, node: Node, turn: int, favourite: int) -> Choice:
    """The move for this turn. The favourite often cuts, so the others are ranked only if it does not."""
    if not 0 <= favourite < node.count:
        if turn == 0:
            rank_moves(search, node, NO_MOVE)
    elif turn == 0:
        choice = search.choices[node.first]
        choice.move, choice.rank, choice.key = favourite, FIRST, 0
        return choice
    elif turn == 1:
        searched = search.choices[node.first].key
        rank_moves(search, node, favourite)
        pick(search, node, 0, node.count).key = searched
    return pick(search, node, turn, node.count)


@inline
def is_tactical(node: Node, choice: Choice) -> bool:
    """In a game that weighs exchanges, a positive priority marks a move that starts a sound one."""
    if not node.has("hint_gain") or not node.has("hint_priority"):
        return False
    return node.priority(choice.move) > 0 if choice.rank == FIRST else choice.rank >> 32 > 0


@inline
def reputation(choice: Choice) -> float:
    """For a selective search: by how many plies the move's record earns it a deeper look."""
    history = (choice.rank >> _HISTORY_SHIFT & 0xFFFF) - 2 * HISTORY_LIMIT
    return history / (HISTORY_LIMIT // 3) + (choice.rank >> _KILLER_SHIFT & 3 != 0)


@inline
def note_move(search: Search, node: Node, choice: Choice) -> None:
    """The move is about to be searched. A choice's `key` now says whether history should judge it."""
    choice.key = not is_tactical(node, choice)
    search.frames[node.ply].context = mix(2 * node.move_code(choice.move) + node.player) & (CONTEXTS - 1)


@inline
def note_null_move(search: Search, node: Node) -> None:
    search.frames[node.ply].context = CONTEXT_SIZE * (node.player & 1)


@inline
def learn(search: Search, node: Node, turn: int, depth: int) -> None:
    """The move tried at `turn` gave a cut in `pvs`."""
    if not _is_selective(search, node):
        reward(search, node, turn, depth)
    elif search.choices[node.first + turn].key:
        _reward_reply(search, node, turn, depth)


def _reward_reply(search: Search, node: Node, turn: int, depth: int) -> None:
    bonus = min(200 * depth - 100, HISTORY_LIMIT // 9)
    for earlier in range(turn + 1):
        choice = search.choices[node.first + earlier]
        if choice.key:
            change = bonus if earlier == turn else -bonus
            for slot in _reply_slots(search, node, node.move_code(choice.move)):
                search.replies[slot] += change - search.replies[slot] * bonus // HISTORY_LIMIT
    _make_killer(search, node, node.move_code(search.choices[node.first + turn].move))


def reward(search: Search, node: Node, turn: int, depth: int) -> None:
    """The move tried at `turn` gave a cut: try it sooner from now on, and those before it later."""
    bonus = min(depth * depth, HISTORY_LIMIT // 16)
    for earlier in range(turn + 1):
        code = node.move_code(search.choices[node.first + earlier].move)
        slot = _history_slot(node, code)
        # Each step shrinks near the limit, so old results fade.
        change = bonus if earlier == turn else -bonus
        search.history[slot] += change - search.history[slot] * bonus // HISTORY_LIMIT
    _make_killer(search, node, code)


@inline
def _make_killer(search: Search, node: Node, code: int) -> None:
    if search.killers[2 * node.ply] != code:
        search.killers[2 * node.ply + 1] = search.killers[2 * node.ply]
        search.killers[2 * node.ply] = code
