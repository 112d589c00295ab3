"""When a game that is really played is over."""

from __future__ import annotations

from collections.abc import Container, Iterable
from typing import Literal

from outplay import contract
from outplay.drivers.shape import shape_of
from outplay.fingerprints import value_fingerprint
from outplay.game import Game

Ending = Literal["finished", "rule", "repetition"]


class Endings:
    def __init__(self, start: Game) -> None:
        self.repetition_draws = bool(start.hint_repetition) and not shape_of(start).chance

    def key(self, game: Game) -> bytes:
        """Equal for positions that count as a repetition of each other."""
        return value_fingerprint((game.player, game.hint_key())) if self.repetition_draws else b""

    def of(self, game: Game, earlier_keys: Container[bytes] | Iterable[bytes]) -> Ending | None:
        """How the game has ended, if it has. Any ending but `finished` pays `draw_payoff`."""
        if not contract.listed(game, "moves"):
            return "finished"
        if game.hint_drawn():
            return "rule"
        return "repetition" if self.repetition_draws and self.key(game) in earlier_keys else None
