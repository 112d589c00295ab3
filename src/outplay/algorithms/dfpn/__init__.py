"""Depth-first proof-number search, as another way to make the solver's tests."""
