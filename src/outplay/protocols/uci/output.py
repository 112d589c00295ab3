"""What the engine says. Any thread may speak."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Sequence

from outplay.game import Game
from outplay.result import Result

LONGEST_COMPLAINT = 600
_lock = threading.Lock()
_STANDARD_OUTPUT = 1


def say(*lines: str) -> None:
    text = "".join(f"{line}\n" for line in lines).encode("ascii", "backslashreplace")
    with _lock:
        try:
            while text:
                text = text[os.write(_STANDARD_OUTPUT, text) :]
        except OSError:
            os._exit(0)  # the GUI has gone


def keep_stream_clean() -> None:
    """Send whatever a subclass of chess prints to standard error."""
    sys.stdout = sys.stderr


def complain(problem: object) -> None:
    text = " ".join(str(problem).split())[:LONGEST_COMPLAINT]
    say("info string " + "".join(mark if mark.isprintable() else repr(mark)[1:-1] for mark in text))


def score(result: Result) -> str:
    """Mates are counted in the winner's moves."""
    if result.outcome in ("win", "loss") and result.plies is not None:
        return f"mate {(result.plies + 1) // 2 if result.outcome == 'win' else -(result.plies // 2)}"
    return f"cp {round(result.value)}"


def report(game: Game, results: Sequence[Result]) -> None:
    nodes, seconds = max(result.nodes for result in results), max(result.seconds for result in results)
    effort = f"nodes {nodes} nps {round(nodes / max(seconds, 1e-6))} time {round(seconds * 1000)}"
    for rank, result in enumerate(results, 1):
        line = " ".join(map(game.format_move, result.line))
        say(f"info depth {result.depth} multipv {rank} score {score(result)} {effort} pv {line}")


def announce(words: Sequence[str]) -> None:
    say(f"bestmove {' ponder '.join(words) or '(none)'}")
