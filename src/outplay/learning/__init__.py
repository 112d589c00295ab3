"""Learning by self-play. Only `fitting` needs JAX."""
