"""A match's players, and the seats that some of them are fixed in."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from outplay.arena import entrants
from outplay.arena.entrants import Defaults, Entrant
from outplay.core.limits import whole_number
from outplay.errors import ArgumentError
from outplay.game import Game


class Lineup(NamedTuple):
    entrants: list[Entrant]
    """Those that take turns at the free seats come first."""
    fixed: dict[int, int]
    """The entrant in each of the other seats."""

    @property
    def rotating(self) -> int:
        return min(self.fixed.values(), default=len(self.entrants))


def read(players: Sequence[Any], seats: Any, game: Game, defaults: Defaults) -> Lineup:
    roles, listed = _roles(seats, game.players), entrants.read_all(players, defaults)
    if not listed and len(roles) == game.players:
        listed = [entrants.read(roles.pop(0), defaults)]
    if len(roles) == game.players:
        raise ArgumentError("every seat is fixed, so none is left for the other players")
    if not listed and roles:
        raise ArgumentError("give a player for the seats that are not fixed")
    if len(listed) < (1 if roles or game.players == 1 else 2):
        least = "a player" if game.players == 1 else "at least two players"
        raise ArgumentError(f"a match needs {least}, such as pvs:depth=4 and random")
    holders = [
        holder for place, holder in enumerate(roles.values()) if holder not in [*roles.values()][:place]
    ]
    fixed = {seat: len(listed) + holders.index(holder) for seat, holder in roles.items()}
    return Lineup(
        entrants.named_apart([*listed, *(entrants.read(each, defaults) for each in holders)]), fixed
    )


def _roles(given: Any, seats: int) -> dict[int, Any]:
    """From a dict, or from texts such as `1=random`."""
    if not isinstance(given, Mapping | list | tuple | str | None):
        raise ArgumentError(f"seats must be a dict from a seat's number to a player, not {given!r}")
    texts = [given] if isinstance(given, str) else given or ()
    pairs = given.items() if isinstance(given, Mapping) else map(_pair, texts)
    roles = {}
    for number, player in pairs:
        if (seat := whole_number("a seat", number, 0, seats - 1)) in roles:
            raise ArgumentError(f"seat {seat} is given twice")
        roles[seat] = player
    return dict(sorted(roles.items()))


def _pair(text: Any) -> tuple[int, str]:
    seat, _, player = (part.strip() for part in str(text).partition("="))
    if not (seat.isdecimal() and len(seat) < 9 and player):
        raise ArgumentError(f"a seat is its number from 0 and a player, as in 1=random, not {text!r}")
    return int(seat), player
