"""One call of `search` or `solve`: its question, its clock, and the running of kernels for it."""

from __future__ import annotations

import math
import random
import time
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

from outplay.algorithms.common import budget
from outplay.algorithms.common.budget import NEVER, Stopped
from outplay.algorithms.common.state import OtherSum
from outplay.algorithms.common.table_state import TableSearch
from outplay.algorithms.hosting import ticker
from outplay.algorithms.hosting.answering import Answering, Progress
from outplay.algorithms.hosting.crew import Crew
from outplay.algorithms.hosting.memory import Memory, State
from outplay.algorithms.hosting.stakes import Stakes, is_opposed
from outplay.core import notation
from outplay.core.conventions import USUAL, Conventions
from outplay.core.limits import NO_LIMITS, Limits
from outplay.game import Game
from outplay.rules import catalogue, contract
from outplay.rules.session import Session, with_rules
from outplay.rules.shape import Shape

Answer = TypeVar("Answer")


class Kernel(NamedTuple, Generic[State]):
    entry: catalogue.Entry
    state: type[State]
    recorded: catalogue.Entry | None = None
    """The same for `explain`, with a `Recording` of the state."""
    scores_for_the_mover: bool = False
    """Whether each recorded score is that of the node's own player, rather than the viewpoint's."""
    records_vectors: bool = False


class Request(NamedTuple):
    """What the caller has asked for, checked."""

    limits: Limits = NO_LIMITS
    algorithm: str = "auto"
    level: int | None = None
    seed: int | None = None
    threads: int = 1
    all_moves: bool = False
    conventions: Conventions = USUAL
    names_moves: bool = True
    """If not, Python is spared listing the root's, which in some games takes longer than a whole count."""


def _nothing() -> None:
    pass


class Job(Answering):
    shape: Shape
    """Set by whoever chooses the algorithm."""
    guide: Any = None
    """For an algorithm that needs a model: its encoding, and the callable if it is not the network."""

    tablebase: Any = None
    """For the searches that can look positions up. Its `address` is that of a `Book`."""
    manner: Any = None
    """How a depth-first solve was done, for its proof to be written in the same way."""
    beats: bool = False
    """Whether progress is reported twice a second, even if nothing new has been found."""

    _crew: Crew | None = None
    _rules: tuple[Session, object] | None = None

    def __init__(
        self, memory: Memory, game: Game, request: Request, progress: Progress | None = None
    ) -> None:
        # The last search's kernel will most likely serve again, and it knows whether the game needs a copy.
        self._found = found = memory.last_kernel and catalogue.found_again(*memory.last_kernel, game)
        self._origin = time.perf_counter_ns()
        self.memory, self.search = memory, memory.search
        self.game, self.progress = game, progress
        self.limits, self.algorithm, self.level, self.seed, self.most_threads = request[:5]
        self.all_moves, self.conventions = request.all_moves, request.conventions
        self.stakes, self._names_moves = Stakes.declared(game), request.names_moves
        self.is_finished, self.player, self.hides_past = False, 0, False
        if self._names_moves:
            asked = game if found and found[0].layout and found[0].layout.plan.lists_quietly else self.start
            self.moves = self._as_listed = notation.legal_moves(asked)
            self.is_finished = not self.moves
            self.player = 0 if self.is_finished else max(contract.mover(asked), 0)
            self.hides_past = contract.overrides(game, "hint_drawn") and self._hides_past()
        search = self.search
        search.nodes, search.passes, search.has_met_sum = 0, 0, False

    def about(self, game: Game) -> Job:
        """A job on another position, within what is left of this one's limits."""
        request = Request(self.limits, self.algorithm, self.level, self.seed, self.most_threads)
        other = Job(self.memory, game, request, self.progress)
        other._origin, other.network, other.tablebase = self._origin, self.network, self.tablebase
        return other

    def _hides_past(self) -> bool:
        """Whether `hint_drawn` may count something that `hint_key` leaves out."""
        return (
            contract.overrides(self.game, "hint_key")
            and not self.is_finished
            and self.undrawn_plies() < math.inf
        )

    def undrawn_plies(self) -> float:
        return contract.as_number(self.start, "hint_undrawn_plies", self.start.hint_undrawn_plies())

    def run(
        self,
        name: str,
        kernel: Kernel[State],
        driver: Callable[[State], Answer],
        chance: bool = False,
        draws: bool = False,
    ) -> Answer:
        """Let a driver work with a kernel, and start it again if the stakes were not what they seemed."""

        def work(session: Session) -> Answer:
            self._origin += session.compiling_ns
            self.session, self._name, self._entry = session, name, kernel.entry
            self.memory.last_kernel = kernel.entry, session.kernel
            self.moves = session.root_moves(known=self._as_listed) if self._names_moves else []
            self._replayed = None
            self.search = search = self.memory.take_up(kernel.state)
            if self.memory.worked_out is not None and not search.has_met_sum:
                self._recall_stakes(*self.memory.worked_out)
            self._put_question(chance)
            search.allows_draws = draws
            if draws:
                search.stream = search.luck = random.Random(self.seed).getrandbits(62)
            try:
                ticker.watch(self.memory)
                return driver(search)
            finally:
                ticker.release(self.memory)
                if self._crew is not None:
                    crew, self._crew = self._crew, None
                    crew.dismiss()

        nodes, last = self.search.nodes, self.memory.last_kernel
        while True:
            found, self._found = self._found if last and last[0] is kernel.entry else None, None
            try:
                return with_rules(self.memory.workspace, self.game, kernel.entry, work, found)
            except OtherSum:
                self.search.nodes = nodes

    def compile(self, kernel: Kernel[Any]) -> None:
        """Have a kernel ready for later."""
        self.off_the_clock(lambda: catalogue.kernel_for(self.game, kernel.entry))

    def off_the_clock(self, work: Callable[[], Answer]) -> Answer:
        """For what is slow only the first time, as compiling is."""
        start = time.perf_counter_ns()
        answer = work()
        self._origin += time.perf_counter_ns() - start
        return answer

    @property
    def rules(self) -> object:
        """Equal for two jobs only if what one learnt about positions holds for the other."""
        if self._rules is None or self._rules[0] is not self.session:
            self._rules = self.session, self.session.identity()
        return self._rules[1]

    def _put_question(self, chance: bool) -> None:
        search, stakes, is_compiled = self.search, self.stakes, self.session.compiled
        search.viewpoint, search.allows_chance, search.minds_past = self.player, chance, self.hides_past
        search.draw_payoff, search.payoff_sum, search.is_opposed = (
            stakes.draw,
            stakes.total,
            is_opposed(self.game),
        )
        search.blind_estimate = 0.0 if stakes.draw == self.game.draw_payoff else self._blind_estimate()
        search.network = 0 if self.network is None else self.network.address
        search.most_threads = self.most_threads if is_compiled else 1  # the bridge holds Python's lock
        search.wants_progress, search.announces_passes = self.progress is not None, not is_compiled
        seconds, _, nodes = self.limits
        search.node_limit = search.most_nodes = NEVER if nodes is None else min(nodes, NEVER)
        search.began, search.deadline, search.serial = (
            self._origin,
            NEVER if seconds is None else self.deadline(),
            search.serial + 1,
        )
        search.last_poll = search.last_breath = self._origin
        search.next_beat = self._origin + budget.BEAT_NANOSECONDS if self.beats else 0
        search.poll_interval, search.next_poll, search.deepest, search.stranded = 1, 0, 0, 0

    def _blind_estimate(self) -> float:
        return 0.0 if self.is_learnt or contract.overrides(self.game, "evaluate") else self.stakes.draw

    @property
    def is_spent(self) -> bool:
        """Whether one of the caller's own limits was reached in the last kernel, or has been since."""
        search = self.search
        is_out_of_nodes = search.nodes + search.stranded >= search.most_nodes
        return (
            is_out_of_nodes or bool(self.memory.stop_flag.value) or time.perf_counter_ns() >= search.deadline
        )

    def use_table(self, search: TableSearch) -> None:
        owner = (
            self.rules,
            self.stakes,
            self.game.hint_one_scale,
            self.hides_past,
            self.network,
            self.tablebase,
        )
        # Only a search against the clock need not repeat exactly.
        self.memory.table.claim(search, self._entry, owner, self.limits.only_time)
        search.has_repeated &= search.has_old_entries
        search.book = 0 if self.tablebase is None else self.tablebase.address

    def call(
        self,
        task: int = budget.WHOLE,
        report: Callable[[], object] = _nothing,
        errand: Callable[[], object] = _nothing,
        beat: Callable[[], object] | None = None,
    ) -> bool:
        """Run the kernel once. False if a limit stopped it and it did not deal with that itself."""

        def notified(event: int) -> int:
            if event in (budget.RACE, budget.COOPERATE):
                return self._run_round(event == budget.RACE)
            if event == budget.PROGRESS:
                report()
            elif event == budget.ERRAND:
                errand()
            elif event == budget.HEARTBEAT:
                (beat or self.report_again)()
            else:
                self.note_pass(event)
            return 0

        self.search.task = task
        try:
            self.session.run(notified)
        except Stopped:
            return False
        except OtherSum:
            self._revise_stakes()
            raise
        return True

    def note_pass(self, event: int) -> None:
        if event == budget.PASS_BEGINS:
            self.session.note_pass()

    def _run_round(self, racing: bool) -> int:
        if self._crew is None:
            self._crew = Crew(self.memory, self.search, self.session)
            self._crew.hire(self.search.most_threads)
        return self._crew.run(racing)

    def _recall_stakes(self, cls: type, rules: object, stakes: Stakes) -> None:
        if cls is type(self.game) and rules == self.rules:
            self.stakes = stakes

    def _revise_stakes(self) -> None:
        if self.session.is_astray():
            odd = self.memory.every_desk()[self.session.thread].search
            payoffs, place = (odd.odd_payoff, odd.other_odd_payoff), self.session.place()
        else:
            end = self.session.asked_position()
            payoffs, place = (contract.payoff(end, 0), contract.payoff(end, 1)), contract.place(end)
        self.stakes = self.stakes.revised(self.game, payoffs, place, self.search.has_met_sum)
        self.search.has_met_sum = True
        self.memory.worked_out = type(self.game), self.rules, self.stakes
