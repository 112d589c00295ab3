"""What one request may ask for. docs/web.md states these."""

REQUEST_BYTES = 1 << 20
MOVES = 2_000
LEGAL_MOVES = 5_000
SEEDS = 240
RECORD_NUMBER = 100
TEXT_CHARACTERS = 20_000
"""Of a position; a longer error is cut."""
SEARCH_SECONDS = 30
SEARCHES = 2
TABLE_MB = 64
WAITING = 64
VARIANTS = 24
"""Sets of parameters other than the defaults. Each is compiled, and stays in memory."""
RULES_AT_ONCE = 4
RULES_SECONDS = 20
"""For work that only asks the rules."""
PATIENCE_SECONDS = 180
"""For a search with its compilation."""
