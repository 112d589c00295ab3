"""Random games, compared with plain Python. `make fuzz` runs them."""
