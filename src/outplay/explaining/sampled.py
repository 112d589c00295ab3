"""Reads the most visited part of a Monte Carlo tree from the engine's memory."""

from __future__ import annotations

import heapq
import itertools

from outplay.algorithms.common.scores import WIN
from outplay.algorithms.common.state import LOST, OPEN, WON
from outplay.algorithms.hosting.job import Job
from outplay.algorithms.mcts.memory import TreeMemory
from outplay.algorithms.mcts.tree import Edge
from outplay.explaining.scores import estimate_score
from outplay.explaining.visits import EXACT, MEAN, Visit
from outplay.rules.walk import SOURCES

LONGEST_LINE = 12
"""Of a root move other than the best."""


class Reader:
    def __init__(self, job: Job, viewpoint: int) -> None:
        self._memory, self._players, self._viewpoint = (
            job.memory.lodger(TreeMemory),
            job.game.players,
            viewpoint,
        )
        self._payoff_sum = job.stakes.total
        self._edges: dict[Visit, Edge] = {}

    def read(self, budget: int) -> Visit:
        """The root's moves with their lines, and beyond them about as many visits as the budget."""
        memory = self._memory
        root = self._visit(memory.root(), memory.tree.root_owner)
        self._expand(root)
        for visit in root.children[:budget]:
            for _ in range(LONGEST_LINE):
                self._expand(visit)
                if not visit.children:
                    break
                visit = visit.children[0]
        serials = itertools.count()
        heap = [(0, next(serials), root)]
        for _ in range(budget):
            if heap:
                self._expand(visit := heapq.heappop(heap)[2])
                for child in visit.children:
                    heapq.heappush(heap, (-child.size, next(serials), child))
        return root

    def follow(self, root: Visit, indexes: list[int]) -> None:
        """Make this the best line: a proof can outrank the most visited move."""
        visit = root
        for index in indexes:
            self._expand(visit)
            for child in visit.children:
                child.is_best = child.index == index
            visit = next(visit.best_line(), Visit())

    def _expand(self, visit: Visit) -> None:
        if (edge := self._edges.pop(visit, None)) is None:
            return
        branch = self._memory.below(edge)
        for index in range(branch.count):
            if (below := self._memory.edge(branch, index)).visits:
                visit.children.append(child := self._visit(below, branch.player))
                child.index, child.source = index, SOURCES[branch.source]
        visit.children.sort(key=lambda child: -child.size)
        visit.is_whole = True
        if visit.children and branch.player >= 0:
            visit.children[0].is_best = True

    def _visit(self, edge: Edge, owner: int) -> Visit:
        memory, visit = self._memory, Visit(size=edge.visits, bound=EXACT if edge.exact else MEAN)
        visit.ending = None if edge.outcome == OPEN else "proven"
        if edge.branch:
            self._edges[visit] = edge
            visit.player, visit.is_whole = memory.below(edge).player, False
        if not memory.tree.is_duel:
            visit.values = memory.means(edge, self._players)
            visit.score = estimate_score(visit.values[self._viewpoint])
            return visit
        first = -edge.mean if owner else edge.mean
        visit.score = estimate_score(self._payoff_sum - first if self._viewpoint else first)
        if edge.outcome in (WON, LOST):
            visit.score += WIN if (edge.outcome == WON) == (owner == self._viewpoint) else -WIN
        return visit
