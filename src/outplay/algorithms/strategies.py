"""Writes a solved game's strategy out in full, for `core/proof_checker.py` to replay."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Callable, Iterator
from typing import Any

from outplay.algorithms import solving, with_tablebase
from outplay.algorithms.common.state import FoundCycle
from outplay.algorithms.hosting.job import Job
from outplay.algorithms.long_solves.manners import Attempt
from outplay.algorithms.solver import driver as solver
from outplay.algorithms.tabulating.tablebase import Tablebase
from outplay.core import notation
from outplay.core.copying import duplicate
from outplay.core.fingerprints import position_fingerprint
from outplay.core.proof_checker import Claim, named_moves
from outplay.errors import GameError, LimitError
from outplay.game import Game
from outplay.result import Result
from outplay.rules import contract
from outplay.rules.walk import MAX_PLIES

MOST_POSITIONS = 2_000_000

Picker = Callable[[Game], Any]
"""Gives a move that keeps the value."""


class Unfinished(Exception):
    pass


def from_table(table: Tablebase) -> Picker:
    return lambda position: next(with_tablebase.best_moves(table, position))


def from_searches(job: Job, result: Result) -> Picker:
    """With the table that the solve has filled. Only whole solves make sure of progress among cycles."""
    is_depth_first = result.algorithm in solving.DEPTH_FIRST and not job.search.has_repeated
    attempt = Attempt(job, job.manner) if is_depth_first else None
    if attempt is not None:
        attempt.study(job, with_symmetries=False)

    def pick(position: Game) -> Any:
        nonlocal attempt
        later = job.about(position)
        later.progress, later.stakes, found = None, job.stakes, None
        if attempt is not None:
            later.player = result.player
            bar = result.value if position.player == result.player else math.nextafter(result.value, math.inf)
            try:
                found = solver.move_reaching(later, bar, attempt)
            except FoundCycle:
                attempt, later = None, job.about(position)
        if found is None:
            later.algorithm, later.progress = "auto", None
            found = solving.solve(later)
        if not found.exact and later.is_spent:
            raise Unfinished
        return found.move if found.line else notation.legal_moves(position)[0]

    return pick


def claims(game: Game, result: Result, pick: Picker, attend: Callable[[], object]) -> list[Claim]:
    """The winner's; or for a draw, each player's."""
    winner = {"win": result.player, "loss": 1 - result.player}.get(result.outcome or "")
    return [
        _Writer(player, winner is not None, pick, attend).claim(game)
        for player in (0, 1)
        if winner != 1 - player
    ]


class _Writer:
    def __init__(self, player: int, wins: bool, pick: Picker, attend: Callable[[], object]) -> None:
        self._player, self._wins, self._pick, self._attend = player, wins, pick, attend
        self._numbers: dict[bytes, int] = {}
        self._answers: list[dict[str, int | None]] = []
        self._least = math.inf

    def claim(self, start: Game) -> Claim:
        """Depth first. With positions in the reverse order of their finishing, only a cycle leads back."""
        finished, is_open = list[int](), {0}
        self._numbers[_key(start)] = 0
        line = [self._entered(duplicate(start))] if self._goes_on(start, is_start=True) else []
        while line:
            number, children = line[-1]
            if (step := next(children, None)) is None:
                finished.append(line.pop()[0])
                is_open.remove(number)
            elif not self._goes_on(child := step[1]):
                self._answers[number][step[0]] = None
            else:
                self._answers[number][step[0]] = known = self._numbers.setdefault(
                    _key(child), len(self._answers)
                )
                if known == len(self._answers):
                    is_open.add(known)
                    line.append(self._entered(child))
                elif self._wins and known in is_open:
                    raise _failure(child, "comes back to a position")
            if (len(line) > MAX_PLIES and self._wins) or len(self._answers) > MOST_POSITIONS:
                raise LimitError(
                    f"a proof can have up to {MOST_POSITIONS:,} positions, and a win {MAX_PLIES:,} plies"
                )
        places = {number: place for place, number in enumerate(reversed(finished))}
        strategy = [
            {
                name: None if target is None else places[target]
                for name, target in self._answers[number].items()
            }
            for number in places
        ]
        return Claim(self._player, self._wins, None if self._least == math.inf else self._least, strategy)

    def _entered(self, position: Game) -> tuple[int, Iterator[tuple[str, Game]]]:
        self._attend()
        self._answers.append({})
        moves = named_moves(position)
        if position.player == self._player:
            chosen = self._pick(position)
            name = next((name for name, move in moves.items() if move is chosen or move == chosen), None)
            moves = {name or position.format_move(chosen): chosen}
        return len(self._answers) - 1, (
            (name, notation.after(position, move)) for name, move in moves.items()
        )

    def _goes_on(self, position: Game, is_start: bool = False) -> bool:
        if notation.legal_moves(position):
            if is_start or not position.hint_drawn():
                return True
            lead = 0.0
        else:
            own = contract.payoff(position, self._player)
            lead, self._least = own - contract.payoff(position, 1 - self._player), min(self._least, own)
        if lead < 0 or (self._wins and lead == 0):
            raise _failure(position, "does not keep the value")
        return False


def _key(position: Game) -> bytes:
    return hashlib.blake2b(position_fingerprint(position), digest_size=16).digest()


def _failure(position: Game, what: str) -> GameError:
    return GameError(
        f"the strategy for {type(position).__name__} {what} {contract.place(position)}, "
        "so no proof was written; a hint may be untrue, and `outplay check` can say which"
    )
