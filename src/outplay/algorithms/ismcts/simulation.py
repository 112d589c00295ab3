"""One simulation: guess at what is hidden, go down the tree, and play the game out.

A player's statistics are kept by what that player sees, so that nobody acts on cards which they could not
know. With large hands an opponent's view seldom comes twice. Until it has come often, that opponent goes by
what has done well after the same moves, whatever their hand.
"""

import math

from outplay.algorithms.common import leaves
from outplay.algorithms.common.budget import COOPERATE, NEVER, OTHER_TASKS, PASS, WAS_STOPPED
from outplay.algorithms.ismcts import answer, sampling
from outplay.algorithms.ismcts.state import TOTALS, VISITS, Entry, IsmctsSearch
from outplay.compiler.intrinsics.host import clock
from outplay.compiler.intrinsics.primitives import apart, inline
from outplay.core import lots
from outplay.game import CHANCE
from outplay.rules.hashing import mix
from outplay.rules.node import Node
from outplay.rules.walk import MAX_PLIES

__kernel__ = True

SAMPLE = OTHER_TASKS
EXPLORATION = 1.2
"""In standard deviations of a player's payoffs."""
LEAST_DEVIATION = 0.25
"""Of the range of payoffs. Or else players who settle on one line would never try another."""
RIPE = 12
"""The tree grows below a move once that has been tried so often."""
OFTEN = 16
PATIENCE, MOST_CREDIT = 16, 1024
"""Unless one opponent's view in so many has come before, only one in so many is looked up."""
LEAST_GREED, GREED_DECAY = 0.1, 0.005
FIRST_REPORT, REPORT_NANOSECONDS = 64, 250_000_000


def run(search: IsmctsSearch, root: Node) -> None:
    if search.task == SAMPLE:
        search.try_alone(root, sampling.gather)
        return
    if search.task == PASS:
        _simulate_on(search, root)
        return
    batch = FIRST_REPORT
    while not search.is_spent() and (search.sample_count > 0 or search.view_count == 0):
        search.limit_nodes(batch if search.wants_progress else NEVER)
        if search.most_threads == 1:
            is_whole = search.try_alone(root, _simulate_on)
        else:
            search.begin_pass()
            is_whole = search.call_team(COOPERATE) != WAS_STOPPED
        if not is_whole or search.is_spent():
            break
        answer.work_out(search)
        search.report()
        batch = max(int(search.nodes * min(REPORT_NANOSECONDS / max(clock() - search.began, 1), 1.0)), 1)
    answer.work_out(search)


@apart
def _simulate_on(search: IsmctsSearch, root: Node) -> None:
    whole = search.tally_of(search.root_count)
    if whole[VISITS] == 0:
        _plant(search)
    while search.has_allowance():
        # So the answer depends neither on the pauses for reports, nor on another thread.
        search.stream = mix(search.luck + mix(int(whole[VISITS]) << 8 | search.number)) & lots.MASK
        _simulate(search, root)
        search.nodes += 1


def _plant(search: IsmctsSearch) -> None:
    for player in range(search.players):
        search.squares[player] = 0.0
    search.lowest, search.highest, search.credit = math.inf, -math.inf, MOST_CREDIT
    search.find(search.root_key())
    for move in range(search.root_count):
        if (entry := search.find(_move_key(search.root_key(), search.root_names[move]))) is not None:
            entry.root_move = move + 1


@inline
def _move_key(place: int, name: int) -> int:
    """Never 0, which stands for no moves."""
    return mix(place ^ name) | 1


@inline
def _simulate(search: IsmctsSearch, root: Node) -> None:
    if search.sample_count > 0:
        sampling.take_one(search, root)
    node = root.copy()
    if node.has("hint_redeal") and search.sample_count == 0 and search.is_hidden:
        node.redeal(search.viewpoint)
    length, root_move = _descend(search, node)
    leaves.read_values(search, node, _play_out(search, node), search.values)
    for step in range(length):
        choice = search.path[step]
        choice.entry.visits += 1
        choice.entry.total += search.values[choice.player]
    _add_to_tally(search, search.root_count)
    if root_move > 0:
        _add_to_tally(search, root_move - 1)
    for player in range(search.players):
        search.squares[player] += search.values[player] * search.values[player]
    own = search.values[search.viewpoint]
    search.lowest, search.highest = min(search.lowest, own), max(search.highest, own)
    search.deepest = max(search.deepest, length)


@inline
def _add_to_tally(search: IsmctsSearch, move: int) -> None:
    tally = search.tally_of(move)
    tally[VISITS] += 1
    for player in range(search.players):
        tally[TOTALS + player] += search.values[player]


@inline
def _descend(search: IsmctsSearch, node: Node) -> tuple[int, int]:
    """As far as a place that is new. Gives the length of the path, and the root's move on it."""
    length = root_move = moves_so_far = 0
    for ply in range(MAX_PLIES):
        if node.generate() == 0 or (ply > 0 and node.is_drawn()):
            break
        is_unseen = is_last = False
        if node.player == CHANCE or (node.count == 1 and root_move > 0):
            move = node.random_move()
        else:
            key = _place(search, node, moves_so_far)
            if (place := search.find(key)) is None:
                break
            place.visits += 1
            if place.visits == 1 and key != search.root_key() and root_move > 0:
                break
            move, entry = _select(search, node, key, place.visits)
            if entry is None:
                break
            search.path[length].entry, search.path[length].player = entry, node.player
            length, is_unseen = length + 1, search.mixes and root_move == 0
            root_move = root_move or entry.root_move
            is_last = entry.visits < RIPE and root_move > 0
        moves_so_far = _move_key(moves_so_far, 0 if is_unseen else node.move_name(move))
        node.advance(move)
        search.tick()
        if is_last:
            break
    return length, root_move


@inline
def _place(search: IsmctsSearch, node: Node, moves_so_far: int) -> int:
    if not node.has("hint_view"):
        return search.root_key() if moves_so_far == 0 else node.key()
    if node.player == search.viewpoint:
        return search.key_of(node.view(node.player), node.player)
    if search.credit > 0 or lots.word(search) % PATIENCE == 0:
        key = search.key_of(node.view(node.player), node.player)
        if (own := search.find(key)) is not None:
            search.credit = (
                min(search.credit + PATIENCE, MOST_CREDIT) if own.visits else max(search.credit - 1, 0)
            )
            if own.visits >= OFTEN:
                return key
            own.visits += 1
    return mix(moves_so_far + node.player + 1)


@inline
def _select(search: IsmctsSearch, node: Node, place: int, visits: int) -> tuple[int, Entry | None]:
    """By UCB. Where it pays to mix, by Smooth UCT: more and more often a move is played as often as it was.

    That is fictitious play. Without it, two players would chase each other's last move round in a circle.
    """
    for move in range(node.count):
        search.expect(_move_key(place, node.move_name(move)))
    whole = search.tally_of(search.root_count)
    count = max(whole[VISITS], 1.0)
    mean = whole[TOTALS + node.player] / count
    deviation = math.sqrt(max(search.squares[node.player] / count - mean * mean, 1e-12))
    spread = EXPLORATION * max(deviation, (search.highest - search.lowest) * LEAST_DEVIATION)
    greed = max(1 / (1 + GREED_DECAY * math.sqrt(visits)), LEAST_GREED) if search.mixes else 1.0
    is_greedy = greed == 1 or lots.fraction(search) < greed

    best, best_score, chosen, weights = 0, -math.inf, None, 0
    move = int(lots.fraction(search) * node.count)
    for _ in range(node.count):
        move = move + 1 if move + 1 < node.count else 0
        entry = search.find(_move_key(place, node.move_name(move)))
        if entry is not None:
            entry.offers += 1
            if entry.visits == 0:
                score = math.inf
            elif is_greedy:
                logarithm, each = math.log(2) * entry.offers.bit_length(), 1 / entry.visits  # near enough
                score = entry.total * each + spread * math.sqrt(logarithm * each)
            else:
                weights += entry.visits
                score = float(weights) if lots.fraction(search) * weights < entry.visits else -1.0
            if score > best_score:
                best, best_score, chosen = move, score, entry
    return best, chosen


@inline
def _play_out(search: IsmctsSearch, node: Node) -> int:
    """Says how it ended."""
    for _ in range(search.playout_limit):
        follows_policy = node.has("hint_playout_move") and node.player != CHANCE
        if node.is_over() if follows_policy else node.generate() == 0:
            return leaves.FINISHED
        if node.is_drawn():
            return leaves.DRAWN
        if follows_policy:
            node.suggest(lots.word(search))
        node.advance(0 if follows_policy else node.random_move())
        search.tick()
    return leaves.FINISHED if node.is_over() else leaves.ESTIMATED
