"""Puts what a kernel has found in the game's own terms."""

from __future__ import annotations

import dataclasses
import time
from collections.abc import Callable
from typing import Any, Protocol

from outplay.algorithms.common.budget import BEAT_NANOSECONDS, NEVER
from outplay.algorithms.common.state import Search
from outplay.algorithms.hosting.findings import Finding, audit, outcome_of, steps_of
from outplay.algorithms.hosting.memory import Memory
from outplay.algorithms.hosting.stakes import Stakes
from outplay.core import luck, notation, stacks
from outplay.core.copying import duplicate
from outplay.core.limits import Limits
from outplay.core.move_objects import is_value
from outplay.game import CHANCE, Game
from outplay.result import Result
from outplay.rules import catalogue, contract
from outplay.rules.session import Session
from outplay.rules.walk import Source
from outplay.rules.workspace import Steps

NAMING_NANOSECONDS = 100_000_000
"""After the time limit, for putting a line that proves nothing in the game's own moves."""

Progress = Callable[[Result], object]


class Seeing(Protocol):
    """A network, laid out for kernels."""

    address: int
    has_weights: bool

    def estimate(self, position: Game, player: int) -> float: ...


class Answering:
    """The side of a `Job` that makes its results."""

    game: Game
    limits: Limits
    progress: Progress | None
    moves: list[Any]
    """While a kernel runs, in the order that its indexes refer to."""
    player: int
    stakes: Stakes
    memory: Memory
    search: Search
    session: Session
    network: Seeing | None = None
    _name: str
    _origin: int
    """When the call began, put off by the time spent compiling."""
    _start: Game | None = None
    _reported: Result | None = None
    _replayed: tuple[Steps, tuple[list[Any], Game]] | None = None

    @property
    def start(self) -> Game:
        """A copy of the game, for asking its rules."""
        if self._start is None:
            self._start = duplicate(self.game)
        return self._start

    def deadline(self, share: float = 1) -> int:
        """When that share of the time allowed is over. The clock runs for the whole call."""
        seconds = self.limits.time
        return NEVER if seconds is None else int(min(self._origin + share * seconds * 1e9, NEVER >> 1))

    @property
    def seconds(self) -> float:
        return (time.perf_counter_ns() - self._origin) / 1e9

    def steps(self) -> Steps:
        """The line that the kernel left."""
        line = self.memory.line
        return steps_of(line[1 : 1 + line[0]])

    def guess(self) -> Finding:
        """The answer when there was no time to search: the game's own favourite move and estimate."""
        start, steps = self.start, []
        if start.player != CHANCE:
            priorities = [start.hint_priority(move) for move in self.session.moves(start)]
            steps = [(Source.LEGAL, priorities.index(max(priorities)))]
        return Finding(steps, self._estimate(start, self.player) + self.search.blind_estimate)

    @property
    def is_learnt(self) -> bool:
        """Whether a network stands in for `evaluate`."""
        return self.network is not None and self.network.has_weights

    def _estimate(self, position: Game, player: int) -> float:
        if self.network is not None and self.is_learnt:
            return self.network.estimate(position, player)
        return contract.evaluate(position, player)

    def replay(self, steps: Steps, deadline: int | None = None) -> tuple[list[Any], Game]:
        """A line in the game's own moves, and the position at its end. A deadline may cut it short."""
        if self._replayed is not None and self._replayed[0] == steps:
            return self._replayed[1]
        start, self._start = self._start, None  # handed over, since a copy is much of a tiny search
        replayed = self.session.replay(steps, None if start is None else (start, self.moves), deadline)
        self._replayed = steps[: len(replayed[0])], replayed
        return replayed

    def report(self, result: Result) -> None:
        if self.progress is not None:
            self._reported = result
            stacks.on_own_thread(self.progress, result)

    def report_again(self) -> None:
        if self.progress is not None:
            latest = self._reported or self.result(self.guess())
            self.report(dataclasses.replace(latest, nodes=self.nodes_so_far(), seconds=self.seconds))

    def report_if_due(self, result: Result | None = None) -> None:
        """For work between kernels."""
        if self.seconds > (self._reported.seconds if self._reported else 0) + BEAT_NANOSECONDS / 1e9:
            self._reported = result or self._reported
            self.report_again()

    def nodes_so_far(self) -> int:
        """With those of the helpers that are still at work."""
        return sum(desk.search.nodes for desk in self.memory.every_desk())

    def result(self, finding: Finding) -> Result:
        is_proof = finding.exact or finding.outcome is not None
        # Rules that were quick enough when compiled can take far longer in Python.
        deadline = None if is_proof or self.limits.time is None else self.deadline() + NAMING_NANOSECONDS
        line = self._named(finding.steps, deadline) if finding.moves is None else finding.moves
        result = object.__new__(Result)  # the constructor of a frozen class is much of a tiny search
        vars(result).update(
            move=line[0] if line else None,
            line=tuple(line),
            player=self.player,
            value=finding.value,
            values=finding.values or self._values(finding),
            exact=finding.exact,
            outcome=finding.outcome,
            plies=finding.plies,
            depth=finding.depth,
            nodes=self.search.nodes or 1,
            seconds=(time.perf_counter_ns() - self._origin) / 1e9,
            algorithm=self._name,
            compiled=self.session.compiled,
            root_moves=(),
            policy=(),
            exploitability=None,
            bounds=None,
            remaining=None,
            note=None,
        )
        if is_proof and line and not finding.moves:
            end = self.replay(finding.steps)[1]
            if not self.search.allows_draws or luck.of(end) == luck.of(self.start):
                audit(result, end, self.stakes.draw)
        return result

    def _named(self, steps: Steps, deadline: int | None) -> list[Any]:
        if len(steps) == 1 and steps[0][0] is Source.LEGAL and steps[0][1] < len(self.moves):
            move = self.moves[steps[0][1]]
            if is_value(move):
                return [move]
        return self.replay(steps, deadline)[0]

    def _values(self, finding: Finding) -> tuple[float, ...]:
        """The other players' values are read at the end of the line, where the mover's came from."""
        value, opposed, total = finding.value, self.search.is_opposed, self.stakes.total
        if opposed and total == 0 and self.stakes.draw == 0:
            # An evaluation in Python can take longer than a whole search.
            return (0.0 - value, value + 0.0) if self.player else (value + 0.0, 0.0 - value)
        end = self.replay(finding.steps)[1]
        read = self._estimate if notation.legal_moves(end) else contract.payoff
        values = [read(end, player) for player in range(end.players)]
        if opposed and values[self.player] != value:
            values[1 - self.player] = total - value
        values[self.player] = value
        return tuple(number + 0.0 for number in values)

    def final_result(self, name: str, is_duel: bool) -> Result:
        """The result for a game that is already over, which needs no kernel."""
        values = tuple(contract.payoff(self.start, player) for player in range(self.game.players))
        outcome = outcome_of(*values) if is_duel else None
        return Result(
            move=None,
            line=(),
            player=0,
            value=values[0],
            values=values,
            exact=True,
            outcome=outcome,
            plies=0 if outcome in ("win", "loss") else None,
            depth=0,
            nodes=1,
            seconds=0.0,
            algorithm=name,
            compiled=catalogue.refusal_of(self.game) is None,
        )
