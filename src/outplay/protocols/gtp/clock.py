"""A player's clock under Canadian byo-yomi: main time, and then periods for a number of stones each."""

from __future__ import annotations

from dataclasses import dataclass

RESERVE_SECONDS = 0.1
"""For the reply to reach the controller."""
RESERVE_SHARE = 0.05
FEWEST_MOVES_AHEAD = 12


@dataclass
class Clock:
    main: float = 0
    period: float = 0
    period_stones: int = 0

    def __post_init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._left, self._stones = self.main, 0
        self.runs = self.period_stones > 0 if self.period else self.main > 0
        """GTP writes no limit as a period without stones."""
        if self.runs and not self.main:
            self._start_period()

    def set(self, seconds: float, stones: int) -> None:
        """The controller's word, which outranks our own count. No stones means main time."""
        if self.period and not self.period_stones:
            return
        self._left, self._stones, self.runs = seconds, stones, True

    def _start_period(self) -> None:
        self._left, self._stones = self.period, self.period_stones

    def spend(self, seconds: float) -> None:
        """Count one move."""
        self._left -= seconds
        if not self._stones and self._left <= 0 and self.period:
            self._left, self._stones = self._left + self.period, self.period_stones
        if self._stones:
            self._stones -= 1
            if not self._stones and self.period:
                self._start_period()

    def allowance(self, moves_ahead: float) -> float:
        """Seconds for one move, given about how many the player has still to make."""
        if self._stones:
            return _usable(self._left) / self._stones
        overtime = _usable(self.period) / self.period_stones if self.period else 0
        return _usable(self._left) / max(moves_ahead, FEWEST_MOVES_AHEAD) + overtime

    def patience(self) -> float:
        """Seconds that can be spared, once, for something other than thought."""
        return max(self.allowance(0), _usable(self._left) / 4)


def _usable(seconds: float) -> float:
    return max(seconds * (1 - RESERVE_SHARE) - RESERVE_SECONDS, 0)
