"""Go, with area scoring and positional superko."""

from outplay.games.go.game import Go

__all__ = ["Go"]
