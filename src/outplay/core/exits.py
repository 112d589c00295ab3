"""Keeps a user's code from ending a command as if all were well."""

from __future__ import annotations

import signal
import traceback
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from outplay.core import owners
from outplay.errors import GameError

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


def guarded(
    work: Callable[Arguments, Answer], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Answer:
    """What `except Exception` would miss, or a loop would take for its end, is raised as a `GameError`.

    Ctrl-C passes, and so does whatever the program's own signal handlers raise.
    """
    try:
        return work(*args, **kwargs)
    except BaseException as error:
        is_plain = isinstance(error, Exception | KeyboardInterrupt) and not isinstance(error, StopIteration)
        if is_plain or _is_from_a_signal(error):
            raise
        raise as_error(error) from error


def source_of(error: BaseException) -> str:
    """The last line of a user's own code that an exception passed through, if there is one."""
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if owners.is_users_file(frame.filename)
    ]
    return f"{frames[-1].filename}, line {frames[-1].lineno}, in {frames[-1].name}" if frames else ""


def described(error: BaseException) -> str:
    """An exception without the traceback, but with its place if it is from a user's own code."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: SyntaxError: {error.msg}"
    place = source_of(error)
    return f"{place}{': ' * bool(place)}{type(error).__name__}: {error}"


def as_error(error: BaseException) -> GameError:
    place = source_of(error)
    what = f"called exit({error.code!r})" if isinstance(error, SystemExit) else f"raised {error!r}"
    return GameError(f"{place}{': ' * bool(place)}the game or a player {what}")


def _is_from_a_signal(error: BaseException) -> bool:
    handlers = [getattr(signal.getsignal(number), "__code__", None) for number in signal.valid_signals()]
    return any(frame.f_code in handlers for frame, _ in traceback.walk_tb(error.__traceback__))
