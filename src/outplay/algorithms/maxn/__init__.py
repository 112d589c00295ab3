"""Max^n, for any number of players."""
