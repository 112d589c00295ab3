"""`review`. The engine is imported only once the command runs."""

from __future__ import annotations

from typing import Annotated

import typer

from outplay.cli.answering import Request
from outplay.cli.options import (
    Algorithm,
    Depth,
    Encoding,
    Force,
    GameName,
    Json,
    Level,
    ModelPath,
    Moves,
    Nodes,
    Position,
    PositionOption,
    Seed,
    TablebasePath,
    TableSize,
    Threads,
)
from outplay.core.limits import DEFAULT_TABLE_MB

DEFAULT_SECONDS = 0.2


def review(
    game: GameName,
    text: Position = None,
    position: PositionOption = None,
    moves: Moves = None,
    file: Annotated[
        str | None, typer.Option(metavar="PATH", help="Review each game in this file; - is standard input.")
    ] = None,
    encoding: Encoding = None,
    time: Annotated[
        float | None, typer.Option(metavar="SECONDS", help=f"For each search: {DEFAULT_SECONDS} by default.")
    ] = None,
    depth: Depth = None,
    nodes: Nodes = None,
    level: Level = None,
    algorithm: Algorithm = "auto",
    threads: Threads = 1,
    seed: Seed = None,
    model: ModelPath = None,
    tablebase: TablebasePath = None,
    table_mb: TableSize = DEFAULT_TABLE_MB,
    out: Annotated[
        str | None, typer.Option(metavar="PATH", help="Write the games here, with the review added.")
    ] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Give each move's value and the best alternative, and mark the mistakes."""
    from outplay.cli.review_report import Report

    if (time, depth, nodes, level) == (None,) * 4:
        time = DEFAULT_SECONDS
    options = {"time": time, "nodes": nodes, "level": level, "algorithm": algorithm, "threads": threads}
    request = Request(game, text, position, moves, file, json, encoding, seed or 0)
    aids = {"model": request.model(model), "tablebase": request.tablebase(tablebase)}
    Report(request, table_mb, depth, {**options, "seed": seed, **aids}).run(out, force)
