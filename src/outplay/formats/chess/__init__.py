"""PGN, EPD and SAN."""
