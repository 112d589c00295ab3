"""Declares and drives `puct`: keeps or plants the tree, and reads the answer."""

from __future__ import annotations

import ctypes
import dataclasses
import random

from outplay.algorithms.declaration import Algorithm, any_shape
from outplay.algorithms.hosting import following, levels
from outplay.algorithms.hosting.findings import Finding, proof_length, steps_of
from outplay.algorithms.hosting.job import Job, Kernel
from outplay.algorithms.puct import growing
from outplay.algorithms.puct.memory import Nursery, edges_of
from outplay.algorithms.puct.tree import EVEN, LOST, OPEN, WON, Branch, Edge, PuctSearch
from outplay.compiler.types.structs import address_in
from outplay.core import notation, stacks
from outplay.result import Outcome, Result
from outplay.rules import contract
from outplay.rules.workspace import Steps

KERNEL = Kernel(growing.run, PuctSearch)
MOST_SIMULATIONS = 1 << 30
"""Visits are counted in 32 bits, those of a kept tree too."""
SLID_PER_SECOND = 1 << 30
"""Bytes. A tree that would take much of the time allowed to slide into place is dropped."""

_OUTCOMES: dict[int, Outcome] = {LOST: "loss", EVEN: "draw", WON: "win"}


def search(job: Job) -> Result:
    encoding, evaluator = job.guide
    job.limits = levels.as_simulations(job.limits, job.level).tightened(None, MOST_SIMULATIONS)
    nursery = job.memory.lodger(Nursery)

    def drive(search: PuctSearch) -> Result:
        search.nodes, search.dice = 0, random.Random(job.seed).getrandbits(63)
        job.session.line_to_root = lambda: trail_of(job)
        nursery.lend(search, encoding, len(job.moves))
        reader = _Reader(job, nursery)
        try:
            if evaluator is None:
                search.new_root = _kept_root(job, nursery)
                job.call(report=reader.report)
            else:
                nursery.forget()  # a callable may answer otherwise next time
                _call_with_batches(job, search, reader)
        except BaseException:
            nursery.forget()
            raise
        job.report(result := reader.result())
        return result

    return job.run("puct", KERNEL, drive, chance=True)


ALGORITHM = Algorithm("puct", search, any_shape, needs_model=True, values_every_move=True)


def trail_of(job: Job) -> Steps:
    """The simulation of the thread that has faulted."""
    search = PuctSearch.from_buffer(job.memory.every_desk()[job.session.thread].page.memory)
    return steps_of((ctypes.c_int32 * search.length).from_address(address_in(search, "trail")))


def _kept_root(job: Job, nursery: Nursery) -> int:
    seconds, tree = job.limits.time, nursery.tree
    is_slow = seconds is not None and 4 * tree.used > seconds * SLID_PER_SECOND
    # A kept tree would add to a level's allowance.
    if is_slow or job.level not in levels.FULL_STRENGTH:
        nursery.forget()
    found = nursery.find(job.game, (job.session.identity(keyed=False), job.stakes, job.network), job.session)
    if not found:
        return 0
    # A draw that rests on the path may not hold where the path is shorter.
    is_doubtful = tree.has_repeated and found != tree.start
    return 0 if is_doubtful or Branch.from_address(found).visits >= MOST_SIMULATIONS - 64 else found


def _call_with_batches(job: Job, search: PuctSearch, reader: _Reader) -> None:
    from outplay.algorithms.puct.batches import Batches  # NumPy is imported only for those who have a model

    batches = Batches(job.game, *job.guide)
    search.batch, search.most_threads = ctypes.addressof(batches.batch), 1
    job.call(report=reader.report, errand=lambda: stacks.on_own_thread(Batches.answer, batches))
    batches.warn()


class _Reader:
    def __init__(self, job: Job, nursery: Nursery) -> None:
        self._job, self._tree, self._sums = job, nursery.tree, nursery.sums
        self._root = Branch.from_address(nursery.tree.start)

    def report(self) -> None:
        self._job.report(self.result())

    def result(self) -> Result:
        job, root = self._job, self._root
        line = job.steps()
        finding = Finding(line, 0.0, max(self._tree.deepest, len(line)))
        edges = edges_of(root) if line else []
        finding.values = self._values(edges[line[0][1]] if line else None)
        if root.result != OPEN and not (root.result == EVEN and self._tree.has_repeated):
            self._add_proof(finding, edges[line[0][1]])
        finding.value = finding.values[job.player]
        figures = [(edge.visits, self._payoff(edge.mean(0)) if edge.visits else None) for edge in edges]
        seen = following.for_every_move(job.session, job.moves, root.source, figures)
        return dataclasses.replace(job.result(finding), root_moves=seen)

    def _payoff(self, value: float) -> float:
        return self._tree.centre + self._tree.scale * value

    def _values(self, chosen: Edge | None) -> tuple[float, ...]:
        job, root = self._job, self._root
        values = [total / max(self._tree.simulations, 1) for total in self._sums[: job.game.players]]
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
