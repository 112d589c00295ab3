"""The ways in which a correct search may read a game, and the tree that each makes of a position."""

from __future__ import annotations

from typing import NamedTuple

from outplay.game import CHANCE
from outplay.games.tree import Tree
from outplay.grading import sketches
from outplay.grading.sketches import LEAF, MAX, MIN, Sketch
from outplay.grading.watching import Spot
from outplay.rules import contract


class TooLarge(Exception):
    pass


class Reading(NamedTuple):
    name: str = "minimax"
    knows_chance: bool = False
    averages_opponents: bool = False
    is_lone: bool = False
    """Whether it is for one player against chance."""
    chance_costs_depth: bool = False
    stops_before_chance: bool = False
    """Whether it evaluates at depth 0 even where chance is next."""

    def ways_with_depth(self) -> list[Reading]:
        stopping = self._replace(stops_before_chance=True)
        return [self, stopping, stopping._replace(chance_costs_depth=True)]

    def sketch(self, root: Spot, depth: int, most_nodes: int) -> Sketch:
        """All that a search to that depth can see. Raises `TooLarge`."""
        mover, viewpoint = root.game.player, viewpoint_of(root)

        def drawn(spot: Spot, left: int) -> Sketch:
            nonlocal most_nodes
            game, is_chance, most_nodes = spot.game, spot.game.player == CHANCE, most_nodes - 1
            if most_nodes < 0 or len(spot.path) > LONGEST_LINE:
                raise TooLarge
            if not spot.moves:
                return Sketch(LEAF, contract.payoff(game, viewpoint))
            if left <= 0 and (self.stops_before_chance or not is_chance):
                return Sketch(LEAF, contract.evaluate(game, viewpoint))
            left -= self.chance_costs_depth or not is_chance
            weights = contract.check_probabilities(game) if is_chance else [1] * len(spot.moves)
            children = (
                drawn(spot.after(place), left)._replace(
                    weight=weight, move=place, label=game.format_move(move)
                )
                for place, (move, weight) in enumerate(zip(spot.moves, weights, strict=True))
            )
            is_mean = is_chance or (self.averages_opponents and game.player != mover)
            return Sketch(
                sketches.CHANCE if is_mean else MAX if game.player == viewpoint else MIN,
                None,
                tuple(children),
            )

        return drawn(root, depth)


LONGEST_LINE = 100
MINIMAX = Reading()
EXPECTIMINIMAX = Reading("expectiminimax", knows_chance=True)
RANDOM_OPPONENTS = Reading("expectimax against opponents who move at random", averages_opponents=True)
ONE_PLAYER = Reading("expectimax for one player and chance", knows_chance=True, is_lone=True)


def viewpoint_of(root: Spot) -> int:
    """Who MAX is. A written tree keeps its own."""
    return 0 if isinstance(root.game, Tree) and root.game.shape.lone_numbers else root.game.player
