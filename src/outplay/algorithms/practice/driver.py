"""Drives a bout of self-play, and gives what it left as arrays."""

from __future__ import annotations

import contextlib
import ctypes
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from outplay.algorithms.common.deepening import DeepeningSearch
from outplay.algorithms.expectiminimax.state import ExpectiminimaxSearch
from outplay.algorithms.hosting import looking_ahead
from outplay.algorithms.hosting.answering import Seeing
from outplay.algorithms.hosting.arrays import attach
from outplay.algorithms.hosting.findings import steps_of
from outplay.algorithms.hosting.job import Job, Kernel
from outplay.algorithms.hosting.signals import explained
from outplay.algorithms.maxn.state import MaxnSearch
from outplay.algorithms.practice import deep, guided
from outplay.algorithms.practice.field import Field, Note
from outplay.algorithms.puct import driver as puct
from outplay.algorithms.puct.memory import Nursery
from outplay.algorithms.puct.tree import PuctSearch
from outplay.algorithms.pvs import driver as pvs
from outplay.algorithms.pvs.state import PvsSearch
from outplay.errors import ArgumentError
from outplay.game import Game
from outplay.rules import contract, hints
from outplay.rules.shape import Shape
from outplay.rules.walk import FoundDraw

if TYPE_CHECKING:
    from outplay.models.encodings import Encoding

KERNELS: dict[str, Kernel[Any]] = {
    "pvs": Kernel(deep.by_pvs, PvsSearch),
    "expectiminimax": Kernel(deep.by_expectiminimax, ExpectiminimaxSearch),
    "maxn": Kernel(deep.by_maxn, MaxnSearch),
    "puct": Kernel(guided.by_puct, PuctSearch),
}
NOTE = np.dtype([(name, np.int32) for name, _ in Note._fields_])  # type: ignore[misc]
LONGEST_LINE = 1 << 24
SPARE_SAMPLES = 8
"""For each move of the longest game, so that the last can be finished."""


@dataclass(frozen=True)
class Bout:
    """The fields of `Field` that are asked for."""

    seed: int
    effort: int
    shortest_opening: int
    longest_opening: int
    longest_game: int
    games_wanted: int
    samples_wanted: int
    widest: int = 0
    whim: float = 0.0
    hopeless: float = math.inf
    least_depth: int = 1 << 30
    tree_share: float = 0.0


@dataclass
class Spoils:
    rows: NDArray[np.uint8]
    notes: NDArray[Any]
    values: NDArray[np.float64]
    bases: NDArray[np.float64]
    columns: NDArray[np.int16]
    shares: NDArray[np.uint8]
    results: NDArray[np.float64]
    """Of the games that were finished."""
    line: NDArray[np.int32]
    """Their moves."""
    compiled: bool


def play(
    job: Job,
    algorithm: str,
    shape: Shape,
    bout: Bout,
    encoding: Encoding | None,
    challenger: Seeing | None = None,
) -> Spoils:
    """With no encoding, a sample is only a place in the line."""

    def drive(search: Any) -> Spoils:
        field, players, slot = Field(**vars(bout)), job.game.players, job.session.slot_size
        field.repetitions = 0 if shape.chance else hints.drawing_occurrence(job.game)
        field.room = room = bout.samples_wanted + SPARE_SAMPLES * bout.longest_game
        field.row_size = 0 if encoding is None else 2 * encoding.size
        if challenger is not None:
            field.champion, field.challenger = search.network, challenger.address
        held = [attach(field, name, np.uint8, slot) for name in ("start", "position")]
        held.append(attach(field, "keys", np.int64, bout.longest_game + 1))
        field.line_room = min(bout.games_wanted * (bout.longest_game + 1), LONGEST_LINE)
        line = attach(field, "line", np.int32, field.line_room)
        rows, notes = (
            attach(field, "rows", np.uint8, room, field.row_size),
            attach(field, "notes", NOTE, room),
        )
        values = attach(field, "values", np.float64, room, players)
        bases = attach(field, "bases", np.float64, room)
        columns = attach(field, "columns", np.int16, room, bout.widest)
        shares = attach(field, "shares", np.uint8, room, bout.widest)
        results = attach(field, "results", np.float64, bout.games_wanted, players)
        search.practice = ctypes.addressof(field)
        is_guided = isinstance(search, PuctSearch)
        job.session.line_to_root = lambda: (
            steps_of(line[field.first :][: field.length].tolist()) + (puct.trail_of(job) if is_guided else [])
        )
        _prepare(job, search, encoding)
        job.call()
        count, lessons = field.samples, field.lessons
        parts = (
            rows[:count],
            notes[:count],
            values[:count],
            bases[:count],
            columns[:lessons],
            shares[:lessons],
        )
        return Spoils(*parts, results[: field.games], line[: field.first], job.session.compiled)

    chance = shape.chance or algorithm == "puct"
    with contextlib.suppress(FoundDraw):
        if not (shape.draws or shape.hidden):
            return explained(job, lambda job: job.run(algorithm, KERNELS[algorithm], drive, chance))
    raise cannot_learn(job.game)


def cannot_learn(game: Game) -> ArgumentError:
    name = type(game).__name__
    if contract.is_hidden(game):
        return ArgumentError(
            f"{name} has hidden information, which self-play would see; search it with ismcts"
        )
    return ArgumentError(
        f"{name} draws at random in play; to learn it, make each draw a move of outplay.CHANCE"
    )


def _prepare(job: Job, search: Any, encoding: Encoding | None) -> None:
    if isinstance(search, DeepeningSearch):
        job.memory.table.clear()  # so that a seeded run repeats
        job.use_table(search)
        looking_ahead.put_question(job, search)
        if isinstance(search, PvsSearch):
            pvs.prepare(job, search, pvs.prunes(job.game))
    else:
        assert encoding is not None
        job.memory.lodger(Nursery).lend(search, encoding, len(job.moves))
