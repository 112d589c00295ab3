"""The order of moves in `pvs`, worked out in stages, since an early cut makes the later ones needless.

A search that reduces late moves leans far more on the order, so its history also knows which moves have
answered each of the last two.
"""

from outplay.algorithms.common import ordering
from outplay.algorithms.common.ordering import FIRST, HISTORY_LIMIT, HISTORY_SHIFT, KILLER_SHIFT
from outplay.algorithms.common.state import NO_MOVE
from outplay.algorithms.common.table_state import Choice
from outplay.algorithms.pvs.state import CONTEXT_SIZE, CONTEXTS, PvsSearch
from outplay.compiler.intrinsics.primitives import inline
from outplay.rules.hashing import mix
from outplay.rules.node import Node

__kernel__ = True

UNRANKED = -1


@inline
def _is_used(search: PvsSearch, node: Node) -> bool:
    return node.has("hint_reductions") and search.selective


@inline
def _slots(search: PvsSearch, node: Node, code: int) -> tuple[int, int, int]:
    """The move's history anywhere, after the last move, and after the one before."""
    offset = (code * 0x9E3779B97F4A7C15 >> 52) & (CONTEXT_SIZE - 1)
    anywhere = CONTEXTS + CONTEXT_SIZE * (1 + (node.player & 1))
    last, before = search.frames[node.ply - 1].context, search.frames[node.ply - 2].context
    return anywhere + offset, last + offset, (before ^ (CONTEXTS >> 1)) + offset


@inline
def next_choice(search: PvsSearch, node: Node, turn: int, favourite: int) -> Choice:
    """The move for this turn: the favourite, then the tactical moves, then the others."""
    start = 1 if 0 <= favourite < node.count else 0
    if turn == 0 and _is_used(search, node):
        search.frames[node.ply].tactical = UNRANKED
    if turn < start:
        choice = search.choices[node.first]
        choice.move, choice.rank, choice.key = favourite, FIRST, 0
        return choice
    if not _is_used(search, node):
        if turn == start:
            ordering.rank_moves(search, node, favourite)
            if start:  # the first slot has had its turn, so it must hold the favourite again
                first, own = search.choices[node.first], search.choices[node.first + favourite]
                own.move, own.rank = first.move, first.rank
                first.move, first.rank = favourite, FIRST
        return ordering.pick(search, node, turn, node.count)
    if only_quiet_left(search, node, turn, favourite):
        if turn == search.frames[node.ply].tactical:
            _rank_by_history(search, node, turn)
        return ordering.pick(search, node, turn, node.count)
    return ordering.pick(search, node, turn, search.frames[node.ply].tactical)


@inline
def only_quiet_left(search: PvsSearch, node: Node, turn: int, favourite: int) -> bool:
    """From the turn after the favourite's."""
    frame = search.frames[node.ply]
    if frame.tactical == UNRANKED:
        frame.tactical = _rank_by_priority(search, node, turn, favourite)
    return turn >= frame.tactical


def _rank_by_priority(search: PvsSearch, node: Node, start: int, favourite: int) -> int:
    """Put the tactical moves at the front and the others at the back, and say where they meet."""
    front, back = start, node.count - 1
    for move in range(node.count):
        if move != favourite:
            rank = ordering.static_rank(node, move)
            tactical = node.has("hint_gain") and rank >> 32 > 0
            choice = search.choices[node.first + (front if tactical else back)]
            choice.move, choice.rank, choice.key = move, rank, 0
            front, back = front + tactical, back - (not tactical)
    return front


def _rank_by_history(search: PvsSearch, node: Node, start: int) -> None:
    for index in range(start, node.count):
        choice = search.choices[node.first + index]
        code = node.move_code(choice.move)
        anywhere, last, before = _slots(search, node, code)
        history = (search.replies[anywhere] + search.replies[last] + search.replies[before]) >> 1
        choice.rank |= ordering.history_rank(search, node, code, history)
    ordering.advise(search, node, start)


@inline
def rank_noisy_moves(search: PvsSearch, node: Node) -> None:
    if _is_used(search, node):
        _rank_by_priority(search, node, 0, NO_MOVE)
    else:
        ordering.rank_moves(search, node, NO_MOVE)


@inline
def is_tactical(node: Node, choice: Choice) -> bool:
    """In a game that weighs exchanges, a positive priority marks a move that starts a sound one."""
    if not node.has("hint_gain") or not node.has("hint_priority"):
        return False
    return node.rate("hint_priority", choice.move) > 0 if choice.rank == FIRST else choice.rank >> 32 > 0


@inline
def reputation(node: Node, choice: Choice) -> float:
    """By how many plies the move's record earns it a deeper look."""
    if ordering.is_advised(node):
        return 0.0
    history = (choice.rank >> HISTORY_SHIFT & 0xFFFF) - 2 * HISTORY_LIMIT
    return history / (HISTORY_LIMIT // 3) + (choice.rank >> KILLER_SHIFT & 3 != 0)


@inline
def note_move(search: PvsSearch, node: Node, choice: Choice) -> None:
    """The move is about to be searched. A choice's `key` now says whether history should judge it."""
    choice.key = not is_tactical(node, choice)
    search.frames[node.ply].context = mix(2 * node.move_code(choice.move) + node.player) & (CONTEXTS - 1)


@inline
def note_null_move(search: PvsSearch, node: Node) -> None:
    search.frames[node.ply].context = CONTEXT_SIZE * (node.player & 1)


@inline
def learn(search: PvsSearch, node: Node, turn: int, depth: int) -> None:
    """The move tried at `turn` gave a cut."""
    if not _is_used(search, node):
        ordering.reward(search, node, turn, depth)
    elif search.choices[node.first + turn].key:
        _reward(search, node, turn, depth)


def _reward(search: PvsSearch, node: Node, turn: int, depth: int) -> None:
    bonus = min(200 * depth - 100, HISTORY_LIMIT // 9)
    for earlier in range(turn + 1):
        choice = search.choices[node.first + earlier]
        if choice.key > 0:
            change = bonus if earlier == turn else -bonus
            for slot in _slots(search, node, node.move_code(choice.move)):
                search.replies[slot] += change - search.replies[slot] * bonus // HISTORY_LIMIT
    ordering.make_killer(search, node, node.move_code(search.choices[node.first + turn].move))
