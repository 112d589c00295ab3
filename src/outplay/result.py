"""What a search returns."""

from dataclasses import dataclass, field
from typing import Any, Literal

from outplay.core import painters

Outcome = Literal["win", "draw", "loss"]


@dataclass(frozen=True, slots=True)
class RootMove:
    """What a search saw of one move."""

    move: Any
    visits: int
    """The simulations that began with it, those kept from earlier searches included. 0 without any."""
    value: float | None
    """For the mover: their mean payoff, or what a search to a depth gives. `None` if it was not reached."""
    outcome: Outcome | None = None
    """With `all_moves`, what a search to a depth has proven of it."""


@dataclass(frozen=True, kw_only=True)
class Result:
    """A move, what it is worth, and the effort that found it."""

    move: Any
    """The move to play. `None` if `line` is empty, though `None` can also be a real move."""
    line: tuple[Any, ...]
    """The play expected from here, starting with `move`. Empty when there is no move to choose."""
    player: int
    """Whose `value` this is: the player to move, or player 0 when there is none."""
    value: float
    """In the game's own units: a payoff, or an estimate from `evaluate`."""
    values: tuple[float, ...]
    """Every player's value."""
    exact: bool
    """Whether `value` is the game-theoretic payoff."""
    outcome: Outcome | None
    """How the game ends for `player`, once that is proven, even if the margin is not."""
    plies: int | None
    """For a proven win or loss, the plies within which the winner can force it, if that has been shown."""
    depth: int
    """Players' moves searched: extra turns count, chance moves do not."""
    nodes: int
    """Positions visited, the root and quiescence included; for the Monte Carlo searches, simulations."""
    seconds: float
    """The time that the call took; compiling is not counted."""
    algorithm: str
    """The algorithm that ran."""
    compiled: bool
    """Whether the rules ran as native code rather than through the bridge to Python."""
    root_moves: tuple[RootMove, ...] = field(default=(), repr=False)
    """Every legal move in the game's order: from the Monte Carlo searches, or with `all_moves`."""
    policy: tuple[tuple[Any, float], ...] = field(default=(), repr=False)
    """With hidden information: each legal move, and how often to play it. `move` is drawn from it."""
    exploitability: float | None = field(default=None, repr=False)
    """From `solve` on such a game: the mean of what the two players could gain by deviating."""
    bounds: tuple[float, float] | None = field(default=None, repr=False)
    """From an unfinished `solve` of a duel: the least and the most that `value` can be."""
    remaining: float | None = field(default=None, repr=False)
    """Likewise: roughly the seconds until those next change, once there is anything to go by."""
    note: str | None = field(default=None, repr=False)
    """What the answer leaves out of account, such as a rule that a tablebase ignores."""

    def _repr_html_(self) -> str:
        return painters.painter.result_html(self)
