"""Monte Carlo tree search guided by a network. A kernel returns whenever it has a batch of leaves for it."""
