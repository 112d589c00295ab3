"""Lists a whole game in sequence form: each player's decisions, and what each pair of their lines pays.

A *sequence* is all of one player's own choices on the way to a position, so a strategy is a probability for
each. A *decision* is a view together with the sequence that led to it. If the view forgets nothing, that
adds nothing. If it does forget, its decisions still share one strategy, but a best reply may tell them apart.
"""

import ctypes

from outplay.algorithms.common import leaves
from outplay.algorithms.common.state import Search
from outplay.algorithms.expectation.rolls import MOST_WAYS
from outplay.compiler.intrinsics.primitives import inline, multiply_high
from outplay.compiler.types.structs import Buffer, Half, Struct, struct
from outplay.core import lots
from outplay.game import CHANCE
from outplay.rules.hashing import mix
from outplay.rules.node import Node
from outplay.rules.walk import DEAL

__kernel__ = True


class TreeFull(Exception):
    pass


class OtherMoves(Exception):
    """One view has two sets of moves."""


@struct
class Option(Struct):
    """A move, as known by a view."""

    name: int
    regret: float
    latest: float
    """Its regret in this round alone."""
    share: float
    total: float
    """Of its shares in all rounds, each weighed by the odds of coming here."""
    count: Half
    """For a view's first option: how many it has. Otherwise 0."""
    player: Half


@struct
class Decision(Struct):
    parent: Half
    first: Half
    """The sequence that leads to it, and the first of those that go on from it."""
    options: Half
    player: Half


@struct
class Sequence(Struct):
    reach: float
    gain: float


@struct
class Leaf(Struct):
    first: Half
    second: Half
    """Each player's sequence."""
    worth: float
    """The first player's payoff, times chance's part in coming here."""
    odds_if_asked: float
    """That part, if the way here leads through the position that was asked about."""


@struct
class Slot(Struct):
    key: int
    number: int
    """Plus 1."""


@struct
class CfrSearch(Search):
    options: Buffer[Option]
    decisions: Buffer[Decision]
    sequences: Buffer[Sequence]
    leaves: Buffer[Leaf]
    option_count: int
    decision_count: int
    sequence_count: int
    leaf_count: int
    index: Buffer[Slot]
    index_size: int
    bytes_left: int
    lowest: float
    highest: float

    is_dealt: bool
    asked_view: int
    asked_mover: int
    asked_options: int
    """Where the options of that view begin, plus 1."""

    rounds: int
    tolerance: float
    exploitability: float
    value: float
    asked_value: float
    asked_odds: float

    @inline
    def spend(self, size: int) -> None:
        self.bytes_left -= size
        if self.bytes_left < 0:
            raise TreeFull

    @inline
    def slot(self, key: int) -> Slot:
        place = multiply_high(key, self.index_size)
        while self.index[place].number != 0 and self.index[place].key != key:
            place = place + 1 if place + 1 < self.index_size else 0
        self.index[place].key = key
        return self.index[place]


OPTION_SIZE, DECISION_SIZE, SEQUENCE_SIZE, LEAF_SIZE = map(ctypes.sizeof, (Option, Decision, Sequence, Leaf))
SLOT_COST = 2 * ctypes.sizeof(Slot)
"""The index is at most half full."""


def build(search: CfrSearch, root: Node) -> None:
    search.sequence_count = 2  # each player's empty one
    if search.is_dealt:
        _follow(search, root, DEAL, 0, 1, 1.0, False)
    else:
        _visit(search, root, 0, 1, 1.0, False)


def _visit(search: CfrSearch, node: Node, first: int, second: int, odds: float, is_asked: bool) -> None:
    search.visit()
    search.deepest = max(search.deepest, node.ply)
    if node.generate() == 0 or node.is_drawn():
        _add_leaf(search, node, first, second, odds, is_asked)
        return
    seen = node.view(search.viewpoint if node.player == CHANCE else node.player)
    is_here = node.player == search.asked_mover and seen == search.asked_view
    if node.player == CHANCE:
        whole = node.total_weight()
        for move in range(node.count):
            if node.weight(move) > 0:
                _follow(
                    search, node, move, first, second, odds * node.weight(move) / whole, is_asked or is_here
                )
        return
    decision = _decision(search, node, mix(mix(seen) + node.player), second if node.player else first)
    if is_here:
        search.asked_options = decision.options + 1
    for move in range(node.count):
        own = decision.first + _option_of(search, node, decision.options, move)
        _follow(
            search,
            node,
            move,
            first if node.player else own,
            own if node.player else second,
            odds,
            is_asked or is_here,
        )


def _follow(
    search: CfrSearch, node: Node, move: int, first: int, second: int, odds: float, is_asked: bool
) -> None:
    if node.may_draw() and lots.count_ways(search, lambda: node.following(move), MOST_WAYS) == 0:
        raise TreeFull
    for child, own in lots.outcomes(search, lambda: node.following(move), 0, 0):
        _visit(search, child, first, second, odds * own, is_asked)


@inline
def _add_leaf(search: CfrSearch, node: Node, first: int, second: int, odds: float, is_asked: bool) -> None:
    how = leaves.DRAWN if node.count > 0 else leaves.FINISHED
    payoff = leaves.leaf_value(search, node, how, 0)
    if how == leaves.FINISHED and search.players == 2:
        search.note_payoffs(payoff, node.payoff(1))
    search.lowest, search.highest = min(search.lowest, payoff), max(search.highest, payoff)
    leaf = search.leaves[search.leaf_count - 1]
    if (
        search.leaf_count == 0
        or leaf.first != first
        or leaf.second != second
        or (leaf.odds_if_asked > 0) != is_asked
    ):
        leaf, search.leaf_count = search.leaves[search.leaf_count], search.leaf_count + 1
        leaf.first, leaf.second = first, second
    search.spend(LEAF_SIZE)
    leaf.worth += odds * payoff
    leaf.odds_if_asked += odds * is_asked


@inline
def _decision(search: CfrSearch, node: Node, key: int, parent: int) -> Decision:
    known = search.slot(key)
    if known.number == 0:
        search.spend(SLOT_COST + OPTION_SIZE * node.count)
        known.number = search.option_count + 1
        for move in range(node.count):
            option = search.options[search.option_count + move]
            option.name, option.player, option.share = node.move_name(move), node.player, 1 / node.count
        search.options[search.option_count].count = node.count
        search.option_count += node.count
    if search.options[known.number - 1].count != node.count:
        raise OtherMoves
    own = search.slot(mix(key + mix(parent + 1)))
    if own.number == 0:
        search.spend(SLOT_COST + DECISION_SIZE + SEQUENCE_SIZE * node.count)
        made, own.number = search.decisions[search.decision_count], search.decision_count + 1
        made.parent, made.first, made.options, made.player = (
            parent,
            search.sequence_count,
            known.number - 1,
            node.player,
        )
        search.decision_count, search.sequence_count = own.number, search.sequence_count + node.count
    return search.decisions[own.number - 1]


@inline
def _option_of(search: CfrSearch, node: Node, options: int, move: int) -> int:
    """Positions with one view may list their moves in different orders."""
    name = node.move_name(move)
    if search.options[options + move].name == name:
        return move
    for other in range(node.count):
        if search.options[options + other].name == name:
            return other
    raise OtherMoves
