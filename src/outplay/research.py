"""`tabulate`, and what `solve` does with its files."""

from __future__ import annotations

import contextlib
import dataclasses
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from outplay.algorithms import solving, strategies, with_model, with_tablebase
from outplay.algorithms.hosting.answering import Progress
from outplay.algorithms.hosting.job import Job, Request
from outplay.algorithms.hosting.memory import Memory
from outplay.algorithms.hosting.table_memory import table_bytes
from outplay.algorithms.long_solves import checkpoints
from outplay.algorithms.long_solves.running import Means
from outplay.algorithms.tabulating import building
from outplay.algorithms.tabulating.listing import Stage
from outplay.algorithms.tabulating.tablebase import Tablebase as Tablebase
from outplay.cluster import Cluster
from outplay.core import outputs, stacks
from outplay.core.copying import duplicate
from outplay.core.interrupts import interruptible
from outplay.core.limits import DEFAULT_MEMORY_MB, whole_number
from outplay.core.safe_files import FilePath
from outplay.errors import ArgumentError
from outplay.formats import proofs
from outplay.game import Game
from outplay.models.model import Model
from outplay.result import Result
from outplay.rules import contract
from outplay.rules.shape import shape_of


@interruptible
@stacks.roomy
def tabulate(
    game: Game,
    out: FilePath,
    *,
    memory_mb: int = DEFAULT_MEMORY_MB,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    on_progress: Callable[[Stage], object] | None = None,
) -> Tablebase:
    """Store the value of every position that can be reached. After a stop, the same call goes on."""
    contract.check_game(game)
    budget, memory = whole_number("memory_mb", memory_mb, 1) << 20, Memory(table_bytes(0))

    def new_job(position: Game) -> Job:
        return Job(memory, position, Request())

    building.build(
        new_job, game, out, budget, force, Cluster(workers, scheduler), on_progress or (lambda stage: None)
    )
    return Tablebase(out, game)


class Aids(NamedTuple):
    """What `solve` has been given."""

    model: Any
    tablebase: Any
    proof: FilePath | None
    checkpoint: FilePath | None
    cluster: Cluster
    force: bool


def solve(memory: Memory, game: Game, request: Request, progress: Progress | None, aids: Aids) -> Result:
    model, table = with_model.opened(aids.model), aids.tablebase
    table = None if table is None else with_tablebase.opened(table, game)
    if model is not None and not isinstance(model, Model):
        raise ArgumentError(f"solve needs the folder of a training run as its model, not {model!r:.60}")
    if not aids.cluster.is_here and (model or table is not None):
        raise ArgumentError("workers can solve with neither a model nor a tablebase")
    if aids.proof is not None and not (shape := shape_of(game)).is_duel:
        raise ArgumentError(f"a proof is for two opposed players and no luck; {type(game).__name__} {shape}")

    job = Job(memory, game, request, progress)

    def new_job(position: Game) -> Job:
        nonlocal job
        job = Job(memory, position, request, progress)
        return job

    with contextlib.ExitStack() as stack:
        means = Means(stack.enter_context(checkpoints.opened(aids.checkpoint, game)), aids.cluster)
        if aids.proof is not None:
            inputs = [aids.checkpoint, None if table is None else table.file]
            output = stack.enter_context(outputs.opened(aids.proof, "solve", aids.force, inputs))
            header = proofs.about(game)
        if table is not None:
            result = with_tablebase.answer(table, game)
            if result is None or not result.exact:
                result = with_tablebase.searched(table, game, new_job, lambda own: solving.solve(own, means))
        else:
            if model is not None:
                model.check(game)
                new_job(with_model.evaluated(model.encoding, game, False)).network = model.seer
            result = solving.solve(job, means)
        if aids.proof is None:
            return result
        with contextlib.suppress(strategies.Unfinished):
            if result.exact:
                pick = _picker(job, game, result, table, stack)
                proofs.write(output, header, strategies.claims(game, result, pick, lambda: _attend(job)))
                output.finish()
                return result
        return dataclasses.replace(result, note="it was stopped before a proof was written")


def _attend(job: Job) -> None:
    if job.memory.stop_flag.value or job.seconds > (job.limits.time or float("inf")):
        raise strategies.Unfinished


def _picker(
    job: Job, game: Game, result: Result, table: Tablebase | None, stack: contextlib.ExitStack
) -> strategies.Picker:
    if result.algorithm == "retrograde":  # which has thrown its positions away
        folder = stack.enter_context(
            tempfile.TemporaryDirectory(prefix="outplay-proof-", ignore_cleanup_errors=True)
        )
        table = tabulate(game, Path(folder, "table"))
    if table is None:
        search = strategies.from_searches(job, result)
        return lambda position: search(_like(job.game, position))
    look_up, search = strategies.from_table(table), strategies.from_searches(job, result)
    return lambda position: (
        look_up(position) if table.unchecked_lookup(position) else search(_like(job.game, position))
    )


def _like(searched: Game, position: Game) -> Game:
    """A model or a table has the search run on a subclass, with attributes of its own."""
    if type(searched) is type(position):
        return position
    copy = duplicate(position)
    copy.__class__ = type(searched)
    vars(copy).update({name: value for name, value in vars(searched).items() if name not in vars(position)})
    return copy
