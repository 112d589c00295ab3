"""Rules of thumb for chess's weights. The first games are played with them, and a fit leans towards them."""

import math

import numpy as np

from outplay.games.chess import tables

SIZE = sum(map(math.prod, tables.TABLES.values()))
RANK, FILE = np.divmod(np.arange(64), 8)
EDGE_FILE, EDGE_RANK = np.abs(FILE - 3.5) - 2, np.abs(RANK - 3.5) - 2
CENTRE = -(EDGE_FILE + EDGE_RANK)
ADVANCE = np.array([0, 0, 0.05, 0.15, 0.35, 0.65, 1, 0])


def _squares() -> tuple[np.ndarray, np.ndarray]:
    home, forward = RANK == 0, np.minimum(RANK, 5) - 2
    early = [
        -5 * EDGE_FILE * (RANK >= 2) + 2 * forward,
        9 * CENTRE + 4 * forward,
        4 * CENTRE - 10 * home,
        -5 * EDGE_FILE + 15 * (RANK == 6),
        1 * CENTRE,
        np.array([0, 0, 0, -25, -15, -10, 25, 15])[FILE] - 20 * np.minimum(RANK, 4),
    ]
    late = [2 * forward, 8 * CENTRE, 4 * CENTRE, 3 * forward, 8 * CENTRE, 11 * CENTRE + 6 * forward]
    return np.ravel(early), np.ravel(late)


def _mobility(*steepness: float) -> np.ndarray:
    """Each further square is worth less than the last."""
    usual = (4, 5, 6, 11)
    return np.ravel(
        [s * np.log((np.arange(28) + 2) / (u + 2)) for s, u in zip(steepness, usual, strict=True)]
    )


def guesses() -> np.ndarray:
    """Shape (SIZE, 2): for the middle game and for the ending."""
    pressure = np.arange(16) ** 2
    cover, storm = np.array([-24, 12, 6, -8, -12, -12, -12, 0]), np.array([-6, 5, -22, -8, 0, 4, 4, 0])
    threats = np.ravel([[0, 45, 45, 55, 45], [4, 18, 22, 42, 35], [2, 15, 15, 0, 45], [8, 14, 14, 10, 5]])
    guessed = {
        tables.MATERIAL: ([75, 330, 345, 450, 980], [115, 350, 365, 640, 1200]),
        tables.SQUARE: _squares(),
        tables.MOBILITY: (_mobility(32, 30, 20, 20), _mobility(40, 48, 45, 55)),
        tables.TEMPO: (15, 10),
        tables.BISHOP_PAIR: (28, 50),
        tables.BISHOP_PAWNS: ([-3, -2], [-3, -6]),
        tables.OUTPOST: ([24, 20], [12, 6]),
        tables.SHELTERED_MINOR: (6, 4),
        tables.ROOK_FILE: ([20, 12], [0, 6]),
        tables.WITH_PAWNS: ([3, 1, 0, 0], [5, 2, 0, 0]),
        tables.KING_DISTANCE: ([-4, -3, 0, 0, -3, -1, -1, -3], [0, 0, 0, 0, 0, 0, 0, -3]),
        tables.WEAK_PAWN: ([-8, -4, -4, -9], [-18, -8, -6, -7]),
        tables.LINKED_PAWN: (np.ravel([7 + 40 * ADVANCE, 3 + 60 * ADVANCE]), np.tile(4 + 55 * ADVANCE, 2)),
        tables.PASSER: (np.outer([70, -15, 15], ADVANCE).ravel(), np.outer([150, -35, 45], ADVANCE).ravel()),
        tables.PASSER_KINGS: (0, np.outer([-24, 45], np.minimum(1.5 * ADVANCE, 1)).ravel()),
        tables.UNSTOPPABLE: (0, 250),
        tables.SHELTER: (np.ravel([cover, 0.8 * cover, storm, 0.8 * storm]), 0),
        tables.PRESSURE: (np.ravel([0.15 * pressure, 0.6 * pressure]), 0),
        tables.WEAK_SQUARES: (10, 0),
        tables.SAFE_CHECK: ([55, 18, 55, 25], [0, 12, 5, 15]),
        tables.THREAT: (np.tile(threats, 2), np.tile(0.7 * threats + 5, 2)),
        tables.PUSH_THREAT: (14, 10),
        tables.CASTLING: (14, 0),
        tables.CONTROL: ([3, 3, 2, 2], [-1, 2, 0, 0]),
        tables.OTHER_THREAT: ([5, 10], [25, 5]),
        tables.PASSER_HELP: (
            np.outer([10, 15, 30], ADVANCE).ravel(),
            np.outer([60, 30, 60], ADVANCE).ravel(),
        ),
    }
    weights = np.zeros((SIZE, 2))
    for (start, (early, late)), shape in zip(guessed.items(), tables.TABLES.values(), strict=True):
        rows = slice(start, start + math.prod(shape))
        weights[rows, 0], weights[rows, 1] = early, late
    return weights
