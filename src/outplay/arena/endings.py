"""When a game that is really played is over."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

from outplay.core import notation
from outplay.core.fingerprints import value_fingerprint
from outplay.game import Game
from outplay.rules import hints
from outplay.rules.shape import shape_of

Ending = Literal["finished", "rule", "repetition"]


class Endings:
    def __init__(self, start: Game) -> None:
        self.repetition_draws = bool(start.hint_repetition) and not shape_of(start).has_luck
        self._occurrences = hints.drawing_occurrence(start)

    def key(self, game: Game) -> bytes:
        """Equal for positions that count as a repetition of each other."""
        return value_fingerprint((game.player, game.hint_key())) if self.repetition_draws else b""

    def of(self, game: Game, earlier: Mapping[bytes, int]) -> Ending | None:
        """How the game has ended, if it has. Any ending but `finished` pays `draw_payoff`.

        `earlier` says how often each key has come before.
        """
        return self.drawn(game, earlier.get(self.key(game), 0)) if notation.legal_moves(game) else "finished"

    def drawn(self, game: Game, times_before: int) -> Ending | None:
        """For a position with moves."""
        if self.repetition_draws and times_before + 1 >= self._occurrences:
            return "repetition"
        return "rule" if game.hint_drawn() else None


def is_drawn_by_flag(game: Game) -> bool:
    """Whether the mover, out of time, has an opponent who could not have won. Chess has this rule."""
    return game.players == 2 and bool(game.hint_cannot_win(1 - game.player))
