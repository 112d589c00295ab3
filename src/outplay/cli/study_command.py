"""`outplay study`. The arena is imported only once the command runs."""

from __future__ import annotations

import contextlib
import dataclasses
from typing import TYPE_CHECKING, Annotated

import typer

from outplay.cli import live, terminal
from outplay.cli.answering import INTERRUPTED
from outplay.cli.options import (
    Force,
    GameName,
    Json,
    MaxPlies,
    Moves,
    Position,
    PositionOption,
    Scheduler,
    Seed,
    Workers,
)
from outplay.cluster import Cluster
from outplay.errors import ArgumentError
from outplay.formats import as_json

if TYPE_CHECKING:
    from outplay.studying.findings import Findings


def study(
    game: GameName,
    text: Position = None,
    position: PositionOption = None,
    moves: Moves = None,
    player: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Any that match takes: mcts:nodes=200, or ismcts.")
    ] = None,
    games: Annotated[
        int | None, typer.Option("--games", "-n", metavar="N", help="For each setting: 400.")
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=A..B", help="Try each value of an argument; repeat it for a grid."),
    ] = None,
    without: Annotated[
        str | None,
        typer.Option(
            metavar="FILE.py:FUNCTION", help="Deny one seat the moves for which f(game, move) is true."
        ),
    ] = None,
    ladder: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="Simulations by which to measure skill: 25,100,400, or none."),
    ] = None,
    opening_plies: Annotated[
        int | None, typer.Option(metavar="N", help="Random moves to begin with: 0.")
    ] = None,
    max_plies: MaxPlies = None,
    seed: Seed = None,
    out: Annotated[str | None, typer.Option(metavar="FILE.html", help="Write a page with plots.")] = None,
    checkpoint: Annotated[
        str | None, typer.Option(metavar="FILE", help="Keep the games here, and go on from what is there.")
    ] = None,
    force: Force = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Play a game against itself: each seat's wins, draws, length, choices, and how much skill matters."""
    from outplay.arena import starts
    from outplay.studying import conduct, tables
    from outplay.studying.inquiry import Inquiry

    if text is not None and position is not None:
        raise ArgumentError("give one of POSITION and --position")
    cluster, shown, interrupted = Cluster(workers, scheduler), 0, False
    inquiry = Inquiry(
        starts.read(game, text or position, moves),
        player=player,
        games=games,
        vary=vary,
        without=without,
        ladder=ladder,
        opening_plies=opening_plies,
        max_plies=max_plies,
        seed=seed,
    )

    def status() -> str:
        return f"{inquiry.played:,} of {inquiry.total:,} games"

    try:
        with contextlib.closing(conduct(inquiry, cluster, out, checkpoint, force)) as steps:
            next(steps)
            if inquiry.played:
                terminal.note(f"Resuming with {status()}.")
            with live.following(lambda: [status()], status, json, live.LOG_SECONDS) as update:
                for _ in steps:
                    update()
                    shown += _emit(inquiry.findings[shown:] if json else [])
    except KeyboardInterrupt:
        interrupted = True
    if json:
        _emit(inquiry.so_far()[shown:])
    elif found := inquiry.so_far():
        terminal.say(tables.text(found))
    if interrupted:
        terminal.note("Interrupted." + " The same command goes on." * bool(out or checkpoint))
        raise typer.Exit(INTERRUPTED)
    if out is not None:
        terminal.note(f"Wrote {out}")


def _emit(findings: list[Findings]) -> int:
    for found in findings:
        terminal.emit(as_json.json_ready(dataclasses.asdict(found)))
    return len(findings)
