"""The tables of weights in `weights.json`. Each name here is the number of a table's first weight."""

import math

TABLES: dict[str, tuple[int, ...]] = {}
"""Each table of weights, in order, with its shape."""


def _table(name: str, *shape: int) -> int:
    start = sum(map(math.prod, TABLES.values()))
    TABLES[name] = shape
    return start


MATERIAL = _table("material", 5)
SQUARE = _table("square", 6, 8, 8)
"""By kind, rank and file, mirrored so that the piece's own king is on the right."""
MOBILITY = _table("mobility", 4, 28)
TEMPO = _table("tempo", 1)
BISHOP_PAIR = _table("bishop pair", 1)
BISHOP_PAWNS = _table("pawns on a bishop's colour", 2)
OUTPOST = _table("outpost", 2)
SHELTERED_MINOR = _table("minor piece behind a pawn", 1)
ROOK_FILE = _table("rook on an open or half-open file", 2)
WITH_PAWNS = _table("piece for each own pawn", 4)
KING_DISTANCE = _table("distance to own and enemy king", 2, 4)
WEAK_PAWN = _table("doubled, isolated, backward, exposed", 4)
LINKED_PAWN = _table("supported and abreast, by rank", 2, 8)
PASSER = _table("passed, blocked, free, by rank", 3, 8)
PASSER_KINGS = _table("passer's distance to own and enemy king, by rank", 2, 8)
UNSTOPPABLE = _table("unstoppable passer", 1)
SHELTER = _table("nearest own and enemy pawn on and beside the king's file", 4, 8)
PRESSURE = _table("attacks round the king, without and with a queen", 2, 16)
WEAK_SQUARES = _table("weak squares round the king", 1)
SAFE_CHECK = _table("safe check", 4)
THREAT = _table("attack by pawn, minor, rook, or on a loose piece; waiting and to move", 8, 5)
PUSH_THREAT = _table("threat by a pawn's advance", 1)
CASTLING = _table("castling rights", 1)
CONTROL = _table("space, contested squares, centre, the enemy king's flank", 4)
OTHER_THREAT = _table("king on a pawn, knight a move from the queen", 2)
PASSER_HELP = _table("passer with a clear path, with a rook behind, still a candidate, by rank", 3, 8)
