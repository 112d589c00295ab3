"""`tabulate`: works a table out, and writes its file."""

from __future__ import annotations

import contextlib
import functools
import json
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from outplay.algorithms.common.lookup import FURTHEST
from outplay.algorithms.hosting.job import Job
from outplay.algorithms.hosting.signals import explained
from outplay.algorithms.tabulating import naming, sharing, tablebase
from outplay.algorithms.tabulating.kernel import DRAWN
from outplay.algorithms.tabulating.listing import Listing, Stage
from outplay.algorithms.tabulating.naming import Naming
from outplay.algorithms.tabulating.parcels import PLACE_SIZE
from outplay.algorithms.tabulating.workings import Workings
from outplay.cluster import Cluster
from outplay.core import outputs
from outplay.core.rule_code import RuleCode
from outplay.core.safe_files import FilePath
from outplay.errors import ArgumentError, LimitError
from outplay.game import Game
from outplay.rules import contract
from outplay.rules.shape import shape_of
from outplay.rules.walk import FoundChance, FoundDraw

_COUNTED = 1 << 18


def build(
    new_job: Callable[[Game], Job],
    game: Game,
    out: FilePath,
    budget: float,
    force: bool,
    cluster: Cluster,
    report: Callable[[Stage], object],
) -> None:
    refusal = f"a table is for one player or two opposed ones, with no luck; {type(game).__name__} "
    if (shape := shape_of(game)).has_luck or not shape.has_one_value:
        raise ArgumentError(refusal + str(shape))
    with outputs.opened(out, "tabulate", force) as output, contextlib.closing(Workings(out)) as workings:
        code, left_out = RuleCode(game), naming.left_out(game)
        first = Naming.of(game, code)
        counters = RuleCode(game, ["hint_drawn"]).names.intersection(left_out)
        about = {
            "format": tablebase.FORMAT,
            "version": tablebase.VERSION,
            "game": code.summary(),
            "constants": code.settings(game, [*first.attributes, *left_out]),
            "start": code.settings(game),
            "position": game.format_position(),
            "ignores_drawn": contract.overrides(game, "hint_drawn") and bool(counters),
        }
        listing, job = Listing(workings, first, about, budget, report), new_job(first.named(game))
        share = None if cluster.is_here else functools.partial(sharing.expand, game, cluster)
        try:
            explained(job, lambda job: listing.run(job, share))
        except (FoundChance, FoundDraw):
            workings.clear()
            raise ArgumentError(refusal + "has chance") from None
        checksum = 0
        for piece in _pieces(about | _contents(job, listing, workings), workings):
            output.write_bytes(piece)
            checksum = zlib.crc32(piece, checksum)
        output.write_bytes(checksum.to_bytes(4, "little"))
        output.finish()
        workings.clear()


def _contents(job: Job, listing: Listing, workings: Workings) -> dict[str, Any]:
    (total, draw), count, columns = job.stakes, listing.search.count, listing.naming
    if job.game.players == 2 and draw != total / 2:
        workings.clear()
        raise ArgumentError("a table needs a draw to be worth the same to both players; remove draw_payoff")
    leads, longest = np.zeros(2, np.int64), 0
    both = (
        workings.scores.pieces(4 * count, 4 * _COUNTED),
        workings.places.pieces(PLACE_SIZE * count, PLACE_SIZE * _COUNTED),
    )
    for scored, placed in zip(*both, strict=True):
        scores, kinds = np.frombuffer(scored, np.int32), np.frombuffer(placed, np.int16)[4::5]
        plies = FURTHEST - (abs(scores) & FURTHEST)
        if ((scores != 0) & (plies == FURTHEST)).any():
            raise LimitError(f"a table's longest win can have up to {FURTHEST - 1:,} plies")
        leads += (scores > 0).sum(), (scores < 0).sum()
        longest = max(
            longest, int(plies[(kinds < DRAWN) & (scores * (1 - 2 * (kinds == 1)) > 0)].max(initial=0))
        )
    return {
        "naming": [columns.attributes, columns.wholeness, columns.spans],
        "positions": count,
        "slots": listing.slots,
        "wins": leads.tolist(),
        "longest_win": longest,
        "payoffs": [[each, total - each][: job.game.players] for each in listing.ranked_payoffs()],
        "draw": listing.ranked_payoffs().index(draw),
    }


def _pieces(header: dict[str, Any], workings: Workings) -> Iterator[bytes]:
    text = json.dumps(header).encode()
    yield text + b" " * (-(len(text) + 1) % 64) + b"\n"
    for name, size in tablebase.sections(header).items():
        yield from getattr(workings, name).pieces(size)
