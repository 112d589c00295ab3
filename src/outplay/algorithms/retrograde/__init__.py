"""Solving games with cycles, over the graph of their positions."""
