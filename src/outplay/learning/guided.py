"""Drives `puct` for one position, and reads its answer."""

from __future__ import annotations

import ctypes
import dataclasses
import random

from outplay import contract, notation
from outplay.algorithms.puct import single
from outplay.algorithms.puct.forest import (
    BRANCH_SIZE,
    EDGE_SIZE,
    EVEN,
    LOST,
    OPEN,
    WON,
    Branch,
    Edge,
    Forest,
    Tree,
)
from outplay.drivers import sampling
from outplay.drivers.findings import Finding
from outplay.drivers.job import Job
from outplay.game import CHANCE
from outplay.learning.batches import Batches, Evaluator
from outplay.learning.encodings import Encoding
from outplay.result import Outcome, Result, RootMove
from outplay.rules.node import SOURCES
from outplay.rules.workspace import Steps

LARGEST_BATCH = 16

_OUTCOMES: dict[int, Outcome] = {LOST: "loss", EVEN: "draw", WON: "win"}


def search(job: Job, encoding: Encoding, evaluator: Evaluator, seed: int | None) -> Result:
    def drive(job: Job) -> Result:
        forest, tree = Forest(), Tree(dice=random.Random(seed).getrandbits(63))
        batches = Batches(job, forest, encoding, LARGEST_BATCH)
        batches.equip(tree, max(job.memory.table.size, BRANCH_SIZE + EDGE_SIZE * len(job.moves)))
        forest.current = ctypes.addressof(tree)
        reader, next_report = _Reader(job, encoding, tree), sampling.REPORT_SECONDS / 4
        with batches.reporting():
            while job.ask() and (forest.count or not _is_done(job, tree)):
                if job.progress is not None and job.search.nodes and job.seconds >= next_report:
                    job.progress(reader.result())
                    next_report = job.seconds + sampling.REPORT_SECONDS
                if forest.count:
                    batches.answer(evaluator)
        result = reader.result()
        if job.progress is not None:
            job.progress(result)
        return result

    return job.run("puct", single.run, drive, chance=True)


def _is_done(job: Job, tree: Tree) -> bool:
    return tree.is_full or Branch.from_address(tree.start).result != OPEN or job.is_spent


def _edges(branch: Branch) -> list[Edge]:
    return list((Edge * branch.count).from_address(ctypes.addressof(branch) + BRANCH_SIZE))


def _merit(edge: Edge) -> tuple[float, ...]:
    """The quickest win; else the most visited move that does not lose; else the longest resistance."""
    if edge.result in (WON, LOST):
        return edge.result, -edge.result * edge.plies, edge.visits
    return EVEN, edge.visits, edge.total, edge.prior


class _Reader:
    def __init__(self, job: Job, encoding: Encoding, tree: Tree) -> None:
        self._job, self._encoding, self._tree = job, encoding, tree
        self._root = Branch.from_address(tree.start)

    def result(self) -> Result:
        job, root = self._job, self._root
        line = self._line()
        finding = Finding(line, 0.0, max(self._tree.deepest, len(line)))
        edges = _edges(root) if line else []
        finding.values = self._values(edges[line[0][1]] if line else None)
        if root.result != OPEN and not (root.result == EVEN and self._tree.has_repeated):
            self._add_proof(finding, edges[line[0][1]])
        finding.value = finding.values[job.player]
        seen = (
            RootMove(move, edge.visits, self._payoff(edge.mean(0)) if edge.visits else None)
            for move, edge in zip(job.moves, edges, strict=False)
        )
        return dataclasses.replace(job.result(finding), root_moves=tuple(seen))

    def _line(self) -> Steps:
        line: Steps = []
        branch = self._root
        while branch.player != CHANCE and branch.is_ready:
            edges = _edges(branch)
            move = max(range(branch.count), key=lambda move: _merit(edges[move]))
            if line and not edges[move].visits:
                break
            line.append((SOURCES[branch.source], move))
            if not edges[move].branch:
                break
            branch = Branch.from_address(edges[move].branch)
        return line

    def _payoff(self, value: float) -> float:
        return self._encoding.centre + self._encoding.scale * value

    def _values(self, chosen: Edge | None) -> tuple[float, ...]:
        job, root = self._job, self._root
        sums = (ctypes.c_double * job.game.players).from_address(getattr(self._tree, "sums"))  # noqa: B009
        values = [total / max(root.visits, 1) for total in sums]
        if chosen is not None:
            own = chosen.mean(root.estimate)
            is_opposed = job.game.players == 2 and job.game.zero_sum
            values = [own if p == job.player else -own if is_opposed else v for p, v in enumerate(values)]
        return tuple(self._payoff(value) + 0.0 for value in values)

    def _add_proof(self, finding: Finding, chosen: Edge) -> None:
        """A proof says who wins. The margin is that of its line, which need not be the best."""
        finding.outcome, finding.exact = _OUTCOMES[chosen.result], chosen.result == EVEN
        finding.plies = sampling.proof_length(self._job, finding, chosen.plies)
        end = self._job.replay(finding.steps)[1]
        is_drawn = bool(notation.legal_moves(end))
        finding.values = tuple(self._job.stakes.draw if is_drawn else contract.payoff(end, p) for p in (0, 1))
