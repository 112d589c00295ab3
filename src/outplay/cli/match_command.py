"""The options of `outplay match`. The arena is imported only when a match is played."""

from typing import Annotated

import typer

from outplay.cli.options import (
    Depth,
    Encoding,
    Force,
    GameName,
    Json,
    Level,
    MaxPlies,
    Moves,
    Nodes,
    Scheduler,
    Seed,
    Workers,
)
from outplay.cluster import Cluster
from outplay.errors import ArgumentError


def match(
    game: GameName,
    players: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PLAYER PLAYER...",
            help="pvs:depth=4, puct:model=DIR, random, FILE.py:NAME, uci:COMMAND, gtp:COMMAND.",
        ),
    ] = None,
    games: Annotated[
        int | None,
        typer.Option("--games", "-n", metavar="N", help="Games in all: 100, or 20,000 with --sprt."),
    ] = None,
    time: Annotated[float | None, typer.Option(metavar="SECONDS", help="For each move.")] = None,
    depth: Depth = None,
    nodes: Nodes = None,
    level: Level = None,
    clock: Annotated[
        str | None,
        typer.Option("--clock", "--tc", metavar="10+0.1", help="Seconds for the game, plus seconds a move."),
    ] = None,
    increment: Annotated[float | None, typer.Option(hidden=True)] = None,
    position: Annotated[str | None, typer.Option(metavar="TEXT", help="Start every game here.")] = None,
    moves: Moves = None,
    openings: Annotated[
        str | None, typer.Option("--openings", "--file", metavar="PATH", help="Start from these positions.")
    ] = None,
    encoding: Encoding = None,
    opening_plies: Annotated[
        int | None, typer.Option(metavar="N", help="Random moves to begin with; by default, a few.")
    ] = None,
    max_plies: MaxPlies = None,
    sprt: Annotated[
        str | None,
        typer.Option(
            metavar="ELO0,ELO1", help="Stop once the first player's lead is shown to be one of these."
        ),
    ] = None,
    alpha: Annotated[
        float | None, typer.Option(metavar="RATE", help="The SPRT's false passes: 0.05.")
    ] = None,
    beta: Annotated[
        float | None, typer.Option(metavar="RATE", help="The SPRT's false failures: 0.05.")
    ] = None,
    seed: Seed = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="How late an outside or isolated player may be.")
    ] = None,
    isolate: Annotated[
        bool,
        typer.Option(
            "--isolate", help="Give each player's code a process; one that fails forfeits. No sandbox."
        ),
    ] = False,
    memory_mb: Annotated[
        int | None, typer.Option(metavar="MB", help="For each isolated player: 2,048.")
    ] = None,
    seat: Annotated[
        list[str] | None, typer.Option(metavar="N=PLAYER", help="Fix a player in a seat, numbered from 0.")
    ] = None,
    by: Annotated[
        str | None, typer.Option(metavar="score|payoff", help="What to rank the players by.")
    ] = None,
    out: Annotated[
        str | None, typer.Option(metavar="PATH", help="Keep the games here; the same command resumes.")
    ] = None,
    export: Annotated[
        str | None, typer.Option(metavar="PATH", help="Write the games in the game's own notation.")
    ] = None,
    force: Force = False,
    threads: Annotated[int | None, typer.Option(metavar="N", help="For each player's search: 1.")] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="For each algorithm that can use a model, and names none."),
    ] = None,
    table_mb: Annotated[float | None, typer.Option(metavar="MB", help="Each player's table: 16.")] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Play a match or a round robin, and rate the players in Elo."""
    from outplay.arena.matches import Contest
    from outplay.cli import matching

    if increment is not None and clock is None:
        raise ArgumentError("--increment needs --clock")
    rates = [f"{name}={rate}" for name, rate in (("alpha", alpha), ("beta", beta)) if rate is not None]
    if rates and sprt is None:
        raise ArgumentError("--alpha and --beta need --sprt")
    cluster = Cluster(workers, scheduler)
    limits = {"time": time, "depth": depth, "nodes": nodes, "level": level}
    contest = Contest(
        game,
        players or [],
        {**limits, "timeout": timeout, "threads": threads, "table_mb": table_mb},
        position=position,
        moves=moves,
        games=games,
        clock=clock if increment is None else f"{clock}+{increment}",
        openings=openings,
        encoding=encoding,
        opening_plies=opening_plies,
        max_plies=max_plies,
        sprt=sprt and ",".join([sprt, *rates]),
        seed=seed,
        model=model,
        isolate=isolate,
        memory_mb=memory_mb,
        seats=seat,
        by=by,
    )
    matching.run(contest, cluster, out, export, force, json)
