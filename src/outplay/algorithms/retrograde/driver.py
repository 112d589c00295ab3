"""Drives the solving of games with cycles: gives the graph its memory, and reads the answer."""

from __future__ import annotations

import contextlib
import ctypes
import math
from collections.abc import Iterator

from outplay.algorithms.hosting.findings import Finding, outcome_of
from outplay.algorithms.hosting.job import Job, Kernel
from outplay.algorithms.retrograde import kernel, stages
from outplay.algorithms.retrograde.graph import Edge, Graph, Vertex
from outplay.algorithms.retrograde.stages import RetrogradeSearch
from outplay.compiler.types.structs import point
from outplay.game import CHANCE
from outplay.result import Result
from outplay.rules import contract
from outplay.rules.walk import Source
from outplay.rules.workspace import Region, Steps

KERNEL = Kernel(stages.run, RetrogradeSearch)
MEMORY_LIMIT = 1 << 30
BRIDGED_POSITION = 1000
"""The bytes that a position is taken to need as a Python object."""
TOLERANCE = 1e-10
"""With chance: moves count as equal within this share of their value's distance from a draw."""
NODES_PER_REPORT = 200_000
_INDEX_BYTES = 4 * 4 * 2  # an entry is four bytes, the index is at least a quarter full, and it is copied


class _Solver:
    def __init__(self, job: Job, search: RetrogradeSearch) -> None:
        self.job, self._search, self.players = job, search, job.game.players
        self.graph = graph = Graph(bytes_left=MEMORY_LIMIT, least_stake=math.inf)
        graph.tolerance = TOLERANCE if job.search.allows_chance else 0
        graph.vertex_cost = ctypes.sizeof(Vertex) + 8 * self.players + _INDEX_BYTES
        graph.vertex_cost += 0 if job.session.compiled else BRIDGED_POSITION
        self._regions = {
            name: Region(MEMORY_LIMIT + 4096) for name in ("vertices", "edges", "words", "values")
        }
        self._grow_index(1 << 12)
        point(search, "graph", ctypes.addressof(graph))
        search.nodes_per_report = NODES_PER_REPORT if job.session.compiled else NODES_PER_REPORT // 50
        job.session.line_to_root = self._line_to_current

    def _grow_index(self, size: int) -> None:
        self._regions["index"] = Region(4 * size)
        self.graph.index_size, self.graph.indexed = size, 0
        for name, region in self._regions.items():
            point(self.graph, name, region.address)

    def vertex(self, number: int) -> Vertex:
        return Vertex.from_address(self._regions["vertices"].address + number * ctypes.sizeof(Vertex))

    def _line_to_current(self) -> Steps:
        steps: Steps = []
        number = self.graph.expanded if self.graph.stage == kernel.EXPLORE else 0
        while number > 0:
            steps.append((Source.LEGAL, self.vertex(number).step))
            number = self.vertex(number).parent
        return steps[::-1]

    def _values(self, number: int) -> tuple[float, ...]:
        address = self._regions["values"].address + 8 * self.players * number
        return tuple((ctypes.c_double * self.players).from_address(address))

    def unfinished(self) -> Finding:
        """The move that looks best so far, with its own value."""
        job, steps, values = self.job, [], self._values(0)
        if self.graph.stage == kernel.EXPLORE:
            return job.guess()
        if self.vertex(0).player != CHANCE:
            edges = (Edge * self.vertex(1).first_edge).from_address(self._regions["edges"].address)
            options = [self._values(edge.target) for edge in edges]
            move = max(range(len(options)), key=lambda move: options[move][job.player])
            steps, values = [(Source.LEGAL, move)], options[move]
        return Finding(steps, values[job.player], values=values)

    def solve(self) -> Finding:
        job = self.job
        job.call(
            report=lambda: job.report(job.result(self.unfinished())),
            errand=lambda: self._grow_index(2 * self.graph.index_size),
        )
        return self._answer() if self._search.is_solved else self.unfinished()

    def _answer(self) -> Finding:
        job, values = self.job, self._values(0)
        own, steps = values[job.player], job.steps()
        is_duel = self.players == 2 and not job.search.allows_chance
        outcome = outcome_of(own, values[1 - job.player]) if is_duel else None
        plies = len(steps) if outcome in ("win", "loss") else None
        return Finding(steps, own, len(steps), not self.graph.is_sampled, outcome, plies, values)


def solve(job: Job) -> Result:
    def drive(search: RetrogradeSearch) -> Result:
        with _solver(job, search) as solver:
            return job.result(solver.solve())

    return job.run("retrograde", KERNEL, drive, job.shape.chance, job.shape.draws)


def solve_by_keys(job: Job) -> Result | None:
    """For a duel whose keys hide its past, and so may be far fewer than its whole positions.

    Other paths than those listed may meet more draws. They spare a draw, and a win that comes before them.
    """

    def drive(search: RetrogradeSearch) -> Result | None:
        search.minds_past = False
        with _solver(job, search) as solver:
            finding = solver.solve()
            if finding.outcome == "draw":
                holds = not solver.graph.rests_on_past
            else:
                is_extreme = finding.value in contract.bounds(job.start, job.player)
                holds = is_extreme and solver.vertex(0).distance <= job.undrawn_plies()
            return job.result(finding) if holds or not finding.exact else None

    return job.run("retrograde", KERNEL, drive)


@contextlib.contextmanager
def _solver(job: Job, search: RetrogradeSearch) -> Iterator[_Solver]:
    try:
        yield _Solver(job, search)
    finally:
        job.session.line_to_root = list  # lets the graph's memory go at once
