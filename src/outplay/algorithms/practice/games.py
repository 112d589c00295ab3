"""One game after another. The kernel's root holds the position, so that each search starts as usual."""

from collections.abc import Callable
from typing import Any

from outplay.algorithms.common.budget import NEVER
from outplay.algorithms.common.state import NO_MOVE, Search
from outplay.algorithms.practice.field import GAME_OVER, Field
from outplay.compiler.intrinsics.primitives import inline, view
from outplay.game import CHANCE
from outplay.rules.hashing import mix
from outplay.rules.node import Node
from outplay.rules.walk import Source

__kernel__ = True

Chooser = Callable[[Any, Field, Node], int]
"""Searches, adds the root's sample last if samples are wanted, and gives a legal move or `NO_MOVE`."""


def play(search: Search, root: Node, choose: Chooser) -> None:
    field = view(Field, search.practice)
    root.save(field.start)
    while field.games < field.games_wanted and field.samples < field.samples_wanted:
        field.length, field.dice = 0, mix(field.seed + (field.games >> (field.challenger != 0)))
        root.load(field.start)
        if not _finishes(search, field, root, choose):
            break
        field.line[field.first + field.length] = GAME_OVER
        field.games, field.first, field.length = field.games + 1, field.first + field.length + 1, 0
        if field.first + field.longest_game >= field.line_room:
            break
    field.length = 0
    root.load(field.start)


def _finishes(search: Search, field: Field, root: Node, choose: Chooser) -> bool:
    """False if the clock or the room ran out."""
    opening = field.shortest_opening + field.below(field.longest_opening - field.shortest_opening + 1)
    luck = field.dice  # the dice of a pair's games go on alike, whatever their searches draw
    while not _is_over(search, field, root):
        search.most_nodes = search.node_limit = NEVER
        if search.is_spent() or field.samples >= field.room:
            return False
        move = NO_MOVE
        if root.player != CHANCE and field.length >= opening:
            _take_side(search, field, root)
            move = choose(search, field, root)
            if move != NO_MOVE and field.challenger == 0:
                if _is_hopeless(search, field):
                    field.notes[field.samples - 1].strays = True
                    return True
                if field.fraction() < field.whim:
                    move, field.notes[field.samples - 1].strays = NO_MOVE, True
        field.dice, luck = luck, field.dice
        _advance(field, root, move)
        field.dice, luck = luck, field.dice
    return True


@inline
def _is_hopeless(search: Search, field: Field) -> bool:
    return abs(field.values[(field.samples - 1) * search.players] - search.draw_payoff) > field.hopeless


@inline
def _take_side(search: Search, field: Field, root: Node) -> None:
    search.viewpoint = root.player
    if field.challenger != 0:
        has_the_seat = root.player == (field.games >> 1) % search.players
        search.network = field.challenger if has_the_seat == (field.games & 1 == 0) else field.champion


def _advance(field: Field, root: Node, move: int) -> None:
    """Without a move, by a random one."""
    is_narrowed = move == NO_MOVE and root.has("hint_candidates") and root.player != CHANCE
    if not (is_narrowed and root.generate(Source.CANDIDATES) > 0):
        root.generate()
    chosen = _random_move(field, root) if move == NO_MOVE else move
    root.after(chosen).save(field.position)
    field.line[field.first + field.length] = 4 * chosen + root.source
    field.length += 1
    root.load(field.position)


def _random_move(field: Field, node: Node) -> int:
    if node.player != CHANCE:
        return field.below(node.count)
    left, chosen = node.total_weight() * field.fraction(), 0
    for move in range(node.count):
        if node.weight(move) > 0 and left > 0:
            left, chosen = left - node.weight(move), move
    return chosen


def _is_over(search: Search, field: Field, root: Node) -> bool:
    is_finished = root.is_over()
    if not is_finished and not (field.length > 0 and _is_called_off(search, field, root)):
        return False
    for player in range(search.players):
        payoff = root.payoff(player) if is_finished else search.draw_payoff
        field.results[field.games * search.players + player] = max(-1e300, min(payoff, 1e300))
    return True


def _is_called_off(search: Search, field: Field, root: Node) -> bool:
    occurrences = 1
    if root.has("hint_repetition") and field.repetitions > 0:
        field.keys[field.length] = root.key()
        for ply in range(1, field.length):
            occurrences += field.keys[ply] == field.keys[field.length]
    return field.length >= field.longest_game or occurrences >= max(field.repetitions, 2) or root.is_drawn()
