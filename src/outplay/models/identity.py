"""Which game, and which size of it, a model is for."""

from __future__ import annotations

import inspect
from dataclasses import dataclass
from typing import Any

from outplay.compiler.types.describe import is_array
from outplay.core import bytecode, notation
from outplay.core.copying import attributes, is_plain_class
from outplay.core.history import unrecorded
from outplay.errors import ModelError
from outplay.game import CHANCE, Game
from outplay.rules import board_hints, contract

DEEPEST = 8


@dataclass(frozen=True)
class Identity:
    name: str
    players: int
    parameters: dict[str, str]
    """The arguments of `__init__` that the game keeps, under their own names and unchanged."""
    extents: dict[str, list[int] | None]
    """Each attribute that gives features, and each constant table, with its lengths if those are fixed."""
    planes: list[int] | None

    def check(self, game: Game) -> None:
        if difference := self.difference(game):
            raise ModelError(f"the model is for another game or size: {difference}")

    def difference(self, game: Game) -> str:
        if type(game).__name__ != self.name:
            return f"it was trained on {self.name}, not {type(game).__name__}"
        if game.players != self.players:
            return f"it was trained with {self.players} players, not {game.players}"
        own = parameters_of(game)
        for name, text in self.parameters.items():
            if name in own and own[name] != text:
                return f"it was trained with {name}={text}, not {name}={own[name]}"
        for name, lengths in self.extents.items():
            if not hasattr(game, name):
                return f"it was trained on a {self.name} that has the attribute {name}, and this one has none"
            if lengths is not None and (found := extents_of(getattr(game, name))) != lengths:
                return f"it was trained with {name} of size {_by(lengths)}, not {_by(found)}"
        return "" if self.planes is None else self._other_planes(game, self.planes)

    def _other_planes(self, game: Game, planes: list[int]) -> str:
        if not contract.overrides(game, "hint_planes"):
            return f"it was trained on a {self.name} that has hint_planes, and this one has none"
        if game.player == CHANCE or not notation.legal_moves(game):
            return ""
        found = list(board_hints.planes(game).shape)
        return "" if found == planes else f"it was trained on planes of {_by(planes)}, not {_by(found)}"


def _by(lengths: list[int]) -> str:
    return "x".join(map(str, lengths)) or "none"


def arguments_of(game: Game) -> dict[str, Any]:
    """The attributes that are named after an argument of `__init__`, and are simple enough to be one."""
    code = getattr(inspect.unwrap(type(game).__init__), "__code__", None)
    names = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount] if code else ()
    own = attributes(game)
    return {name: own[name] for name in names if name in own and _is_simple(own[name])}


def parameters_of(game: Game) -> dict[str, str]:
    return {name: _as_text(value) for name, value in arguments_of(game).items()}


def _is_simple(value: Any) -> bool:
    if type(value) in (list, tuple):
        return len(value) <= 64 and all(map(_is_simple, value))
    return type(value) in (int, float, bool, type(None)) or (type(value) is str and len(value) <= 256)


def _as_text(value: Any) -> str:
    if type(value) in (list, tuple):
        return f"({', '.join(map(_as_text, value))})"
    return repr(int(value) if type(value) is float and value.is_integer() else value)


def extents_of(value: Any, nesting: int = 0) -> list[int]:
    """The lengths of nested sequences. A helper object has those of its first attribute that has any."""
    if is_array(value):
        return list(value.shape)
    if isinstance(value, str) or nesting == DEEPEST:
        return [len(value)] if isinstance(value, str) and not nesting else []
    if isinstance(value, list | tuple):
        return [len(value), *(extents_of(value[0], nesting + 1) if value else ())]
    held = sorted(attributes(value).items()) if is_plain_class(type(value)) else []
    return next(filter(None, (extents_of(part, nesting + 1) for _, part in held)), [])


def assigned_names(cls: type) -> set[str]:
    """The attributes that a method other than the constructor sets. Random games can miss a rare change."""
    members = (item for base in cls.__mro__ for item in vars(base).items())
    methods = (unrecorded(member) for name, member in members if name not in ("__init__", "__post_init__"))
    return bytecode.attributes_set_by(each.__code__ for each in methods if inspect.isfunction(each))
