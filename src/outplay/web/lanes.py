"""Runs blocking work off the event loop, a few pieces at a time, and stops what nobody waits for."""

from __future__ import annotations

import asyncio
import contextlib
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from fastapi import Request

from outplay.core.stacks import large_stacks
from outplay.web import limits
from outplay.web.problems import Refusal, in_words

Answer = TypeVar("Answer")
REMINDER_SECONDS = 0.02


class Lane:
    def __init__(self, width: int, seconds: float) -> None:
        self._places, self._seconds = asyncio.Semaphore(width), seconds
        self._reminders: set[asyncio.Task[None]] = set()
        self.waiting = self.running = 0

    async def run(self, work: Callable[[], Answer], stop: Callable[[], object] = lambda: None) -> Answer:
        """What `work` returns; what it raises becomes a `Refusal`.

        If the caller is cancelled or the time runs out, `stop` is called again and again until the work ends:
        work that has yet to start its search would miss a single call.
        """
        await self._enter()
        done = self._start(work)
        try:
            await asyncio.wait([done], timeout=self._seconds)
        finally:
            if not done.done():
                reminder = asyncio.create_task(_remind(done, stop))
                self._reminders.add(reminder)
                reminder.add_done_callback(self._reminders.discard)
        if not done.done():
            raise Refusal(f"there was no answer within the limit of {self._seconds:g} seconds", 503)
        answer: Answer
        answer, refusal = done.result()
        if refusal is not None:
            raise refusal
        return answer

    async def run_for(
        self, request: Request, work: Callable[[], Answer], stop: Callable[[], object] = lambda: None
    ) -> Answer:
        """`run`, given up if the client goes away. The request's body must have been read."""
        running, leaving = asyncio.create_task(self.run(work, stop)), asyncio.create_task(_leaving(request))
        try:
            await asyncio.wait([running, leaving], return_when=asyncio.FIRST_COMPLETED)
            if not running.done():
                raise Refusal("the client went away")
            return running.result()
        finally:
            running.cancel()
            leaving.cancel()

    async def _enter(self) -> None:
        if self.waiting >= limits.WAITING:
            raise Refusal(f"the server is busy: {limits.WAITING} requests are waiting already", 503)
        self.waiting += 1
        try:
            await self._places.acquire()
        finally:
            self.waiting -= 1
        self.running += 1

    def _start(self, work: Callable[[], Any]) -> asyncio.Future[tuple[Any, Refusal | None]]:
        loop = asyncio.get_running_loop()
        done: asyncio.Future[tuple[Any, Refusal | None]] = loop.create_future()

        def finish(outcome: tuple[Any, Refusal | None]) -> None:
            self.running -= 1
            self._places.release()
            done.set_result(outcome)

        def attempt() -> None:
            outcome: tuple[Any, Refusal | None]
            try:
                outcome = work(), None
            except BaseException as error:  # even a game that calls sys.exit() must give its place back
                outcome = None, Refusal(in_words(error), error.status if isinstance(error, Refusal) else 400)
            with contextlib.suppress(RuntimeError):  # the server has shut down
                loop.call_soon_threadsafe(finish, outcome)

        # A daemon, so that neither a compilation nor rules that never return can hold up Ctrl-C.
        with large_stacks():
            threading.Thread(target=attempt, name="outplay-work", daemon=True).start()
        return done


async def _remind(done: asyncio.Future[Any], stop: Callable[[], object]) -> None:
    while not done.done():
        stop()
        await asyncio.wait([done], timeout=REMINDER_SECONDS)


async def _leaving(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


def searches(request: Request) -> Lane:
    """For work that may compile or search."""
    lane: Lane = request.app.state.searches
    return lane


def rules(request: Request) -> Lane:
    """For quick work in Python, which must not queue behind searches."""
    lane: Lane = request.app.state.rules
    return lane
