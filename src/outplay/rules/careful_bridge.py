"""The bridge for a game whose dicts and sets, or whose luck, could put things in more than one order."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

from outplay import move_objects
from outplay.copying import duplicate
from outplay.fingerprints import position_fingerprint, value_fingerprint
from outplay.game import Game
from outplay.rules.bridge import Bridge, Setting, player_number
from outplay.rules.orders import WATCH, Watch, Watcher

THOROUGH_CALLS = 256
"""After this many, a second order is tried only now and then."""
FIRST_LISTINGS = 32
SHORT_LIST = 4
TWINS_OF_A_SHORT_LIST = 16
"""Shuffling two moves leaves them as they were one time in two."""


def _is_close(one: float, other: float) -> bool:
    """Adding floats in another order rounds them differently."""
    return math.isclose(one, other, rel_tol=1e-12, abs_tol=1e-12)


def _in_any_order(question: Callable[..., float]) -> Callable[..., float]:
    def ask(self: CarefulBridge, *arguments: int) -> float:
        answer: float = self._tested(functools.partial(question, self, *arguments), _is_close)
        return answer

    return ask


class CarefulBridge(Bridge):
    def __init__(self, root: Game, setting: Setting) -> None:
        self._watch, self._tests, self._listings = Watch(setting.caution), 0, 0
        self._lists_met: set[frozenset[bytes]] = set()
        self._watched = setting.caution.watched - setting.caution.ordered
        super().__init__(root, setting)
        self._positions[0] = self._listed = self._root = self._watching(root)

    def _watching(self, game: Game) -> Game:
        return Watcher(game, self._watched, self._shared).whole(game) if self._watched else game

    def _tested(self, call: Callable[[], Any], is_same: Callable[[Any, Any], bool]) -> Any:
        """What the call gives. If it goes through anything watched, another order must give the same."""
        watch = self._watch
        watch.read.clear()
        watch.read_a_set, token = False, WATCH.set(watch)
        try:
            answer = call()
            if watch.read:
                self._tests += 1
                for watch.twist in (1, 1 + self._tests)[
                    : 1 + (self._tests < THOROUGH_CALLS or self._tests % 7 == 0)
                ]:
                    try:
                        holds = is_same(answer, call())
                    except Exception:
                        holds = False
                    if not holds:
                        watch.depends_on(watch.read)
            return answer
        finally:
            watch.twist = 0
            WATCH.reset(token)

    def _list(self, game: Game, source: int) -> list[Any]:
        listing = functools.partial(self._as_given, game, source)
        self._watch.lists_moves = True
        try:
            moves: list[Any] = self._tested(listing, self._are_same_moves) if self._watched else listing()
        finally:
            self._watch.lists_moves = False
        if self._caution.sorts_moves:
            return move_objects.in_fixed_order(moves, game)
        self._listings += 1
        is_sampled = self._listings < FIRST_LISTINGS or self._listings % FIRST_LISTINGS == 0
        if len(moves) > 1 and (self._setting.may_shuffle or (self._setting.may_vary and is_sampled)):
            self._compare_with_twins(game, source, moves)
        return moves

    def _are_same_moves(self, moves: list[Any], others: list[Any]) -> bool:
        if all(map(move_objects.is_value, moves)) and self._caution.sorts_moves:
            return len(moves) == len(others) and set(moves) == set(others)
        marks, other_marks = (list(map(value_fingerprint, each)) for each in (moves, others))
        if (
            self._watch.read_a_set
            and not self._caution.sorts_moves
            and (marks != other_marks or _has_ties(marks))
        ):
            self._sort_moves()
        return sorted(marks) == sorted(other_marks)

    def _sort_moves(self) -> None:
        self._caution.sorts_moves = True
        self._caution.restart()

    def _compare_with_twins(self, game: Game, source: int, moves: list[Any]) -> None:
        """The twins are all kept until the end, so that each has its objects at other addresses."""
        marks = list(map(value_fingerprint, moves))
        is_new = len(moves) <= SHORT_LIST and frozenset(marks) not in self._lists_met
        self._lists_met.update([frozenset(marks)] * is_new)
        twins = [duplicate(game, self._shared) for _ in range(TWINS_OF_A_SHORT_LIST if is_new else 1)]
        for twin, listed in [(twin, self._as_given(twin, source)) for twin in twins]:
            if list(map(value_fingerprint, listed)) != marks or (
                _has_ties(marks)
                and move_objects.in_context(listed, twin) != move_objects.in_context(moves, game)
            ):
                self._sort_moves()

    def play(self, ply: int, move: int) -> int:
        if not self._watched:
            return super().play(ply, move)

        def child() -> Game:
            Bridge.play(self, ply, move)
            return self._positions[ply + 1]

        made = self._tested(
            child, lambda one, other: position_fingerprint(one) == position_fingerprint(other)
        )
        self._positions[ply + 1] = self._watching(made) if self._caution.rewatches else made
        return player_number(made)

    def advance(self, ply: int, move: int) -> int:
        player = super().advance(ply, move)
        if self._caution.rewatches:
            self._positions[ply] = self._watching(self._positions[ply])
        return player

    payoff = _in_any_order(Bridge.payoff)
    evaluate = _in_any_order(Bridge.evaluate)
    probability = _in_any_order(Bridge.probability)
    undrawn_plies = _in_any_order(Bridge.undrawn_plies)
    is_drawn = _in_any_order(Bridge.is_drawn)  # type: ignore[assignment]
    is_threatened = _in_any_order(Bridge.is_threatened)  # type: ignore[assignment]

    def _bounds_of(self, ply: int, player: int) -> tuple[float, float]:
        bounds: tuple[float, float] = self._tested(
            functools.partial(Bridge._bounds_of, self, ply, player),
            lambda one, other: all(map(_is_close, one, other)),
        )
        return bounds


def _has_ties(marks: list[bytes]) -> bool:
    return len(set(marks)) < len(marks)
