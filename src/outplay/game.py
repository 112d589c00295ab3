"""The class that a game's rules are written against."""

from __future__ import annotations

import inspect
import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Final

from outplay.core import history, luck, notation, painters
from outplay.core.copying import duplicate
from outplay.errors import GameError

CHANCE: Final = -1
"""The value of `player` when a die or a deck moves next."""
RESTART = "_outplay_restart"
"""An adapter's method, which gives the start of the game that it wraps."""


class Game:
    """A position and the rules that change it.

    Keep the position in attributes, set `player`, and write `moves`, `play` and `payoff`.
    Everything else has a default.
    """

    __slots__ = ("__dict__", "__weakref__", history.SLOT, history.LUCK, history.ARGUMENTS)

    player: int
    """Who moves now: 0, 1, ... or `CHANCE`. Leaving it unchanged is an extra turn."""
    players: int = 2
    zero_sum: bool = True
    """Whether one player's gain is the other's loss. Constant sums, such as 1, 0.5, 0, count."""
    draw_payoff: float = 0
    """What a draw by rule pays, and the default estimate."""
    hint_repetition: bool | int = True
    """Whether a position repeated on a line is a draw. False saves the check if none can repeat.

    With a number, such as 3, a game that is really played goes on until a position occurs that often.
    """
    hint_reductions: bool = False
    """Whether `pvs` may search unpromising moves less deeply."""
    hint_margin: float = 0
    """The most that a quiet move usually changes `evaluate`. If it is set, `pvs` skips hopeless moves."""
    hint_one_scale: bool = False
    """Whether estimates and payoffs are compared as plain numbers. If not, any win beats any estimate."""
    hint_timed_payoffs: bool = False
    """Whether the payoff of a win says how long the game was, so that every best line is equally long."""
    hint_rave: bool = False
    """Whether a move's worth hardly depends on when it is played, so that `mcts` may pool what it sees."""
    hint_playout_limit: int | None = None
    """After this many moves a playout of `mcts` stops, and `evaluate` stands in for the payoff."""
    hint_mcts: bool | None = None
    """Whether `auto` chooses `mcts` from the start. None: if the game has `hint_rave` or `hint_prior`."""
    hint_endless: bool | None = None
    """Whether lines go on and on, so that `solve` must deepen step by step. None: with a playout limit."""
    hint_compile: bool = True
    """False runs the rules as Python, where `print` and a debugger work."""
    hint_left_out: tuple[str, ...] = ()
    """The attributes that a tablebase leaves out: counters, history, and what follows from the rest."""
    hint_sides: tuple[str, ...] = ()
    """What the players are called, such as `("White", "Black")`."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        play = inspect.getattr_static(cls, "play")
        if inspect.isfunction(play) and play is not Game.play and history.unrecorded(play) is play:
            cls.play = history.recording(play, _start_if_needed, _position_if_needed)  # type: ignore[method-assign]
        constructor = cls.__init__
        is_own = inspect.isfunction(constructor) and history.unrecorded(constructor) is constructor
        if is_own and cls.hint_view is not Game.hint_view:
            cls.__init__ = history.recording_arguments(constructor, duplicate)  # type: ignore[method-assign]

    def moves(self) -> Iterable[Any]:
        """Return or yield the legal moves. None at all: the game is over."""
        raise GameError(f"{type(self).__name__} must define moves()")

    def play(self, move: Any) -> None:
        """Change the position in place. There is no undo: the engine copies."""
        raise GameError(f"{type(self).__name__} must define play(move)")

    def payoff(self, player: int) -> float:
        """That player's result in a finished game; higher is better."""
        raise GameError(f"{type(self).__name__} must define payoff(player)")

    def evaluate(self, player: int) -> float:
        """An estimate of an unfinished position for that player."""
        return self.draw_payoff

    def probability(self, move: Any) -> float:
        """How likely a chance move is."""
        return 1 / len(list(self.moves()))

    def format_move(self, move: Any) -> str:
        """A move as text without spaces."""
        return notation.plain_text(move)

    def parse_move(self, text: str) -> Any:
        """The legal move that `text` stands for."""
        return notation.find_move(self, text)

    def format_position(self) -> str:
        """The position as text: by default, the moves played on this object."""
        return " ".join(notation.words_played(self))

    def parse_position(self, text: str) -> None:
        """Turn a newly made game into the position that `text` stands for."""
        notation.play_words(self, notation.split_moves(text))

    def hint_view(self, player: int) -> Hashable:
        """All that the player knows. Having it makes a game one of hidden information."""
        return None

    def hint_redeal(self, player: int) -> None:
        """Change the position in place, with `random`, to one that the player cannot tell from it."""

    def hint_key(self) -> Hashable:
        """A value that is equal for positions that count as the same. By default, all the attributes."""
        from outplay.core.fingerprints import position_fingerprint

        return position_fingerprint(self)

    def hint_priority(self, move: Any) -> float:
        """Moves with a higher priority are searched first."""
        return 0

    def hint_noisy_moves(self) -> Iterable[Any]:
        """The legal moves, such as captures, that `pvs` follows past its depth before it evaluates."""
        return ()

    def hint_gain(self, move: Any) -> float:
        """What a move adds to the mover's estimate once the exchange that it starts is over."""
        return 0

    def hint_threatened(self) -> bool:
        """Whether the mover cannot stay quiet, as in check, so that `evaluate` says little."""
        return False

    def hint_null_move(self) -> bool:
        """Give the turn away, in place, and return True; or return False where not moving might be best."""
        return False

    def hint_candidates(self) -> Iterable[Any]:
        """The legal moves that `solve` needs to try: at least one must be optimal."""
        return self.moves()

    def hint_playout_move(self, luck: int) -> Any:
        """A legal move for a playout of `mcts`, chosen with the random number `0 <= luck < 2**63`."""
        moves = list(self.moves())
        return moves[luck % len(moves)]

    def hint_prior(self, move: Any) -> float:
        """Playouts that `mcts` credits a move with before it runs any: won if positive, lost if negative."""
        return 0

    def hint_bounds(self, player: int) -> tuple[float, float]:
        """The least and the most that the player gets from here under best play."""
        return -float("inf"), float("inf")

    def hint_remaining(self) -> float:
        """About how many moves are left, in a game that runs to a known length."""
        return float("inf")

    def hint_drawn(self) -> bool:
        """Whether a rule, such as a move limit, has drawn a game that still has moves."""
        return False

    def hint_undrawn_plies(self) -> float:
        """No line shorter than this is drawn by anything that this position's key leaves out."""
        return 0

    def hint_planes(self) -> Any:
        """What a network sees: numbers in one fixed shape, (planes, rows, columns), the mover's first."""
        return None

    def hint_bitboards(self) -> Iterable[int]:
        """What a trained network sees in place of planes: 64-bit sets, as the mover sees them."""
        return ()

    def hint_model(self) -> str | os.PathLike[str] | None:
        """The path of a trained model that corrects `evaluate`, for the selective search."""
        return None

    def hint_symmetries(self) -> Iterable[tuple[Sequence[int], Mapping[Any, Any]]]:
        """For each symmetry but the identity: where each cell of a plane goes, and where each move goes."""
        return ()

    def hint_grid(self) -> Iterable[Iterable[Any]] | None:
        """Rows of cells for `outplay serve` to draw. A cell is a mark, or `(mark, move)` to be clickable."""
        return None

    def hint_describe_move(self, move: Any) -> str | None:
        """What a move does, asked before it is played: words to follow the mover's name, in the past tense.

        For a chance move, a whole sentence.
        """
        return None

    def hint_describe_view(self, player: int) -> str | None:
        """The player's view, as people are shown it. By default, the parts of `hint_view`."""
        return None

    def hint_describe_end(self) -> str | tuple[str, Iterable[tuple[int, int]]] | None:
        """How the game ended, and perhaps the row and column of each cell of `hint_grid` that shows it."""
        return None

    def hint_cannot_win(self, player: int) -> bool:
        """Whether no play at all could win for that player, who then cannot win on time either."""
        return False

    def hint_viewpoint(self) -> int:
        """Whose value people are shown, in a zero-sum game of two."""
        return self.player

    def hint_format(self) -> Any:
        """An `outplay.formats.Format` that reads and writes the game's own files."""
        return None

    def _repr_html_(self) -> str | None:
        return painters.painter.game_html(self)

    _outplay_luck_for_a_copy = luck.for_copy


def _start_if_needed(game: Game) -> Game | None:
    """A game's own `format_move` may look at the position, so writing its moves means replaying them."""
    cls = type(game)
    needed = cls.format_move is not Game.format_move and cls.format_position is Game.format_position
    return duplicate(game) if needed else None


def _position_if_needed(game: Game) -> Game | None:
    """What a player saw earlier narrows down what they cannot see now. A search has no use for it."""
    if type(game).hint_view is Game.hint_view or ((own := luck.of(game)) and own.searched):
        return None
    history.set_history(before := duplicate(game), None)
    return before
