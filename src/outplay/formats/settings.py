"""The arguments that a game was made with, as a record keeps them."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Mapping
from typing import Any

from outplay.core import exits, history, luck
from outplay.core.copying import attributes
from outplay.core.fingerprints import position_fingerprint
from outplay.core.remaking import parameters_of
from outplay.errors import ArgumentError, NotationError
from outplay.game import Game
from outplay.rules.deals import Dealer


def _holds_only(value: Any, *classes: type) -> bool:
    if isinstance(value, tuple | list):
        return all(_holds_only(item, *classes) for item in value)
    return value is None or type(value) in classes


def recordable(parameters: Mapping[str, Any]) -> dict[str, Any] | None:
    is_plain = _holds_only(list(parameters.values()), bool, int, float, str)
    return dict(parameters) if is_plain else None


def settings_of(start: Game) -> dict[str, Any] | None:
    """None unless they make this very game again, but for its deal."""
    with contextlib.suppress(Exception):  # the parameters are a guess
        guess = parameters_of(start)
        with luck.seeded(0):
            made = type(start)(**guess)
        if position_fingerprint(made) == position_fingerprint(Dealer(start).deal(0)):
            return recordable(guess)
    return None


def as_text(settings: Mapping[str, Any]) -> str:
    return ",".join(f"{name}={value!r}" for name, value in settings.items()) or "its usual settings"


def frozen(value: Any) -> Any:
    """JSON has no tuples."""
    if isinstance(value, dict):
        return {name: frozen(item) for name, item in value.items()}
    return tuple(map(frozen, value)) if isinstance(value, list | tuple) else value


def made_with(start: Game, settings: Mapping[str, Any] | None, seed: int | None) -> Game:
    """A new game of the same class. Text may be a path or a program, so a file cannot give it any."""
    if settings is None:
        return Dealer(start).deal(seed)
    known, own = inspect.signature(type(start)).parameters, attributes(start)
    for name, value in settings.items():
        if not _holds_only(value, bool, int, float) and frozen(own.get(name)) != frozen(value):
            if name not in own:
                return Dealer(start).deal(seed)  # nothing tells whether it was made so
            raise NotationError(f"the game was played with {as_text(settings)}; give those after its name")
    is_list = {name: isinstance(parameter.default, list) for name, parameter in known.items()}
    arguments = {name: value if is_list.get(name) else frozen(value) for name, value in settings.items()}
    try:
        inspect.signature(type(start)).bind(**arguments)
        with luck.seeded(seed):
            made: Game = exits.guarded(type(start), **arguments)
    except (TypeError, ValueError, ArgumentError) as error:
        raise NotationError(f"cannot make {type(start).__name__} with {as_text(settings)}: {error}") from None
    history.set_history(made, None)
    luck.give(made, seed)
    return made
