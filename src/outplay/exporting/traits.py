"""What the runtime is told of a game. Python's drivers ask the game itself."""

from __future__ import annotations

from dataclasses import dataclass

from outplay.algorithms import choice, with_model
from outplay.algorithms.hosting import levels
from outplay.algorithms.hosting.stakes import Stakes, is_opposed
from outplay.algorithms.pvs.driver import prunes
from outplay.exporting.runtime.state import ALGORITHMS
from outplay.game import Game
from outplay.models.model import DEEP, Model
from outplay.rules import contract, hints
from outplay.rules.shape import Shape


@dataclass
class Traits:
    game: Game
    shape: Shape
    stakes: Stakes
    model: Model | None
    is_dealt: bool

    def __post_init__(self) -> None:
        game, shape, model = self.game, self.shape, self.model
        self.players, (self.total, self.draw) = game.players, self.stakes
        self.is_duel, self.is_opposed, self.has_one_value = (
            shape.is_duel,
            is_opposed(game),
            shape.has_one_value,
        )
        self.has_chance, self.has_draws, self.is_hidden = shape.chance, shape.draws, shape.hidden
        self.is_sampled = shape.hidden and not contract.overrides(game, "hint_redeal")

        deep = ["pvs"] if shape.is_duel else [*["expectiminimax"] * shape.has_one_value, "maxn"]
        self.names = ["ismcts"] if shape.hidden else [*deep, "mcts"]
        self.algorithms = tuple(map(ALGORITHMS.index, self.names))
        self.usual = ALGORITHMS.index(choice.usual_for(shape).name)
        self.choice_of_algorithms = f"for this game, algorithm must be auto or {' or '.join(self.names)}"
        self.asks_for_mcts = hints.asks_for_mcts(game) and not shape.hidden

        has_estimates = contract.overrides(game, "evaluate")
        self.is_blind = not has_estimates and (game.players > 1 or shape.chance)
        self.blind_estimate = 0.0 if has_estimates or self.draw == game.draw_payoff else self.draw
        self.prunes, self.margin = prunes(game), float(game.hint_margin or 0)
        self.has_one_scale, self.has_timed_payoffs = bool(game.hint_one_scale), bool(game.hint_timed_payoffs)
        self.playout_limit = levels.playout_limit(game)

        self.has_model = model is not None
        keeps_margin = model is not None and bool(model.encoding.unit and game.hint_margin)
        self.prunes_anyway = (
            keeps_margin or bool(game.hint_reductions) or contract.overrides(game, "hint_null_move")
        )
        self.model_prunes = model is not None and model.choice(game) != DEEP
        self.model_orders = model is not None and bool(model.encoding.move_codes)
        if model is not None and not model.encoding.unit:
            self.margin = float(with_model.MARGIN * model.encoding.scale)
