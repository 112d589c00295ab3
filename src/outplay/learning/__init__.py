"""Learning by self-play, and searching with what was learnt. Only `fitting` needs JAX."""
