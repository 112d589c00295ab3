"""Calls to a game's Python methods, with the answers checked against the contract."""

from __future__ import annotations

import inspect
import numbers
import operator
import types
from typing import Any

from outplay.core import luck, notation
from outplay.core.copying import attributes
from outplay.errors import ArgumentError, GameError
from outplay.game import CHANCE, Game

PROBABILITY_TOLERANCE = 1e-6
MOVES_NAMED = 40
_REQUIRED = (("moves", Game.moves), ("play", Game.play), ("payoff", Game.payoff))
_DEFAULTS = vars(Game)
_METHODS = frozenset(name for name, member in vars(Game).items() if inspect.isfunction(member))


def overrides(game: Game, name: str) -> bool:
    return getattr(type(game), name) is not _DEFAULTS[name] or name in game.__dict__


def is_hidden(game: Game) -> bool:
    return overrides(game, "hint_view")


def check_game(game: object) -> None:
    """Refuse what no search could use."""
    if not isinstance(game, Game):
        if isinstance(game, type) and issubclass(game, Game):
            raise ArgumentError(f"{game.__name__} is a class; pass a position, such as {game.__name__}()")
        hint = "; make one with outplay.load(text)" if isinstance(game, str) else ""
        raise ArgumentError(f"expected an outplay.Game, not a {type(game).__name__}{hint}")
    cls, own = type(game), attributes(game)
    name = cls.__name__
    for method in _METHODS.intersection(own):
        if not callable(own[method]):
            raise GameError(
                f"{name}: the attribute self.{method} hides the method {method}(); rename the attribute"
            )
    for method, default in _REQUIRED:
        if (member := getattr(cls, method)) is default and method not in own:
            raise GameError(f"{name} must define {method}()")
        if type(member) is not types.FunctionType and not callable(getattr(game, method)):
            raise GameError(f"{name}.{method} must be a method; rename the attribute that hides it")
    if not hasattr(game, "player"):
        raise GameError(f"{name} has no `player`; set self.player = 0 in __init__")
    if type(game.players) is not int or game.players < 1:
        raise GameError(
            f"{name}.players must be the number of players, not {game.players!r}; "
            "if that attribute is your own, rename it"
        )
    if type(game.draw_payoff) is not int or game.draw_payoff:
        as_number(game, "draw_payoff", game.draw_payoff)


def place(game: Game) -> str:
    """Where a position is, for an error message."""
    if overrides(game, "format_move") and overrides(game, "format_position"):
        return f"in the position {notation.quoted(game.format_position())}"
    words = notation.words_played(game)
    if not words:
        return "at the start"
    return f"after the moves {'... ' * (len(words) > MOVES_NAMED)}{' '.join(words[-MOVES_NAMED:])}"


def as_number(game: Game, method: str, value: Any) -> float:
    if type(value) in (int, float) or isinstance(value, numbers.Real) or hasattr(value, "__float__"):
        try:
            if (number := float(value)) == number:
                return number
        except (OverflowError, TypeError, ValueError):
            pass
    shown = "NaN" if isinstance(value, float) else repr(value)[:60]
    raise GameError(f"{type(game).__name__}.{method} gave {shown} {place(game)}; it must give a number")


def play(game: Game, move: Any) -> None:
    answer: Any = game.play(move)  # type: ignore[func-returns-value]
    if isinstance(answer, Game) and answer is not game:
        raise GameError(f"{type(game).__name__}.play() returns a new position; it must change self in place")


def payoff(game: Game, player: int) -> float:
    return as_number(game, f"payoff({player})", game.payoff(player))


def evaluate(game: Game, player: int) -> float:
    return as_number(game, f"evaluate({player})", luck.estimate(game, player))


def bounds(game: Game, player: int) -> tuple[float, float]:
    low, high = (as_number(game, f"hint_bounds({player})", bound) for bound in game.hint_bounds(player))
    if low > high:
        raise GameError(f"{type(game).__name__}.hint_bounds gave {low} above {high} {place(game)}")
    return low, high


def mover(game: Game) -> int:
    """Who moves in a position that has moves."""
    try:
        player = operator.index(game.player)
        if CHANCE <= player < game.players:
            return player
    except TypeError:
        pass
    raise GameError(
        f"{type(game).__name__}.player is {game.player!r} {place(game)}; "
        f"it must be 0 to {game.players - 1}, or outplay.CHANCE"
    )


def check_probabilities(game: Game) -> list[float]:
    """The chance of each move at a chance node."""
    chances = [as_number(game, "probability", game.probability(move)) for move in notation.legal_moves(game)]
    if min(chances) < 0 or abs(sum(chances) - 1) > PROBABILITY_TOLERANCE:
        shown = ", ".join(f"{chance:g}" for chance in chances[:12])
        raise GameError(
            f"{type(game).__name__}.probability gives {shown} {place(game)}; "
            f"they must not be negative and must sum to 1, not {sum(chances):g}"
        )
    return chances
