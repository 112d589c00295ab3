"""Calls a function under a clock. It has a thread of its own, so a match can go on without it."""

from __future__ import annotations

import contextlib
import contextvars
import ctypes
import functools
import queue
import sys
import threading
import time
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

from outplay.core import owners, stacks
from outplay.rules import catalogue

WARM_UP_SECONDS = 3.0
"""How long an overdue function is left to finish, until it once fails to. It may be filling a table."""
PREPARING_SECONDS = 60.0
"""The same while it compiles or imports a library. Cut short, that would start again in every game."""
UNWINDING_SECONDS = 0.25


class ClockedCaller:
    def __init__(self) -> None:
        self._thread: _Thread | None = None
        self._grace = WARM_UP_SECONDS

    def call(self, work: Callable[[], Any], allowed: float) -> tuple[Any, float]:
        """The answer and the seconds taken. With more than `allowed` of them, there may be no answer."""
        thread = self._thread = self._thread or _Thread()
        began = time.perf_counter()
        try:
            thread.errands.put(functools.partial(contextvars.copy_context().run, work))
            while (outcome := thread.outcome()) is None:
                late = time.perf_counter() - began - allowed
                if late > self._grace and (
                    late > PREPARING_SECONDS or not is_preparing(sys._current_frames().get(thread.ident or 0))
                ):
                    break
        except BaseException:
            self._give_up(thread)
            raise
        if outcome is None:
            self._give_up(thread)
            return None, allowed + late
        answer, error, seconds = outcome
        if error is not None:
            raise error
        return answer, seconds

    def _give_up(self, thread: _Thread) -> None:
        self._thread, self._grace = None, 0.0
        thread.stop()

    def close(self) -> None:
        if self._thread is not None:
            self._thread.errands.put(None)
            self._thread = None


def is_preparing(innermost: FrameType | None) -> bool:
    """Whether a thread is compiling, or importing a library."""
    return innermost is not None and any(
        frame.f_globals is vars(catalogue) or _runs_a_library(frame)
        for frame, _ in traceback.walk_stack(innermost)
    )


def _runs_a_library(frame: FrameType) -> bool:
    is_imported = frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__") != "__main__"
    return is_imported and not owners.is_users_file(frame.f_code.co_filename)


class _Thread(threading.Thread):
    def __init__(self) -> None:
        super().__init__(name="outplay-player", daemon=True)
        self.errands: queue.SimpleQueue[Callable[[], Any] | None] = queue.SimpleQueue()
        self._outcomes: queue.SimpleQueue[tuple[Any, BaseException | None, float]] = queue.SimpleQueue()
        with stacks.large_stacks():
            self.start()

    def run(self) -> None:
        with contextlib.suppress(_OutOfTime):
            while (errand := self.errands.get()) is not None:
                began = time.perf_counter()
                try:
                    answer, failure = errand(), None
                except BaseException as error:
                    answer, failure = None, error
                self._outcomes.put((answer, failure, time.perf_counter() - began))

    def outcome(self) -> tuple[Any, BaseException | None, float] | None:
        try:
            return self._outcomes.get(timeout=stacks.SIGNAL_SECONDS)
        except queue.Empty:
            return None

    def stop(self) -> None:
        """One that is asleep meets the exception when it wakes, and nothing waits for that."""
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(self.ident or 0), ctypes.py_object(_OutOfTime)
        )
        self.errands.put(None)
        deadline = time.monotonic() + UNWINDING_SECONDS
        while self.is_alive() and time.monotonic() < deadline:
            for stop in stacks.stoppers:
                stop(self.ident or 0)
            self.join(stacks.SIGNAL_SECONDS)


class _OutOfTime(BaseException):
    """Made in the thread that it is raised in. A function that catches it and goes on is put to sleep.

    Otherwise it would take the processor from the other players for the rest of the match.
    """

    def __init__(self, *args: object) -> None:
        deadline = time.monotonic() + UNWINDING_SECONDS

        def watch(frame: FrameType, event: str, argument: object) -> Any:
            if event == "line" and time.monotonic() > deadline:
                threading.Event().wait()
            return watch

        def on_call(frame: FrameType, event: str, argument: object) -> Any:
            is_own = owners.is_users_file(frame.f_code.co_filename)
            return watch if is_own and frame.f_back and frame.f_back.f_trace is watch else None

        for frame in _holding_no_lock_of_ours(sys._getframe(1)):
            frame.f_trace = watch
        sys.settrace(on_call)


def _holding_no_lock_of_ours(innermost: FrameType) -> list[FrameType]:
    """The function's own frames, up to its first call into Outplay or a library."""
    own: list[FrameType] = []
    for frame, _ in reversed(list(traceback.walk_stack(innermost))):
        if owners.is_users_file(frame.f_code.co_filename):
            own.append(frame)
        elif own:
            break
    return own
