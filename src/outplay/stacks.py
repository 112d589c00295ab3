"""Stacks for threads that run kernels, which recurse. Some systems give a thread very little."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator

STACK_BYTES = 64 << 20

_lock = threading.RLock()


@contextlib.contextmanager
def large_stacks() -> Iterator[None]:
    """For the threads that are started meanwhile. The size is one setting for the whole process."""
    with _lock:
        usual = threading.stack_size(STACK_BYTES)
        try:
            yield
        finally:
            threading.stack_size(usual)
