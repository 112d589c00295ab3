"""A game's rules as kernels see them: compiled, or reached through the bridge to Python."""
