"""Lets a program's other threads, such as one that draws a window, run during a compilation."""

import threading
import time

PATIENCE_SECONDS, PAUSE_SECONDS = 0.003, 0.0001
_due = 0.0


def give_way() -> None:
    """For a loop that drops Python's lock so briefly that a waiting thread never gets it."""
    global _due
    if threading.current_thread() is not threading.main_thread() and time.perf_counter() > _due:
        time.sleep(PAUSE_SECONDS)
        _due = time.perf_counter() + PATIENCE_SECONDS
