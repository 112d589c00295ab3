"""Makes a game from text such as `connect4:width=8` or `my_game.py:Class:size=5`."""

from __future__ import annotations

import ast
import importlib
import inspect
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from outplay.core import exits, history, luck
from outplay.core.copying import duplicate
from outplay.core.limits import whole_number
from outplay.core.notation import quoted
from outplay.core.stacks import roomy
from outplay.core.user_files import game_files
from outplay.errors import ArgumentError, suggestion
from outplay.formats.positions import set_up
from outplay.game import Game
from outplay.games import BUILT_IN
from outplay.rules import contract

if TYPE_CHECKING:
    from outplay.games.chess.book import Book
    from outplay.models.model import Model

_FILE = re.compile(r"(.*?\.py)(?::(.*))?", re.IGNORECASE | re.DOTALL)
_WORDS = {"true": True, "false": False, "none": None}


@roomy
def load(game: str | os.PathLike[str], position: Any = None, *, seed: int | None = None) -> Game:
    """A built-in game or one from a file, at its start or at `position`: text, or for chess a `Board`.

    A `seed` decides its deal, and all that its rules go on to draw.
    """
    if not isinstance(game, str | os.PathLike):
        raise ArgumentError(f"load needs a game's name or file, not {game!r}")
    cls, parameters = find(os.fspath(game).strip())
    seed = None if seed is None else whole_number("seed", seed, -(1 << 127))
    with luck.seeded(seed):
        made = construct(cls, parse_parameters(parameters))
    contract.check_game(made)
    if seed is not None:
        luck.give(made, seed)
    history.set_history(made, None)  # moves that __init__ plays are part of the start
    return made if position is None else set_up(made, position)


def open_book(path: str, game: Game) -> Book:
    """Chess is imported only for those who ask for a book."""
    from outplay.games.chess.book import Book

    return Book(path, game)


def open_model(path: str | os.PathLike[str]) -> Model:
    """What learning needs is imported only for those who ask for a model."""
    from outplay.models.model import load_model

    return load_model(path)


def built_in(name: str) -> type[Game]:
    module, _, attribute = BUILT_IN[name].rpartition(".")
    cls: type[Game] = getattr(importlib.import_module(f"outplay.games.{module}"), attribute)
    return cls


def find(text: str) -> tuple[type[Game], str]:
    name, _, parameters = text.partition(":")
    if name.lower() in BUILT_IN:
        return built_in(name.lower()), parameters
    if (match := _FILE.fullmatch(text)) is None:
        if Path(f"{name}.py").is_file():
            raise ArgumentError(f"unknown game {quoted(name)}. Did you mean {name + '.py'!r}?")
        raise ArgumentError(
            f"unknown game {quoted(name)}. {suggestion(name, [*BUILT_IN, 'a file ending in .py'])}"
        )
    first, _, rest = (match[2] or "").partition(":")
    class_name, parameters = (None, match[2] or "") if "=" in first or not first else (first, rest)
    return find_class(Path(match[1]).expanduser(), class_name), parameters


def find_class(path: Path, name: str | None) -> type[Game]:
    module = game_files.module_at(path)
    games = {
        n: c for n, c in vars(module).items() if isinstance(c, type) and issubclass(c, Game) and c is not Game
    }
    if name is not None:
        if name not in games:
            raise ArgumentError(f"{path} has no game called {name!r}. {suggestion(name, games)}")
        return games[name]
    own = {cls for cls in games.values() if sys.modules.get(cls.__module__) is module} or set(games.values())
    complete = {
        cls
        for cls in own
        if all(getattr(cls, m) is not getattr(Game, m) for m in ("moves", "play", "payoff"))
    }
    if len(complete or own) == 1:
        return (complete or own).pop()
    if not own:
        raise ArgumentError(f"{path} defines no subclass of outplay.Game")
    names = sorted(cls.__name__ for cls in complete or own)
    raise ArgumentError(
        f"{path} defines several games ({', '.join(names)}); name one, as in {path}:{names[0]}"
    )


def _find_function(text: str) -> Callable[..., Any]:
    """From `FILE.py:FUNCTION`."""
    if (match := _FILE.fullmatch(text.strip())) is None:
        raise ArgumentError(f"a function is named as FILE.py:FUNCTION, not {quoted(text)}")
    module = game_files.module_at(path := Path(match[1]).expanduser())
    functions = {
        name: each for name, each in vars(module).items() if callable(each) and not isinstance(each, type)
    }
    if match[2] not in functions:
        own = [name for name, each in functions.items() if getattr(each, "__globals__", None) is vars(module)]
        problem = (
            f"has no function called {match[2]!r}" if match[2] else "needs a function's name after a colon"
        )
        raise ArgumentError(f"{path} {problem}. {suggestion(match[2] or '', own)}")
    found: Callable[..., Any] = functions[match[2]]
    return found


def checked_function(given: Any, *parameters: str) -> Callable[..., Any]:
    """A function, or the one that text names, which must take such arguments."""
    function = _find_function(os.fspath(given)) if isinstance(given, str | os.PathLike) else given
    try:
        inspect.signature(function).bind(*parameters)
    except (TypeError, ValueError) as error:
        name = getattr(function, "__name__", repr(function))
        raise ArgumentError(f"{name:.60} must be a function of ({', '.join(parameters)}): {error}") from None
    return cast("Callable[..., Any]", function)


def parse_parameters(text: str) -> dict[str, Any]:
    parameters: dict[str, Any] = {}
    # A comma starts a new parameter only before `name=`, so `heaps=1,2,3` is one tuple.
    for item in re.split(r"[,:](?=\s*[^\W\d]\w*\s*=)", text.strip().rstrip(",")) if text.strip() else ():
        name, equals, value = (part.strip() for part in item.partition("="))
        if not equals or not value or not name.isidentifier():
            raise ArgumentError(f"cannot read the parameter {quoted(item)}; write name=value")
        if name in parameters:
            raise ArgumentError(f"the parameter {name} is given twice")
        try:
            parameters[name] = _WORDS[value.lower()] if value.lower() in _WORDS else ast.literal_eval(value)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            parameters[name] = value
    return parameters


def construct(cls: type[Game], parameters: dict[str, Any]) -> Game:
    signature = inspect.signature(cls)
    known = signature.parameters
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in known.values())
    for name, value in parameters.items():
        if name not in known and not takes_any:
            raise ArgumentError(f"{cls.__name__} has no parameter {name!r}. {suggestion(name, known)}")
        default = known[name].default if name in known else None
        if isinstance(value, str) and type(default) in (int, float, bool):
            wanted = "true or false" if type(default) is bool else "a number"
            raise ArgumentError(f"{cls.__name__}: {name} must be {wanted}, not {quoted(value)}")
        if isinstance(default, tuple | list) and isinstance(value, int | float):
            parameters[name] = type(default)([value])
    try:
        signature.bind(**parameters)
    except TypeError as error:
        raise ArgumentError(f"{cls.__name__}: {error}; give it after a colon, as name=value") from None
    given = (), duplicate(parameters)
    made: Game = exits.guarded(cls, **parameters)
    object.__setattr__(made, history.ARGUMENTS, given)
    return made
