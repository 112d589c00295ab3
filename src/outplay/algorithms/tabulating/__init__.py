"""Tablebases: the value of every position that can be reached, in a file."""
