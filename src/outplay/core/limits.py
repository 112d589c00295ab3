"""The limits of one search, checked."""

from __future__ import annotations

import math
import numbers
import operator
from typing import Any, NamedTuple

from outplay.errors import ArgumentError

DEFAULT_SECONDS = 1.0
DEFAULT_TABLE_MB, DEFAULT_MEMORY_MB = 96, 3072
"""For a search's table, and for `tabulate`."""
MAX_THREADS = 256


class Limits(NamedTuple):
    time: float | None = None
    depth: int | None = None
    nodes: int | None = None

    @staticmethod
    def checked(time: Any = None, depth: Any = None, nodes: Any = None) -> Limits:
        if time is not None and (
            isinstance(time, bool) or not isinstance(time, numbers.Real) or not float(time) >= 0
        ):
            raise ArgumentError(f"time must be a number of seconds, 0 or more, not {time!r}")
        return Limits(
            None if time is None else float(time),
            None if depth is None else whole_number("depth", depth),
            None if nodes is None else whole_number("nodes", nodes),
        )

    @property
    def only_depth(self) -> bool:
        return self.time is None and self.nodes is None

    @property
    def only_time(self) -> bool:
        return self.time is not None and self.depth is None and self.nodes is None

    def tightened(self, depth: int | None, nodes: int | None) -> Limits:
        return Limits(self.time, _least(self.depth, depth), _least(self.nodes, nodes))


NO_LIMITS = Limits()


def _least(one: int | None, other: int | None) -> int | None:
    return other if one is None else one if other is None else min(one, other)


def whole_number(name: str, value: Any, lowest: int = 0, highest: float = math.inf) -> int:
    if type(value) is int and lowest <= value <= highest:
        return value
    try:
        number = int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)
        if lowest <= number <= highest and not isinstance(value, bool):
            return number
    except TypeError:
        pass
    allowed = f"{lowest} or more" if highest == math.inf else f"from {lowest} to {highest}"
    raise ArgumentError(f"{name} must be a whole number, {allowed}, not {value!r}")


def check_threads(threads: Any) -> int:
    return whole_number("threads", threads, 1, MAX_THREADS)


def checked_minutes(minutes: Any) -> float:
    if minutes is None:
        return math.inf
    if isinstance(minutes, bool) or not isinstance(minutes, numbers.Real) or not float(minutes) > 0:
        raise ArgumentError(f"minutes must be a number above 0, not {minutes!r}")
    return float(minutes)
