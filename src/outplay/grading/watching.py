"""The game that a graded function is given. It notes which positions are opened, in any copy of it."""

from __future__ import annotations

import copy
import functools
from typing import Any

from outplay.core import notation
from outplay.core.copying import duplicate
from outplay.core.move_objects import place_among
from outplay.game import Game

Path = tuple[int, ...]
"""The place of each move from the root."""


class Spot:
    """A position, which works out each of those after it only once."""

    def __init__(self, game: Game, path: Path = ()) -> None:
        self.game, self.path = game, path
        self._children: dict[int, Spot] = {}

    @functools.cached_property
    def moves(self) -> list[Any]:
        return notation.legal_moves(self.game)

    def after(self, place: int) -> Spot:
        if place not in self._children:
            self._children[place] = Spot(notation.after(self.game, self.moves[place]), (*self.path, place))
        return self._children[place]

    def words_of(self, path: Path) -> list[str]:
        return (
            [self.game.format_move(self.moves[path[0]]), *self.after(path[0]).words_of(path[1:])]
            if path
            else []
        )


class Runaway(BaseException):
    """Outside `Exception`, so that the function does not swallow it."""


class Watch:
    def __init__(self, most_plays: int) -> None:
        self.plays_left, self.has_asked_odds = most_plays, False
        self.looks: list[tuple[Path, bool]] = []
        """Each with whether it was only for an estimate, as when moves are ordered."""


class Watched:
    """Whatever it lacks is the game's own."""

    __slots__ = ("__dict__", "_outplay_own", "_outplay_spot", "_outplay_watch")

    def __init__(self, spot: Spot, watch: Watch) -> None:
        self._outplay_spot, self._outplay_watch = spot, watch
        self._outplay_own: Game | None = None

    def _outplay_look(self, is_glance: bool = False) -> Spot:
        self._outplay_watch.looks.append((self._outplay_spot.path, is_glance))
        return self._outplay_spot

    def moves(self) -> list[Any]:
        return list(self._outplay_look().moves)

    def payoff(self, player: int) -> float:
        return self._outplay_look().game.payoff(player)

    def evaluate(self, player: int) -> float:
        return self._outplay_look(is_glance=True).game.evaluate(player)

    def probability(self, move: Any) -> float:
        self._outplay_watch.has_asked_odds = True
        return self._outplay_spot.game.probability(move)

    def play(self, move: Any) -> None:
        spot, watch = self._outplay_spot, self._outplay_watch
        if (place := place_among(move, spot.moves)) is None:
            raise notation.illegal_move(spot.game, notation.plain_text(move))
        watch.plays_left -= 1
        if watch.plays_left < 0:
            raise Runaway
        self._outplay_spot, self._outplay_own = spot.after(place), None

    def hint_key(self) -> Any:
        """A table that the function keeps between calls must not take one tree's node for another's."""
        return self._outplay_watch, self._outplay_spot.game.hint_key()

    def __getattr__(self, name: str) -> Any:
        if isinstance(value := getattr(self._outplay_spot.game, name), int | float | str | None):
            return value
        self._outplay_own = self._outplay_own or duplicate(self._outplay_spot.game)  # it may be changed
        return getattr(self._outplay_own, name)

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Watched:
        other = Watched(self._outplay_spot, self._outplay_watch)
        if vars(self):
            vars(other).update(copy.deepcopy(vars(self), memo))
        return other

    def __copy__(self) -> Watched:
        raise TypeError("a shallow copy would share the board with its original; use copy.deepcopy")

    def __str__(self) -> str:
        return str(self._outplay_spot.game)

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        """For `isinstance`."""
        return type(self._outplay_spot.game)
