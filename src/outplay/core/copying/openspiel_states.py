"""An OpenSpiel state that can be copied, compared and pickled.

Its `history()` is not enough for that: it does not say which rules it is under, or where it was set up.
"""

from __future__ import annotations

import functools
import pickle
import uuid
from dataclasses import dataclass
from typing import Any


def _likeness(state: Any) -> tuple[Any, ...]:
    return str(state), state.current_player(), state.legal_actions(), state.history()


def _is_from_the_usual_start(state: Any) -> bool:
    replayed = state.get_game().new_initial_state()
    for action in state.history():
        if action not in replayed.legal_actions():
            return False
        replayed.apply_action(action)
    return _likeness(replayed) == _likeness(state) and replayed.serialize() == state.serialize()


@dataclass(frozen=True, eq=False)
class _Origin:
    """A state that others are reached from. Two with one token are the same."""

    state: Any
    token: str
    is_set_up: bool

    @functools.cached_property
    def _survives_pickling(self) -> bool:
        return not self.is_set_up or _likeness(pickle.loads(pickle.dumps(self.state))) == _likeness(
            self.state
        )

    def __reduce__(self) -> tuple[Any, ...]:
        if not self._survives_pickling:
            raise pickle.PicklingError(f"OpenSpiel cannot write down how {self.state.get_game()} was set up")
        return _Origin, (self.state, self.token, self.is_set_up)


class _Rules:
    """Equal only for the very same object, since all games that were read from text have one name."""

    def __init__(self, game: Any) -> None:
        self.game = game

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Rules) and self.game is other.game

    def __hash__(self) -> int:
        return id(self.game)


@functools.lru_cache(maxsize=16)
def _usual_start(rules: _Rules) -> _Origin:
    """Shared, so that a kept engine knows a position that is adapted twice."""
    return _Origin(rules.game.new_initial_state(), uuid.uuid4().hex, is_set_up=False)


class Cloned:
    """Copies a state with its own `clone`, which is far quicker than pickling it."""

    def __init__(self, inner: Any, origin: _Origin) -> None:
        self.inner, self._origin = inner, origin

    @staticmethod
    def of(state: Any) -> Cloned:
        if _is_from_the_usual_start(state):
            origin = _usual_start(_Rules(state.get_game()))
        else:
            origin = _Origin(state.clone(), uuid.uuid4().hex, is_set_up=True)
        return Cloned(state.clone(), origin)

    def __deepcopy__(self, memo: object) -> Cloned:
        return Cloned(self.inner.clone(), self._origin)

    def __reduce__(self) -> tuple[Any, ...]:
        return _reached, (self._origin, self.inner.history()[len(self._origin.state.history()) :])


def _reached(origin: _Origin, actions: list[int]) -> Cloned:
    state = origin.state.clone()
    for action in actions:
        state.apply_action(action)
    return Cloned(state, origin)
