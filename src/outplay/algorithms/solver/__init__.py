"""Exact depth-first solving of duels."""
