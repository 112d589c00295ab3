"""Hands work to a few processes at a time, and ends those that overrun or that nobody waits for."""

from __future__ import annotations

import asyncio
import contextlib
import math
import multiprocessing
import threading
import time
from collections.abc import Callable
from typing import Any

from outplay.web import desk, limits
from outplay.web.desk import Job, Outcome
from outplay.web.menu import Menu
from outplay.web.problems import Refusal

POLL_SECONDS = 0.1
STOPPING_SECONDS = 2
COMPILING_SECONDS = 60
"""Work that was given up while it may be compiling gets longer, since the next request will want the code."""

Report = Callable[[dict[str, Any]], None]


class _Worker:
    def __init__(self, menu: Menu) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=desk.serve, args=(theirs, menu), daemon=True)
        self.process.start()
        theirs.close()


class _Errand:
    """One job, on its way through a worker."""

    def __init__(self, worker: _Worker, job: Job, patience: float, seconds: float, report: Report) -> None:
        loop = asyncio.get_running_loop()
        self.worker, self.done = worker, loop.create_future()
        self.slow_at, self.deadline = math.inf, time.monotonic() + seconds
        self.is_wanted, self.may_be_compiling, self._sent = True, False, threading.Event()

        def finish(outcome: Outcome) -> None:
            with contextlib.suppress(RuntimeError):  # the server has shut down
                loop.call_soon_threadsafe(self.done.set_result, outcome)

        def follow() -> None:
            try:
                worker.connection.send(job)
                self._sent.set()
                while not isinstance(message := worker.connection.recv(), Outcome):
                    if message == desk.BEGUN:
                        self.slow_at = min(self.slow_at, time.monotonic() + patience)
                    else:
                        self.may_be_compiling = message["stage"] == "starting"
                        report(message)
            except (EOFError, OSError):
                is_late = time.monotonic() >= self.deadline
                words = f"there was no answer within the limit of {seconds:g} seconds"
                message = Outcome(
                    refusal=(words if is_late else "the game's process died", 503), is_worn=True
                )
            finish(message)

        threading.Thread(target=follow, name="outplay-errand", daemon=True).start()
        self._given_up_at, self._is_told = math.inf, False

    def give_up(self) -> None:
        self.is_wanted, self._given_up_at = False, time.monotonic()
        self.tell_to_stop()

    def tell_to_stop(self) -> None:
        if not (self.is_wanted or self._is_told or self.done.done()) and self._sent.is_set():
            self._is_told = True
            self.slow_at = min(self.slow_at, time.monotonic() + STOPPING_SECONDS / 2)
            with contextlib.suppress(OSError):
                self.worker.connection.send(desk.STOP)

    @property
    def is_overdue(self) -> bool:
        grace = COMPILING_SECONDS if self.may_be_compiling else STOPPING_SECONDS
        return time.monotonic() >= min(self.deadline, self._given_up_at + grace)


class Lane:
    """Work that takes longer than its patience moves to a siding, so that it holds nobody up."""

    def __init__(self, menu: Menu, width: int, seconds: float) -> None:
        self._menu, self._width, self._seconds = menu, width, seconds
        self._places, self._sidings = asyncio.Semaphore(width), asyncio.Semaphore(limits.SLOW_AT_ONCE)
        self._idle: list[_Worker] = []
        self._minders: set[asyncio.Task[None]] = set()
        self.waiting = 0

    @property
    def running(self) -> int:
        return len(self._minders)

    def prepare(self) -> None:
        self._idle.append(_Worker(self._menu))

    def close(self) -> None:
        while self._idle:
            self._idle.pop().process.kill()

    async def run(self, job: Job, patience: float, report: Report) -> Outcome:
        if self.waiting >= limits.WAITING:
            raise Refusal(f"the server is busy: {limits.WAITING} requests are waiting already", 503)
        self.waiting += 1
        try:
            await self._places.acquire()
        finally:
            self.waiting -= 1
        try:
            errand = _Errand(self._worker(), job, patience, self._seconds, report)
        except OSError as error:
            self._places.release()
            raise Refusal(f"cannot start a process for the game: {error}", 503) from None
        minder = asyncio.create_task(self._mind(errand))
        self._minders.add(minder)
        minder.add_done_callback(self._minders.discard)
        try:
            outcome: Outcome = await asyncio.shield(errand.done)
            return outcome
        finally:
            errand.give_up()

    def _worker(self) -> _Worker:
        self._idle = [worker for worker in self._idle if worker.process.is_alive()]
        return self._idle.pop() if self._idle else _Worker(self._menu)

    async def _mind(self, errand: _Errand) -> None:
        held, is_ended = self._places, False
        try:
            while not (await asyncio.wait([errand.done], timeout=POLL_SECONDS))[0]:
                errand.tell_to_stop()
                is_in_the_way = held is self._places and time.monotonic() >= errand.slow_at
                if is_in_the_way and not self._sidings.locked():
                    await self._sidings.acquire()
                    held.release()
                    held = self._sidings
                elif errand.is_overdue or (is_in_the_way and not errand.is_wanted):
                    errand.worker.process.kill()
                    is_ended = True
        finally:
            is_sound = errand.done.done() and not (is_ended or errand.done.result().is_worn)
            if is_sound and len(self._idle) < self._width:
                self._idle.append(errand.worker)
            else:
                errand.worker.process.kill()
            held.release()
