"""A few games that a model keeps, to tell whether it is later given the rules that it learnt.

Moves are stored by their codes, so neither the order of `moves()` nor the hash seed matters.
"""

from __future__ import annotations

import contextlib
import inspect
import itertools
import math
import time
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from outplay.compiler.intrinsics.leaves import code
from outplay.core import history, notation, owners
from outplay.core.copying import attributes, duplicate
from outplay.core.fingerprints import SCALARS
from outplay.game import CHANCE, Game
from outplay.models.starts import Start
from outplay.rules import contract, surroundings

MOST_GAMES = 24
MOVES_READ = 3000
"""By all the games but the first. A search replays them, the first time that it meets a class."""
VERDICTS_KEPT = 16

View = Callable[[Game], int]
"""A digest of what the network sees of a position."""
Replay = Iterator[str | None]
"""None for each step that agrees with what was stored, or else the difference in words."""


@dataclass(frozen=True)
class Played:
    moves: list[int]
    choices: list[int]
    """Before each move, a digest of the mover and the legal moves, with their chances."""
    payoffs: list[float]
    """Empty if the game was not played to its end."""
    estimates: list[float] = field(default_factory=list)
    """Before each move, for a model that corrects `evaluate`."""


@dataclass(frozen=True, eq=False)
class Line:
    """A game as it was played at random."""

    moves: list[int]
    payoffs: list[float]
    moves_read: int


@dataclass(frozen=True, eq=False)
class Behaviour:
    start: Start
    view: int
    games: list[Played]
    _verdicts: dict[Any, str | Replay] = field(default_factory=dict, init=False, repr=False)

    @staticmethod
    def of(start: Start, position: Game, lines: list[Line], view: View, with_estimates: bool) -> Behaviour:
        games = [_recorded(duplicate(position), line, with_estimates) for line in _chosen(lines)]
        return Behaviour(start, view(position), [game for game in games if not any(_replay(position, game))])

    def describe(self) -> dict[str, Any]:
        return {"start": vars(self.start), "view": self.view, "games": list(map(vars, self.games))}

    @staticmethod
    def rebuild(description: dict[str, Any]) -> Behaviour:
        games = [Played(**game) for game in description["games"]]
        if any(
            len(game.moves) != len(game.choices) or len(game.estimates) > len(game.moves) for game in games
        ):
            raise ValueError("a sample game is incomplete")
        return Behaviour(Start(**description["start"]), int(description["view"]), games)

    def __reduce__(self) -> tuple[Any, ...]:
        return Behaviour, (self.start, self.view, self.games)

    def difference(self, game: Game, view: View, seconds: float) -> str:
        """Nothing, too, if the start cannot be found. What the time leaves undone is for the next call."""
        key, deadline = (_rules(game), repr(self.start.settings(game))), time.perf_counter() + seconds
        verdict = self._verdicts.pop(key, None)  # taken out, since two threads cannot share a replay
        verdict = self._compare(duplicate(game), view) if verdict is None else verdict
        while not isinstance(verdict, str) and time.perf_counter() < deadline:
            step = next(verdict, "")
            verdict = verdict if step is None else step
        if len(self._verdicts) >= VERDICTS_KEPT:
            self._verdicts.clear()
        self._verdicts[key] = verdict
        return verdict if isinstance(verdict, str) else ""

    def _compare(self, game: Game, view: View) -> Replay:
        for position in self.start.candidates(game):
            with contextlib.suppress(Exception):  # if the fault is in the rules, the search will say so
                if view(position) == self.view:
                    for played in self.games:
                        yield from _replay(position, played)
                    return


def _rules(game: Game) -> tuple[Any, ...]:
    """Changes with the code. The built-in games' tables are too large to read for every search."""
    cls, own = type(game), attributes(game).values()
    helpers = [
        value if inspect.isfunction(value) else type(value) for value in own if type(value) not in SCALARS
    ]
    is_built_in = owners.of_module(cls.__module__) is owners.Owner.BUILT_IN_GAME
    return cls, *helpers, surroundings.outline(game) if is_built_in else surroundings.of(cls)


def _chosen(lines: list[Line]) -> list[Line]:
    """The shortest game with each result, those that someone won first; then any, while there is room."""
    shortest: dict[tuple[float, ...], Line] = {}
    for line in sorted(
        lines, key=lambda line: (not line.payoffs, len(set(line.payoffs)) < 2, line.moves_read)
    ):
        shortest.setdefault(tuple(line.payoffs), line)
    first, *others = dict.fromkeys([*list(shortest.values())[: MOST_GAMES // 2], *lines])
    chosen, room = [first], MOVES_READ
    for line in others:
        if line.moves_read <= room and len(chosen) < MOST_GAMES:
            room -= line.moves_read
            chosen.append(line)
    return chosen


def _choice(game: Game, moves: list[Any], codes: list[int]) -> int:
    mover = contract.mover(game)
    chances = contract.check_probabilities(game) if mover == CHANCE else [0.0] * len(moves)
    listed = sorted(zip(codes, (round(chance, 5) for chance in chances), strict=True))
    return zlib.crc32(repr((mover, listed)).encode())


def _recorded(game: Game, line: Line, with_estimates: bool) -> Played:
    played = Played([], [], [])
    for move in line.moves:
        moves = notation.legal_moves(game)
        codes = list(map(code, moves))
        if codes.count(move) != 1:  # it could not be told from another
            return played
        played.choices.append(_choice(game, moves, codes))
        played.moves.append(move)
        if with_estimates:
            played.estimates.append(contract.evaluate(game, 0))
        contract.play(game, moves[codes.index(move)])
    played.payoffs.extend(line.payoffs)
    return played


def _replay(start: Game, played: Played) -> Replay:
    game = duplicate(start)
    history.set_history(game, None)
    for move, choice, estimate in itertools.zip_longest(played.moves, played.choices, played.estimates):
        moves = notation.legal_moves(game)
        codes = list(map(code, moves))
        if not moves or _choice(game, moves, codes) != choice:
            yield f"it was trained with another mover, other moves or other chances {contract.place(game)}"
            return
        if estimate is not None and not math.isclose(contract.evaluate(game, 0), estimate, abs_tol=1e-9):
            yield f"it was trained to correct an evaluate() that gave {estimate:g} {contract.place(game)}"
            return
        contract.play(game, moves[codes.index(move)])
        yield None
    if played.payoffs:
        yield _other_ending(game, played.payoffs)


def _other_ending(game: Game, expected: list[float]) -> str | None:
    if notation.legal_moves(game):
        return f"it was trained on a game that is over {contract.place(game)}"
    payoffs = [contract.payoff(game, player) for player in range(game.players)]
    if all(math.isclose(*pair, rel_tol=1e-6, abs_tol=1e-9) for pair in zip(payoffs, expected, strict=True)):
        return None
    before, now = (", ".join(f"{payoff:g}" for payoff in each) for each in (expected, payoffs))
    return f"it was trained with the payoffs {before} {contract.place(game)}, not {now}"
