"""A job that runs the recording twin of each kernel, and keeps the tape of the pass that gave the answer."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from outplay.algorithms.common import budget, deepening
from outplay.algorithms.common.deepening import DeepeningSearch
from outplay.algorithms.common.state import LINE_ROOM
from outplay.algorithms.common.tape import MARK_SIZE, SPARE_ROOM, Tape
from outplay.algorithms.hosting.answering import Progress
from outplay.algorithms.hosting.findings import Finding, finding_at
from outplay.algorithms.hosting.job import Answer, Job, Kernel, Request
from outplay.algorithms.hosting.memory import Memory, State
from outplay.algorithms.solver.state import SolverSearch
from outplay.compiler.types.structs import point
from outplay.errors import ArgumentError
from outplay.game import Game
from outplay.games.tree import Tree
from outplay.result import Result
from outplay.rules import contract
from outplay.rules.session import Session
from outplay.rules.shape import Shape, shape_of
from outplay.rules.walk import MAX_PLIES
from outplay.rules.workspace import Region, Steps

_PURPOSES = {deepening.SEARCHING: "search", deepening.BLURRING: "level", deepening.SEEKING_A_WIN: "short_win"}


@dataclass
class Pass:
    """One search from the root."""

    purpose: str
    depth: int
    nodes: int = 0
    finished: bool = False


@dataclass
class Recording:
    """The tape of one pass."""

    source: Pass
    marks: bytearray
    stride: int
    is_for_the_mover: bool
    has_vectors: bool


def unexplainable(game: Game, shape: Shape) -> ArgumentError:
    advice = "make each draw a move of outplay.CHANCE" if shape.draws else "search it with all_moves"
    return ArgumentError(
        f"explain cannot draw a search of {type(game).__name__}, which {shape}, "
        f"so that one line of moves leads to many positions; {advice}"
    )


class RecordedJob(Job):
    def __init__(
        self, most_nodes: int, memory: Memory, game: Game, request: Request, progress: Progress | None
    ) -> None:
        super().__init__(memory, game, request, progress)
        if contract.is_hidden(game):
            raise unexplainable(game, shape_of(game))
        self.passes: list[Pass] = []
        self.last_line: Steps = []
        self._tape = tape = Tape()
        tape.stride, tape.room = MARK_SIZE + 8 * game.players, 4 * most_nodes + SPARE_ROOM
        self._region = Region(16 * LINE_ROOM + tape.room * tape.stride)
        point(tape, "places", self._region.address)
        point(tape, "counts", self._region.address + 8 * LINE_ROOM)
        tape.start = self._region.address + 16 * LINE_ROOM
        self._is_open, self._nodes_before = False, 0
        self._recordings: dict[int, Recording] = {}
        """Of the passes whose lines the kernel still holds, by their numbers."""
        self._answers: dict[Session, tuple[Result, Recording]] = {}
        """The last of each run of a kernel."""

    def run(
        self,
        name: str,
        kernel: Kernel[State],
        driver: Callable[[State], Answer],
        chance: bool = False,
        draws: bool = False,
    ) -> Answer:
        if self.shape.draws:  # which a search may only now have found out
            raise unexplainable(self.game, self.shape)

        def drive(search: State) -> Answer:
            self._is_open, self._recordings = False, {}
            search.most_threads = 1  # there is one tape
            search.announces_passes = True
            if isinstance(search, DeepeningSearch):
                search.tape = ctypes.addressof(self._tape)
                search.goes_once = (
                    isinstance(self.game, Tree) and self.limits.only_depth and self.level is None
                )
            try:
                return driver(search)
            finally:
                self._close_pass()

        self._kernel: Kernel[Any] = kernel
        return super().run(name, kernel._replace(entry=kernel.recorded or kernel.entry), drive, chance, draws)

    def note_pass(self, event: int) -> None:
        super().note_pass(event)
        if event == budget.PASS_IS_FINISHED:
            self.passes[-1].finished = True
            return
        self._close_pass()
        search, tape = self.search, self._tape
        tape.length, tape.visits, tape.horizon = 0, 0, MAX_PLIES
        if isinstance(search, DeepeningSearch):
            self.passes.append(Pass(_PURPOSES[search.purpose], search.depth))
        else:
            self.passes.append(Pass("solver", search.guess_depth if isinstance(search, SolverSearch) else 0))
        self._is_open, self._nodes_before = True, search.nodes

    def _close_pass(self) -> None:
        """By the time that the next begins, or a result is made, the kernel has taken what it wants of it."""
        search, tape, kernel = self.search, self._tape, self._kernel
        if not self._is_open:
            return
        self._is_open, last = False, self.passes[-1]
        last.nodes = tape.visits if kernel.recorded else search.nodes - self._nodes_before
        if isinstance(search, DeepeningSearch):
            held = {found.source for place in range(deepening.SHELF) if (found := finding_at(search, place))}
            self._recordings = {number: kept for number, kept in self._recordings.items() if number in held}
            if search.passes in held:
                marks = bytearray(ctypes.string_at(tape.start, tape.length * tape.stride))
                self._recordings[search.passes] = Recording(
                    last, marks, tape.stride, kernel.scores_for_the_mover, kernel.records_vectors
                )

    def result(self, finding: Finding) -> Result:
        self._close_pass()
        result, self.last_line = super().result(finding), finding.steps
        if finding.source in self._recordings:
            self._answers[self.session] = result, self._recordings[finding.source]
        return result

    def recording_of(self, result: Result) -> Recording | None:
        """The pass that gave this result, or else the last that gave any."""
        answers = list(self._answers.values())
        matching = [each for each in answers if each[0].line is result.line] or answers
        return matching[-1][1] if matching else None
