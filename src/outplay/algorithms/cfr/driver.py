"""Drives `solve` for a game of hidden information."""

from __future__ import annotations

import dataclasses
import math
import random

from outplay.algorithms.cfr import regrets
from outplay.algorithms.cfr.tree import (
    LEAF_SIZE,
    OPTION_SIZE,
    SLOT_COST,
    CfrSearch,
    Option,
    OtherMoves,
    TreeFull,
)
from outplay.algorithms.hosting import beginnings
from outplay.algorithms.hosting.findings import Finding
from outplay.algorithms.hosting.job import Job, Kernel
from outplay.compiler.intrinsics.leaves import code_in_python
from outplay.compiler.types.structs import address_in, point
from outplay.core import history, luck
from outplay.core.copying import duplicate
from outplay.core.fingerprints import position_fingerprint
from outplay.errors import ArgumentError, GameError, LimitError
from outplay.game import CHANCE, Game
from outplay.result import Result
from outplay.rules import hints, playouts
from outplay.rules.walk import MAX_PLIES, TooDeep
from outplay.rules.workspace import Region

KERNEL = Kernel(regrets.run, CfrSearch)
TOLERANCE = 1e-6
"""Of the gap between the best payoff and the worst."""
LEAST_BYTES, BRIDGED_BYTES = 1 << 16, 4 << 20
PROBES, PROBE_SECONDS, SURELY = 20, 0.05, 1000
"""A game is refused at once if random games suggest so many times more endings than there is room for."""


def solve(job: Job) -> Result:
    name, room = type(job.game).__name__, max(job.memory.table.size, LEAST_BYTES)
    if not job.shape.has_one_value:
        raise ArgumentError(
            f"{name} {job.shape}; solve finds an equilibrium only for two opposed players, so use search"
        )
    start, is_dealt = beginnings.of(job.game)
    is_new = history.history_of(job.game) is None
    is_whole = is_new and (is_dealt or position_fingerprint(start) == position_fingerprint(job.game))
    runner = job.about(start)

    def drive(search: CfrSearch) -> Result:
        size = room if runner.session.compiled else min(room, BRIDGED_BYTES)
        regions = {
            name: Region(2 * size) for name in ("options", "decisions", "sequences", "leaves", "index")
        }
        for field, region in regions.items():
            point(search, field, region.address + 64)
        search.nodes, search.bytes_left, search.index_size = 0, size, 2 * (size // SLOT_COST) + 2
        search.lowest, search.highest, search.tolerance = math.inf, -math.inf, TOLERANCE
        search.viewpoint, search.is_dealt = job.player, is_dealt
        search.asked_view, search.asked_mover = hints.view(job.start, job.player), job.game.player
        runner.call(report=lambda: job.report(_answer(job, runner, search, is_whole)))
        return _answer(job, runner, search, is_whole)

    try:
        odds = luck.odds_of_one_way(start, lambda: duplicate(start).hint_redeal(0)) if is_dealt else 1.0
        if odds == 0 or _endings(start) > SURELY * room / LEAF_SIZE:
            raise TreeFull
        return runner.run("cfr", KERNEL, drive, chance=True, draws=True)
    except (TreeFull, TooDeep):
        raise LimitError(
            f"{name} has more deals and lines than solve can list in {room / 2**20:,.0f} MB (table_mb); "
            "use search, which samples them"
        ) from None
    except OtherMoves:
        raise GameError(
            f"{name} has different moves in two positions that give their mover one view; "
            "`outplay check` can say where"
        ) from None


def _endings(start: Game) -> float:
    """Knuth's estimate: the mean, over random games, of the product of their numbers of moves."""
    pick, deadline, total = playouts.by_the_odds(random.Random(0)), playouts.after_seconds(PROBE_SECONDS), 0.0
    for seed in range(PROBES):
        luck.give(position := duplicate(start), seed)
        line = playouts.playout(position, pick, MAX_PLIES, deadline)
        total += math.prod(float(len(moves) or 1) for _, moves in line)
    return total / PROBES


def _answer(job: Job, runner: Job, search: CfrSearch, is_whole: bool) -> Result:
    moves, is_known = [] if job.game.player == CHANCE else job.moves, search.rounds > 0
    shares, first = [1.0] * len(moves), runner.stakes.draw
    if is_known:
        if not is_whole and not search.asked_odds:
            raise GameError(f"no moves from a new {type(job.game).__name__} lead to this player's view")
        first = search.value if is_whole else search.asked_value / search.asked_odds
    if is_known and moves:
        address = address_in(search, "options") + OPTION_SIZE * (search.asked_options - 1)
        options = (Option * Option.from_address(address).count).from_address(address)
        totals = {option.name: option.total for option in options}
        if not search.asked_options or totals.keys() != {code_in_python(move, True) for move in moves}:
            raise OtherMoves
        shares = [totals[code_in_python(move, True)] for move in moves]
    values = (first + 0.0, runner.stakes.total - first)[: job.game.players]
    is_exact = is_known and search.exploitability <= search.tolerance
    chosen = random.Random(search.luck).choices(moves, shares) if moves else []
    finding = Finding([], values[job.player], search.deepest, is_exact, values=values, moves=chosen)
    return dataclasses.replace(
        runner.result(finding),
        player=job.player,
        policy=tuple((move, share / sum(shares)) for move, share in zip(moves, shares, strict=True)),
        exploitability=search.exploitability if is_known else None,
    )
