"""Refusals and failures, in words for the page."""

from __future__ import annotations

from outplay.core import exits
from outplay.errors import OutplayError
from outplay.web import limits


class Refusal(OutplayError):
    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


def in_words(error: BaseException) -> str:
    """An exception from a game's own code comes with its place, in place of a traceback."""
    if isinstance(error, OutplayError):
        return str(error)[: limits.TEXT_CHARACTERS]
    place = exits.source_of(error) if isinstance(error, Exception) else ""
    return f"{place}{': ' * bool(place)}{type(error).__name__}: {error}"[: limits.TEXT_CHARACTERS]
