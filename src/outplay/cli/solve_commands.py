"""`solve`, `tabulate` and `verify`."""

from __future__ import annotations

import dataclasses
import time as clock
from typing import Annotated, Any

import typer

import outplay
from outplay.cli import live, terminal, thinking
from outplay.cli.answering import Request
from outplay.cli.options import (
    Encoding,
    File,
    Force,
    GameName,
    Json,
    ModelPath,
    Moves,
    Position,
    PositionOption,
    Scheduler,
    Seed,
    TablebasePath,
    Threads,
    Time,
    Workers,
)
from outplay.cluster import Cluster
from outplay.core.limits import DEFAULT_MEMORY_MB
from outplay.errors import ArgumentError
from outplay.formats import as_json, numbers


def solve(
    game: GameName,
    text: Position = None,
    position: PositionOption = None,
    moves: Moves = None,
    file: File = None,
    encoding: Encoding = None,
    time: Time = None,
    algorithm: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="auto, solver, dfpn, pvs, retrograde, expectiminimax, maxn or cfr."
        ),
    ] = "auto",
    threads: Threads = 1,
    seed: Seed = None,
    model: ModelPath = None,
    tablebase: TablebasePath = None,
    proof: Annotated[str | None, typer.Option(metavar="FILE", help="Also write a proof, for verify.")] = None,
    checkpoint: Annotated[
        str | None, typer.Option(metavar="FILE", help="Keep the work here, and go on from what is there.")
    ] = None,
    table_mb: Annotated[
        float | None, typer.Option(metavar="MB", help="The table's size: 96, and up to 1024 in a long solve.")
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Find the exact value and an optimal move."""
    request = Request(game, text, position, moves, file, json, encoding, seed)
    if file is not None and (proof, checkpoint) != (None, None):
        raise ArgumentError("--proof and --checkpoint are for one position, not for --file")
    options: dict[str, Any] = {"time": time, "threads": threads, "seed": seed, "algorithm": algorithm}
    options |= {"model": request.model(model), "tablebase": request.tablebase(tablebase)}
    cluster = Cluster(workers, scheduler)
    if file is None:
        options |= {"proof": proof, "checkpoint": checkpoint, "force": force, **dataclasses.asdict(cluster)}
    thinking.run(request, Cluster() if file is None else cluster, table_mb, "solve", options)


def tabulate(
    game: GameName,
    out: Annotated[str, typer.Option(metavar="FILE", help="The table to write.")],
    text: Position = None,
    position: PositionOption = None,
    moves: Moves = None,
    seed: Seed = None,
    memory_mb: Annotated[
        int, typer.Option(metavar="MB", help="The most of the table to hold in memory.")
    ] = DEFAULT_MEMORY_MB,
    workers: Workers = None,
    scheduler: Scheduler = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Store the value of every position that can be reached. After a stop, the same command goes on."""
    start = Request(game, text, position, moves, seed=seed).load()
    began, status = clock.monotonic(), "Starting"

    def show(stage: Any) -> None:
        nonlocal status
        doing = f"sweep {stage.sweeps}" if stage.sweeps else f"{stage.expanded:,} expanded"
        status = f"{stage.seconds:.0f} s  {stage.positions:,} positions  {doing}"
        update()

    with live.following(lambda: [status], lambda: status, False, live.LOG_SECONDS) as update:
        table = outplay.tabulate(
            start,
            out,
            memory_mb=memory_mb,
            workers=workers,
            scheduler=scheduler,
            force=force,
            on_progress=show,
        )
    entry, (first, second) = table[start], table.wins
    if json:
        found = {"positions": len(table), **vars(entry), "wins": table.wins, "longest_win": table.longest_win}
        terminal.emit(
            as_json.json_ready(
                found | {"note": table.note, "file": out, "seconds": clock.monotonic() - began}
            )
        )
        return
    ending = "" if entry.plies is None else f", in {entry.plies} plies"
    terminal.say(f"{len(table):,} positions are in {out}.", "bold")
    if start.players == 2:
        drawn = len(table) - first - second
        terminal.say(f"Player 0 wins {first:,}, player 1 wins {second:,}, and {drawn:,} are drawn.")
        terminal.say(f"The longest win for a player to move takes {table.longest_win} plies.")
    terminal.say(f"The first is worth {numbers.number(entry.value)} to player {entry.player}{ending}.")
    if table.note:
        terminal.say(f"Note: {table.note}.")


def verify(
    game: GameName,
    file: Annotated[str, typer.Argument(metavar="FILE", help="What solve --proof wrote.")],
    seed: Seed = None,
    json: Json = False,
) -> None:
    """Replay a proof through the game's own Python. The status is 1 if it does not hold."""
    verdict = outplay.verify(Request(game, None, None, None, seed=seed).start(), file)
    if json:
        terminal.emit(vars(verdict))
    elif verdict:
        terminal.say(f"The proof holds: from {verdict.position or 'the start'}, {verdict.reason}.", "bold")
        terminal.say(f"{verdict.positions:,} positions were replayed.")
    else:
        terminal.say(f"The proof does not hold: {verdict.reason}.")
    raise typer.Exit(0 if verdict else 1)
