"""Keeps Ctrl-C from getting lost.

Python cannot raise from a `__del__` or a callback of the garbage collector, and drops a Ctrl-C that arrives
during one. Importing some libraries is enough to have such a callback run many times a second.
"""

from __future__ import annotations

import _thread
import functools
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

RESEND_SECONDS = 0.001

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


def interruptible(function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """While the function runs, a Ctrl-C that Python drops is sent again."""

    @functools.wraps(function)
    def watched(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        if _thread.get_ident() != threading.main_thread().ident:  # only that one gets signals
            return function(*args, **kwargs)
        usual = sys.unraisablehook
        own = sys.unraisablehook = functools.partial(_on_dropped, usual)
        try:
            return function(*args, **kwargs)
        finally:
            if sys.unraisablehook is own:
                sys.unraisablehook = usual

    return watched


def _on_dropped(usual: Callable[[Any], object], dropped: Any) -> None:
    if dropped.exc_type is KeyboardInterrupt:
        # Sent from here it would be dropped again. `Thread.start` would wait here for the same fate.
        _thread.start_new_thread(_resend, ())
    else:
        usual(dropped)


def _resend() -> None:
    time.sleep(RESEND_SECONDS)
    _thread.interrupt_main()
