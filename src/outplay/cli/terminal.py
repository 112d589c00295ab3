"""Writing to the terminal. Users' text is only ever shown as text."""

from __future__ import annotations

import functools
import io
import json
import logging
import sys
import warnings
from typing import TYPE_CHECKING, Any

from outplay.presenting.wording import harmless

if TYPE_CHECKING:
    from rich.console import Console

_STYLES = {r"\bX\b": "bold red", r"\bO\b": "bold yellow", r"(?<!\S)\.(?!\S)": "dim"}


@functools.cache
def console(stderr: bool = False) -> Console:
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(text: str = "", style: str = "") -> None:
    if sys.stdout.isatty():
        console().print(harmless(text), style=style)
    else:
        print(harmless(text), flush=True)


def draw(board: str) -> None:
    """A position, with the marks X and O in colour."""
    if not sys.stdout.isatty():
        say(board)
        return
    from rich.text import Text

    text = Text(harmless(board))
    for pattern, style in _STYLES.items():
        text.highlight_regex(pattern, style)
    console().print(text)


def clear() -> None:
    """With what has scrolled out of sight."""
    if sys.stdout.isatty():
        console().clear()
        print("\x1b[3J", end="", flush=True)


def columns(rows: list[list[str]]) -> list[str]:
    """The first column is set to the left, and the others to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows]


def emit(record: dict[str, Any]) -> None:
    print(json.dumps(record, allow_nan=False), flush=True)


def note(text: str) -> None:
    print(harmless(text), file=sys.stderr, flush=True)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        text = record.getMessage()
        note(f"{text} (once; it is kept in the cache)..." if text.startswith("Compiling ") else text)


def prepare() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    log = logging.getLogger("outplay")
    log.handlers, log.propagate = [_Notices()], False
    log.setLevel(logging.INFO)
    warnings.showwarning = lambda message, *where, **more: note(f"warning: {message}")
