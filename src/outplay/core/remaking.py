"""Runs a game's constructor again, with the arguments that it had and another seed."""

from __future__ import annotations

import inspect
from typing import Any, TypeVar

from outplay.core import exits, history, luck
from outplay.core.copying import attributes, duplicate
from outplay.core.fingerprints import value_fingerprint

Made = TypeVar("Made")


def parameters_of(game: Any) -> dict[str, Any]:
    """The arguments that a game was given, as far as its attributes of the same names tell."""
    own = attributes(game)
    return {
        name: duplicate(own[name])
        for name, parameter in inspect.signature(type(game)).parameters.items()
        if name in own and value_fingerprint(own[name]) != value_fingerprint(parameter.default)
    }


def remade(game: Made, seed: int, nudge: int | None = None) -> Made:
    """The arguments may be a guess, so this may raise anything."""
    positional, named = duplicate(getattr(game, history.ARGUMENTS, None) or ((), parameters_of(game)))
    with luck.seeded(seed, nudge):
        made: Made = exits.guarded(type(game), *positional, **named)
    for name, value in attributes(game).items():
        if name.startswith("hint_"):
            setattr(made, name, value)
    history.set_history(made, None)
    return made
