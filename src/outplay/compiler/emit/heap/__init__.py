"""Positions that are changed in place: the write barrier, the journal, keys, and walks over objects."""
