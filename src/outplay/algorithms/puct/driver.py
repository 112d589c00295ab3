"""Declares and drives `puct` for one position, and reads its answer."""

from __future__ import annotations

import ctypes
import dataclasses
import functools
import random
from typing import TYPE_CHECKING

from outplay.algorithms.declaration import Algorithm, any_shape
from outplay.algorithms.hosting import levels
from outplay.algorithms.hosting.findings import Finding, proof_length
from outplay.algorithms.hosting.job import Job, Kernel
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
    PuctSearch,
    Tree,
)
from outplay.compiler.types.structs import address_in
from outplay.core import notation, stacks
from outplay.result import Outcome, Result, RootMove
from outplay.rules import contract

if TYPE_CHECKING:
    from outplay.models.encodings import Encoding

KERNEL = Kernel(single.run, PuctSearch)
MOST_SIMULATIONS = (1 << 31) - 64
"""Visits are counted in 32 bits."""
LARGEST_BATCH = 16

_OUTCOMES: dict[int, Outcome] = {LOST: "loss", EVEN: "draw", WON: "win"}


def search(job: Job) -> Result:
    from outplay.algorithms.puct.batches import Batches  # NumPy is imported only for those who have a model

    encoding, evaluator = job.guide
    job.limits = levels.as_simulations(job.limits, job.level).tightened(None, MOST_SIMULATIONS)

    def drive(search: PuctSearch) -> Result:
        forest, tree = Forest(), Tree(dice=random.Random(job.seed).getrandbits(63))
        batches = Batches(job, search, forest, encoding, LARGEST_BATCH)
        batches.equip(tree, max(job.memory.table.size, BRANCH_SIZE + EDGE_SIZE * len(job.moves)))
        forest.current = ctypes.addressof(tree)
        reader = _Reader(job, encoding, tree)
        job.call(
            report=lambda: job.report(reader.result()),
            errand=functools.partial(stacks.on_own_thread, batches.answer, evaluator),
        )
        batches.warn()
        job.report(result := reader.result())
        return result

    return job.run("puct", KERNEL, drive, chance=True)


ALGORITHM = Algorithm("puct", search, any_shape, needs_model=True)


def _edges(branch: Branch) -> list[Edge]:
    return list((Edge * branch.count).from_address(ctypes.addressof(branch) + BRANCH_SIZE))


class _Reader:
    def __init__(self, job: Job, encoding: Encoding, tree: Tree) -> None:
        self._job, self._encoding, self._tree = job, encoding, tree
        self._root = Branch.from_address(tree.start)

    def result(self) -> Result:
        job, root = self._job, self._root
        line = job.steps()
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

    def _payoff(self, value: float) -> float:
        return self._encoding.centre + self._encoding.scale * value

    def _values(self, chosen: Edge | None) -> tuple[float, ...]:
        job, root = self._job, self._root
        sums = (ctypes.c_double * job.game.players).from_address(address_in(self._tree, "sums"))
        values = [total / max(root.visits, 1) for total in sums]
        if chosen is not None:
            own = chosen.mean(root.estimate)
            is_opposed = job.game.players == 2 and job.game.zero_sum
            values = [own if p == job.player else -own if is_opposed else v for p, v in enumerate(values)]
        return tuple(self._payoff(value) + 0.0 for value in values)

    def _add_proof(self, finding: Finding, chosen: Edge) -> None:
        """A proof says who wins. The margin is that of its line, which need not be the best."""
        finding.outcome, finding.exact = _OUTCOMES[chosen.result], chosen.result == EVEN
        finding.plies = proof_length(self._job.game, finding, chosen.plies)
        end = self._job.replay(finding.steps)[1]
        is_drawn = bool(notation.legal_moves(end))
        finding.values = tuple(self._job.stakes.draw if is_drawn else contract.payoff(end, p) for p in (0, 1))
