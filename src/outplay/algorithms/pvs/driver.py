"""Declares and drives `pvs`."""

from __future__ import annotations

import ctypes
import dataclasses
import math
from collections.abc import Callable

from outplay.algorithms.common.budget import NEVER, WHOLE
from outplay.algorithms.common.deepening import SHELF
from outplay.algorithms.declaration import Algorithm, duels
from outplay.algorithms.hosting import looking_ahead
from outplay.algorithms.hosting.findings import Finding, finding_at
from outplay.algorithms.hosting.job import Job, Kernel
from outplay.algorithms.hosting.levels import FULL_STRENGTH
from outplay.algorithms.pvs import endgame, entry, own_model
from outplay.algorithms.pvs.state import MOST_LINES, REPLIES_SIZE, PvsSearch
from outplay.compiler.types.structs import address_in, point
from outplay.core.move_objects import place_among
from outplay.errors import GameError
from outplay.game import Game
from outplay.result import Result, RootMove
from outplay.rules import contract
from outplay.rules.walk import MAX_PLIES, Source

KERNEL = Kernel(entry.run, PvsSearch, entry.run_recorded, scores_for_the_mover=True)
NANOSECONDS_ALONE = 500_000
"""Until then, calling the helper threads would take longer than the work."""


def prunes(game: Game) -> bool:
    return bool(game.hint_reductions or game.hint_margin) or contract.overrides(game, "hint_null_move")


def prepare(job: Job, search: PvsSearch, is_selective: bool) -> None:
    """The job must have claimed the table."""
    search.nanoseconds_alone, search.handover_depth = NANOSECONDS_ALONE, NEVER
    if not is_selective:
        return
    game, search.selective = job.game, True
    search.margin = contract.as_number(game, "hint_margin", game.hint_margin or 0)
    if not 0 <= search.margin < math.inf:
        raise GameError(f"{type(game).__name__}.hint_margin must be a positive number, not {search.margin}")
    if not search.has_old_entries:
        ctypes.memset(address_in(search, "replies"), 0, 2 * REPLIES_SIZE)


def _take_own_model(job: Job) -> None:
    """A tablebase's game has other leaves than a network's."""
    if job.network is None and job.tablebase is None and contract.overrides(job.game, "hint_model"):
        job.network = job.off_the_clock(lambda: model.seer if (model := own_model.of(job.game)) else None)


def search(job: Job) -> Result:
    _take_own_model(job)
    is_selective = prunes(job.game)
    is_plain = job.limits.only_depth and job.level in FULL_STRENGTH and not is_selective
    looking_ahead.take_level(job)
    if job.all_moves:
        return _with_every_move(job, is_plain)
    handover = endgame.handover_depth(job, is_selective) if job.level in FULL_STRENGTH else None

    def drive(search: PvsSearch) -> tuple[Result, bool]:
        looking_ahead.use_table(job, search, is_plain)
        prepare(job, search, is_selective)
        if handover is not None:
            endgame.watch(job, search, handover)
        return looking_ahead.answer(job, search), search.hands_over

    so_far, hands_over = job.run("pvs", KERNEL, drive)
    return endgame.finish(job, so_far) if hands_over and not so_far.exact else so_far


def _with_every_move(job: Job, is_plain: bool) -> Result:
    def whole(lines: list[Result]) -> Result:
        found = {place_among(line.move, job.moves): line for line in lines if line.depth}
        moves = (
            RootMove(move, 0, *((found[n].value, found[n].outcome) if n in found else (None, None)))
            for n, move in enumerate(job.moves)
        )
        # Only if every move is known is the best one's value the position's.
        is_exact = lines[0].exact and all(line.exact for line in lines)
        return dataclasses.replace(lines[0], root_moves=tuple(moves), exact=is_exact)

    report = None if job.progress is None else lambda lines: job.report(whole(lines))
    return whole(best_lines(job, lambda: list(range(len(job.moves))), MOST_LINES, None, report, is_plain))


def prove(job: Job, nodes: int | None = None) -> Result:
    """For `solve`: deepen without pruning."""

    def drive(search: PvsSearch) -> Result:
        job.use_table(search)
        prepare(job, search, is_selective=False)
        if nodes is not None:
            search.node_limit = min(search.node_limit, search.nodes + nodes)
        return looking_ahead.answer(job, search)

    return job.run("pvs", KERNEL, drive)


def short_win(job: Job, nodes: int) -> Result | None:
    """For `solve`, in a game that prunes when it searches, and so is probably too large to list."""

    def drive(search: PvsSearch) -> Result | None:
        job.use_table(search)
        prepare(job, search, is_selective=False)
        looking_ahead.put_question(job, search)
        search.wanted = nodes
        job.call(entry.WIN_WITHIN_NODES)
        win = finding_at(search)
        return None if win is None else job.result(win)

    return job.run("pvs", KERNEL, drive) if job.game.hint_reductions or job.game.hint_margin else None


def best_lines(
    job: Job,
    allowed: Callable[[], list[int]],
    count: int,
    win_within: int | None,
    report: Callable[[list[Result]], object] | None,
    is_plain: bool = False,
) -> list[Result]:
    """The best so many of the allowed moves, best first; or the search for a win within so many plies."""

    def drive(search: PvsSearch) -> list[Result]:
        moves = allowed()
        looking_ahead.use_table(job, search, is_plain)
        search.exact_depth &= is_plain
        prepare(job, search, prunes(job.game))
        looking_ahead.put_question(job, search)
        skipped = (ctypes.c_uint8 * len(job.moves))(*[1] * len(job.moves))
        for move in moves:
            skipped[move] = 0
        point(search, "skipped", ctypes.addressof(skipped))
        search.skipping = len(moves) < len(job.moves)

        def results() -> list[Result]:
            lines = [finding_at(search, SHELF + rank) for rank in range(search.lines_found)]
            return [job.result(line) for line in lines if line] or [job.result(finding_at(search) or guess())]

        def guess() -> Finding:
            found = job.guess()
            found.steps = found.steps if found.steps[0][1] in moves else [(Source.LEGAL, moves[0])]
            return found

        task = WHOLE
        if win_within is not None:
            task, search.wanted = entry.WIN_WITHIN_PLIES, min(win_within, MAX_PLIES)
        elif min(count, len(moves)) > 1:
            task, search.wanted = entry.SEVERAL_LINES, min(count, len(moves), MOST_LINES)
        search.wants_progress = report is not None
        job.call(task, lambda: report and report(results()))
        return results()

    _take_own_model(job)
    return job.run("pvs", KERNEL, drive)


ALGORITHM = Algorithm("pvs", search, duels, is_usual_for=duels)
