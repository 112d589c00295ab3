"""Kernels that an export has in place of Python: they hold the game, read JSON and drive the searches."""
