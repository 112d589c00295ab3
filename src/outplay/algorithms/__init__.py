"""The searches. A file marked `__kernel__` is compiled together with a game's rules, and names no game."""
