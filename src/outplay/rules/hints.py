"""The table of hints. Both nodes, the probe, verification, the replay of faults and `check` follow it.

A hint's default and its meaning are on `Game`. Its row says how it is asked, and what for.
"""

from __future__ import annotations

import enum
import numbers
from collections.abc import Iterable
from typing import Any, NamedTuple

from outplay.compiler.intrinsics.leaves import code_in_python
from outplay.core import history, luck, notation
from outplay.errors import GameError
from outplay.game import CHANCE, Game
from outplay.rules import contract
from outplay.rules.network import MOST_BITBOARDS


class Kind(enum.Enum):
    """What a hint takes and gives, and how a kernel asks for it."""

    SWITCH = "an attribute that counts as given when it is true: `node.has(name)`"
    NUMBER = "() -> number: `node.number(name)`"
    TRUTH = "() -> truth: `node.holds(name)`"
    RATING = "(a player's move) -> number: `node.rate(name, move)`"
    ODDS = "(a chance move) -> number: `node.weight(move)`"
    MOVES = "() -> legal moves: `node.generate(source)`, with a member of `Source` for it"
    SUGGESTION = "(luck) -> a legal move: `node.suggest(luck)`"
    PASS = "() -> whether it gave the turn away: `node.after_null_move()`"
    BOUNDS = "(player) -> two numbers: `node.bounds(player)`"
    KEY = "() -> a hashable value: `node.key()`"
    BOARDS = "() -> 64-bit sets: `node.leaves()`"
    VIEW = "(player) -> a hashable value: `node.view(player)`"
    DEAL = "(player), in place: `node.redeal(player)`"
    SETTING = "an attribute that only Python reads"
    DESCRIPTION = "a method that no kernel asks for"


class Hint(NamedTuple):
    name: str
    kind: Kind
    purpose: str
    decides: bool = False
    """Whether a value rests on its answer, and not just the effort or a guess.

    The careful bridge tests that such a number or truth does not follow the order of a dict or set.
    """


TABLE = (
    Hint("probability", Kind.ODDS, "weighs the outcomes of chance", decides=True),
    # Hidden information.
    Hint("hint_view", Kind.VIEW, "says what a player knows", decides=True),
    Hint("hint_redeal", Kind.DEAL, "guesses at the rest", decides=True),
    # Which positions are the same, and which are drawn.
    Hint("hint_key", Kind.KEY, "says which positions are the same", decides=True),
    Hint("hint_repetition", Kind.SWITCH, "says which occurrence of a position draws, if any", decides=True),
    Hint("hint_drawn", Kind.TRUTH, "ends a game that still has moves", decides=True),
    Hint("hint_undrawn_plies", Kind.NUMBER, "lets paths to one key share a proof", decides=True),
    Hint("hint_left_out", Kind.SETTING, "says which positions are the same in a tablebase", decides=True),
    # What values mean.
    Hint("hint_bounds", Kind.BOUNDS, "cuts off lines that cannot matter", decides=True),
    Hint("hint_one_scale", Kind.SETTING, "ranks estimates among payoffs", decides=True),
    Hint("hint_timed_payoffs", Kind.SETTING, "lets any best line give the length of a win"),
    # Which moves to try, and in what order.
    Hint("hint_priority", Kind.RATING, "orders moves"),
    Hint("hint_candidates", Kind.MOVES, "narrows the moves of a proof", decides=True),
    Hint("hint_noisy_moves", Kind.MOVES, "gives the moves to follow past the depth", decides=True),
    Hint("hint_threatened", Kind.TRUTH, "says where an estimate is not to be believed", decides=True),
    Hint("hint_remaining", Kind.NUMBER, "fits the solver's effort to the distance from the end"),
    # Selective search.
    Hint("hint_reductions", Kind.SWITCH, "allows late moves less depth"),
    Hint("hint_margin", Kind.SWITCH, "gives pruning its scale"),
    Hint("hint_gain", Kind.RATING, "tells sound exchanges from unsound ones"),
    Hint("hint_null_move", Kind.PASS, "shows that a position is good even without a move"),
    # Sampling.
    Hint("hint_playout_move", Kind.SUGGESTION, "plays the playouts"),
    Hint("hint_playout_limit", Kind.SETTING, "cuts playouts short"),
    Hint("hint_rave", Kind.SWITCH, "pools a move's results over all the times that it is played"),
    Hint("hint_prior", Kind.RATING, "gives a move its results before any playout"),
    # How to go about the game.
    Hint("hint_mcts", Kind.SETTING, "chooses the algorithm for `auto`"),
    Hint("hint_endless", Kind.SETTING, "chooses how `solve` begins"),
    Hint("hint_compile", Kind.SETTING, "chooses between compiled rules and the bridge"),
    # Learning.
    Hint("hint_planes", Kind.DESCRIPTION, "is what a network sees"),
    Hint("hint_bitboards", Kind.BOARDS, "is the same in few words"),
    Hint("hint_model", Kind.DESCRIPTION, "brings a network that corrects `evaluate`"),
    Hint("hint_symmetries", Kind.DESCRIPTION, "multiplies a network's samples, and a solver's proofs"),
    # People and files.
    Hint("hint_grid", Kind.DESCRIPTION, "is what the page draws"),
    Hint("hint_sides", Kind.SETTING, "names the players"),
    Hint("hint_describe_move", Kind.DESCRIPTION, "tells people what a move did"),
    Hint("hint_describe_view", Kind.DESCRIPTION, "shows people what one player knows"),
    Hint("hint_describe_end", Kind.DESCRIPTION, "tells people how the game ended"),
    Hint("hint_viewpoint", Kind.DESCRIPTION, "says whose value is shown"),
    Hint("hint_cannot_win", Kind.DESCRIPTION, "turns a loss on time into a draw"),
    Hint("hint_format", Kind.DESCRIPTION, "reads and writes the game's own files"),
)
BY_NAME = {hint.name: hint for hint in TABLE}


def named(*kinds: Kind) -> tuple[str, ...]:
    return tuple(hint.name for hint in TABLE if hint.kind in kinds)


# Kernels take these as constants, and can read nothing but tuples without a check before each search.
SWITCHES = named(Kind.SWITCH)
METHODS = named(*set(Kind) - {Kind.SWITCH, Kind.SETTING, Kind.DESCRIPTION})
"""Those that a kernel can call."""
NUMBERS, TRUTHS, RATINGS = named(Kind.NUMBER), named(Kind.TRUTH), named(Kind.RATING)
LISTS = named(Kind.MOVES)
NUMERIC = (*NUMBERS, *RATINGS)
DEFAULTS = tuple(float(getattr(Game(), name)(*[None] * (name in RATINGS))) for name in NUMERIC)
"""What each of `NUMERIC` gives in a game that does not have it."""


def is_given(game: Game, name: str) -> bool:
    return bool(getattr(game, name)) if name in SWITCHES else contract.overrides(game, name)


def asked_of(game: Game, *kinds: Kind) -> list[Hint]:
    """The game's own hints of these kinds, less those that are not for its mover."""
    is_chance = game.player == CHANCE
    barred = (Kind.RATING, Kind.MOVES, Kind.SUGGESTION, Kind.BOARDS) if is_chance else (Kind.ODDS,)
    return [h for h in TABLE if h.kind in kinds and h.kind not in barred and is_given(game, h.name)]


def ask(game: Game, hint: Hint, *arguments: Any) -> Any:
    """Python's answer, checked against the contract."""
    match hint.kind:
        case Kind.NUMBER | Kind.RATING | Kind.ODDS:
            return contract.as_number(game, hint.name, getattr(game, hint.name)(*arguments))
        case Kind.TRUTH | Kind.PASS:
            return bool(getattr(game, hint.name)())
        case Kind.MOVES:
            return notation.legal_moves(game, hint.name)
        case Kind.SUGGESTION:
            return playout_move(game, *arguments)
        case Kind.VIEW:
            return view(game, *arguments)
        case Kind.DEAL:
            return redeal(game, *arguments)
        case Kind.BOARDS:
            return bitboards(game)
        case Kind.BOUNDS:
            return contract.bounds(game, *arguments)
    return getattr(game, hint.name)()


def view(game: Game, player: int) -> int:
    """A code for it, the same as a kernel's."""
    seen = game.hint_view(player)
    try:
        hash(seen)
    except TypeError as error:
        raise GameError(
            f"{type(game).__name__}.hint_view gave {seen!r:.60} {contract.place(game)}; "
            f"it must be hashable, so use tuples and frozensets ({error})"
        ) from None
    return code_in_python(seen, True)


def redeal(game: Game, player: int) -> None:
    (luck.of(game) or luck.Luck(0)).deal(game, game.hint_redeal, player)


def bitboards(game: Game) -> list[int]:
    """The low 64 bits of each, as a kernel's signed integers."""
    given = game.hint_bitboards()
    boards = list(given) if isinstance(given, Iterable) else []
    if not 0 < len(boards) <= MOST_BITBOARDS or not all(
        isinstance(board, numbers.Integral) for board in boards
    ):
        raise GameError(
            f"{type(game).__name__}.hint_bitboards gave {boards or given!r:.60} {contract.place(game)}; "
            f"it must give from 1 to {MOST_BITBOARDS} integers"
        )
    return [(int(board) + (1 << 63)) % (1 << 64) - (1 << 63) for board in boards]


def playout_move(game: Game, number: int) -> Any:
    """What `hint_playout_move` gives. A move that it tries and takes back must not stay in the history."""
    played = history.history_of(game)
    move = game.hint_playout_move(number & (1 << 63) - 1)
    history.set_history(game, played)
    return move


def drawing_occurrence(game: Game) -> int:
    """In a game that is really played, and where repetition draws: how often a position must occur."""
    return max(int(game.hint_repetition), 2)


def is_guided(game: Game) -> bool:
    """Whether `mcts` knows something of a move before it has played it."""
    return bool(game.hint_rave) or contract.overrides(game, "hint_prior")


def asks_for_mcts(game: Game) -> bool:
    return is_guided(game) if game.hint_mcts is None else bool(game.hint_mcts)


def is_endless(game: Game) -> bool:
    return game.hint_playout_limit is not None if game.hint_endless is None else bool(game.hint_endless)
