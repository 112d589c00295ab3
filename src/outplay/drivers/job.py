"""One call of `search` or `solve`: its clock, its count of nodes, and the making of its result."""

from __future__ import annotations

import ctypes
import dataclasses
import functools
import math
import time
from collections.abc import Callable
from typing import Any, TypeVar

from outplay import contract, notation
from outplay.algorithms.state import NEVER, NO_ANCHOR, NO_MOVE, OtherSum, Search, Stopped
from outplay.compiler.structs import read_wide
from outplay.copying import duplicate
from outplay.drivers import ticker
from outplay.drivers.crew import Crew, Preparation
from outplay.drivers.findings import Finding, audit, forced_length, outcome_of, split_score
from outplay.drivers.limits import Limits
from outplay.drivers.memory import Memory
from outplay.drivers.stakes import Stakes, is_opposed
from outplay.game import CHANCE, Game
from outplay.result import Result
from outplay.rules import catalogue
from outplay.rules.node import SOURCES, Source
from outplay.rules.session import Session, with_rules
from outplay.rules.workspace import Steps

_WINDOW = getattr(Search, "alpha").offset  # noqa: B009
NAMING_NANOSECONDS = 100_000_000
"""After the time limit, for putting a line that proves nothing in the game's own moves."""
DOUBTS = 48
"""The table's first answers, which a search that must match the plain tree does without: see `paths`."""

Answer = TypeVar("Answer")
Progress = Callable[[Result], object]


@functools.lru_cache(maxsize=4)
def _window_bytes(alpha: int, beta: int) -> bytes:
    return b"".join(end.to_bytes(16, "little", signed=True) for end in (alpha, beta))


class Job:
    def __init__(self, memory: Memory, game: Game, limits: Limits, progress: Progress | None) -> None:
        self._origin = time.perf_counter_ns()
        self.memory, self.search = memory, memory.search
        self.game, self.limits, self.progress = game, limits, progress
        self.most_threads = 1
        """What the caller allows. A driver reads `threads`."""
        self._crew: Crew | None = None
        self._stranded = 0
        """Nodes that threads had drawn, but were stopped before they could use."""
        self.exact_depth = False
        self.depth_was_finished = True
        self.moves = self._as_listed = notation.legal_moves(self.start)
        """While a kernel runs, in the order that its indexes refer to."""
        self.is_finished = not self.moves
        self.player = 0 if self.is_finished else max(contract.mover(self.start), 0)
        self.stakes = Stakes.declared(game)
        self.first_look: Finding | None = None
        """A better answer than the game's own favourite move, should the time run out."""
        self._rules: tuple[Session, object] | None = None
        self._replayed: tuple[Steps, tuple[list[Any], Game]] | None = None
        self.search.nodes, self.search.has_met_sum = 0, False

    @functools.cached_property
    def start(self) -> Game:
        """A copy of the game, for asking its rules."""
        return duplicate(self.game)

    def run(
        self, algorithm: str, entry: catalogue.Entry, driver: Callable[[Job], Answer], chance: bool = False
    ) -> Answer:
        """Let a driver work with a kernel, and start it again if the stakes were not what they seemed."""

        def work(session: Session) -> Answer:
            self._origin += session.compiling_ns
            self.session, self._algorithm, self._entry = session, algorithm, entry
            self.moves = session.root_moves(known=self._as_listed)
            self._replayed = self.first_look = None
            self.threads = self.most_threads if session.compiled else 1  # the bridge holds Python's lock
            self._recall_stakes()
            self._put_question(chance)
            self.memory.forget_ordering()
            self._start_clock()
            try:
                ticker.watch(self.memory)
                return driver(self)
            finally:
                ticker.release(self.memory)
                if self._crew is not None:
                    crew, self._crew = self._crew, None
                    crew.dismiss()

        nodes = self.search.nodes
        while True:
            try:
                return with_rules(self.memory.workspace, self.game, entry, work)
            except OtherSum:
                self.search.nodes = nodes

    def compile(self, entry: catalogue.Entry) -> None:
        """Have a kernel ready for later. Like all compiling, this is off the clock."""
        start = time.perf_counter_ns()
        catalogue.kernel_for(self.game, entry)
        self._origin += time.perf_counter_ns() - start

    @property
    def rules(self) -> object:
        """Equal for two jobs only if what one learnt about positions holds for the other."""
        if self._rules is None or self._rules[0] is not self.session:
            self._rules = self.session, (self.session.identity(), self.game.draw_payoff)
        return self._rules[1]

    def _put_question(self, chance: bool) -> None:
        search, game = self.search, self.game
        search.viewpoint, search.allows_chance = self.player, chance
        search.draw_payoff, search.payoff_sum = self.stakes.draw, self.stakes.total
        search.is_opposed, search.has_one_scale = is_opposed(game), bool(game.hint_one_scale)
        search.blind_estimate = self._blind_estimate()
        search.first_move = search.only_move = NO_MOVE
        search.skipping = search.selective = search.refuses_cycles = search.minds_line = False
        search.deepest = search.deepest_turn = 0
        search.breadth, search.minds_past = math.inf, self.hides_past
        self.has_empty_table = True

    def _blind_estimate(self) -> float:
        game = self.game
        if self.stakes.draw == game.draw_payoff or contract.estimator(game) != "evaluate":
            return 0.0
        return 0.0 if contract.overrides(game, "evaluate") else self.stakes.draw

    @functools.cached_property
    def hides_past(self) -> bool:
        """Whether `hint_drawn` may count something that `hint_key` leaves out."""
        game = self.game
        if not (contract.overrides(game, "hint_drawn") and contract.overrides(game, "hint_key")):
            return False
        return self.undrawn_plies() < math.inf

    def undrawn_plies(self) -> float:
        return contract.as_number(self.start, "hint_undrawn_plies", self.start.hint_undrawn_plies())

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
        search = self.search
        search.deadline = self.deadline()
        search.last_poll = search.last_signals = time.perf_counter_ns()
        search.poll_interval = 1
        self.limit_nodes(None)

    def deadline(self, share: float = 1) -> int:
        """When that share of the time allowed is over. The clock runs for the whole call."""
        seconds = self.limits.time
        return NEVER if seconds is None else int(min(self._origin + share * seconds * 1e9, NEVER >> 1))

    @property
    def seconds(self) -> float:
        return (time.perf_counter_ns() - self._origin) / 1e9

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
        owner = self.rules, self.stakes, self.search.has_one_scale, self.search.minds_past
        table.claim(self._entry, owner, hurried=self.limits.only_time)
        self.has_empty_table = table.writes == 0 or table.epoch != epoch
        self.search.has_repeated &= not self.has_empty_table
        self.set_style(selective=False, exact_depth=self.exact_depth)

    def mind_line(self, doubts: int = DOUBTS) -> None:
        """Let the table answer only as the plain tree would, in which a draw may depend on the line."""
        self.search.minds_line, self.search.doubts = True, doubts
        self.set_style(self.search.selective, self.search.exact_depth)

    def set_style(self, selective: bool, exact_depth: bool) -> None:
        """Each style of search has table entries of its own."""
        search = self.search
        search.selective, search.exact_depth = selective, exact_depth
        question = self.memory.table.epoch << 16 | self.player << 3 | selective << 2
        question |= search.minds_line << 15 | search.allows_chance << 1 | exact_depth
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
        except OtherSum:
            self._revise_stakes()
            raise
        return True

    def _recall_stakes(self) -> None:
        if self.memory.worked_out is not None and not self.search.has_met_sum:
            cls, rules, stakes = self.memory.worked_out
            if cls is type(self.game) and rules == self.rules:
                self.stakes = stakes

    def _revise_stakes(self) -> None:
        self.stakes = self.stakes.revised(self.session.asked_position(), self.search.has_met_sum)
        self.search.has_met_sum = True
        self.memory.worked_out = type(self.game), self.rules, self.stakes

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
        try:
            finished, search = self._crew.run(racing, prepare), self.search
        except OtherSum:
            self._revise_stakes()
            raise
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
        search.countdown, search.has_trusted = 0, False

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
        if outcome is None and exact:
            outcome = self.stakes.outcome(value, value) if self.search.has_one_scale else "draw"
        longest = self.search.deepest if self.has_empty_table else None
        return Finding(steps, value, depth, exact, outcome, plies or forced_length(steps, outcome, longest))

    def guess(self) -> Finding:
        """The answer when there was no time to search: the game's own favourite move and estimate."""
        if self.first_look is not None:
            return dataclasses.replace(self.first_look)
        start, steps = self.start, []
        if start.player != CHANCE:
            priorities = [start.hint_priority(move) for move in self.session.moves(start)]
            steps = [(Source.LEGAL, priorities.index(max(priorities)))]
        return Finding(steps, contract.evaluate(start, self.player) + self.search.blind_estimate)

    def replay(self, steps: Steps, deadline: int | None = None) -> tuple[list[Any], Game]:
        """A line in the game's own moves, and the position at its end. A deadline may cut it short."""
        if self._replayed is not None and self._replayed[0] == steps:
            return self._replayed[1]
        start = vars(self).pop("start", None)  # handed over, since a copy is much of a tiny search
        replayed = self.session.replay(steps, None if start is None else (start, self.moves), deadline)
        self._replayed = steps[: len(replayed[0])], replayed
        return replayed

    def report(self, finding: Finding) -> None:
        if self.progress is not None:
            self.progress(self.result(finding))

    def result(self, finding: Finding) -> Result:
        is_proof = finding.exact or finding.outcome is not None
        # Rules that were quick enough when compiled can take far longer in Python.
        deadline = None if is_proof or self.limits.time is None else self.deadline() + NAMING_NANOSECONDS
        line = finding.moves or self.replay(finding.steps, deadline)[0]
        result = Result(
            move=line[0] if line else None,
            line=tuple(line),
            player=self.player,
            value=finding.value,
            values=finding.values or self._values(finding),
            exact=finding.exact,
            outcome=finding.outcome,
            plies=finding.plies,
            depth=finding.depth,
            nodes=max(self.search.nodes, 1),
            seconds=self.seconds,
            algorithm=self._algorithm,
            compiled=self.session.compiled,
        )
        if is_proof and line and not finding.moves:
            audit(result, self.replay(finding.steps)[1], self.stakes.draw)
        return result

    def _values(self, finding: Finding) -> tuple[float, ...]:
        """The other players' values are read at the end of the line, where the mover's came from."""
        value, opposed, total = finding.value, self.search.is_opposed, self.stakes.total
        if opposed and total == 0 and self.stakes.draw == 0:
            values = [-value, -value]  # an evaluation in Python can take longer than a whole search
        else:
            end = self.replay(finding.steps)[1]
            read = contract.evaluate if notation.legal_moves(end) else contract.payoff
            values = [read(end, player) for player in range(end.players)]
            if opposed and values[self.player] != value:
                values[1 - self.player] = total - value
        values[self.player] = value
        return tuple(number + 0.0 for number in values)
