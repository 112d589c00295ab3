"""Looking at games and searches."""
