"""Drives the solving of games with cycles: list the positions, then sweep them until they settle."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator

from outplay.algorithms import retrograde
from outplay.algorithms.graph import Graph, IndexFull, Vertex
from outplay.compiler.structs import point
from outplay.drivers.job import Finding, Job, outcome_of
from outplay.result import Result
from outplay.rules.node import MAX_PLIES, Source, TooDeep
from outplay.rules.workspace import Region, Steps

MEMORY_LIMIT = 1 << 30
BRIDGED_POSITION = 1000
"""The bytes that a position is taken to need as a Python object."""
TOLERANCE = 1e-9
"""With chance: the error allowed, as a share of the largest payoff."""
MAX_SWEEPS = 100_000
MAX_RESTARTS = 100
NODES_PER_REPORT = 200_000
_INDEX_BYTES = 4 * 4 * 2  # an entry is four bytes, the index is at least a quarter full, and it is copied


class _Solver:
    def __init__(self, job: Job) -> None:
        self.job, self.players = job, job.game.players
        self.graph = graph = Graph(bytes_left=MEMORY_LIMIT)
        graph.vertex_cost = ctypes.sizeof(Vertex) + 8 * self.players + _INDEX_BYTES
        graph.vertex_cost += 0 if job.session.compiled else BRIDGED_POSITION
        self._regions = {
            name: Region(MEMORY_LIMIT + 4096) for name in ("vertices", "edges", "words", "values")
        }
        self._grow_index(1 << 12)
        job.search.graph = ctypes.addressof(graph)
        job.session.line_to_root = self._line_to_current

    def _grow_index(self, size: int) -> None:
        self._regions["index"] = Region(4 * size)
        self.graph.index_size, self.graph.indexed = size, 0
        for name, region in self._regions.items():
            point(self.graph, name, region.address)

    def _vertex(self, number: int) -> Vertex:
        return Vertex.from_address(self._regions["vertices"].address + number * ctypes.sizeof(Vertex))

    def _line_to_current(self) -> Steps:
        steps: Steps = []
        number = self.graph.expanded if self.graph.stage == retrograde.EXPLORE else 0
        while number > 0:
            steps.append((Source.LEGAL, self._vertex(number).step))
            number = self._vertex(number).parent
        return steps[::-1]

    def _root_values(self) -> tuple[float, ...]:
        return tuple((ctypes.c_double * self.players).from_address(self._regions["values"].address))

    def _stage(self, stage: int) -> bool:
        self.graph.stage = stage
        return self.job.ask()

    def explore(self) -> bool:
        job = self.job
        while True:
            job.limit_nodes(NODES_PER_REPORT if job.session.compiled else NODES_PER_REPORT // 50)
            try:
                if self._stage(retrograde.EXPLORE):
                    job.limit_nodes(None)
                    return True
            except IndexFull:
                self._grow_index(2 * self.graph.index_size)
                continue
            if job.is_spent:
                return False
            if job.progress is not None:
                job.report(job.guess())

    def _sweeps(self) -> Iterator[int]:
        if self.job.search.allows_chance:
            yield from range(MAX_SWEEPS)
        else:
            yield from range(MAX_PLIES + 2)
            raise TooDeep  # each sweep settles every position that is one more move from its end

    def settle(self) -> bool:
        """Sweep the values until they stop changing, or until what is left to change is within tolerance."""
        scale = earlier = 0.0
        for sweep in self._sweeps():
            if not self._stage(retrograde.SWEEP_VALUES):
                return False
            change = self.graph.change
            if self.job.search.allows_chance:
                scale = max(scale, change)
                self.graph.tolerance = max(self.graph.tolerance, TOLERANCE * scale)
                # If each change is a fixed share of the one before, this is the sum of all that remain.
                if change < earlier and change * earlier / (earlier - change) < self.graph.tolerance / 1000:
                    return True
            if change <= 4e-16 * scale:
                return True
            earlier = change
            if self.job.progress is not None and sweep % 16 == 0:
                self.job.report(self.unfinished())
        return False

    def measure(self) -> bool:
        """Count each position's moves to the end."""
        if self._stage(retrograde.FORGET_DISTANCES):
            for _ in self._sweeps():
                if not self._stage(retrograde.SWEEP_DISTANCES):
                    break
                if not self.graph.change:
                    return True
        return False

    def unfinished(self) -> Finding:
        finding = self.job.guess()
        if self.graph.stage != retrograde.EXPLORE:
            finding.values = self._root_values()
            finding.value = finding.values[self.job.player]
        return finding

    def solve(self) -> Finding:
        if not self.explore():
            return self.unfinished()
        for _ in range(MAX_RESTARTS):
            if not (self.settle() and self.measure() and self._stage(retrograde.RESET_UNREACHED)):
                break
            if not self.graph.change:
                self._stage(retrograde.FOLLOW)
                return self._answer()
        return self.unfinished()

    def _answer(self) -> Finding:
        job, values = self.job, self._root_values()
        own, steps = values[job.player], job.steps()
        is_duel = self.players == 2 and not job.search.allows_chance
        outcome = outcome_of(own, values[1 - job.player]) if is_duel else None
        plies = len(steps) if outcome in ("win", "loss") else None
        return Finding(steps, own, len(steps), True, outcome, plies, values)


def solve(job: Job) -> Result:
    solver = _Solver(job)
    try:
        return job.result(solver.solve())
    finally:
        job.session.line_to_root = list  # lets the graph's memory go at once
