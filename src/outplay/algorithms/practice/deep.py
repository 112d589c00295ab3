"""Self-play by the searches that go to a depth. What they find deep in their trees is worth learning too."""

from collections.abc import Callable
from typing import Any

from outplay.algorithms.common import scores
from outplay.algorithms.common.deepening import BEST, SEARCHING, DeepeningSearch
from outplay.algorithms.common.state import NO_MOVE, OPEN
from outplay.algorithms.expectiminimax import entry as expectiminimax
from outplay.algorithms.expectiminimax.state import ExpectiminimaxSearch
from outplay.algorithms.maxn import entry as maxn
from outplay.algorithms.maxn.state import MaxnSearch
from outplay.algorithms.practice import games
from outplay.algorithms.practice.field import AT_LEAST, AT_MOST, EXACT, IN_THE_TREE, WHOLE_SHARE, Field
from outplay.algorithms.pvs import entry as pvs
from outplay.algorithms.pvs.state import PvsSearch
from outplay.compiler.intrinsics.primitives import apart, inline, view
from outplay.compiler.types.structs import Buffer, Wide
from outplay.game import CHANCE
from outplay.rules.node import Node
from outplay.rules.walk import Source

__kernel__ = True

OVERRUN = 64
"""A pass that has taken so many times a move's effort is given up."""


class Gathering(DeepeningSearch):
    """Goes before an algorithm's own state among the bases of a class."""

    @inline
    def field(self) -> Field:
        return view(Field, self.practice)

    def blank_answer(self) -> None:
        DeepeningSearch.blank_answer(self)
        if self.purpose == SEARCHING:
            self.field().samples = self.field().kept

    def report(self) -> None:
        """A depth is finished."""
        field = self.field()
        if self.nodes >= field.enough:
            field.kept, self.node_limit, self.most_nodes = field.samples, self.nodes, self.nodes

    @inline
    def record(self, node: Node, depth: int, score: Wide, alpha: Wide = 0, beta: Wide = 0) -> None:
        if depth >= self.field().least_depth and self._wants(node):
            side, rank, _ = scores.split(score)
            own = scores.value_of(rank) * self.sign(node)
            bound = AT_LEAST if score >= beta else AT_MOST if score <= alpha else EXACT
            self.add_opposed(node, IN_THE_TREE, own, bound, side != 0)

    @inline
    def record_value(self, node: Node, depth: int, value: float, alpha: float, beta: float) -> None:
        if depth >= self.field().least_depth and self._wants(node):
            bound = AT_LEAST if value >= beta else AT_MOST if value <= alpha else EXACT
            self.add_opposed(node, IN_THE_TREE, value, bound * self.sign(node), False)

    @inline
    def record_vector(self, node: Node, depth: int, values: Buffer[float]) -> None:
        if depth >= self.field().least_depth and self._wants(node):
            self.add_vector(node, IN_THE_TREE, values)

    @apart
    def _wants(self, node: Node) -> bool:
        field = self.field()
        if node.ply == 0 or node.player == CHANCE or self.purpose != SEARCHING:
            return False
        is_drawn = field.samples + 1 < field.room and field.fraction() < field.tree_share
        return is_drawn and not node.is_over() and _is_quiet(node)

    @apart
    def add_opposed(self, node: Node, game: int, own: float, bound: int, is_ending: bool) -> int:
        """`own` is the viewpoint's value, and the bound is on the mover's."""
        field = self.field()
        sample = field.add(node, game, bound, is_ending)
        for player in range(self.players):
            field.values[sample * self.players + player] = (
                own if player == self.viewpoint else self.payoff_sum - own
            )
        return sample

    @apart
    def add_vector(self, node: Node, game: int, values: Buffer[float]) -> int:
        field = self.field()
        sample = field.add(node, game, EXACT, False)
        for player in range(self.players):
            field.values[sample * self.players + player] = values[player]
        return sample


@apart
def _is_quiet(node: Node) -> bool:
    """Elsewhere the value comes from an exchange, which is for the search to see."""
    if node.has("hint_gain") and node.has("hint_noisy_moves"):
        for move in range(node.generate(Source.NOISY)):
            if node.rate("hint_gain", move) > 0:
                return False
    return not node.holds("hint_threatened")


@inline
def _choose(search: Gathering, field: Field, root: Node, run: Callable[[Any, Node], None]) -> int:
    field.kept, field.enough = field.samples, search.nodes + field.effort
    search.node_limit = search.most_nodes = search.nodes + OVERRUN * field.effort
    search.age += 1
    search.epoch = search.epoch & -2 | (search.network == field.challenger)  # each has entries of its own
    run(search, root)
    best = search.found(BEST)
    if not best.exists or best.length == 0:
        return NO_MOVE
    if field.challenger == 0:
        if best.has_values:
            sample = search.add_vector(root, field.games, best.values())
        else:
            sample = search.add_opposed(root, field.games, best.value, EXACT, best.outcome != OPEN)
        field.notes[sample].is_quiet = _is_quiet(root)
        root.generate()
        if (first := field.add_lesson(root, sample)) >= 0:
            field.shares[first + best.move()] = WHOLE_SHARE
    return best.move()


class PractisingPvs(Gathering, PvsSearch):
    pass


class PractisingExpectiminimax(Gathering, ExpectiminimaxSearch):
    pass


class PractisingMaxn(Gathering, MaxnSearch):
    pass


def by_pvs(search: PractisingPvs, root: Node) -> None:
    games.play(search, root, lambda search, field, root: _choose(search, field, root, pvs.run))


def by_expectiminimax(search: PractisingExpectiminimax, root: Node) -> None:
    games.play(search, root, lambda search, field, root: _choose(search, field, root, expectiminimax.run))


def by_maxn(search: PractisingMaxn, root: Node) -> None:
    games.play(search, root, lambda search, field, root: _choose(search, field, root, maxn.run))
