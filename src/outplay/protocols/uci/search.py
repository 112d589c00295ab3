"""One `go`, from its order to its `bestmove`."""

from __future__ import annotations

import math
import random
import threading
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from outplay.core import notation
from outplay.errors import OutplayError
from outplay.game import Game
from outplay.games.chess.book import Book
from outplay.protocols.uci import output
from outplay.protocols.uci.orders import Order
from outplay.protocols.uci.positions import NULL_MOVE
from outplay.result import Result

if TYPE_CHECKING:
    from outplay.engine import Engine

QUIET_SECONDS = 0.25
"""A shorter search reports only at its end, since putting each depth's line in words takes milliseconds."""
LEAST_SECONDS = 0.002
"""Enough for the first depth, without which a move is a guess."""


class Reply:
    """When a `go` is answered. With no position to search, the answer is the null move.

    `run` is called on the thread that thinks, and `stop` and `ponder_hit` on any other.
    """

    def __init__(self, order: Order) -> None:
        self._order = order
        self._began = time.perf_counter()
        self._is_stopped, self._is_pondering = False, order.ponder
        self._may_answer = threading.Event()
        if not (order.infinite or order.ponder):
            self._may_answer.set()
        self._lock = threading.Lock()
        self._engine: Engine | None = None
        """Set only while it works on this search, so that a late stop cannot end the next one."""
        self._alarm: threading.Timer | None = None
        self.is_answered = False

    @property
    def is_endless(self) -> bool:
        return not (self._may_answer.is_set() and self._order.has_limit)

    def stop(self) -> None:
        self._may_answer.set()
        with self._lock:
            self._is_stopped = True
            if self._engine is not None:
                self._engine.stop()

    def ponder_hit(self) -> None:
        """The time spent pondering counts as spent on the move, so the answer may be due at once."""
        if not self._is_pondering or self._order.infinite:
            return
        self._is_pondering = False
        self._may_answer.set()
        if self._order.seconds < threading.TIMEOUT_MAX:
            self._alarm = threading.Timer(max(self._order.seconds - self._elapsed(), 0), self.stop)
            self._alarm.start()

    def run(self, engine: Engine | None) -> None:
        words = self._choose(engine)
        self._may_answer.wait()
        if self._alarm is not None:
            self._alarm.cancel()
        self.is_answered = True
        output.announce(words)

    def _choose(self, engine: Engine | None) -> list[str]:
        """The move, and perhaps the one to ponder on."""
        output.complain("go: the last position was refused, so there is no move")
        return [NULL_MOVE]

    def _elapsed(self) -> float:
        return time.perf_counter() - self._began


class Search(Reply):
    def __init__(
        self,
        game: Game,
        order: Order,
        lines: int,
        threads: int,
        level: int | None,
        book: Book | None,
        dice: random.Random,
    ) -> None:
        super().__init__(order)
        self._game, self._lines, self._threads, self._dice = game, lines, threads, dice
        is_analysis = lines > 1 or order.among or order.mate
        self._level = None if is_analysis else level
        self._book = None if is_analysis or order.infinite else book

    def _choose(self, engine: Engine | None) -> list[str]:
        """Without an engine, the answer is a guess."""
        line: Sequence[int] = ()
        try:
            if not self._order.has_clock:  # a clock has been running since the order came
                self._began = time.perf_counter()
            line = self._think(engine)
        except Exception as error:
            output.complain(error if isinstance(error, OutplayError) else f"{type(error).__name__}: {error}")
        moves = () if line else self._order.among or notation.legal_moves(self._game)
        line = line or sorted(moves, key=self._game.hint_priority, reverse=True)[:1]
        return notation.spelt(self._game, line[:2])

    def _think(self, engine: Engine | None) -> Sequence[int]:
        game = self._game
        if not (moves := notation.legal_moves(game)):
            output.say(f"info depth 0 score {'mate' if game.payoff(game.player) < 0 else 'cp'} 0")
            return ()
        if (entry := self._from_book()) is not None:
            output.say("info string book move")
            return entry.line
        if engine is None:
            output.complain("the search is not compiled yet, so this move is a guess")
            return ()
        with self._lock:
            self._engine = engine
        try:
            results = self._search(engine, is_forced=len(moves) == 1)
        finally:
            with self._lock:
                self._engine = None
        output.report(game, results)
        return results[0].line

    def _from_book(self) -> Result | None:
        try:
            return self._book.result(self._game, self._dice) if self._book else None
        except OutplayError as error:
            output.complain(error)
            return None

    def _search(self, engine: Engine, is_forced: bool) -> list[Result]:
        from outplay.analysis.lines import best_lines

        order = self._order
        aim = 0 if is_forced and order.has_clock else order.aim
        seconds = math.inf if order.ponder else max(order.seconds - self._elapsed(), 0)
        if order.has_clock and seconds < QUIET_SECONDS:
            seconds = min(seconds, 1.5 * aim + 0.001)  # no report will come to end it sooner
        seconds = max(seconds, LEAST_SECONDS)

        def on_progress(results: list[Result]) -> None:
            output.report(self._game, results)
            # An engine forgets a stop that came before its search began. A level picks its move last.
            is_due = not self._is_pondering and self._level is None and self._elapsed() >= aim
            if self._is_stopped or is_due:
                engine.stop()

        limits: dict[str, Any] = {"time": seconds, "depth": order.depth, "nodes": order.nodes}
        if seconds == math.inf and (order.depth or order.nodes):
            limits["time"] = None
        is_quiet = seconds < QUIET_SECONDS and not self._is_stopped
        if self._level is not None:
            told = None if is_quiet else lambda result: on_progress([result])
            seed = self._dice.getrandbits(32)
            return [engine.search(self._game, **limits, level=self._level, seed=seed, on_progress=told)]
        return best_lines(
            engine,
            self._game,
            **limits,
            threads=self._threads,
            count=self._lines,
            among=order.among,
            win_within=order.mate and 2 * order.mate - 1,
            on_progress=None if is_quiet else on_progress,
        )
