"""English checkers."""

from outplay.games.checkers.rules import Checkers

__all__ = ["Checkers"]
