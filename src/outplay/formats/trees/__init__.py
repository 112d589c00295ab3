"""Game trees, as nested lists and as Gambit's EFG."""
