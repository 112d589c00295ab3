"""What one request may ask for. docs/web.md states these."""

REQUEST_BYTES = 1 << 21
IDLE_SECONDS = 10
"""For a connection that neither asks nor reads."""
MOVES = 2_000
"""In one line."""
ENTRIES = 8_000
"""In a game with its variations."""
LEGAL_MOVES = 5_000
SEEDS = 240
GAMES_LISTED = 2_000
TEXT_CHARACTERS = 20_000
"""Of a position; a longer error is cut."""
SEARCH_SECONDS = 30
SEARCHES = 2
TABLE_MB = 64
WAITING = 64
VARIANTS = 24
"""A worker that has compiled so many is replaced, since each stays in its memory."""
DEALS = 256
RULES_AT_ONCE = 2
RULES_SECONDS = 20
"""For work that only asks the rules."""
PATIENCE_SECONDS = 180
"""For a search with its compilation."""
SLOW_AT_ONCE = 6
"""So many pieces of work that overrun, of each of the two kinds, step aside for others."""
