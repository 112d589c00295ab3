"""The game that a match or a study is given, and the position in it where play begins."""

from __future__ import annotations

import os
import re
from typing import Any, NamedTuple

from outplay import loading
from outplay.arena import openings
from outplay.arena.openings import Opening
from outplay.core import notation
from outplay.core.remaking import parameters_of
from outplay.errors import ArgumentError
from outplay.formats import settings
from outplay.game import Game
from outplay.rules import contract
from outplay.rules.deals import Dealer


class Start(NamedTuple):
    title: str
    game: Game
    """As it was made."""
    parameters: dict[str, Any]
    recorded: dict[str, Any] | None
    """Its settings, as a record states them."""
    opening: Opening


def read(given: Any, position: str | None = None, moves: str | None = None) -> Start:
    if isinstance(given, str | os.PathLike):
        title = os.fspath(given).strip()
        game = loading.load(title, seed=0)
        parameters = loading.parse_parameters(loading.find(title)[1])
        recorded = settings.recordable(parameters)
        first = Opening(position or "", tuple(notation.split_moves(moves or "")))
        game = openings.deal_for(first, Dealer(game), "")[1]
        if position or moves:
            first = openings.opening_of(first.set_up(game), game)
    else:
        contract.check_game(given)
        game, first = openings.origin_of(given)
        game = openings.deal_for(first, Dealer(game), "")[1]
        parameters, recorded = parameters_of(game), settings.settings_of(game)
        written = ",".join(f"{name}={value!r}" for name, value in parameters.items())
        title = re.sub(r" at 0x\w+|:$", "", f"{type(given).__name__}:{written}")
    if openings.is_over(first.set_up(game)):
        raise ArgumentError("the game is already over at the position that play would start from")
    return Start(title, game, parameters, recorded, first)
