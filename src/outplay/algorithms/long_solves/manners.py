"""The ways in which a duel can be solved depth first, and what each of them is told of the game."""

from __future__ import annotations

import ctypes
import time
from typing import Any, NamedTuple

from outplay.algorithms.common.budget import NEVER
from outplay.algorithms.dfpn import kernel as dfpn
from outplay.algorithms.hosting.job import Job, Kernel
from outplay.algorithms.long_solves import outlook
from outplay.algorithms.solver import driver, notes, ranking
from outplay.algorithms.solver.state import NO_HORIZON, SolverSearch
from outplay.compiler.types.structs import point
from outplay.result import Result
from outplay.rules import contract, payoff_range

BRIDGED_SHARE = 100
"""A node through the bridge counts as so many."""
KERNELS: dict[str, Kernel[Any]] = {"solver": driver.KERNEL, "dfpn": Kernel(dfpn.run, dfpn.DfpnSearch)}


class Manner(NamedTuple):
    algorithm: str
    order: int


_GAIN_BY_RESTARTS = Manner("solver", ranking.LEARNT), Manner("solver", ranking.SHORT_SEARCHES)


def has_own_order(job: Job) -> bool:
    return contract.overrides(job.game, "hint_priority") or contract.overrides(job.game, "hint_remaining")


def _has_symmetries(job: Job) -> bool:
    return contract.overrides(job.game, "hint_symmetries") and not contract.overrides(job.game, "hint_key")


def repays_study(job: Job) -> bool:
    return not contract.overrides(job.game, "hint_bounds") or _has_symmetries(job)


def open_to(job: Job, algorithm: str) -> list[Manner]:
    """The likeliest first. An author's own order of moves is taken to be best."""
    if has_own_order(job):
        return [Manner(algorithm, ranking.LEARNT)]
    orders = [ranking.LEARNT, ranking.REPLIES]
    if job.is_learnt or contract.overrides(job.game, "evaluate"):
        orders = [ranking.SHORT_SEARCHES] * (algorithm == "solver") + [ranking.ESTIMATES, *orders]
    return [Manner(algorithm, order) for order in orders]


class Attempt(driver.Escort):
    def __init__(self, job: Job, manner: Manner) -> None:
        self.wants_only_value = False
        self._allowance: int | None = None
        self._images: tuple[Any, int, int] | None = None
        self.age, self._reads_range = 0, False
        self.manner, self.kernel = manner, KERNELS[manner.algorithm]

    def study(self, job: Job, with_symmetries: bool = True) -> None:
        """Use the range of the payoff, and the symmetries."""
        self._reads_range = not contract.overrides(job.game, "hint_bounds")
        if not (with_symmetries and _has_symmetries(job)):
            return
        from outplay.algorithms.long_solves import symmetries  # which loads NumPy

        found = symmetries.of_position(job.game)
        self._images = (*symmetries.table_of(found), len(found)) if found else None

    def solve(self, job: Job) -> Result:
        return driver.solve(job, self.manner.algorithm, self)

    def solve_within(self, job: Job, nodes: int) -> tuple[Result, bool]:
        """And whether these ran out first, before the work or the caller's own limits."""
        self._allowance = nodes
        try:
            result, was_cut_short = self.solve(job), job.is_spent
        finally:
            self._allowance, job.search.most_nodes = None, NEVER
        return result, was_cut_short and not job.is_spent

    def prepare(self, job: Job, search: SolverSearch) -> None:
        self._began = time.perf_counter(), search.nodes
        search.order, search.wants_only_value = self.manner.order, self.wants_only_value
        # Entries of an older search are the first to go, and these are all of one.
        search.age = self.age = self.age if self.age and search.has_old_entries else search.age
        low, high = payoff_range.of(job.game, job.session.compiled) if self._reads_range else payoff_range.ANY
        if low < high and (low, high) != payoff_range.ANY:
            search.floor, search.ceiling = min(low, job.stakes.draw), max(high, job.stakes.draw)
            search.is_ranged = True
        if self._allowance is not None:
            nodes = self._allowance if job.session.compiled else self._allowance // BRIDGED_SHARE
            search.node_limit = search.most_nodes = search.nodes + nodes
        search.restarts = self.manner in _GAIN_BY_RESTARTS and not has_own_order(job)
        if self.manner.algorithm == "dfpn":
            search.corner_work = search.starting_nodes = 0
        if self._images is not None:
            table, search.image_rows, search.symmetries = self._images
            point(search, "images", ctypes.addressof(table))
            search.noted_work = notes.IMAGE_WORK

    def attend(self, job: Job, search: SolverSearch) -> float | None:
        if not self.is_testing(search):
            return None
        left, nodes = outlook.nodes_left(outlook.levels(job, search)), job.nodes_so_far() - self._began[1]
        return None if left is None else left * (time.perf_counter() - self._began[0]) / max(nodes, 1)

    def is_testing(self, search: SolverSearch) -> bool:
        """Whether the nodes hold the line of a depth-first test of the value."""
        return self.manner.algorithm == "solver" and search.low < search.high and search.horizon == NO_HORIZON
