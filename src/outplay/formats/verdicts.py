"""What a review says of one move."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from outplay.formats.players import tag_names
from outplay.game import Game


class Verdict(NamedTuple):
    """Values are the mover's."""

    position: Game
    """Before the move."""
    value: float
    is_payoff: bool
    """Whether the value is on the scale of payoffs, and not that of `evaluate`."""
    outcome: str | None
    plies: int | None
    judgement: str | None
    """`inaccuracy`, `mistake` or `blunder`."""
    reason: str | None
    best: Sequence[Any]
    """The line that the review prefers."""

    @property
    def is_average(self) -> bool:
        """Whether the value is a mean of results, as from `mcts`, and so is not in pieces."""
        return self.is_payoff and self.outcome is None

    def in_words(self, unit: float) -> str:
        """For the first of two opposed players, and otherwise for the mover."""
        game = self.position
        if self.outcome in ("win", "loss"):
            return f"{tag_names(game)[game.player ^ (self.outcome == 'loss')]} wins."
        is_mirrored = game.player == 1 and game.players == 2 and game.zero_sum
        value = 2 * game.draw_payoff - self.value if is_mirrored else self.value
        return "Drawn." if self.outcome else f"{value / (1 if self.is_average else unit) + 0.0:+.2f}"
