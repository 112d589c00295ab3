"""Sets up the bridge for one search, and judges afterwards whether what it assumed has held."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator

from outplay.core import history
from outplay.core.copying import anatomy, attributes
from outplay.core.fingerprints import Exact
from outplay.game import Game
from outplay.rules import contract, shared_state, surroundings
from outplay.rules.bridge import Bridge, Setting
from outplay.rules.careful_bridge import CarefulBridge
from outplay.rules.caution import Caution, Restart
from outplay.rules.constants import Constants
from outplay.rules.orders import WATCH

REHEARSED_PLIES = 4
REHEARSAL_SECONDS = 0.02
PASSES_UNCHECKED = 64
_PLAIN = (list, tuple)


class Crossing:
    def __init__(self, game: Game, caution: Caution) -> None:
        self._game, self._caution = game, caution
        self._surroundings = around = surroundings.of(type(game))
        parts = list(anatomy.parts(game))
        if held := [part for part in parts if type(part) not in _PLAIN and part is not game]:
            around.cover(held)
        if around.variables and (overlap := around.variables.keys() & map(id, parts)):
            shared_state.check_overlap(game, {part: around.variables[part] for part in overlap})
        habits = around.habits
        self.constants = Constants(game, not caution.copies_constants, habits.may_read)
        self._uncopied = [
            name
            for name, value in (attributes(game) if self.constants.uncopied else {}).items()
            if habits.may_read(name)
            and not self.constants.uncopied.isdisjoint(map(id, anatomy.parts(value, (id(game),))))
        ]
        has_sets = any(isinstance(part, set | frozenset) for part in held)
        has_orders = has_sets or any(isinstance(part, dict) for part in held)
        by_address = around.has_objects_hashed_by_address and (has_sets or habits.lists_from_new_sets)
        may_vary = by_address or (has_orders and habits.removes_while_listing)
        self._setting = Setting(caution, self.constants, habits, may_vary)
        if has_orders or may_vary or habits.may_shuffle:
            self._rehearse()
        self.bridge = self._new_bridge()
        self._restarts, self._passes = caution.restarts, 0

    def _new_bridge(self) -> Bridge:
        caution, setting = self._caution, self._setting
        is_careful = caution.watched - caution.ordered or caution.sorts_moves or self.constants.can_change
        kind = CarefulBridge if is_careful or setting.habits.may_shuffle or setting.may_vary else Bridge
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

    @contextlib.contextmanager
    def aside(self) -> Iterator[None]:
        """While the kernel waits for its host, whose reading of positions is not the rules'."""
        watch, reading = WATCH.set(None), history.ON_READING.set(None)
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

    def note_pass(self) -> None:
        """Values that drift can keep a search going for ever."""
        self._passes += 1
        if self._passes >= PASSES_UNCHECKED and self._passes.bit_count() == 1:
            self._check_surroundings()

    def _check_surroundings(self) -> None:
        shared_state.check_changes(self._game, self._surroundings, self.bridge.first_payoffs)
        if self._uncopied:
            shared_state.check_uncopied(self._game, self._uncopied, self.bridge.first_payoffs)
