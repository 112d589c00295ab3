"""Runs one kernel on several threads at once.

The calling thread is number 0, and alone drives the search and runs the game's Python. When its kernel asks
for a *round*, every thread enters the kernel for one pass. The helpers sleep between rounds.
"""

from __future__ import annotations

import contextlib
import ctypes
import queue
import threading
import time
from collections.abc import Callable

from outplay.algorithms.common.budget import NEVER, PASS, WAS_STOPPED, WENT_TOO_DEEP, Stopped
from outplay.algorithms.common.state import Search
from outplay.algorithms.hosting.memory import Desk, Memory
from outplay.compiler.types.problems import Fault
from outplay.compiler.types.structs import address_in
from outplay.core.stacks import large_stacks
from outplay.rules.session import Session
from outplay.rules.walk import TooDeep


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

    def __init__(self, memory: Memory, search: Search, session: Session) -> None:
        self._memory, self._search, self._session, self._rally = memory, search, session, memory.rally
        self._helpers: list[_Helper] = []

    def hire(self, threads: int) -> None:
        """If the system has no more threads to give, or time runs out, the search makes do with fewer."""
        search = self._search
        team = (ctypes.c_int64 * threads).from_address(address_in(search, "team"))
        team[0] = ctypes.addressof(search)
        for desk in self._memory.desks(threads)[1:]:
            if self._memory.stop_flag.value or time.perf_counter_ns() >= search.deadline:
                break
            team[desk.number] = ctypes.addressof(desk.take_up(type(search)))
            self._session.enlist(desk.workspace)
            self._helpers.append(_Helper(desk, self._take_part))
            with large_stacks(), contextlib.suppress(RuntimeError):
                self._helpers[-1].thread.start()
        search.most_threads = len(self._helpers) + 1

    def run(self, racing: bool) -> int:
        """One round, with the reply to `Budget.call_team`. A helper may start late, or not at all."""
        search, current = self._search, _Round(racing)
        task, node_limit = search.task, search.node_limit
        try:
            self._brief()
            for helper in self._helpers:
                helper.rounds.put(current)
            self._take_part(current, self._memory)
        except BaseException:
            self._rally.is_over = True
            raise
        finally:
            current.is_open = False  # a helper that has not begun is not waited for
            search.task, search.threads, search.node_limit = task, 1, node_limit
            for helper in self._helpers:
                with helper.busy:
                    self._add_up(helper.desk.search)
        if current.faults:
            desk, fault = current.faults[0]
            if fault.error is TooDeep:
                return WENT_TOO_DEEP
            self._session.explain(fault, desk.number)
        if current.finishers and (racing or not self._rally.is_short_handed):
            return current.finishers[0].number
        if node_limit != NEVER:
            search.stranded = node_limit - max(self._rally.allowance, 0) - search.nodes
        return WAS_STOPPED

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

    def _brief(self) -> None:
        search, rally = self._search, self._rally
        search.task, search.threads = PASS, len(self._helpers) + 1
        rally.is_over = rally.is_short_handed = False
        is_limited = search.node_limit != NEVER
        if is_limited:
            rally.allowance, search.node_limit = search.node_limit - search.nodes, search.nodes
        for helper in self._helpers:
            helper.desk.copy_question(search)
            own = helper.desk.search
            own.nodes, own.node_limit = 0, 0 if is_limited else NEVER
            own.last_breath = NEVER  # only the calling thread can run signal handlers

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
        search = self._search
        search.nodes, own.nodes = search.nodes + own.nodes, 0
        search.deepest = max(search.deepest, own.deepest)
        search.has_met_sum |= own.has_met_sum
        search.has_repeated |= own.has_repeated
        search.has_trusted |= own.has_trusted
