"""Deals a game anew. One seed gives one start and one run of draws, so a seed and the moves replay a game."""

from __future__ import annotations

import contextlib
import functools
import random
from typing import Any

from outplay.core import drawing_code, history, luck
from outplay.core.copying import attributes, duplicate
from outplay.core.fingerprints import fingerprint, position_fingerprint, value_fingerprint
from outplay.core.remaking import remade
from outplay.game import Game
from outplay.rules import playouts

TRIES, PLIES_COMPARED = 12, 60


class Dealer:
    def __init__(self, start: Game) -> None:
        self.start = start

    @property
    def has_luck(self) -> bool:
        """Whether the moves alone may not replay a game."""
        return drawing_code.of(self.start).in_rules or self.is_dealt

    @functools.cached_property
    def is_dealt(self) -> bool:
        """Whether `start` is one of many that its constructor deals. Random hash keys are no deal."""
        if not drawing_code.of(self.start).in_constructor or history.history_of(self.start) is not None:
            return False
        with contextlib.suppress(Exception):  # the arguments may be a guess
            deals = [remade(self.start, seed) for seed in range(TRIES)]
            repeats = position_fingerprint(remade(self.start, 0)) == position_fingerprint(deals[0])
            return repeats and self._is_like(deals) and len(set(map(_course, deals))) > 1
        return False

    @property
    def is_dealt_unrepeatably(self) -> bool:
        """Whether a new game differs each time whatever the seed, as when it is dealt by the clock."""
        with contextlib.suppress(Exception):
            is_new = drawing_code.of(self.start).in_constructor and history.history_of(self.start) is None
            return is_new and len({_course(remade(self.start, 0)) for _ in range(TRIES)}) > 1
        return False

    def deal(self, seed: int | None, nudge: int | None = None) -> Game:
        """With a `nudge`, that one of the constructor's draws falls otherwise, which moves a few cards."""
        if seed is None:
            return duplicate(self.start)
        luck.give(game := remade(self.start, seed, nudge) if self.is_dealt else duplicate(self.start), seed)
        return game

    def _is_like(self, deals: list[Game]) -> bool:
        """What no deal changes is as in `start`, so nobody has set that up by hand."""
        for name, value in attributes(self.start).items():
            usual = {fingerprint(attributes(deal).get(name)) for deal in deals}
            if len(usual) == 1 and fingerprint(value) not in usual:
                return False
        return True


def _course(deal: Game) -> bytes:
    """All that shows in one game of random moves."""
    luck.give(deal, 0)
    shown: list[Any] = [type(deal).__str__ is not object.__str__ and str(deal)]
    for position, moves in playouts.playout(deal, playouts.evenly(random.Random(0)), PLIES_COMPARED):
        read = position.hint_view if moves else position.payoff
        shown.append(value_fingerprint([moves, [read(player) for player in range(position.players)]]))
    return value_fingerprint(shown)
