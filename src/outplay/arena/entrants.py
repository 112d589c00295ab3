"""Reads a match's players from text or Python objects, into a form that can be sent to workers."""

from __future__ import annotations

import functools
import inspect
import math
import os
import re
import shlex
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from outplay import loading
from outplay.algorithms import choice
from outplay.arena import isolating, models, outside, players
from outplay.arena.openings import origin_of
from outplay.core import history
from outplay.core.limits import Limits, whole_number
from outplay.core.user_files import game_files
from outplay.errors import ArgumentError, OutplayError, suggestion
from outplay.game import Game
from outplay.rules import contract

SEARCH_OPTIONS = (*players.LIMITS, "algorithm", "threads", "seed", "model", "table_mb", "book")
_OUTSIDE_OPTIONS = ("time", "depth", "nodes", "timeout", "name")
_PROTOCOLS = {"uci": outside.UciPlayer, "gtp": outside.GtpPlayer}
_QUOTED_OR_OPTION = re.compile(r""""[^"]*"|'[^']*'|(,)(?=\s*[^\W\d][\w .]*=)""")


@dataclass(frozen=True)
class Entrant:
    name: str
    written: str
    """What was asked for, which a resumed match must ask for again."""
    make: Callable[[], players.Player]
    kind: str
    code: Any = None
    """The user's class or function, if it is one."""
    model: Any = None
    shares_model: bool = False
    """Whether its model is the match's."""
    parts: tuple[Any, ...] = ()
    """The user's objects that it plays with."""
    files: tuple[str, ...] = ()
    """What may be the paths of others that decide its play."""


@dataclass(frozen=True)
class Defaults:
    """What the match says for every player, unless the player says otherwise."""

    options: dict[str, Any]
    game_parameters: dict[str, Any]
    has_clock: bool
    model: Any = None
    shelf: models.Shelf = field(default_factory=models.Shelf)
    isolation: tuple[Game, int] | None = None
    """If the users' players have processes of their own: the game, and each one's megabytes."""

    def has_model_for(self, algorithm: str) -> bool:
        named = choice.BY_NAME.get(algorithm)
        if callable(self.model):
            return named is None or named.needs_model  # Python cannot run inside alpha-beta
        return self.model is not None and (named is None or named.takes_model)

    def pick(self, names: Sequence[str], own: dict[str, Any]) -> dict[str, Any]:
        merged = {**self.options, **own}
        merged["model"] = self.shelf.get(merged.get("model"))
        return checked({name: merged[name] for name in names if merged.get(name) is not None})


def checked(options: dict[str, Any]) -> dict[str, Any]:
    limits = Limits.checked(*map(options.get, ("time", "depth", "nodes")))._asdict()
    if options.get("level") is not None:
        whole_number("level", options["level"], 1, 10)
    timeout = options.get("timeout")
    if timeout is not None and not (isinstance(timeout, int | float) and 0 < timeout < math.inf):
        raise ArgumentError(f"timeout must be a number of seconds above 0, not {timeout!r}")
    if limits["time"] == math.inf:
        raise ArgumentError("time must be finite in a match")
    return {name: limits.get(name, value) for name, value in options.items() if value is not None}


def read_all(given: Sequence[Any], defaults: Defaults) -> list[Entrant]:
    """From players, one list of them, or one dict of them by name."""
    if len(given) == 1 and isinstance(given[0], Mapping):
        return [replace(read(player, defaults), name=str(name)) for name, player in given[0].items()]
    listed = given[0] if len(given) == 1 and isinstance(given[0], list | tuple) else given
    return [read(player, defaults) for player in listed]


def named_apart(entrants: list[Entrant]) -> list[Entrant]:
    seen = Counter[str]()
    for index, entrant in enumerate(entrants):
        name = entrant.name
        while seen[name]:
            seen[entrant.name] += 1
            name = f"{entrant.name} #{seen[entrant.name]}"
        seen[name] += 1
        entrants[index] = replace(entrant, name=name)
    return entrants


def read(given: Any, defaults: Defaults) -> Entrant:
    if isinstance(given, str | os.PathLike):
        text = os.fspath(given).strip()
        try:
            return _read_text(text, defaults)
        except OutplayError as error:
            error.args = (f"player {text!r}: {error}",)
            raise
    entrant = _read_object(given, defaults)
    if defaults.isolation is None:
        return entrant
    return replace(entrant, make=_isolated(entrant.make, {}, {}, defaults))


def _read_object(given: Any, defaults: Defaults) -> Entrant:
    if isinstance(given, Game):
        return _variant(type(given).__name__, origin_of(given)[0], {}, defaults)
    if isinstance(given, type) and issubclass(given, Game):
        return _variant(given.__name__, _construct(given, {}, defaults), {}, defaults)
    if callable(given):
        return _function(getattr(given, "__name__", type(given).__name__), given)
    raise ArgumentError(f"a player is text, a Game class or a function of the position, not {given!r}")


def _isolated(
    make: Callable[[], players.Player], sources: dict[str, str], own: dict[str, Any], defaults: Defaults
) -> Callable[[], players.Player]:
    assert defaults.isolation is not None
    start, megabytes = defaults.isolation
    options = defaults.pick(("time", "timeout"), {"time": own["time"]} if "time" in own else {})
    return functools.partial(
        isolating.IsolatedPlayer, isolating.packed(make, start), sources, options, megabytes
    )


def _player_of(text: str, defaults: Defaults) -> players.Player:
    return _read_text(text, defaults).make()


def _read_text(text: str, defaults: Defaults) -> Entrant:
    kind, _, rest = (part.strip() for part in text.partition(":"))
    kind = kind.lower()
    if kind in _PROTOCOLS:
        return _outside(text, kind, rest, defaults)
    if file := re.fullmatch(r"([^=]*?\.py)(?:[:,](.*))?", text, re.IGNORECASE | re.DOTALL):
        return _from_file(text, Path(file[1]).expanduser(), file[2] or "", defaults)
    if level := re.fullmatch(r"(?:level:?)?(\d+)", text):
        kind, rest = "auto", f"level={level[1]}"
    elif "=" in kind:
        kind, rest = "auto", text
    own = loading.parse_parameters(rest)
    name = str(own.pop("name", text))
    if kind == "random":
        _refuse_unknown(own, ())
        return Entrant(name, text, players.RandomPlayer, "random")
    if kind not in choice.ALGORITHMS:
        kinds = [
            *choice.ALGORITHMS,
            "random",
            "uci:COMMAND",
            "gtp:COMMAND",
            "FILE.py:Class",
            "FILE.py:function",
        ]
        raise ArgumentError(f"unknown player. {suggestion(kind, kinds)}")
    _refuse_unknown(own, SEARCH_OPTIONS)
    own.setdefault("algorithm", kind)
    if shares_model := "model" not in own and defaults.has_model_for(own["algorithm"]):
        own["model"] = defaults.model
    options = defaults.pick(SEARCH_OPTIONS, own)
    make = functools.partial(players.SearchPlayer, options, defaults.has_clock)
    return _searching(Entrant(name, text, make, "search", shares_model=shares_model), options)


def _searching(entrant: Entrant, options: dict[str, Any]) -> Entrant:
    model, book = options.get("model"), options.get("book")
    parts = entrant.parts + (() if model is None or hasattr(model, "digest") else (model,))
    return replace(entrant, model=model, parts=parts, files=() if book is None else (str(book),))


def _refuse_unknown(options: dict[str, Any], known: Sequence[str]) -> None:
    for option in options:
        if option not in known:
            raise ArgumentError(f"unknown option {option!r}. {suggestion(option, [*known, 'name'])}")


def _from_file(text: str, path: Path, rest: str, defaults: Defaults) -> Entrant:
    parts = re.fullmatch(r"\s*(?:(\w+)\s*(?:[:,]|$))?(.*)", rest, re.DOTALL)
    assert parts is not None
    member, own = parts[1], loading.parse_parameters(parts[2])
    name = str(own.pop("name", text))
    if defaults.isolation is not None:  # then only its own process runs the file
        sources, make = (
            isolating.sources_of(path),
            functools.partial(_player_of, text, replace(defaults, isolation=None)),
        )
        return Entrant(name, text, _isolated(make, sources, own, defaults), "function", files=tuple(sources))
    found = vars(game_files.module_at(path)).get(member)
    if callable(found) and not isinstance(found, type):
        try:
            inspect.signature(found).bind(None, **own)
        except TypeError as error:
            raise ArgumentError(f"{member} must take the position and these options: {error}") from None
        return replace(_function(text, functools.partial(found, **own)), name=name, code=found)
    options = {option: own.pop(option) for option in SEARCH_OPTIONS if option in own}
    start = _construct(loading.find_class(path, member), own, defaults)
    return replace(_variant(text, start, options, defaults), name=name)


def _construct(cls: type[Game], own: dict[str, Any], defaults: Defaults) -> Game:
    """With the match's game parameters, since it must have the same rules."""
    known = inspect.signature(cls).parameters
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in known.values())
    shared = {name: value for name, value in defaults.game_parameters.items() if takes_any or name in known}
    start = loading.construct(cls, shared | own)
    history.set_history(start, None)
    return start


def _variant(text: str, start: Game, own: dict[str, Any], defaults: Defaults) -> Entrant:
    contract.check_game(start)
    options = defaults.pick(SEARCH_OPTIONS, own)
    make = functools.partial(players.VariantPlayer, start, options, defaults.has_clock)
    return _searching(Entrant(text, text, make, "variant", type(start), parts=(start,)), options)


def _function(text: str, function: Callable[[Game], Any]) -> Entrant:
    make = functools.partial(players.FunctionPlayer, function)
    return Entrant(text, text, make, "function", function, parts=(function,))


def _words_of(command: str) -> list[str]:
    """On Windows a backslash is part of a path."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if os.name == "nt":
        words.escape = ""
    return list(words)


def _outside(text: str, protocol: str, rest: str, defaults: Defaults) -> Entrant:
    if re.search(r"[\0\r\n]", rest):
        raise ArgumentError("a command and its options must be on one line")
    commas = [found.start() for found in _QUOTED_OR_OPTION.finditer(rest) if found[1]]
    line, *items = (rest[start + 1 : end] for start, end in zip([-1, *commas], [*commas, None], strict=True))
    settings = {
        name.strip(): value.strip().strip("\"'") for name, _, value in (i.partition("=") for i in items)
    }
    name = settings.pop("name", text)
    own = ",".join(f"{option}={settings.pop(option)}" for option in _OUTSIDE_OPTIONS if option in settings)
    options = defaults.pick(_OUTSIDE_OPTIONS, loading.parse_parameters(own))
    line = re.sub(r"^(cmd|command)=", "", line)
    try:
        command = [line] if os.path.isfile(line) else _words_of(line)
    except ValueError as error:
        raise ArgumentError(f"cannot read the command: {str(error).lower()}") from None
    if not command:
        raise ArgumentError(f"give the engine's command, as in {protocol}:./my_engine --flag")
    command[0] = os.path.expanduser(command[0])
    settings = {option.removeprefix("option."): value for option, value in settings.items()}
    make = functools.partial(_PROTOCOLS[protocol], command, settings, options)
    return Entrant(name, text, make, protocol, files=(*command, *settings.values()))
