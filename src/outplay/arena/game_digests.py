"""What makes two games of a match the same game."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from outplay.arena.openings import Opening
from outplay.core.fingerprints import value_fingerprint
from outplay.errors import NotationError
from outplay.game import Game
from outplay.rules.deals import Dealer
from outplay.rules.shape import shape_of


class GameDigests(NamedTuple):
    """Digests of 64 bits."""

    opening: int
    """As it was written."""
    position: int
    """Where the opening led, which transposed openings share."""
    play: int
    """The seating, and what happened after the opening."""
    whole: int
    """The seating and every move, wherever the opening ended."""


class Digester:
    def __init__(self, start: Game, has_random_openings: bool) -> None:
        self._start = start
        self._latest: tuple[Opening | None, int] = None, 0
        # Dice that are rolled in a random opening are dice like any others: their odds must count.
        self._openings_are_dealt = has_random_openings and shape_of(start).has_luck
        self._deals_matter = shape_of(start).has_luck or Dealer(start).is_dealt

    def of(self, record: Mapping[str, Any]) -> GameDigests:
        moves, plies = record["moves"], record["opening_plies"]
        opening = Opening(record["position"], tuple(moves[:plies]))
        if opening != self._latest[0]:
            self._latest = opening, self._key(opening)
        outcome = *record["players"], *record["places"], *[record.get("seed")] * self._deals_matter
        return GameDigests(
            _digest(opening.position, *(() if self._openings_are_dealt else opening.moves)),
            self._latest[1],
            _digest(*outcome, *moves[plies:]),
            _digest(*outcome, opening.position, *moves),
        )

    def _key(self, opening: Opening) -> int:
        try:
            game = opening.set_up(self._start)
        except NotationError:  # a stored game under other rules, which the match file will refuse by name
            return _digest(opening.position, *opening.moves)
        return _digest(game.player, game.hint_key())


def _digest(*parts: object) -> int:
    return int.from_bytes(hashlib.blake2b(value_fingerprint(parts), digest_size=8).digest(), signed=True)
