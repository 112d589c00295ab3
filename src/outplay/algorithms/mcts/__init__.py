"""Monte Carlo tree search. `simulation` is the way in."""
