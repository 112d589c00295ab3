"""Expectiminimax, and the paranoid search that is the same with more players."""
