"""A user's game or player file: running it, with the modules and the data beside it."""
