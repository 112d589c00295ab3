"""Finds again, under today's rules, the position that a model's sample games began from.

A search can be given any position, and a model's file holds no code. So the start is made anew by the game's
constructor, or else from its attributes if they could be written down.
"""

from __future__ import annotations

import ast
import contextlib
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from outplay.core import history
from outplay.core.copying import attributes, duplicate
from outplay.core.fingerprints import SCALARS, position_fingerprint
from outplay.game import RESTART, Game
from outplay.models import identity

LONGEST_TEXT = 1 << 16
TRIES = 4


@dataclass(frozen=True)
class Start:
    arguments: str | None
    """The constructor's, as a literal. None if it does not always make one position."""
    state: str | None
    """Every attribute, as a literal, if they all can be."""
    changing: list[str]
    """The attributes that are part of a position. The others are the rules' settings."""

    @staticmethod
    def of(game: Game, changing: set[str], fits: Callable[[Game], bool]) -> tuple[Start, Game]:
        """For a game like this one, with the position that it gives."""
        given = identity.arguments_of(game)
        for arguments in ({n: value for n, value in given.items() if n not in changing}, given):
            start = Start(_literal(arguments), None, sorted(changing))
            with contextlib.suppress(Exception):  # whatever its `__init__` makes of them
                first, *others = (start._constructed(game) for _ in range(TRIES))
                is_steady = all(
                    position_fingerprint(other) == position_fingerprint(first) for other in others
                )
                if is_steady and fits(first):
                    return Start(start.arguments, _literal(attributes(first)), start.changing), first
        return Start(None, _literal(attributes(game)), sorted(changing)), game

    def settings(self, game: Game) -> dict[str, Any]:
        """Those that nothing can have changed in place."""
        own = attributes(game).items()
        return {name: value for name, value in own if name not in self.changing and _is_frozen(value)}

    def candidates(self, game: Game) -> Iterator[Game]:
        """Positions under this game's rules, of which one should be the start."""
        for make in (self._constructed, self._rewritten):
            try:
                made = make(game)
            except Exception:  # it was not recorded that way, or the class has changed too much
                continue
            yield made

    def _constructed(self, game: Game) -> Game:
        arguments, luck = ast.literal_eval(self.arguments or ""), random.getstate()
        made: Game = getattr(game, RESTART)() if hasattr(game, RESTART) else type(game)(**arguments)
        if random.getstate() != luck:
            random.setstate(luck)  # the caller may have seeded it
            raise LookupError("it starts at random")
        return _with(made, self._fixed_settings(game))

    def _fixed_settings(self, game: Game) -> dict[str, Any]:
        assigned = identity.assigned_names(type(game))
        return {name: value for name, value in self.settings(game).items() if name not in assigned}

    def _rewritten(self, game: Game) -> Game:
        state = ast.literal_eval(self.state or "")
        if state.keys() != attributes(game).keys():
            raise LookupError("it has other attributes")
        if self.arguments is not None:  # they were not dealt at random, so they are the rules'
            state |= self._fixed_settings(game)
        return _with(duplicate(game), state)


def _with(game: Game, state: dict[str, Any]) -> Game:
    for name, value in state.items():
        object.__setattr__(game, name, value)
    history.set_history(game, None)
    return game


def _is_frozen(value: Any) -> bool:
    return type(value) in SCALARS or (type(value) is tuple and all(map(_is_frozen, value)))


def _literal(values: dict[str, Any]) -> str | None:
    with contextlib.suppress(Exception):
        if len(text := repr(values)) <= LONGEST_TEXT and _is_plain(values, set()):
            return text if ast.literal_eval(text) == values else None
    return None


def _is_plain(value: Any, seen: set[int]) -> bool:
    """Whether its text says all: a list that is held in two places would come back as two."""
    if _is_frozen(value):
        return True
    if type(value) not in (list, tuple, set, dict) or id(value) in seen:
        return False
    seen.add(id(value))
    parts = [*value, *value.values()] if type(value) is dict else value
    return all(_is_plain(part, seen) for part in parts)
