"""One call of `search` or `solve`: its clock, its count of nodes, and the making of its result."""

from __future__ import annotations

import ctypes
import functools
import math
import struct
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from outplay import contract, notation
from outplay.algorithms.scores import DECIDED, PLY_BITS, WIN
from outplay.algorithms.state import NEVER, NO_ANCHOR, NO_MOVE, Search, Stopped
from outplay.compiler.structs import read_wide
from outplay.copying import duplicate
from outplay.drivers.crew import Crew, Preparation
from outplay.drivers.limits import Limits
from outplay.drivers.memory import Memory
from outplay.game import CHANCE, Game
from outplay.result import Outcome, Result
from outplay.rules import catalogue
from outplay.rules.node import SOURCES, Source
from outplay.rules.session import Session, with_rules
from outplay.rules.workspace import Steps

_WINDOW = getattr(Search, "alpha").offset  # noqa: B009

Answer = TypeVar("Answer")
Progress = Callable[[Result], object]


@dataclass
class Finding:
    """What a driver has learnt, before it is put in the game's own terms."""

    steps: Steps
    value: float
    depth: int = 0
    exact: bool = False
    outcome: Outcome | None = None
    plies: int | None = None
    values: tuple[float, ...] = field(default=())
    moves: list[Any] | None = None
    """The steps as the game's own moves, if they and `values` are known without a replay."""


def split_score(score: int) -> tuple[float, Outcome | None, int]:
    """A score's value, whether it is a win or a loss, and after how many plies."""
    side = (score > DECIDED) - (score < -DECIDED)
    rest = score - side * WIN
    rank = (rest + (1 << PLY_BITS - 1)) >> PLY_BITS
    value = math.copysign(struct.unpack("=d", abs(rank).to_bytes(8, "little"))[0], rank or 1)
    return value, "win" if side > 0 else "loss" if side else None, abs((rank << PLY_BITS) - rest)


def estimate_score(value: float) -> int:
    rank = int.from_bytes(struct.pack("=d", abs(value)), "little")
    return (rank if value > 0 else -rank) << PLY_BITS


def outcome_of(own: float, other: float) -> Outcome:
    return "win" if own > other else "loss" if own < other else "draw"


@functools.lru_cache(maxsize=4)
def _window_bytes(alpha: int, beta: int) -> bytes:
    return b"".join(end.to_bytes(16, "little", signed=True) for end in (alpha, beta))


class Job:
    def __init__(self, memory: Memory, game: Game, limits: Limits, progress: Progress | None) -> None:
        self.memory, self.search = memory, memory.search
        self.game, self.limits, self.progress = game, limits, progress
        self.most_threads = 1
        """What the caller allows. A driver reads `threads`."""
        self._crew: Crew | None = None
        self._stranded = 0
        """Nodes that threads had drawn, but were stopped before they could use."""
        self.exact_depth = False
        self.depth_was_finished = True
        self.moves = notation.legal_moves(self.start)
        self.is_finished = not self.moves
        self.player = 0 if self.is_finished else max(contract.mover(self.start), 0)
        self._nanoseconds = 0
        self._replayed: tuple[Steps, tuple[list[Any], Game]] | None = None
        self.search.nodes = 0

    @functools.cached_property
    def start(self) -> Game:
        """A copy of the game, for asking its rules."""
        return duplicate(self.game)

    def run(
        self, algorithm: str, entry: catalogue.Entry, driver: Callable[[Job], Answer], chance: bool = False
    ) -> Answer:
        """Let a driver work with a kernel. The clock runs only meanwhile, so compiling is not counted."""

        def work(session: Session) -> Answer:
            self.session, self._algorithm, self._entry, search = session, algorithm, entry, self.search
            search.viewpoint, search.draw_payoff = self.player, self.game.draw_payoff
            search.allows_chance, search.refuses_cycles = chance, False
            search.payoff_sum = 2 * search.draw_payoff
            search.first_move = search.only_move = NO_MOVE
            search.skipping = search.selective = False
            search.deepest = search.deepest_turn = 0
            self.threads = self.most_threads if session.compiled else 1  # the bridge holds Python's lock
            self.memory.forget_ordering()
            self._start_clock()
            try:
                return driver(self)
            finally:
                if self._crew is not None:
                    crew, self._crew = self._crew, None
                    crew.dismiss()
                self._nanoseconds = self._elapsed()

        return with_rules(self.memory.workspace, self.game, entry, work)

    def final_result(self, algorithm: str, is_duel: bool) -> Result:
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
            algorithm=algorithm,
            compiled=catalogue.refusal_of(self.game) is None,
        )

    def _start_clock(self) -> None:
        search, limits = self.search, self.limits
        now = time.perf_counter_ns()
        self._origin = now - self._nanoseconds
        search.deadline = (
            NEVER if limits.time is None else int(min(self._origin + limits.time * 1e9, NEVER >> 1))
        )
        search.last_poll = search.last_signals = now
        search.poll_interval = 1
        self.limit_nodes(None)

    def _elapsed(self) -> int:
        return time.perf_counter_ns() - self._origin

    @property
    def seconds(self) -> float:
        return self._elapsed() / 1e9

    def limit_nodes(self, more: int | None) -> None:
        """Allow only so many more nodes, within the job's own limit."""
        own = NEVER if self.limits.nodes is None else min(self.limits.nodes, NEVER)
        self.search.node_limit = own if more is None else min(own, self.search.nodes + more)

    @property
    def is_spent(self) -> bool:
        """Whether one of the caller's own limits has been reached."""
        out_of_nodes = (
            self.limits.nodes is not None and self.search.nodes + self._stranded >= self.limits.nodes
        )
        return (
            out_of_nodes
            or bool(self.memory.stop_flag.value)
            or time.perf_counter_ns() >= self.search.deadline
        )

    def use_table(self) -> None:
        table = self.memory.table
        epoch = table.epoch
        # Only a search against the clock need not repeat exactly.
        table.claim(self._entry, self.session.identity(), hurried=self.limits.only_time)
        self.has_empty_table = table.writes == 0 or table.epoch != epoch
        self.set_style(selective=False, exact_depth=self.exact_depth)

    def set_style(self, selective: bool, exact_depth: bool) -> None:
        """Each style of search has table entries of its own."""
        search = self.search
        search.selective, search.exact_depth = selective, exact_depth
        question = self.memory.table.epoch << 16 | self.player << 3 | selective << 2
        question |= search.allows_chance << 1 | exact_depth
        search.salt = question * 0x9E3779B97F4A7C15 % (1 << 63)

    def set_window(self, alpha: int, beta: int) -> None:
        ctypes.memmove(ctypes.addressof(self.search) + _WINDOW, _window_bytes(alpha, beta), 32)

    def ask(self) -> bool:
        """Run the kernel once. False if a limit stopped it."""
        self._blank_answer()
        try:
            self.session.run()
        except Stopped:
            return False
        return True

    def ask_together(self, racing: bool = True, prepare: Preparation | None = None) -> bool:
        """Run the kernel once on every thread. A helper may start late, or not at all.

        In a race the first to return gives the answer and stops the rest; otherwise all are waited for.
        `prepare` is called with each helper's desk, once that has a copy of the question.
        """
        if self.threads == 1:
            return self.ask()
        if self._crew is None:
            self._crew = Crew(self.memory, self.session)
            self._crew.hire(self.threads)
        self._blank_answer()
        finished, search = self._crew.run(racing, prepare), self.search
        if not finished and search.node_limit != NEVER:
            self._stranded = search.node_limit - max(self.memory.rally.allowance, 0) - search.nodes
        return finished

    def take_furthest(self) -> None:
        """After a stopped race of `pvs`, keep the best move that any thread had found at the root."""
        if self._crew is not None:
            self._crew.take_furthest()

    def _blank_answer(self) -> None:
        search, self._stranded = self.search, 0
        search.estimates, search.anchor, search.move, search.next_poll = 0, NO_ANCHOR, NO_MOVE, 0

    @property
    def score(self) -> int:
        return read_wide(self.search, "score")

    def steps(self) -> Steps:
        line = self.memory.line
        return [(SOURCES[step & 3], step >> 2) for step in line[1 : 1 + line[0]]]

    def scored(self, depth: int, finished: bool = True) -> Finding:
        """What a two-player search of the root shows."""
        value, outcome, plies = split_score(self.score)
        steps, exact = self.steps(), finished and self.search.estimates == 0
        if outcome is None:
            return Finding(steps, value, depth, exact, "draw" if exact else None)
        return Finding(steps, value, depth, exact, outcome, plies or len(steps))

    def guess(self) -> Finding:
        """The answer when there was no time to search: the game's own favourite move and estimate."""
        start, steps = self.start, []
        if start.player != CHANCE:
            priorities = [start.hint_priority(move) for move in self.moves]
            steps = [(Source.LEGAL, priorities.index(max(priorities)))]
        return Finding(steps, contract.evaluate(start, self.player))

    def replay(self, steps: Steps) -> tuple[list[Any], Game]:
        """A line in the game's own moves, and the position at its end."""
        if self._replayed is None or self._replayed[0] != steps:
            start = vars(self).pop("start", None)  # handed over, since a copy is much of a tiny search
            self._replayed = steps, self.session.replay(steps, None if start is None else (start, self.moves))
        return self._replayed[1]

    def report(self, finding: Finding) -> None:
        if self.progress is not None:
            self.progress(self.result(finding))

    def result(self, finding: Finding) -> Result:
        line = finding.moves or self.replay(finding.steps)[0]
        return Result(
            move=line[0] if line else None,
            line=tuple(line),
            player=self.player,
            value=finding.value,
            values=finding.values or self._values(finding.value, self.replay(finding.steps)[1]),
            exact=finding.exact,
            outcome=finding.outcome,
            plies=finding.plies,
            depth=finding.depth,
            nodes=max(self.search.nodes, 1),
            seconds=self.seconds,
            algorithm=self._algorithm,
            compiled=self.session.compiled,
        )

    def _values(self, value: float, end: Game) -> tuple[float, ...]:
        """The other players' values are read at the end of the line, where the mover's came from."""
        opposed, total = end.players == 2 and end.zero_sum, self.search.payoff_sum
        # An evaluation in Python can take longer than a whole small search.
        if opposed and total == 0 and type(end) is self.memory.mirrored_class:
            values = [-value, -value]
        else:
            read = contract.evaluate if notation.legal_moves(end) else contract.payoff
            values = [read(end, player) for player in range(end.players)]
            if opposed and read is contract.evaluate and values[0] == -values[1] != 0:
                self.memory.mirrored_class = type(end)
            if opposed and values[self.player] != value:
                values[1 - self.player] = (total if math.isfinite(total) else 0) - value
        values[self.player] = value
        return tuple(number + 0.0 for number in values)
