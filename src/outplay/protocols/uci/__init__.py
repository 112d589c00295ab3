"""The Universal Chess Interface, as an engine speaks it."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterator

from outplay import loading
from outplay.errors import ArgumentError
from outplay.games.chess import Chess
from outplay.protocols.uci.dialogue import LONGEST_LINE, Dialogue


def main(game: str = "chess") -> None:
    """Serve standard input until `quit` or its end, and end the process."""
    start = loading.load(game)
    if not isinstance(start, Chess):
        raise ArgumentError(f"UCI is for chess and its subclasses, not for {type(start).__name__}")
    dialogue = Dialogue(start)
    with contextlib.suppress(KeyboardInterrupt):
        if all(map(dialogue.obey, _lines(dialogue))):
            dialogue.thinker.finish()
    dialogue.thinker.abandon()
    os._exit(0)  # a compilation cannot be interrupted, and must not be waited for


def _lines(dialogue: Dialogue) -> Iterator[str]:
    while line := sys.stdin.buffer.readline(LONGEST_LINE + 1):
        text = line.decode("utf-8-sig", "surrogateescape")
        if len(line) <= LONGEST_LINE:
            yield text
            continue
        while line and not line.endswith(b"\n"):
            line = sys.stdin.buffer.readline(LONGEST_LINE)
        dialogue.refuse_overlong(text)
