"""A game tree written out by hand, as nested lists or as a Gambit EFG file."""

from outplay.games.tree.rules import Tree

__all__ = ["Tree"]
