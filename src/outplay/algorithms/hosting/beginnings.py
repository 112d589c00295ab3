"""Where a game of hidden information began, found again without looking at what is hidden."""

from __future__ import annotations

import functools
import inspect
from typing import Any, NamedTuple

from outplay.core import history, luck
from outplay.core.copying import attributes, duplicate
from outplay.core.fingerprints import fingerprint, value_fingerprint
from outplay.errors import GameError
from outplay.game import RESTART, Game

TRIES = 12
CLASSES_KEPT = 32


class Beginning(NamedTuple):
    game: Game
    is_dealt: bool
    """If so, the game's `hint_redeal` runs its constructor again."""


def of(game: Game) -> Beginning:
    if hasattr(game, RESTART):
        return Beginning(getattr(game, RESTART)(), False)
    arguments = _public(game, _given(game))
    try:
        start, is_dealt = _made(game, arguments)
    except TypeError as error:
        raise GameError(
            f"cannot make a new {type(game).__name__}, to go through its deals: {error}"
        ) from None
    vars(start).update({name: value for name, value in attributes(game).items() if name.startswith("hint_")})
    if is_dealt:
        start.__class__ = _dealing(type(game), arguments)
    return Beginning(start, is_dealt)


def _given(game: Game) -> dict[str, Any]:
    """A constructor that `dataclass` wrote records nothing, but its arguments are the first attributes."""
    signature = inspect.signature(type(game).__init__)
    if (recorded := getattr(game, history.ARGUMENTS, None)) is not None:
        return dict(list(signature.bind(game, *recorded[0], **recorded[1]).arguments.items())[1:])
    first = attributes([*history.positions_before(history.history_of(game)), game][0])
    needed = (name for name, own in signature.parameters.items() if _is_setting(own))
    return {name: first[name] for name in needed if name in first and name != "player"}


def _is_setting(parameter: inspect.Parameter) -> bool:
    return parameter.default is parameter.empty or type(parameter.default) in (int, float, bool)


def _call(constructor: Any, game: Game, arguments: dict[str, Any]) -> Any:
    signature = inspect.signature(constructor)
    bound = inspect.BoundArguments(signature, {next(iter(signature.parameters)): game, **arguments})
    return bound.args[1:], bound.kwargs


def _made(game: Game, arguments: dict[str, Any], seed: int = 0) -> tuple[Game, bool]:
    """And whether the constructor drew at random."""
    positional, named = duplicate(_call(type(game).__init__, game, arguments))
    return luck.watched(game, lambda: type(game)(*positional, **named), seed)


def _public(game: Game, arguments: dict[str, Any]) -> dict[str, Any]:
    """Without those, such as a seed or a hand, that fix what the constructor would otherwise deal."""
    parameters = inspect.signature(type(game).__init__).parameters
    for name in [name for name in arguments if parameters[name].default is None]:
        rest = {other: value for other, value in arguments.items() if other != name}
        without = [_made(game, rest, seed) for seed in range(TRIES)]
        varies = len({value_fingerprint(getattr(made, name, None)) for made, _ in without}) > 1
        if varies or (without[0][1] and not _made(game, arguments)[1]):
            arguments = rest
    return arguments


_classes: dict[tuple[type, bytes], type] = {}


def _dealing(cls: type, arguments: dict[str, Any]) -> type:
    if (key := (cls, fingerprint(arguments))) not in _classes:
        constructor = history.unrecorded(cls.__init__)  # type: ignore[misc]
        positional, named = _call(constructor, Game(), arguments)
        again = functools.partial(constructor, **named)

        def hint_redeal(self: Game, player: int) -> None:
            again(self, *positional)

        if len(_classes) >= CLASSES_KEPT:
            _classes.clear()
        members = {"__slots__": (), "__module__": cls.__module__, "hint_redeal": hint_redeal}
        _classes[key] = type(cls)(cls.__name__, (cls,), members)
    return _classes[key]
