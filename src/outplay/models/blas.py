"""Keeps NumPy's matrix products on the calling thread.

They are too small to gain from more, and a BLAS thread that has to wait for a busy core stalls them all.
"""

from __future__ import annotations

import contextlib
import functools
import threading
from collections.abc import Iterator

import threadpoolctl

_lock = threading.Lock()
_limit = contextlib.ExitStack()
_users = 0

_libraries = functools.cache(threadpoolctl.ThreadpoolController)


@contextlib.contextmanager
def one_thread() -> Iterator[None]:
    """The setting is the process's, so the first to come makes it and the last to leave undoes it."""
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()
