"""What two opposed players share between them, and so what a draw pays: declared, or else worked out."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from outplay.algorithms.common.state import SUM_NOISE, SUM_TOLERANCE
from outplay.core import notation
from outplay.core.copying import duplicate
from outplay.errors import GameError
from outplay.game import Game
from outplay.result import Outcome
from outplay.rules import contract

NEAREST = 100
"""The positions that are looked at after a proof so short that it may have passed most endings by."""


def is_opposed(game: Game) -> bool:
    return game.players == 2 and bool(game.zero_sum)


class Stakes(NamedTuple):
    total: float
    draw: float

    @staticmethod
    def declared(game: Game) -> Stakes:
        return Stakes(2 * float(game.draw_payoff), float(game.draw_payoff)) if game.draw_payoff else _NOTHING

    def outcome(self, low: float, high: float) -> Outcome | None:
        """For a player whose payoff lies between the two."""
        even = self.total / 2
        return "win" if low > even else "loss" if high < even else "draw" if low == high else None

    def fit(self, one: float, other: float) -> bool:
        size = abs(one) + abs(other)
        return size == math.inf or abs(one + other - self.total) <= SUM_TOLERANCE * size + SUM_NOISE

    def revised(self, game: Game, payoffs: tuple[float, float], place: str, were_met: bool) -> Stakes:
        """By a finished game that does not fit. `were_met` says whether another has."""
        one, other = payoffs
        paid = f"{type(game).__name__} pays {one:g} and {other:g} {place}"
        if were_met:
            raise GameError(
                f"{paid}, but another ending's payoffs add up to {self.total:g}. If the players are not "
                "simply opposed, set zero_sum = False; if they are, give every ending the same sum, "
                "as with 1 for a win, 0 for a loss and 0.5 each for a draw"
            )
        if game.draw_payoff == 0:
            return Stakes(one + other, (one + other) / 2)
        if one != other and not min(one, other) < game.draw_payoff < max(one, other):
            raise GameError(
                f"{paid}, so its draw_payoff of {game.draw_payoff:g} is not between a loss and a win"
            )
        return Stakes(one + other, self.draw)

    def check_nearby(self, game: Game, were_met: bool, is_spent: Callable[[], bool]) -> None:
        """Pruning takes it on trust that the endings which it skips have the same sum."""
        stakes = self
        for end, one, other in _nearest_endings(game, is_spent):
            if not stakes.fit(one, other):
                stakes = stakes.revised(end, (one, other), contract.place(end), were_met)
            were_met = were_met or one + other == stakes.total


_NOTHING = Stakes(0.0, 0.0)


def _nearest_endings(game: Game, is_spent: Callable[[], bool]) -> Iterator[tuple[Game, float, float]]:
    positions = [duplicate(game)]
    for position in positions:
        if is_spent():
            return
        try:
            if not (moves := notation.legal_moves(position)):
                yield position, contract.payoff(position, 0), contract.payoff(position, 1)
            elif position is positions[0] or not position.hint_drawn():
                positions += [notation.after(position, move) for move in moves[: NEAREST - len(positions)]]
        except Exception:  # the answer did not need this position
            continue
