"""What one request may ask for. docs/web.md states these."""

REQUEST_BYTES = 1 << 20
MOVES = 2_000
LEGAL_MOVES = 5_000
TEXT_CHARACTERS = 20_000
"""Of a picture, an error or a parameter list; the rest is cut or refused."""
SEARCH_SECONDS = 30
SEARCHES = 2
TABLE_MB = 64
WAITING = 64
VARIANTS = 24
"""Sets of parameters other than those given at start-up. Each is compiled, and stays in memory."""
RULES_SECONDS = 20
"""For work that only asks the rules."""
PATIENCE_SECONDS = 180
"""For a search with its compilation."""
