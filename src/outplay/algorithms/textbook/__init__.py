"""Minimax, negamax and alpha-beta as the textbooks give them."""
