"""The Universal Chess Interface, as an engine speaks it."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterator

from outplay import loading
from outplay.errors import ArgumentError
from outplay.games.chess import Chess
from outplay.protocols.uci.dialogue import Dialogue
from outplay.protocols.uci.output import complain

LONGEST_LINE = 1 << 20


def main(game: str = "chess") -> None:
    """Serve standard input until `quit` or its end, and end the process."""
    start = loading.load(game)
    if not isinstance(start, Chess):
        raise ArgumentError(f"UCI is for chess and its subclasses, not for {type(start).__name__}")
    dialogue = Dialogue(start)
    with contextlib.suppress(KeyboardInterrupt):
        if all(map(dialogue.obey, _lines())):
            dialogue.thinker.finish()
    dialogue.thinker.abandon()
    os._exit(0)  # a compilation cannot be interrupted, and must not be waited for


def _lines() -> Iterator[str]:
    while line := sys.stdin.buffer.readline(LONGEST_LINE + 1):
        if len(line) <= LONGEST_LINE:
            yield line.decode("utf-8-sig", "surrogateescape")
            continue
        while line and not line.endswith(b"\n"):
            line = sys.stdin.buffer.readline(LONGEST_LINE)
        complain(f"ignored a line longer than the limit of {LONGEST_LINE:,} bytes")
