"""Runs one kernel on several threads at once.

The calling thread is number 0, and alone drives the search and runs the game's Python. The helpers sleep
between *rounds*, which are single runs of the kernel, and end with the driver.
"""

from __future__ import annotations

import contextlib
import ctypes
import queue
import threading
import time
from collections.abc import Callable

from outplay.algorithms.state import NEVER, NO_MOVE, Search, Stopped
from outplay.compiler.problems import Fault
from outplay.compiler.structs import read_wide
from outplay.drivers.memory import Desk, Memory
from outplay.rules.session import Session
from outplay.stacks import large_stacks

Preparation = Callable[[Desk], object]


def _span(first: str, end: str) -> tuple[int, int]:
    start = getattr(Search, first).offset
    return start, getattr(Search, end).offset - start


_BRIEF, _ANSWER = _span("allows_chance", "number"), _span("score", "deepest")


def _copy(span: tuple[int, int], source: Search, target: Search) -> None:
    ctypes.memmove(ctypes.addressof(target) + span[0], ctypes.addressof(source) + span[0], span[1])


class _Round:
    def __init__(self, racing: bool) -> None:
        self.racing, self.is_open = racing, True
        self.finishers: list[Desk] = []
        self.faults: list[tuple[Desk, Fault]] = []


class _Helper:
    def __init__(self, desk: Desk, take_part: Callable[[_Round, Desk], None]) -> None:
        self.desk, self._take_part = desk, take_part
        self.rounds: queue.SimpleQueue[_Round | None] = queue.SimpleQueue()
        self.busy = threading.Lock()
        self.thread = threading.Thread(target=self._serve, name=f"outplay-{desk.number}", daemon=True)

    def _serve(self) -> None:
        while (current := self.rounds.get()) is not None:
            with self.busy:
                if current.is_open:
                    self._take_part(current, self.desk)


class Crew:
    """The helpers of one session. Whoever makes one must `dismiss` it."""

    def __init__(self, memory: Memory, session: Session) -> None:
        self._memory, self._session, self._rally = memory, session, memory.rally
        self._helpers: list[_Helper] = []

    def hire(self, threads: int) -> None:
        """If the system has no more threads to give, or time runs out, the search makes do with fewer."""
        for desk in self._memory.desks(threads)[1:]:
            if self._memory.stop_flag.value or time.perf_counter_ns() >= self._memory.search.deadline:
                break
            desk.forget_ordering()
            self._session.enlist(desk.workspace)
            self._helpers.append(_Helper(desk, self._take_part))
            with large_stacks(), contextlib.suppress(RuntimeError):
                self._helpers[-1].thread.start()

    def run(self, racing: bool, prepare: Preparation | None) -> bool:
        """One round: see `Job.ask_together`."""
        search, current = self._memory.search, _Round(racing)
        node_limit = search.node_limit
        try:
            self._brief(prepare)
            for helper in self._helpers:
                helper.rounds.put(current)
            self._take_part(current, self._memory)
        except BaseException:
            self._rally.is_over = True
            raise
        finally:
            current.is_open = False  # a helper that has not begun is not waited for
            search.threads, search.node_limit = 1, node_limit
            for helper in self._helpers:
                with helper.busy:
                    self._add_up(helper.desk.search)
        if current.faults:
            desk, fault = current.faults[0]
            self._session.explain(fault, desk.number)
        if not racing:
            return not self._rally.is_short_handed
        if current.finishers:
            self._adopt(current.finishers[0])
        return bool(current.finishers)

    def take_furthest(self) -> None:
        desks = [self._memory, *(helper.desk for helper in self._helpers)]
        if moved := [desk for desk in desks if desk.search.move != NO_MOVE]:
            self._adopt(max(moved, key=lambda desk: read_wide(desk.search, "score")))

    def dismiss(self) -> None:
        """Not even a second Ctrl-C may leave a helper writing to the table."""
        interruption = None
        while self._helpers:
            try:
                self._rally.is_over = True
                for helper in self._helpers:
                    helper.rounds.put(None)
                for helper in self._helpers:
                    with helper.busy:
                        pass
                    if helper.thread.is_alive():
                        helper.thread.join()
                self._helpers = []
            except BaseException as error:
                interruption = error
        if interruption is not None:
            raise interruption

    def _brief(self, prepare: Preparation | None) -> None:
        search, rally = self._memory.search, self._rally
        search.threads, rally.is_over, rally.is_short_handed = len(self._helpers) + 1, False, False
        is_limited = search.node_limit != NEVER
        if is_limited:
            rally.allowance, search.node_limit = search.node_limit - search.nodes, search.nodes
        for helper in self._helpers:
            own = helper.desk.search
            _copy(_BRIEF, search, own)
            own.nodes, own.node_limit = 0, 0 if is_limited else NEVER
            own.last_signals = NEVER  # only the calling thread can run signal handlers
            if prepare is not None:
                prepare(helper.desk)

    def _take_part(self, current: _Round, desk: Desk) -> None:
        fault = self._session.attempt(desk.workspace)
        if fault is None:
            current.finishers.append(desk)
            if current.racing:
                self._rally.is_over = True
        elif fault.error is Stopped:
            self._rally.is_short_handed = True
        else:
            current.faults.append((desk, fault))
            self._rally.is_over = True

    def _add_up(self, own: Search) -> None:
        search = self._memory.search
        search.nodes, own.nodes = search.nodes + own.nodes, 0
        search.deepest = max(search.deepest, own.deepest)
        search.has_met_sum |= own.has_met_sum
        search.has_repeated |= own.has_repeated
        search.has_trusted |= own.has_trusted

    def _adopt(self, winner: Desk) -> None:
        _copy(_ANSWER, winner.search, self._memory.search)
        ctypes.memmove(self._memory.line, winner.line, ctypes.sizeof(ctypes.c_int32) * (1 + winner.line[0]))
