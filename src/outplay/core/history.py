"""The moves played on a game object, kept beside its position for the default notation."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any

SLOT = "_outplay_history"
LUCK = "_outplay_luck"
"""A slot for the game's `Luck`, or for False if it is known not to draw."""
ARGUMENTS = "_outplay_arguments"
"""A slot for those of its constructor, in a game that was loaded or has hidden information."""
ON_READING: ContextVar[Callable[[], None] | None] = ContextVar("on_reading", default=None)
"""Set while a search runs the rules, since to rules that read it the history is part of the position."""


class History:
    """An immutable linked list, so that playing a move and copying a game stay cheap."""

    __slots__ = ("before", "earlier", "move", "start")

    def __init__(self, earlier: History | None, move: Any, start: Any = None, before: Any = None) -> None:
        self.earlier = earlier
        self.move = move
        self.start: Any = start if earlier is None else earlier.start
        """The position before the first move, if how a move is written may depend on the position."""
        self.before = before
        """The position before this move, without its history, in a game of hidden information."""

    def __deepcopy__(self, memo: object) -> History:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickled flat: a long chain would exhaust the recursion limit.
        return _chain, (unchained(self), self.start, positions_before(self))


def _chain(moves: Iterable[Any], start: Any, positions: Iterable[Any] = ()) -> History | None:
    history = None
    for move, before in itertools.zip_longest(moves, positions):
        history = History(history, move, start, before)
    return history


def positions_before(history: History | None) -> list[Any]:
    """One for each move, or none if they were not kept."""
    positions = []
    while history is not None:
        if history.before is None:
            return []
        positions.append(history.before)
        history = history.earlier
    return positions[::-1]


def unchained(history: History | None) -> list[Any]:
    moves = []
    while history is not None:
        moves.append(history.move)
        history = history.earlier
    return moves[::-1]


def history_of(game: object) -> History | None:
    try:
        history: History | None = object.__getattribute__(game, SLOT)
    except AttributeError:
        return None
    return history


def set_history(game: object, history: History | None) -> None:
    object.__setattr__(game, SLOT, history)


def moves_played(game: object) -> list[Any]:
    if (notify := ON_READING.get()) is not None:
        notify()
    return unchained(history_of(game))


def recording(
    play: Callable[..., Any], keep_start: Callable[[Any], Any], keep_position: Callable[[Any], Any]
) -> Callable[..., Any]:
    """Wrap a game's `play` so that it notes each move."""

    @functools.wraps(play)
    def play_and_record(self: object, *args: Any, **kwargs: Any) -> Any:
        # Read first and write last, so that when `play` calls `play` only the outer move is noted.
        earlier = history_of(self)
        start = keep_start(self) if earlier is None else None
        before, luck = keep_position(self), getattr(self, LUCK, None)
        answer = luck.deal(self, play, self, *args, **kwargs) if luck else play(self, *args, **kwargs)
        move = args[0] if args else next(iter(kwargs.values()), None)
        object.__setattr__(self, SLOT, History(earlier, move, start, before))
        return answer

    return play_and_record


def recording_arguments(constructor: Callable[..., None], copy: Callable[[Any], Any]) -> Callable[..., None]:
    @functools.wraps(constructor)
    def make_and_record(self: object, *args: Any, **kwargs: Any) -> None:
        given = copy((args, kwargs))
        constructor(self, *args, **kwargs)
        object.__setattr__(self, ARGUMENTS, given)

    return make_and_record


def keeps_past(game: object) -> bool:
    """Whether it has a `hint_view` of its own."""
    return sum("hint_view" in vars(base) for base in type(game).__mro__) > 1


_RECORDERS = recording(id, id, id).__code__, recording_arguments(print, id).__code__


def unrecorded(function: Any) -> Any:
    """The function as its author wrote it."""
    return function.__wrapped__ if getattr(function, "__code__", None) in _RECORDERS else function
