"""Goes through the moves of any game, and says what each was worth and which were mistakes."""

from __future__ import annotations

import dataclasses
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal

from outplay.algorithms.hosting.findings import outcome_of
from outplay.analysis.scales import Scale
from outplay.arena.endings import Endings
from outplay.core import luck, notation
from outplay.core.copying import duplicate
from outplay.core.move_objects import place_among
from outplay.errors import ArgumentError
from outplay.formats.replaying import Replay
from outplay.formats.transcripts import Entry
from outplay.formats.verdicts import Verdict
from outplay.game import CHANCE, Game
from outplay.result import Outcome, Result
from outplay.rules import contract
from outplay.rules.shape import shape_of

Judgement = Literal["inaccuracy", "mistake", "blunder"]

THRESHOLDS: Mapping[Judgement, float] = {"blunder": 0.35, "mistake": 0.2, "inaccuracy": 0.1}
"""The least that each gives away, where an even game is 0 and a won one is 1."""

MOST_WAYS = 12
"""In which a move's random draws are followed, each by a search."""

_STANDING: Mapping[Outcome, float] = {"win": 1, "draw": 0, "loss": -1}
_FOR_OPPONENT: Mapping[Outcome | None, Outcome] = {"win": "loss", "draw": "draw", "loss": "win"}


@dataclasses.dataclass(frozen=True)
class Worth:
    """What a move is worth to the player who makes it."""

    line: tuple[Any, ...]
    """The move, and the play expected after it."""
    value: float
    exact: bool = False
    outcome: Outcome | None = None
    plies: int | None = None
    is_payoff: bool = True
    """Whether the value is on the scale of payoffs, and not that of `evaluate`."""


@dataclasses.dataclass(frozen=True)
class Note:
    ply: int
    """From 1, counting chance moves."""
    position: Game
    """Before the move."""
    played: Worth
    best: Worth
    judgement: Judgement | None = None

    @property
    def is_best(self) -> bool:
        return self.best is self.played

    @property
    def loss(self) -> float | None:
        """None between a proven result and an estimate, which are not on one scale."""
        if self.is_best:
            return 0.0
        comparable = self.best.is_payoff == self.played.is_payoff or "draw" in self._outcomes
        return self.best.value - self.played.value if comparable else None

    @property
    def _outcomes(self) -> tuple[Outcome | None, Outcome | None]:
        return self.best.outcome, self.played.outcome

    @property
    def reason(self) -> str | None:
        match self._outcomes if self.judgement else None:
            case ("win", "draw" | "loss") | ("draw", "loss"):
                return f"throws away the {self.best.outcome}"
            case ("win", None):
                return "misses a forced win"
            case (None, "loss"):
                return "allows a forced loss"
        return None

    def verdict(self) -> Verdict:
        """As a file format is told it."""
        played = self.played
        worth = played.value, played.is_payoff, played.outcome, played.plies
        return Verdict(self.position, *worth, self.judgement, self.reason, self.best.line)


def check_reviewable(game: Game) -> None:
    if contract.is_hidden(game):
        raise ArgumentError(
            f"review cannot judge {type(game).__name__}, which has hidden information: what a move is worth "
            "depends on how often each player bluffs, which one game does not show. Use best for a position"
        )


class Reviewer:
    """Reviews one game. `search` takes a position and a depth, and applies any other limits itself.

    With `estimates_payoffs`, its estimates are on their scale, whatever the game's `evaluate` is.
    """

    def __init__(
        self,
        start: Game,
        scale: Scale,
        search: Callable[[Game, int | None], Result],
        depth: int | None,
        estimates_payoffs: bool = False,
    ) -> None:
        check_reviewable(start)
        self._estimates_payoffs = estimates_payoffs
        self._scale, self._search, self._depth = scale, search, depth
        self._is_duel, self._endings = shape_of(start).is_duel, Endings(start)
        self.seen = Counter[bytes]()
        """How often each position has come before."""
        self._searched: dict[Any, Result] = {}
        """What followed each move that was tried from the last position."""

    def notes(self, replay: Replay) -> Iterator[tuple[Entry, Note]]:
        """One for each move of the main line that a player chose."""
        ply, known = 0, None
        for entry, game, move in replay.steps(replay.transcript.entries, duplicate(replay.first)):
            ply += entry.player is not None
            if entry.position is not None:
                self.seen, known = Counter(), None
            if entry.move is not None and game.player != CHANCE:
                position, move = notation.copy_for(game, move)
                yield entry, self.note(ply, position, move, known)
                # Without a depth to keep to, the search that valued this move also finds the best reply.
                known = self._searched.get(move) if self._depth is None else None
            elif entry.move is not None:
                known = None

    def note(self, ply: int, game: Game, move: Any, known: Result | None = None) -> Note:
        self._searched = {}
        self.seen[self._endings.key(game)] += 1
        return self._note(ply, game, move, known or self._search(game, self._depth))

    def _note(self, ply: int, game: Game, move: Any, result: Result) -> Note:
        best = self._if_ending(game, result.move) or self._worth(result, game.player)
        if place_among(move, [result.move]) is not None:
            return Note(ply, game, best, best)
        played = self._worth_of_move(game, move)
        if self._judgement(best, played) and not best.outcome and not best.exact:
            # The played move has had a search to itself. The other gets the same before anyone is blamed.
            best = self._worth_of_move(game, result.move)
        if self._rank(best) <= self._rank(played):
            return Note(ply, game, played, played)
        return Note(ply, game, played, best, self._judgement(best, played))

    def _worth_of_move(self, game: Game, move: Any) -> Worth:
        if ending := self._if_ending(game, move):
            return ending
        depth = None if self._depth is None else max(self._depth - 1, 0)
        if _draws(game, move):  # a move is not to be judged by its luck
            ways = luck.outcomes(game, lambda position: _after(position, move), MOST_WAYS)
            value = sum(odds * self._search(after, depth).values[game.player] for after, odds in ways)
            return Worth((move,), value)
        result = self._searched[move] = self._search(_after(game, move), depth)
        after = self._worth(result, game.player)
        return dataclasses.replace(after, line=(move, *after.line), plies=after.plies and after.plies + 1)

    def _if_ending(self, game: Game, move: Any) -> Worth | None:
        after, player = _after(game, move), game.player
        ending = self._endings.of(after, self.seen)
        if ending is None or _draws(game, move):
            return None
        if ending != "finished":
            return Worth((move,), game.draw_payoff, True, "draw" if self._is_duel else None)
        value = contract.payoff(after, player)
        outcome = outcome_of(value, contract.payoff(after, 1 - player)) if self._is_duel else None
        return Worth((move,), value, True, outcome, 1 if outcome in ("win", "loss") else None)

    def _worth(self, result: Result, player: int) -> Worth:
        outcome = result.outcome if result.player == player else _FOR_OPPONENT.get(result.outcome)
        is_average = self._estimates_payoffs or result.algorithm == "mcts"
        is_payoff = not self._is_duel or result.exact or bool(outcome) or is_average
        return Worth(result.line, result.values[player], result.exact, outcome, result.plies, is_payoff)

    def _rank(self, worth: Worth) -> tuple[float, float, float]:
        side = _STANDING[worth.outcome or "draw"]
        return side, worth.value, -side * (worth.plies or 0)

    def _judgement(self, best: Worth, played: Worth) -> Judgement | None:
        if self._rank(best)[:2] <= self._rank(played)[:2]:
            return None
        if best.outcome == played.outcome and math.isclose(best.value, played.value, rel_tol=1e-6):
            return None
        is_certain = best.exact and played.exact
        if best.outcome and played.outcome:
            return "blunder" if best.outcome != played.outcome else "inaccuracy" if is_certain else None
        if self._is_duel:
            given_away = self._standing(best) - self._standing(played)
        else:
            given_away = self._scale.share(best.value - played.value)
        found = next((name for name, least in THRESHOLDS.items() if given_away >= least), None)
        is_worse = is_certain or best.outcome == "win" or played.outcome == "loss"
        return found or ("inaccuracy" if is_worse else None)

    def _standing(self, worth: Worth) -> float:
        return (
            _STANDING[worth.outcome] if worth.outcome else self._scale.standing(worth.value, worth.is_payoff)
        )


def _draws(game: Game, move: Any) -> bool:
    return luck.of(_after(start := duplicate(game), move)) != luck.of(start)


def _after(game: Game, move: Any) -> Game:
    after, own = notation.copy_for(game, move)
    contract.play(after, own)
    return after
