"""What a study has found for one setting. Each `low` and `high` are the ends of a 95% interval."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Seat:
    name: str
    wins: float
    """The share of all games in which its payoff was above every other."""
    low: float
    high: float
    shared: float
    """The share in which it was first together with some other seats, but not with all."""
    payoff: float
    payoff_low: float
    payoff_high: float


@dataclass(frozen=True)
class Rung:
    """One seat with so many simulations a move, among seats with fewer. With 0, they play at random."""

    nodes: int
    against: int
    games: int
    score: float | None
    """Seat against seat, so a half means that the extra thought is worth nothing. None for one player."""
    low: float | None
    high: float | None
    payoff: float
    payoff_low: float
    payoff_high: float


@dataclass(frozen=True)
class Denial:
    """What became of a seat that was denied a kind of move."""

    seat: int | None
    """None for the mean of all the seats."""
    wins: float
    low: float
    high: float
    worth: float
    """The payoff that it lost."""
    worth_low: float
    worth_high: float


@dataclass(frozen=True, kw_only=True)
class Findings:
    game: str
    setting: dict[str, Any]
    """The values of the arguments that were varied."""
    player: str
    seed: int
    games: int
    distinct: int
    """How many different games there were among them."""
    cut_off: int
    """How many were called drawn for their length."""
    seats: tuple[Seat, ...]
    draws: float
    draws_low: float
    draws_high: float
    plies: float
    plies_low: float
    plies_high: float
    lengths: dict[int, int]
    """How many games had each number of plies."""
    choices: float
    """The mean number of legal moves at a player's turn."""
    choices_low: float
    choices_high: float
    skill: tuple[Rung, ...]
    without: tuple[Denial, ...]
    exact: tuple[float, ...] | None
    """Each seat's payoff under best play, if `solve` finished quickly."""
