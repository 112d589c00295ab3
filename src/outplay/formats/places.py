"""Errors that know where in a text they are."""

from __future__ import annotations

from typing import Self

from outplay.errors import LimitError, NotationError, OutplayError


class PlacedError(OutplayError):
    line: int
    column: int
    reason: str

    @classmethod
    def at(cls, line: int, column: int, reason: str) -> Self:
        error = cls(f"line {line}, column {column}: {reason}")
        error.line, error.column, error.reason = line, column, reason
        return error

    def without_line(self) -> Self:
        """For a caller that reports the line itself, as that of a longer text."""
        self.args = (f"column {self.column}: {self.reason}",)
        return self


class PlacedNotationError(PlacedError, NotationError):
    pass


class PlacedLimitError(PlacedError, LimitError):
    pass
