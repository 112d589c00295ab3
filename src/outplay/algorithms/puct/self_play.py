"""Many games at once, each of which puts one leaf in every batch."""

import ctypes
import math

from outplay.algorithms.common.state import Search
from outplay.algorithms.puct import backup, descent, exploration
from outplay.algorithms.puct.forest import OPEN, Forest, PuctSearch, Tree
from outplay.compiler.intrinsics.primitives import address_of, inline, view
from outplay.compiler.types.structs import Buffer, Short, struct
from outplay.game import CHANCE
from outplay.rules.node import Node, mix

__kernel__ = True

POLICY_UNIT = 30_000
"""A legal move's share is stored as 1 plus so many parts; an illegal move's as 0."""
IDLE, PLAYING, RETIRED = range(3)
NO_SAMPLE = -1
LATE_POWER = 4.0
"""Late moves are nearly always the most visited, so that results say more about the positions before."""


@struct
class Lane(Tree):
    """Where one game after another is played."""

    state: int
    game: int
    opening: int
    """Moves up to this one are random, and nothing is learnt from them."""
    keys: Buffer[int]
    last_sample: int
    has_noise: bool


LANE_SIZE = ctypes.sizeof(Lane)


@struct
class Field(Forest):
    lanes: int
    """The address of the first of `room` lanes."""
    seed: int
    simulations: int
    longest_opening: int
    early_moves: int
    longest_game: int
    repetitions: int
    is_match: bool
    """Games come in pairs with the same luck. In one, network 1 has a seat; in the other, all the rest."""
    games: int
    games_wanted: int
    results: Buffer[float]
    """In a match, the value of each game to that seat."""

    samples: int
    samples_wanted: int
    sample_features: int
    policies: Buffer[Short]
    targets: Buffer[float]
    """Shape (samples, players): the search's values, mixed with later ones when the game ends."""
    movers: Buffer[int]
    earlier: Buffer[int]
    """The sample before each in its game."""
    patience: float
    """The weight of what came later, against the search's own value: the lambda of TD(lambda)."""


def run(search: PuctSearch, root: Node) -> None:
    """Returns with an empty batch when all the games are over."""
    field, node = view(Field, search.forest), root.copy()
    backup.take_answers(search, field)
    for number in range(field.room):
        lane, count = view(Lane, field.lanes + number * LANE_SIZE), field.count
        field.current = address_of(lane)
        while lane.state != RETIRED and field.count == count:
            search.poll()
            if lane.state == IDLE:
                _begin_game(search, field, lane, root)
            elif _has_decided(field, lane):
                _move(search, field, lane, node)
            elif not lane.has_noise and not field.is_match:
                exploration.add_noise(lane)
                lane.has_noise = True
            else:
                descent.simulate(search, field, lane, node)


@inline
def _has_decided(field: Field, lane: Lane) -> bool:
    root = lane.root()
    return root.visits >= field.simulations or root.result != OPEN or root.count == 1 or lane.is_full


def _begin_game(search: Search, field: Field, lane: Lane, root: Node) -> None:
    if field.games >= field.games_wanted or field.samples >= field.samples_wanted:
        lane.state = RETIRED
        return
    lane.state, lane.game, field.games = PLAYING, field.games, field.games + 1
    lane.dice = mix(field.seed + (lane.game >> field.is_match))
    lane.opening = lane.below(2) * lane.below(field.longest_opening + 1)
    lane.length, lane.last_sample = 0, NO_SAMPLE
    _go_on(search, field, lane, root.copy())


def _move(search: Search, field: Field, lane: Lane, node: Node) -> None:
    lane.length = lane.played
    node.load(lane.position)
    node.generate()
    if not field.is_match:
        _record_sample(search, field, lane, node)
    move = exploration.draw_move(lane, 1.0 if lane.length < field.early_moves else LATE_POWER)
    lane.note(node, move)
    node.advance(move)
    _go_on(search, field, lane, node)


def _go_on(search: Search, field: Field, lane: Lane, node: Node) -> None:
    """Play the random moves and the dice, up to the next decision or the end of the game."""
    while True:
        node.save(lane.position)
        if descent.is_over(search, field, node) or _is_called_off(search, field, lane, node):
            _end_game(search, field, lane)
            return
        if node.player != CHANCE and lane.length >= lane.opening:
            break
        descent.narrow(field, node)
        move = _random_move(lane, node)
        lane.note(node, move)
        node.advance(move)
    lane.played, lane.has_noise = lane.length, False
    lane.asker = field.is_match and (node.player == _seat(search, lane)) == (lane.game & 1 == 0)
    for player in range(search.players):
        lane.sums[player] = 0.0
    descent.plant(field, lane, node)


def _random_move(lane: Lane, node: Node) -> int:
    if node.player != CHANCE:
        return lane.below(node.count)
    left, chosen = node.total_weight() * lane.fraction(), 0
    for move in range(node.count):
        if node.weight(move) > 0 and left > 0:
            left, chosen = left - node.weight(move), move
    return chosen


@inline
def _seat(search: Search, lane: Lane) -> int:
    return (lane.game >> 1) % search.players


def _is_called_off(search: Search, field: Field, lane: Lane, node: Node) -> bool:
    occurrences = 1
    if descent.can_repeat(field, node):
        lane.keys[lane.length] = node.key()
        for ply in range(lane.length):
            occurrences += lane.keys[ply] == lane.keys[lane.length]
    descent.set_drawn(search, field)
    return lane.length >= field.longest_game or occurrences >= field.repetitions


def _record_sample(search: Search, field: Field, lane: Lane, node: Node) -> None:
    """The position, the search's policy, and the values of following that. NaN if nothing was searched."""
    root, sample = lane.root(), field.samples
    node.observe(field.sample_features + 2 * sample * field.inputs)
    total, value = exploration.total_weight(root, 1.0), 0.0
    for move in range(root.count):
        edge = root.edge(move)
        share = exploration.weight(edge) / total
        value += share * edge.mean(root.estimate)
        if edge.action >= 0:
            field.policies[sample * field.actions + edge.action] = 1 + int(share * POLICY_UNIT)
    value = value if root.result == OPEN else float(root.result)
    for player in range(search.players):
        other = -value if field.is_duel else lane.sums[player] / max(root.visits, 1)
        target = value if player == root.player else other
        field.targets[sample * search.players + player] = target if root.visits else math.nan
    field.movers[sample], field.earlier[sample] = node.player, lane.last_sample
    lane.last_sample, field.samples = sample, sample + 1


def _end_game(search: Search, field: Field, lane: Lane) -> None:
    lane.state, sample = IDLE, lane.last_sample
    if field.is_match:
        field.results[lane.game] = field.values[_seat(search, lane)]
    while sample != NO_SAMPLE:
        for player in range(search.players):
            searched = field.targets[sample * search.players + player]
            if not math.isnan(searched):
                field.values[player] += (1 - field.patience) * (searched - field.values[player])
            field.targets[sample * search.players + player] = field.values[player]
        sample = field.earlier[sample]
