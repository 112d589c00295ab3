"""The bridge for a game that needs its shortcuts tested as it goes, above all those about order."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable
from typing import Any

from outplay.core import luck, move_objects
from outplay.core.copying import anatomy
from outplay.core.fingerprints import position_fingerprint, value_fingerprint
from outplay.game import Game
from outplay.rules import hints
from outplay.rules.bridge import Bridge, Setting
from outplay.rules.orders import Unwatcher, Watch, Watcher
from outplay.rules.walk import HINTS

THOROUGH_CALLS = 256
"""After this many, orders other than the reverse are tried only now and then."""
BYTES_CHECKED_A_PLAY = 200
ROTATED_ONE_IN = 7
FIRST_LISTINGS = 32
SHORT_LIST = 4
TWINS_OF_A_SHORT_LIST = 16
"""Shuffling two moves leaves them as they were one time in two."""


def _is_close(one: float, other: float) -> bool:
    """Adding floats in another order rounds them differently."""
    return math.isclose(one, other, rel_tol=1e-12, abs_tol=1e-12)


def _are_close(one: Any, other: Any) -> bool:
    return all(map(_is_close, one, other)) if isinstance(one, tuple) else _is_close(one, other)


def _in_any_order(question: Callable[..., Any]) -> Any:
    def ask(self: CarefulBridge, *arguments: int) -> Any:
        answer = question(self, *arguments)
        if self.watch.read:
            self._try_other_orders(lambda: _are_close(answer, question(self, *arguments)))
        return answer

    return ask


def _in_any_order_if_it_decides(question: Callable[..., Any]) -> Any:
    """For a question whose second argument is the number of a hint."""
    deciding = {hint.name for hint in hints.TABLE if hint.decides}
    ways = [_in_any_order(question) if name in deciding else question for name in HINTS]
    return lambda self, *arguments: ways[arguments[1]](self, *arguments)


class CarefulBridge(Bridge):
    watch: Watch

    def __init__(self, root: Game, setting: Setting) -> None:
        super().__init__(root, setting)
        self.watch, self._tests, self._listings = Watch(setting.caution), 0, 0
        self._is_playing_out = False
        """Whether the position was reached in place and has no key, so that it stands for no other."""
        self._unchecked = 0
        self._lists_met: set[frozenset[bytes]] = set()
        self._watched = setting.caution.watched - setting.caution.ordered
        self._may_be_plain &= not self._watched
        self._positions[0] = self._listed = self._root = self._watching(root)

    def _watching(self, game: Game) -> Game:
        return Watcher(game, self._watched, self._shared).whole(game) if self._watched else game

    def _try_other_orders(self, gives_the_same: Callable[[], bool]) -> None:
        """For a call that went through something watched."""
        watch = self.watch
        if self._is_playing_out:
            watch.forget()
            return
        self._tests += 1
        is_thorough = self._tests < THOROUGH_CALLS or self._tests % ROTATED_ONE_IN == 0
        others = (2, 3, 4, 5, 5 + self._tests) if watch.is_doubtful else (1 + self._tests,)
        try:
            for watch.twist in (1, *others) if is_thorough else (1,):
                with contextlib.suppress(Exception):
                    if gives_the_same():
                        continue
                watch.depends_on(watch.read)
        finally:
            watch.forget()

    def _list(self, game: Game, source: int) -> list[Any]:
        watch = self.watch
        watch.lists_moves = True
        moves = Bridge._list(self, game, source)
        may_differ = watch.made_a_set  # Python fills a set in another way from a subclass of dict
        if watch.read:
            self._try_other_orders(lambda: self._are_same_moves(moves, Bridge._list(self, game, source)))
        watch.lists_moves = False
        if self._caution.sorts_moves:
            return move_objects.in_fixed_order(moves, game)
        self._listings += 1
        is_sampled = self._listings < FIRST_LISTINGS or self._listings % FIRST_LISTINGS == 0
        if len(moves) > 1 and (
            may_differ or self._setting.habits.may_shuffle or (self._setting.may_vary and is_sampled)
        ):
            self._compare_with_twins(game, source, moves)
        return moves

    def _are_same_moves(self, moves: list[Any], others: list[Any]) -> bool:
        if self._caution.sorts_moves and anatomy.are_flat(moves):
            return len(moves) == len(others) and set(moves) == set(others)
        marks, other_marks = (list(map(value_fingerprint, each)) for each in (moves, others))
        if (
            self.watch.read_a_set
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
        may_vary = self._setting.habits.may_shuffle or self._setting.may_vary
        is_new = may_vary and len(moves) <= SHORT_LIST and frozenset(marks) not in self._lists_met
        self._lists_met.update([frozenset(marks)] * is_new)
        twins = [Unwatcher(self._shared).whole(game) for _ in range(TWINS_OF_A_SHORT_LIST if is_new else 1)]
        lists = [Bridge._list(self, twin, source) for twin in twins]
        for twin, listed in zip(twins, lists, strict=True):
            if list(map(value_fingerprint, listed)) != marks or (
                _has_ties(marks)
                and move_objects.in_context(listed, twin) != move_objects.in_context(moves, game)
            ):
                self._sort_moves()

    def play(self, ply: int, move: int) -> int:
        player = Bridge.play(self, ply, move)
        self._count_play()
        if self.watch.read and not ((own := luck.of(self._root)) and own.searched and own.searched.has_drawn):
            first = position_fingerprint(made := self._positions[ply + 1])

            def gives_the_same() -> bool:
                Bridge.play(self, ply, move)
                return position_fingerprint(self._positions[ply + 1]) == first

            self._try_other_orders(gives_the_same)
            self._positions[ply + 1] = made
        self.watch.forget()
        if self._caution.rewatches:
            self._positions[ply + 1] = self._watching(self._positions[ply + 1])
        return player

    def _count_play(self) -> None:
        """A change to a constant might be undone again before the search ends."""
        self._unchecked += BYTES_CHECKED_A_PLAY
        if self._unchecked > self._setting.constants.size > 0:
            self._unchecked = 0
            if self._setting.constants.changed():
                self._caution.copies_constants = True
                self._caution.restart()

    def whole_key(self, ply: int) -> int:
        self._is_playing_out = False
        return Bridge.whole_key(self, ply)

    def advance(self, ply: int, move: int) -> int:
        player = super().advance(ply, move)
        self._count_play()
        self._is_playing_out = True
        if self._caution.rewatches:
            self._positions[ply] = self._watching(self._positions[ply])
        return player

    payoff = _in_any_order(Bridge.payoff)
    evaluate = _in_any_order(Bridge.evaluate)
    number = _in_any_order_if_it_decides(Bridge.number)
    rate = _in_any_order_if_it_decides(Bridge.rate)
    holds = _in_any_order_if_it_decides(Bridge.holds)
    _bounds_of = _in_any_order(Bridge._bounds_of)


def _has_ties(marks: list[bytes]) -> bool:
    return len(set(marks)) < len(marks)
