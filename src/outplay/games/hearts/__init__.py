"""Hearts, the trick-taking game for four."""

from outplay.games.hearts.rules import Hearts

__all__ = ["Hearts"]
