"""Finds out whether ordinary play comes to a line that does not compile."""

from __future__ import annotations

import contextlib
import random
import sys
import time
from collections.abc import Collection
from types import FrameType
from typing import Any

from outplay.compiler.types.problems import Location
from outplay.core.copying import duplicate
from outplay.game import Game
from outplay.rules import contract, playouts

POSITIONS, SECONDS = 300, 0.5


class _Reached(BaseException):
    """Raised before the line runs, so that nothing is done here that compiled code would not do."""


def _outermost(name: str) -> str:
    """A location names the function round a lambda or a comprehension."""
    return name.partition(".<locals>")[0]


def first_reached(game: Game, lines: Collection[Location]) -> Location | None:
    wanted = {(line.file, _outermost(line.function), line.line): line for line in lines}
    functions, found = {place[:2] for place in wanted}, list[Location]()

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        function = frame.f_code.co_filename, _outermost(frame.f_code.co_qualname)
        if event == "line" and (line := wanted.get((*function, frame.f_lineno))):
            found.append(line)
            raise _Reached
        return trace if function in functions else None

    usual = sys.gettrace()
    sys.settrace(trace)
    try:
        with contextlib.suppress(_Reached):
            _play(game, found)
    finally:
        sys.settrace(usual)
    return found[0] if found else None


def _play(game: Game, found: list[Location]) -> None:
    pick, deadline, left = playouts.evenly(random.Random(0)), playouts.after_seconds(SECONDS), POSITIONS
    while left > 0 and not found and time.perf_counter_ns() < deadline:
        left -= 1
        with contextlib.suppress(Exception):  # the search reports it, if it comes this way
            for position, moves in playouts.playout(duplicate(game), pick, left, deadline):
                left -= 1
                (contract.evaluate if moves else contract.payoff)(position, 0)
                if found:  # the rules have caught it
                    return
