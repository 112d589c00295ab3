"""`explain`. The engine is imported only once the command runs."""

from __future__ import annotations

from typing import Annotated

import typer

from outplay.cli.answering import Request
from outplay.cli.options import (
    ConventionNames,
    Depth,
    Encoding,
    File,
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
    TableSize,
    Time,
)
from outplay.core.limits import DEFAULT_TABLE_MB
from outplay.errors import ArgumentError


def explain(
    game: GameName,
    text: Position = None,
    position: PositionOption = None,
    moves: Moves = None,
    file: File = None,
    encoding: Encoding = None,
    time: Time = None,
    depth: Depth = None,
    nodes: Nodes = None,
    level: Level = None,
    algorithm: Annotated[
        str | None, typer.Option(metavar="NAME", help="As for best; alphabeta by default for a written tree.")
    ] = None,
    conventions: ConventionNames = None,
    blank: Annotated[bool, typer.Option("--blank", help="Draw the question without its answer.")] = False,
    threads: Annotated[int, typer.Option(hidden=True)] = 1,  # a recorded search uses one
    seed: Seed = None,
    model: ModelPath = None,
    table_mb: TableSize = DEFAULT_TABLE_MB,
    budget: Annotated[
        int | None, typer.Option(metavar="N", help="Summarise a tree of more than this many nodes.")
    ] = None,
    out: Annotated[
        str | None, typer.Option(metavar="PATH", help="Write the tree as .svg, .dot, .json, .html or .txt.")
    ] = None,
    force: Force = False,
    compare: Annotated[
        bool, typer.Option("--compare", help="Measure minimax, alpha-beta, table, ordering and deepening.")
    ] = False,
    json: Json = False,
) -> None:
    """Show a search: each move's value and line, and the tree with its windows and cut-offs."""
    from outplay.cli import explanations

    request = Request(game, text, position, moves, file, json, encoding, seed)
    if not compare:
        limits = {"time": time, "depth": depth, "nodes": nodes, "level": level}
        options = {**limits, "algorithm": algorithm, "threads": threads, "seed": seed, "budget": budget}
        options |= {"conventions": conventions, "blank": blank}
        explanations.explain(request, table_mb, {**options, "model": request.model(model)}, out, force)
        return
    others = {
        "file": file,
        "level": level,
        "algorithm": algorithm,
        "conventions": conventions,
        "blank": blank or None,
        "model": model,
        "budget": budget,
        "out": out,
    }
    if given := [f"--{name}" for name, value in others.items() if value is not None]:
        raise ArgumentError(f"--compare cannot be used with {' or '.join(given)}")
    explanations.compare(request, table_mb, time, depth, nodes)
