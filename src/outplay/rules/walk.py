"""What the nodes of one search share: its limits, the questions that they ask, and what may stop it."""

import enum

from outplay.compiler.types.problems import Signal
from outplay.compiler.types.structs import Machine, struct
from outplay.core import notation
from outplay.game import Game
from outplay.rules.hints import METHODS, SWITCHES, bitboards

__kernel__ = True

MAX_PLIES = 2048
MAX_MOVES = notation.MAX_MOVES
NOBODY = -2
"""Stands for a `player` that is not an integer."""
LARGEST_KEPT_MOVE = 16
NULL_MOVE = -1
"""The `step` of a node that `hint_null_move` made."""
NO_STEP = -2
"""The `step` of a node that is a copy of its parent."""
DEAL = -3
"""In place of a move: what `hint_redeal` does."""


class Source(enum.Enum):
    """Which method lists a node's moves."""

    LEGAL = "moves"
    CANDIDATES = "hint_candidates"
    NOISY = "hint_noisy_moves"
    PLAYOUT = "hint_playout_move"
    """Gives one move. A line holds the random number that chose it, instead of its place."""


SOURCES = tuple(Source)


class TooDeep(Signal):
    pass


class TooManyMoves(Exception):
    pass


class BadPlayer(Exception):
    pass


class FoundChance(Exception):
    pass


class FoundDraw(Exception):
    """`play` has drawn a random number, in a kernel that did not expect it."""


class BadNumber(Exception):
    pass


class BadChances(Exception):
    pass


@struct
class Walk(Machine):
    """What the nodes of a search share."""

    asking: int
    """The address of the node whose rules were last called, plus the question's number."""
    moves: int
    """The address of the stack of moves."""
    live: int
    journal_start: int
    """These two are `journal`'s. Past its start lies the root, as Python packed it."""
    players: int
    allows_chance: int
    """A truth, as wide as a word so that the fields which other threads write stay aligned."""
    allows_draws: int
    is_astray: int
    """Whether Python could no longer come to the kernel's positions by playing the same moves."""
    blind_estimate: float
    """Added to each estimate, so that the default one is a draw where that had to be worked out."""
    bridge: int
    """The address of the bridge's functions."""
    hints: int
    """For the bridge, a bit for each of `HINTS` that the game gives."""
    network: int
    """The address of the `Network` that sees the game, if any does."""
    sights: int


def leaves_of(game: Game) -> list[tuple[int, int]]:
    """What `Node.leaves` gives, in Python."""
    return list(getattr(game, FEATURES)() if hasattr(game, FEATURES) else enumerate(bitboards(game)))


HINTS = (*SWITCHES, *METHODS, "hint_symmetries", "evaluate")
"""Those that `Node.has` knows."""
FEATURES, ACTION = "_outplay_leaves", "_outplay_code"
"""The methods that a game gains when a network is to see it."""
NAMED = "_outplay_named"
"""The attributes that its leaves come from, if those are its name in a tablebase instead."""
QUESTIONS = ("moves", "play", "payoff", "evaluate", *METHODS, FEATURES)
