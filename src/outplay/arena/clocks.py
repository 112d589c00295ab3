"""Game clocks, and how much of one to spend on a move."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import Any

from outplay.errors import ArgumentError

MOVES_AHEAD = 20
RESERVE_SECONDS = 0.1
RESERVE_SHARE = 0.05


@dataclass(frozen=True)
class Clock:
    seconds: float
    increment: float = 0.0

    @staticmethod
    def read(given: Any) -> Clock:
        """From seconds, a pair of seconds and increment, or text such as `10+0.1` or `1:30+1`."""
        try:
            parts = re.split(r"[+,]", given.replace("s", "")) if isinstance(given, str) else given
            first, *rest = parts if isinstance(parts, list | tuple) else [parts]
            minutes, _, seconds = str(first).rpartition(":")
            clock = Clock(60 * float(minutes or 0) + float(seconds), *map(float, rest))
            if 0 < clock.seconds < math.inf and 0 <= clock.increment < math.inf:
                return clock
        except (TypeError, ValueError):
            pass
        raise ArgumentError(
            f"a clock is seconds for the game plus seconds a move, as in 10+0.1, not {given!r}"
        )

    def allowance(self, left: float) -> float:
        """Seconds to think. A share of what is left can be spent on every move, however long the game."""
        # The reserve pays for the moments when the system runs something else.
        spare = max(left - min(RESERVE_SECONDS + RESERVE_SHARE * self.seconds, self.seconds / 2), 0)
        return min(spare / MOVES_AHEAD + self.increment, spare / 2)
