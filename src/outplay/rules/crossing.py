"""Sets up the bridge for one search, and judges afterwards whether what it assumed has held."""

from __future__ import annotations

import contextlib
import math
import random
import time
from collections.abc import Iterator
from typing import Any

from outplay import contract, history, move_objects, notation
from outplay.copying import anatomy, attributes, duplicate
from outplay.errors import GameError
from outplay.fingerprints import Exact, value_fingerprint
from outplay.game import Game
from outplay.rules import surroundings
from outplay.rules.bridge import Bridge, Setting
from outplay.rules.careful_bridge import CarefulBridge
from outplay.rules.caution import Caution, Restart
from outplay.rules.constants import Constants
from outplay.rules.orders import WATCH

REHEARSED_PLIES = 4
REHEARSAL_SECONDS = 0.02
PLAYOUT_MOVES = 200
PLAYOUT_SECONDS = 0.02
RUNS_UNCHECKED = 64
_PLAIN = (list, tuple)


class Crossing:
    def __init__(self, game: Game, caution: Caution) -> None:
        self._game, self._caution = game, caution
        self._surroundings = around = surroundings.of(type(game))
        self.constants = Constants(game, shares=not caution.copies_constants)
        held = [
            part
            for value in attributes(game).values()
            if type(value) not in anatomy.SCALARS
            for part in anatomy.parts(value, (id(game),))
            if type(part) not in _PLAIN
        ]
        if held:
            around.cover(held)
        has_sets = any(isinstance(part, set | frozenset) for part in held)
        by_address = around.has_objects_hashed_by_address and (has_sets or around.lists_from_new_sets)
        has_orders = has_sets or any(isinstance(part, dict) for part in held)
        may_vary = by_address or (has_orders and around.removes_while_listing)
        self._setting = Setting(
            caution, self.constants, around.may_shuffle, may_vary, not around.compares_types
        )
        if has_orders or may_vary or around.may_shuffle:
            self._rehearse()
        self.bridge = self._new_bridge()
        self._restarts, self._runs = caution.restarts, 0

    def _new_bridge(self) -> Bridge:
        caution, setting = self._caution, self._setting
        is_careful = caution.watched - caution.ordered or caution.sorts_moves
        kind = CarefulBridge if is_careful or setting.may_shuffle or setting.may_vary else Bridge
        return kind(self.constants.root, setting)

    def _rehearse(self) -> None:
        """Most of the caution that a game needs shows in its first few moves, before any node is counted."""
        deadline = time.perf_counter() + REHEARSAL_SECONDS
        while time.perf_counter() < deadline:
            bridge = self.bridge = self._new_bridge()
            with contextlib.suppress(Restart), self.watching():
                with contextlib.suppress(Exception):  # the search reports it, if it comes this way
                    for ply in range(REHEARSED_PLIES):
                        if time.perf_counter() > deadline or not (count := bridge.generate(ply, 0)):
                            break
                        bridge.play(ply, count // 2)
                        bridge.key(ply + 1)
                return

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        """While the bridge runs the rules."""
        watch, reading = WATCH.set(self.bridge.watch), history.ON_READING.set(self._note_history_read)
        try:
            yield
        finally:
            WATCH.reset(watch)
            history.ON_READING.reset(reading)

    def _note_history_read(self) -> None:
        if not self._caution.keys_history and self.bridge.has_whole_keys:
            self._caution.keys_history = True
            self._caution.restart()

    def identity(self, keyed: bool) -> object:
        game, caution = self._game, self._caution
        # A key hint leaves out the constants, and here nothing says which attributes those are.
        keyed = keyed and contract.overrides(game, "hint_key")
        start = Exact(unordered=(set, frozenset)).of_position(game) if keyed else self.constants.identity()
        return self._surroundings, start, caution.sorts_moves, caution.keys_history

    def has_held(self) -> bool:
        """False if the search must be done again. Raises `GameError` if it cannot be done at all."""
        if self.constants.changed():
            self._caution.copies_constants = True
            return False
        self._check_surroundings()
        return self._caution.restarts == self._restarts  # the rules may have caught a restart

    def note_run(self) -> None:
        """Values that drift can keep a driver asking for ever."""
        self._runs += 1
        if self._runs >= RUNS_UNCHECKED and self._runs.bit_count() == 1:
            self._check_surroundings()

    def _check_surroundings(self) -> None:
        if (changed := self._surroundings.changed()) and not self._answers_as_before():
            names = ", ".join(reading.label for reading in changed)
            self._surroundings.restore_members()
            surroundings.forget(type(self._game))
            raise GameError(
                f"the rules of {type(self._game).__name__} change {names}, "
                "which all positions share; keep the whole position in attributes made by __init__"
            ) from None

    def _answers_as_before(self) -> bool:
        """A cache, a count of calls or a scratch list changes no answer."""
        bridge = self.bridge
        try:
            moves = notation.legal_moves(duplicate(self._game))
            return (
                (bridge.first_moves is None or _marks(bridge.first_moves) == _marks(moves))
                and all(
                    math.isclose(contract.payoff(end, p), value) for end, p, value in bridge.first_payoffs
                )
                and all(one == other for one, other in zip(self._playout(), self._playout(), strict=False))
            )
        except Exception:
            return False

    def _playout(self) -> list[Any]:
        position, dice, seen = duplicate(self._game), random.Random(0), list[Any]()
        deadline = time.perf_counter() + PLAYOUT_SECONDS
        try:
            while len(seen) < PLAYOUT_MOVES and time.perf_counter() < deadline:
                if not (moves := move_objects.in_fixed_order(notation.legal_moves(position), position)):
                    return [*seen, [float(f"{position.payoff(p):.9g}") for p in range(position.players)]]
                seen.append((position.player, _marks(moves)))
                position.play(dice.choice(moves))
        except Exception as error:
            seen.append(type(error))
        return seen


def _marks(moves: list[Any]) -> list[bytes]:
    return sorted(map(value_fingerprint, moves))
