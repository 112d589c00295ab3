"""A job that runs the recording twin of each kernel, under the ordinary drivers."""

from __future__ import annotations

import ctypes
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from outplay.algorithms.recording import FOR_THE_MOVER, RECORDED, run_maxn
from outplay.algorithms.state import LINE_ROOM, NO_MOVE
from outplay.algorithms.tape import MARK_SIZE, SPARE_ROOM, Tape
from outplay.compiler.structs import point
from outplay.drivers.findings import Finding
from outplay.drivers.job import Answer, Job, Progress
from outplay.drivers.limits import Limits
from outplay.drivers.memory import Memory
from outplay.game import Game
from outplay.result import Result
from outplay.rules import catalogue
from outplay.rules.node import MAX_PLIES, Source
from outplay.rules.workspace import Region, Steps


@dataclass
class Pass:
    """One run of a kernel from the root."""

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
    is_selective: bool
    has_vectors: bool


class _RecordedLine(list[tuple[Source, int]]):
    """Drivers keep the line of the pass that they trust, and so keep its recording with it."""

    recording: Recording | None


class RecordedJob(Job):
    def __init__(
        self, budget: int, memory: Memory, game: Game, limits: Limits, progress: Progress | None
    ) -> None:
        super().__init__(memory, game, limits, progress)
        self.passes: list[Pass] = []
        self.last_line: Steps = []
        self._tape = tape = Tape()
        tape.stride, tape.room = MARK_SIZE + 8 * game.players, 4 * budget + SPARE_ROOM
        self._region = Region(16 * LINE_ROOM + tape.room * tape.stride)
        point(tape, "places", self._region.address)
        point(tape, "counts", self._region.address + 8 * LINE_ROOM)
        tape.start = self._region.address + 16 * LINE_ROOM
        self._twin: catalogue.Entry | None = None
        self._latest: Recording | None = None
        self._answers: deque[tuple[Result, Recording]] = deque(maxlen=2)

    def run(
        self, algorithm: str, entry: catalogue.Entry, driver: Callable[[Job], Answer], chance: bool = False
    ) -> Answer:
        self.search.tape = ctypes.addressof(self._tape)
        self._twin, self.most_threads = RECORDED.get(entry), 1  # there is one tape
        return super().run(algorithm, self._twin or entry, driver, chance)

    @property
    def _is_recorded(self) -> bool:
        return self._twin is not None

    def ask(self) -> bool:
        search, tape, before = self.search, self._tape, self.search.nodes
        tape.length, tape.visits, tape.horizon = 0, 0, MAX_PLIES
        current = Pass(self._purpose(), search.depth)
        if self._algorithm != "mcts":
            self.passes.append(current)
        try:
            current.finished = super().ask()
        finally:
            current.nodes = tape.visits if self._is_recorded else search.nodes - before
        return current.finished

    def _purpose(self) -> str:
        if not self._is_recorded:
            return "solver"
        if self.search.only_move != NO_MOVE:
            return "level"
        was_selective = self._latest is not None and self._latest.is_selective
        return "short_win" if was_selective and not self.search.selective else "search"

    def steps(self) -> Steps:
        line, tape = _RecordedLine(super().steps()), self._tape
        if self._is_recorded and self.passes[-1].purpose != "level":
            self._latest = Recording(
                source=self.passes[-1],
                marks=bytearray(ctypes.string_at(tape.start, tape.length * tape.stride)),
                stride=tape.stride,
                is_for_the_mover=self._twin in FOR_THE_MOVER,
                is_selective=self.search.selective,
                has_vectors=self._twin is run_maxn,
            )
        line.recording = self._latest
        return line

    def report(self, finding: Finding) -> None:
        if self.progress is not None:
            self.progress(super().result(finding))

    def result(self, finding: Finding) -> Result:
        result, self.last_line = super().result(finding), finding.steps
        if isinstance(finding.steps, _RecordedLine) and finding.steps.recording and self._is_recorded:
            self._answers.append((result, finding.steps.recording))
        return result

    def recording_of(self, result: Result) -> Recording | None:
        """The pass that gave this result, or else the last that gave any."""
        matching = [recording for answer, recording in self._answers if answer.line is result.line]
        return matching[-1] if matching else self._answers[-1][1] if self._answers else None
