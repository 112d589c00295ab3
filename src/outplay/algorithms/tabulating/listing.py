"""Drives the kernel that lists and scores the positions: its files, its memory and its columns."""

from __future__ import annotations

import contextlib
import ctypes
import math
import random
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from outplay.algorithms.common.budget import NEVER, WHOLE
from outplay.algorithms.common.lookup import FURTHEST, PLY_BITS, Book
from outplay.algorithms.hosting.job import Job
from outplay.algorithms.hosting.stakes import Stakes
from outplay.algorithms.tabulating import kernel
from outplay.algorithms.tabulating.kernel import MOST_SHORT, Misfit, Reordered, TabulateSearch, TooWide
from outplay.algorithms.tabulating.naming import Naming
from outplay.algorithms.tabulating.parcels import KERNEL, PLACE_SIZE, PLACES, Order, Parcel, Room
from outplay.algorithms.tabulating.workings import Workings
from outplay.compiler.types.structs import point
from outplay.core import notation
from outplay.core.copying import duplicate
from outplay.errors import GameError, LimitError
from outplay.game import Game
from outplay.rules import contract, playouts

MOST_POSITIONS = 1_000_000_000
FIRST_ROOM, GROWTH, FULLEST = 1 << 14, 1.6, 0.7
DESCRIBED_AT_ONCE, WORDS_AT_ONCE = 1 << 10, 1 << 14
ERRAND_NODES, BRIDGED_ERRAND_NODES = 1 << 18, 1 << 9
FAULT_BYTES = 1 << 20
"""What one position may bring into memory, at most, if the index and the names are not all there."""
SURVEY_GAMES, SURVEY_PLIES, SURVEY_SECONDS = 200, 100, 0.15
REPORT_SECONDS, SAVING_SECONDS = 0.5, 20


class Stage(NamedTuple):
    """How far a table has got."""

    positions: int
    expanded: int
    """Those whose moves have been tried."""
    sweeps: int
    seconds: float


class Listing:
    def __init__(
        self,
        workings: Workings,
        naming: Naming,
        about: dict[str, Any],
        budget: float,
        report: Callable[[Stage], object],
    ) -> None:
        self._workings, self._about, self._budget, self._report = workings, about, budget, report
        self.naming, self.payoffs = naming, list[float]()
        """Player 0's, by their numbers."""
        self.ignores_drawn: bool = about["ignores_drawn"]
        self._book, self._sweeps = Book(ignores_drawn=self.ignores_drawn), 0
        self._next_report, self._next_saving = 0.0, 1.0

    def run(self, job: Job, share: Callable[[Listing], None] | None) -> None:
        try:
            job.run("retrograde", KERNEL, lambda search: self._drive(job, search, share))
        except TooWide:
            raise LimitError(f"a position in a table can have up to {MOST_SHORT:,} moves") from None

    def _drive(self, job: Job, search: TabulateSearch, share: Callable[[Listing], None] | None) -> None:
        self.job, self.search = job, search
        point(search, "book", ctypes.addressof(self._book))
        if not self._resumes():
            self._begin()
        try:
            try:
                if share is not None:
                    share(self)
                self.expand_until(NEVER)
            except Reordered:
                self._begin()
                self.expand_until(NEVER)
            self._save()
            self._score()
        except BaseException:
            with contextlib.suppress(Exception):
                self._save()
            raise

    def _begin(self) -> None:
        self._workings.clear()
        search, self.payoffs = self.search, []
        search.count, search.checks_names, search.checks_steps = 1, False, False
        search.edge_count = search.expanded = search.named = 0
        self._widen(self.job.game)

    def _resumes(self) -> bool:
        state, search, files = self._workings.state(), self.search, self._workings
        if not isinstance(state, dict) or state.get("about") != self._about:
            return False
        self.naming, self.payoffs = Naming(*state["naming"]), state["payoffs"]
        search.count, search.edge_count, search.expanded = state["counts"]
        sizes = 8 * self.naming.words * search.count, PLACE_SIZE * search.count, 4 * search.edge_count
        if any(array.stored() < size for array, size in zip(files.arrays, sizes, strict=False)):
            return False
        if self.payoffs:
            self.job.stakes, search.has_met_sum = Stakes(*state["stakes"]), True
            search.payoff_sum, search.draw_payoff = self.job.stakes
        search.checks_names = True
        self._lay_out()
        return True

    def _save(self) -> None:
        search, naming = self.search, self.naming
        if search.is_named:
            state = {"about": self._about, "naming": [naming.attributes, naming.wholeness, naming.spans]}
            state |= {"counts": [search.count, search.edge_count, search.expanded], "payoffs": self.payoffs}
            self._workings.save(state | {"stakes": self.job.stakes})
        self._next_saving = self.job.seconds + min(self.job.seconds, SAVING_SECONDS)

    def expand_until(self, number: int) -> None:
        search, job = self.search, self.job
        while True:
            search.until = number
            self._room.lend(search)
            try:
                return self._call(WHOLE)
            except Misfit:
                position, spans = job.session.asked_position(), self.naming.spans
            if search.checks_steps and search.is_named:  # the last chance to, before the names are made anew
                search.named, search.until, search.checks_names = search.expanded, 0, True
                self._call(WHOLE)
            self._workings.forget_state()
            search.checks_names = search.is_named = False
            self._widen(position)
            if self.naming.spans == spans:
                raise GameError(
                    f"{type(job.game).__name__} is not the same each time {contract.place(position)}; "
                    "`outplay check` can say why"
                )

    def order(self, first: int, last: int) -> Order:
        files, words = self._workings, self.naming.words
        places, names = files.places.view(PLACES, last), files.names.view(np.int64, words * last)
        return Order.of(first, last, places, names.reshape(last, words), self.naming)

    def absorb(self, parcel: Parcel) -> None:
        parcel.lend(self.search)
        self._call(kernel.ABSORB)

    def _call(self, task: int) -> None:
        if not self.job.call(task, errand=self._errand):
            raise KeyboardInterrupt

    def _widen(self, game: Game) -> None:
        """For this position, its children, and what random games from it come to."""
        naming, dice = self.naming, random.Random(0)
        found = set(naming.leaves(game))
        for move in notation.legal_moves(duplicate(game)):
            found.update(naming.leaves(notation.after(game, move)))
        deadline = playouts.after_seconds(SURVEY_SECONDS)
        for _ in range(SURVEY_GAMES):
            for position, moves in playouts.playout(
                duplicate(game), playouts.evenly(dice), SURVEY_PLIES, deadline
            ):
                found.update(naming.leaves(position))
                if moves and not self._book.ignores_drawn and position.hint_drawn():
                    break
            if time.perf_counter_ns() > deadline:
                break
        self.naming = naming.widened(sorted(found))
        self._lay_out()

    def _lay_out(self) -> None:
        search, book, naming = self.search, self._book, self.naming
        self._columns = (ctypes.c_int64 * len(naming.columns))(*naming.columns)
        point(book, "columns", ctypes.addressof(self._columns))
        book.column_mask, book.words = naming.mask, naming.words
        search.named = search.indexed = search.room = search.edge_room = search.wanted = 0
        search.new_payoff, search.is_named = math.nan, False
        self._room = Room(search, DESCRIBED_AT_ONCE, WORDS_AT_ONCE, naming.words)
        self._list_payoffs()
        self._make_room()

    def _list_payoffs(self) -> None:
        pairs = sorted((payoff, number) for number, payoff in enumerate(self.payoffs))
        self._pairs = (ctypes.c_double * (2 * len(pairs) + 1))(*(each for pair in pairs for each in pair))
        point(self.search, "payoffs", ctypes.addressof(self._pairs))
        self.search.payoff_count = len(pairs)

    def _make_room(self) -> None:
        search, book, files = self.search, self._book, self._workings
        if (needed := search.count + search.wanted) > MOST_POSITIONS:
            raise LimitError(f"a table can have up to {MOST_POSITIONS:,} positions")
        if needed > search.room:
            room = min(max(int(needed * GROWTH), FIRST_ROOM), MOST_POSITIONS)
            files.names.reserve(8 * book.words * room)
            files.places.reserve(PLACE_SIZE * room)
            files.index.delete()
            files.index.reserve(4 * int(room / FULLEST))
            search.room, book.slots, search.indexed = room, files.index.size // 4, 0
        if (needed := search.edge_count + search.wanted) >= search.edge_room:
            files.edges.reserve(4 * max(int(needed * GROWTH), FIRST_ROOM))
            search.edge_room = files.edges.size // 4
        search.wanted = 0
        for holder, name in ((book, "names"), (book, "index"), (search, "places"), (search, "edges")):
            point(holder, name, getattr(files, name).address)

    def _errand(self) -> None:
        search, job = self.search, self.job
        if not math.isnan(search.new_payoff):
            if len(self.payoffs) == MOST_SHORT - kernel.FIRST_ENDING:
                raise LimitError(f"a table can have up to {len(self.payoffs):,} different payoffs")
            self.payoffs.append(search.new_payoff)
            search.new_payoff = math.nan
            self._list_payoffs()
        if job.seconds > self._next_saving and search.task != kernel.SWEEP:
            self._save()
        if search.wanted:
            self._make_room()
        search.next_errand = search.nodes + self._keep_to_budget()
        if job.seconds > self._next_report:
            self._next_report = job.seconds + REPORT_SECONDS
            self._report(Stage(search.count, search.expanded, self._sweeps, job.seconds))

    def _keep_to_budget(self) -> int:
        """Gives the nodes until it must be seen to again."""
        files, search = self._workings, self.search
        usual = ERRAND_NODES if self.job.session.compiled else BRIDGED_ERRAND_NODES
        if sum(array.size for array in files.arrays) <= self._budget:
            return ERRAND_NODES if search.task == kernel.SWEEP else usual
        scattered = [files.scores] if search.task == kernel.SWEEP else [files.names, files.index]
        fits = sum(array.size for array in scattered) <= self._budget
        for array in files.arrays:
            if not (fits and array in scattered):
                array.release()
        return usual if fits else min(max(int(self._budget / FAULT_BYTES), 16), usual)

    def ranked_payoffs(self) -> list[float]:
        return sorted({*self.payoffs, self.job.stakes.draw})

    def _score(self) -> None:
        search, ranked = self.search, self.ranked_payoffs()
        ranks = {payoff: place - ranked.index(self.job.stakes.draw) for place, payoff in enumerate(ranked)}
        scores = [
            (abs(ranks[each]) << PLY_BITS | FURTHEST) * ((ranks[each] > 0) - (ranks[each] < 0))
            for each in self.payoffs
        ]
        endings = (ctypes.c_int32 * (kernel.FIRST_ENDING + len(scores)))(*[0] * kernel.FIRST_ENDING, *scores)
        self._workings.scores.reserve(4 * search.count)
        point(search, "endings", ctypes.addressof(endings))
        point(self._book, "scores", self._workings.scores.address)
        self._sweeps, self.slots = 0, self._book.slots
        while self._sweeps == 0 or (search.has_changed and search.has_back_edges):
            self._sweeps += 1
            self._call(kernel.SWEEP)
