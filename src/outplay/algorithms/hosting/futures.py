"""What `Engine.start` returns."""

from __future__ import annotations

import atexit
import concurrent.futures
import contextvars
import ctypes
import threading
import time
from collections.abc import Callable, Generator
from typing import Any

from outplay.core import forking
from outplay.core.stacks import large_stacks
from outplay.errors import OutplayError
from outplay.result import Result

EXIT_SECONDS = 30
"""How long the interpreter waits to exit for searches that it has stopped. Rules may never return."""

_unfinished: dict[SearchFuture, threading.Thread] = {}


class SearchFuture(concurrent.futures.Future[Result]):
    """A search on a thread of its own. It can be awaited."""

    def __init__(self) -> None:
        super().__init__()
        self._stop_flag = ctypes.c_uint8()
        self.set_running_or_notify_cancel()

    def stop(self) -> None:
        """Make this search answer as soon as it can, begun or not. Safe from any thread or signal handler."""
        self._stop_flag.value = 1

    def cancel(self) -> bool:
        """Stops the search. It still has a result, so it never counts as cancelled."""
        self.stop()
        return False

    def __await__(self) -> Generator[Any, None, Result]:
        import asyncio

        return asyncio.wrap_future(self).__await__()

    def _begin(self, search: Callable[[], Result]) -> None:
        context = contextvars.copy_context()
        thread = threading.Thread(
            target=context.run, args=[self._run, search], name="outplay-search", daemon=True
        )
        with large_stacks():
            _unfinished[self] = thread
            try:
                thread.start()
            except RuntimeError:  # the system has no more threads
                del _unfinished[self]
                raise

    def _run(self, search: Callable[[], Result]) -> None:
        try:
            result = search()
        except BaseException as error:
            self.set_exception(error)
        else:
            self.set_result(result)
        finally:
            _unfinished.pop(self, None)


@atexit.register
def _end_all() -> None:
    """A kernel that ran on would find its memory freed."""
    running, deadline = _unfinished.copy(), time.monotonic() + EXIT_SECONDS
    for future in running:
        future.stop()
    for thread in filter(threading.Thread.is_alive, running.values()):
        thread.join(max(deadline - time.monotonic(), 0))


def _fail_all() -> None:
    for future, thread in _unfinished.copy().items():
        if thread.ident != threading.get_ident():
            del _unfinished[future]
            future._condition = threading.Condition()
            if not future.done():
                concurrent.futures.Future.__init__(future)  # its callbacks and waiters are the parent's
                future.set_exception(OutplayError("this search was started before a fork, in the parent"))


forking.in_child.append(_fail_all)
