"""The Go Text Protocol, version 2, on standard input and output."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterator

from outplay import loading
from outplay.core.limits import DEFAULT_TABLE_MB
from outplay.formats import decoding
from outplay.protocols.gtp.boards import board_for
from outplay.protocols.gtp.dialogue import Dialogue
from outplay.protocols.gtp.thinker import Thinker

LONGEST_LINE = 1 << 20


def main(
    game: str = "go",
    *,
    time: float | None = None,
    nodes: int | None = None,
    level: int | None = None,
    threads: int = 1,
    seed: int | None = None,
    table_mb: float = DEFAULT_TABLE_MB,
    model: str | None = None,
    resigns: bool = True,
    encoding: str | None = None,
) -> None:
    replies = sys.stdout.buffer
    sys.stdout = sys.stderr  # whatever a subclass prints must not be taken for a reply
    start, trained = loading.load(game), None if model is None else loading.open_model(model)
    if trained is not None:
        trained.check(start)
    dialogue = Dialogue(
        board_for(start, resigns, decoding.checked(encoding)),
        Thinker(time, nodes, level, seed, table_mb, threads, trained),
    )
    with contextlib.suppress(BrokenPipeError, KeyboardInterrupt):
        for line in _lines():
            replies.write(dialogue.answer(line).encode("utf-8", "replace"))
            replies.flush()
            if dialogue.is_over:
                break
    sys.stderr.flush()
    os._exit(0)  # a compilation cannot be interrupted, and must not be waited for


def _lines() -> Iterator[str]:
    """A line that is too long is cut, and spoilt so that it cannot be obeyed."""
    while line := sys.stdin.buffer.readline(LONGEST_LINE + 1):
        rest = line
        while len(rest) > LONGEST_LINE and not rest.endswith(b"\n"):
            rest = sys.stdin.buffer.readline(LONGEST_LINE + 1)
        yield line.decode("utf-8", "surrogateescape") + " ... ..." * (rest is not line)
