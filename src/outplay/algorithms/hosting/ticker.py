"""Makes running kernels look at the clock, however dear their nodes have become.

Reading the clock costs as much as a cheap node, so a kernel reads it after a count of nodes that it has
learnt. When nodes suddenly get dearer that count is far too long, and this thread cuts it short.
"""

from __future__ import annotations

import _thread
import contextlib
import os
import time

from outplay.algorithms.hosting.memory import Memory

TICK_SECONDS = 0.01
IDLE_TICKS = 20
"""It outlasts a search, so that many short ones need only one thread."""

_watched: set[Memory] = set()
_running = _thread.allocate_lock()


def watch(memory: Memory) -> None:
    _watched.add(memory)
    if _running.acquire(blocking=False):
        try:
            _thread.start_new_thread(_tick, ())
        except RuntimeError:  # the system has no thread to give; the kernel's own count must do
            _running.release()


def release(memory: Memory) -> None:
    _watched.discard(memory)


def _tick() -> None:
    while True:
        idle = 0
        while idle < IDLE_TICKS:
            time.sleep(TICK_SECONDS)
            idle = 0 if _nudge() else idle + 1
        _running.release()
        if not _watched or not _running.acquire(blocking=False):  # a search may have begun meanwhile
            return


def _nudge() -> bool:
    memories = _watched.copy()
    for memory in memories:
        for desk in memory.every_desk():
            desk.search.next_poll = desk.search.countdown = 0
    return bool(memories)


def _forget_the_thread() -> None:
    _watched.clear()
    with contextlib.suppress(RuntimeError):
        _running.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_the_thread)
