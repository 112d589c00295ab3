"""Stored networks, what they see of a game, and the rules that they were trained on."""
