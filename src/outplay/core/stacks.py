"""Stacks for kernels and the compiler, which recurse. Some systems give a thread very little.

Work that might not fit on the caller's stack is done by a stand-in: a thread with a large one, for which the
caller waits.
"""

from __future__ import annotations

import contextlib
import contextvars
import ctypes
import functools
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any, ParamSpec, TypeVar

STACK_BYTES = 64 << 20
ORDINARY_BYTES = 1_900_000
"""What every public call can count on: enough to compile. Windows gives a thread a little more."""
SIGNAL_SECONDS = 0.02
"""A wait is this short because a signal does not end one on every system."""

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
_Outcome = tuple[Any, BaseException | None]

stoppers: list[Callable[[int], None]] = []
"""Each ends the kernels that run for this `caller`. Compiled code takes no notice of an exception."""
_lock = threading.RLock()


class _Thread(threading.local):
    stack_bytes = 0
    stands_in_for = 0
    relay: Callable[..., Any] | None = None


_thread = _Thread()


@contextlib.contextmanager
def large_stacks(size: int = STACK_BYTES) -> Iterator[None]:
    """For the threads that are started meanwhile. The size is one setting for the whole process."""
    with _lock:
        usual = threading.stack_size(size)
        try:
            yield
        finally:
            threading.stack_size(usual)


def caller() -> int:
    """The identity of this thread, or of the one that it stands in for."""
    return _thread.stands_in_for or threading.get_ident()


def on_own_thread(callback: Callable[[Any], Answer], argument: Any) -> Answer:
    """Call it on the thread that this one stands in for, if there is one."""
    return callback(argument) if _thread.relay is None else _thread.relay(callback, argument)


def roomy(function: Callable[Arguments, Answer], size: int = ORDINARY_BYTES) -> Callable[Arguments, Answer]:
    """The function has a stack of at least this size. Its `on_` keywords are called on the caller's own."""

    @functools.wraps(function)
    def with_room(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        if _thread.stack_bytes < size:
            _thread.stack_bytes = _thread.stack_bytes or _stack_bytes()
            if _thread.stack_bytes < size:
                return _StandIn(size).call(function, args, kwargs)
        return function(*args, **kwargs)

    return with_room


def _stack_bytes() -> int:
    """The size of this thread's stack, or 1 where the system does not say."""
    low, size = ctypes.c_size_t(), ctypes.c_size_t()
    if sys.platform == "win32":
        ctypes.WinDLL("kernel32").GetCurrentThreadStackLimits(ctypes.byref(low), ctypes.byref(size))
        return size.value - low.value
    system, thread = ctypes.CDLL(None), ctypes.c_void_p(threading.get_ident())
    attributes = (ctypes.c_int64 * 32)()
    if hasattr(system, "pthread_get_stacksize_np"):
        system.pthread_get_stacksize_np.restype = ctypes.c_size_t
        size.value = system.pthread_get_stacksize_np(thread)
    elif hasattr(system, "pthread_getattr_np") and system.pthread_getattr_np(thread, attributes) == 0:
        system.pthread_attr_getstack(attributes, ctypes.byref(low), ctypes.byref(size))
        system.pthread_attr_destroy(attributes)
    return size.value or 1


def _attempt(work: Callable[[], Any]) -> _Outcome:
    try:
        return work(), None
    except BaseException as error:
        return None, error


def _answer(outcome: _Outcome) -> Any:
    if outcome[1] is not None:
        raise outcome[1]
    return outcome[0]


class _Abandoned(BaseException):
    """Ends a stand-in whose caller has been interrupted."""


class _StandIn:
    def __init__(self, size: int) -> None:
        self._size, self._caller = STACK_BYTES + (size >> 20 << 20), caller()
        self._waiting = threading.get_ident()
        self._errands: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
        self._is_abandoned = self._is_working = False
        self._outcome: _Outcome | None = None

    def call(self, function: Callable[..., Answer], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Answer:
        for name, value in kwargs.items():
            if name.startswith("on_") and callable(value):
                kwargs[name] = functools.partial(self._relay, value)
        work = functools.partial(contextvars.copy_context().run, function, *args, **kwargs)
        thread = threading.Thread(target=self._work, args=[work], name="outplay-stand-in", daemon=True)
        try:
            with large_stacks(self._size):
                thread.start()
            while self._outcome is None:
                with contextlib.suppress(queue.Empty):
                    if errand := self._errands.get(timeout=SIGNAL_SECONDS):
                        errand()
        except BaseException:
            self._abandon(thread)
            raise
        thread.join()
        answer: Answer = _answer(self._outcome)
        return answer

    def _work(self, work: Callable[[], Any]) -> None:
        _thread.stands_in_for, _thread.stack_bytes = self._caller, self._size
        _thread.relay = self._relay
        try:
            try:
                self._is_working = True
                self._outcome = None if self._is_abandoned else work(), None
            finally:
                self._is_working = False
        except BaseException as error:
            self._outcome = None, error
        self._errands.put(None)

    def _relay(self, callback: Callable[..., Any], *args: Any) -> Any:
        if threading.get_ident() == self._waiting:  # a keyword's callback may be relayed a second time
            return callback(*args)
        replies: queue.SimpleQueue[_Outcome] = queue.SimpleQueue()
        self._errands.put(lambda: replies.put(_attempt(functools.partial(callback, *args))))
        while not self._is_abandoned:
            try:
                reply = replies.get(timeout=SIGNAL_SECONDS)
            except queue.Empty:
                continue
            return _answer(reply)
        raise _Abandoned

    def _abandon(self, thread: threading.Thread) -> None:
        """Interrupt the work as the caller was, and again if the caller is. It must not outlive the call."""
        self._is_abandoned = True
        while thread.is_alive():
            with contextlib.suppress(BaseException):
                if self._is_working:
                    identity = ctypes.c_ulong(thread.ident or 0)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(identity, ctypes.py_object(_Abandoned))
                while self._outcome is None and thread.is_alive():
                    for stop in stoppers:
                        stop(self._caller)
                    with contextlib.suppress(queue.Empty):
                        self._errands.get(timeout=SIGNAL_SECONDS)
                thread.join()
