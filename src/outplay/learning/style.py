"""How a game's self-play goes, which follows from its random games."""

from __future__ import annotations

from dataclasses import dataclass

from outplay.algorithms import choice
from outplay.algorithms.practice.driver import Bout, cannot_learn
from outplay.game import Game
from outplay.models.survey import Survey
from outplay.rules import contract, hints
from outplay.rules.shape import Shape, shape_of

SHORTEST_CAP, LONGEST_CAP = 100, 1000
"""A game is called a draw after four times the longest random game, but within these."""
NODES_A_SIMULATION = 2
PLIES_OF_PATIENCE, MOST_PATIENCE = 6, 0.8
OPENING_SHARE, LONGEST_OPENING = 0.3, 16


@dataclass(frozen=True)
class Style:
    game: Game
    shape: Shape
    algorithm: str
    simulations: int
    typical_length: float
    longest: int

    @staticmethod
    def check(game: Game) -> None:
        """Before any time is spent or any file written."""
        contract.check_game(game)
        if (shape := shape_of(game)).draws or shape.hidden:
            raise cannot_learn(game)

    @staticmethod
    def of(survey: Survey, simulations: int, may_guide: bool) -> Style:
        is_guided = may_guide and hints.asks_for_mcts(survey.start)
        algorithm = (choice.guided_by_model() if is_guided else choice.usual_for(survey.shape)).name
        return Style(
            survey.start, survey.shape, algorithm, simulations, survey.typical_length, max(survey.lengths)
        )

    @property
    def patience(self) -> float:
        """The lambda of TD(lambda). A higher one would have a network learn its games by heart."""
        return min(max(1 - PLIES_OF_PATIENCE / self.typical_length, 0.5), MOST_PATIENCE)

    def bout(self, seed: int, games: int, samples: int) -> Bout:
        """With about one random move a game, after the opening."""
        return Bout(
            seed=seed,
            effort=self.simulations * (1 if self.algorithm == "puct" else NODES_A_SIMULATION),
            shortest_opening=0,
            longest_opening=min(int(OPENING_SHARE * self.typical_length), LONGEST_OPENING),
            longest_game=min(max(4 * self.longest, SHORTEST_CAP), LONGEST_CAP),
            games_wanted=games,
            samples_wanted=samples,
            whim=min(1 / self.typical_length, 0.25),
        )
