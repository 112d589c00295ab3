"""Declares and drives `ismcts`, which is also what `mcts` is for a game that draws at random in `play`."""

from __future__ import annotations

import ctypes
import dataclasses
import itertools
from typing import Any

from outplay.algorithms.declaration import Algorithm, any_shape
from outplay.algorithms.hosting import beginnings, levels
from outplay.algorithms.hosting.findings import Finding
from outplay.algorithms.hosting.job import Job, Kernel
from outplay.algorithms.hosting.table_memory import Table
from outplay.algorithms.ismcts import secrets, simulation
from outplay.algorithms.ismcts.sampling import PoolFull
from outplay.algorithms.ismcts.state import (
    ENTRY_SIZE,
    PROBES,
    SAMPLE_SIZE,
    SHARE,
    TOTALS,
    VISITS,
    IsmctsSearch,
    Pool,
)
from outplay.compiler.intrinsics.leaves import code_in_python
from outplay.compiler.types.structs import address_in, point
from outplay.errors import GameError, LimitError
from outplay.game import CHANCE, Game
from outplay.result import Result, RootMove
from outplay.rules import contract, hints
from outplay.rules.workspace import Region

KERNEL = Kernel(simulation.run, IsmctsSearch)
MOST_SIMULATIONS = 1 << 30
"""Visits are counted in 32 bits."""
ENTRIES_A_SIMULATION, SIMULATIONS_A_SECOND = 8, 250_000
"""A short search gets a small table, which is quicker to touch."""
BREADTHS, BRIDGED_BREADTHS = (1 << 8, 1 << 12, 1 << 16, 1 << 19), (1 << 6, 1 << 9, 1 << 12)
ENOUGH_SAMPLES = 32
HURRIED_SECONDS = 0.01
FOUND_SHARE = 0.95
"""Of simulations, the least that must begin with a move of the root, as all do after a sound redeal."""


class Grove:
    """The memory of the trees. No search reads another's, which could know more than its own view."""

    def __init__(self, table: Table) -> None:
        self.size, self._stamps = table.size, itertools.count(1)
        self._region: Region | None = None

    def forget(self) -> None:
        pass

    def release(self) -> None:
        self._region = None

    def lend(self, search: IsmctsSearch, wanted: float) -> None:
        least, threads = 8 * search.root_count + 64, search.most_threads
        search.capacity = max(int(min(wanted, self.size // ENTRY_SIZE // threads)), least)
        size = threads * (search.capacity + PROBES) * ENTRY_SIZE
        if self._region is None or self._region.size < size:
            self._region = Region(max(size, self.size), is_probed=True)
        search.entries, search.stamp = self._region.address, next(self._stamps)


def search(job: Job, name: str = "ismcts") -> Result:
    job.limits = levels.as_simulations(job.limits, job.level).tightened(None, MOST_SIMULATIONS)
    question = _Question(job)
    runner = job if question.origin is job.game else job.about(question.origin)

    def drive(search: IsmctsSearch) -> Result:
        if runner is job and not job.shape.hidden:
            question.moves = job.moves
        held = question.put(search)
        grove, (seconds, _, nodes) = job.memory.lodger(Grove), job.limits
        simulations = min(nodes or 0, MOST_SIMULATIONS if seconds is None else seconds * SIMULATIONS_A_SECOND)
        grove.lend(search, ENTRIES_A_SIMULATION * simulations)
        if question.views:
            held.append(_sample(runner, search, question, grove.size))
        runner.call(report=lambda: job.report(question.answer(runner, search)))
        result = question.answer(runner, search)
        if search.nodes:
            job.report(result)
        return result

    return runner.run(name, KERNEL, drive, chance=True, draws=True)


ALGORITHM = Algorithm(
    "ismcts",
    search,
    any_shape,
    lambda shape: shape.hidden,
    takes_model=False,
    borrows_table=True,
    keeps_secrets=True,
    values_every_move=True,
)


class _Question:
    """All that the search is told. Only its `origin` holds anything hidden, and that is dealt again."""

    def __init__(self, job: Job) -> None:
        self._job, game = job, job.game
        self.moves = [] if game.player == CHANCE else job.moves
        self.origin, self.mover, self.mixes = game, game.player, False
        self.views: list[int] = []
        """For a game without `hint_redeal`: those to sample by."""
        self.is_dealt = self._is_redealt = False
        if not job.shape.hidden:
            return
        past = secrets.past_of(game)
        if self.moves and (unseen := secrets.unseen_moves(game, past)):
            # Whoever chose in secret knew that this answer would come, so both are searched together.
            self.origin, past, self.mixes = past[-unseen], past[:-unseen], True
        self.mixes = self.mixes or (len(self.moves) > 1 and secrets.is_move_unseen(game))
        if not contract.overrides(game, "hint_redeal"):
            seen = (hints.view(position, job.player) for position in (*past, self.origin))
            self.views, self.mover = [view for view, _ in itertools.groupby(seen)], self.origin.player
            self.origin, self.is_dealt = beginnings.of(game)
        self._is_redealt = self.origin is game and not self.views

    def put(self, search: IsmctsSearch) -> list[Any]:
        """Gives what must be kept while the kernel runs."""
        job, count = self._job, len(self.moves)
        search.nodes, search.viewpoint, search.is_opposed = 0, job.player, False
        search.is_hidden, search.mixes, search.playout_limit = (
            job.shape.hidden,
            self.mixes,
            levels.playout_limit(job.game),
        )
        search.root_view = hints.view(job.start, job.player) if job.shape.hidden else 0
        search.root_player, search.root_count = job.game.player, count
        search.is_astray = 1  # it keeps no trail
        names = (ctypes.c_int64 * count)(*(code_in_python(move, True) for move in self.moves))
        self._tallies = (
            ctypes.c_double * (TOTALS + job.game.players) * (count + 1) * (search.most_threads + 1)
        )()
        point(search, "root_names", ctypes.addressof(names))
        point(search, "tallies", ctypes.addressof(self._tallies))
        return [names]

    def answer(self, runner: Job, search: IsmctsSearch) -> Result:
        job, (*tallies, whole) = self._job, self._tallies[-1]
        if self._is_redealt and tallies and sum(own[VISITS] for own in tallies) < FOUND_SHARE * whole[VISITS]:
            raise GameError(
                f"{type(job.game).__name__}.hint_redeal({job.player}) changes that player's view or moves "
                f"{contract.place(job.game)}; `outplay check` can say how"
            )
        values = tuple((ctypes.c_double * job.game.players).from_address(address_in(search, "values")))
        seen = (
            RootMove(move, int(own[VISITS]), own[TOTALS + job.player] / own[VISITS] if own[VISITS] else None)
            for move, own in zip(self.moves, tallies, strict=True)
        )
        finding = Finding(
            [], values[job.player], search.deepest, values=values, moves=self.moves[search.chosen :][:1]
        )
        policy = (
            tuple(zip(self.moves, (own[SHARE] for own in tallies), strict=True)) if job.shape.hidden else ()
        )
        return dataclasses.replace(
            runner.result(finding), player=job.player, root_moves=tuple(seen), policy=policy
        )


def _sample(job: Job, search: IsmctsSearch, question: _Question, room: int) -> object:
    """Widens the filter until it has enough. Gives the memory that holds them."""
    search.pool_size = size = max(room // 2, 1 << 20)
    regions, pools = (
        [Region(size), Region(size), *(Region(8 * size // SAMPLE_SIZE) for _ in range(2))],
        (Pool * 2)(),
    )
    pools[0].start, pools[1].start = regions[0].address, regions[1].address
    point(search, "pools", ctypes.addressof(pools))
    point(search, "samples", regions[2].address)
    point(search, "sample_sums", regions[3].address)
    search.is_dealt, search.mover = question.is_dealt, question.mover
    # A position that was set up by hand has a past that does not begin at the start.
    for seen, search.is_guided in ((question.views, True), (question.views[-1:], False)):
        views = (ctypes.c_int64 * len(seen))(*seen)
        point(search, "views", ctypes.addressof(views))
        search.view_count = len(seen)
        for search.breadth in BREADTHS if job.session.compiled else BRIDGED_BREADTHS:
            search.sample_count = 0
            job.session.begin_again()
            try:
                job.call(simulation.SAMPLE)
            except PoolFull:
                raise _too_large(job.game) from None
            if job.is_spent and not search.sample_count and _had_time(job):
                raise _too_large(job.game, " in the time allowed")
            if job.is_spent or search.sample_count >= (ENOUGH_SAMPLES if search.was_thinned else 1):
                return regions
            if not search.was_thinned:
                break
        else:
            raise _too_large(job.game)
    raise GameError(
        f"no moves from a new {type(job.game).__name__} lead to this player's view; "
        "give the game hint_redeal, or reach the position by playing"
    )


def _had_time(job: Job) -> bool:
    """A search that was hurried gives any legal move. One that was not must not pass that off as a choice."""
    return (job.limits.time or 0) >= HURRIED_SECONDS and not job.memory.stop_flag.value


def _too_large(game: Game, when: str = "") -> LimitError:
    return LimitError(
        f"{type(game).__name__} has too many histories to find those that fit a player's view{when}; "
        "give it hint_redeal(player), which deals the unseen cards again"
    )
