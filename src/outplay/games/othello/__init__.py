"""Othello."""

from outplay.games.othello.rules import Othello

__all__ = ["Othello"]
