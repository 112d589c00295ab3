"""`outplay export`."""

from __future__ import annotations

import dataclasses
from typing import Annotated

import typer

import outplay
from outplay.cli import live, terminal
from outplay.cli.answering import Request
from outplay.cli.options import Force, GameName, Json, ModelPath, Moves, Position, PositionOption


def export(
    game: GameName,
    to: Annotated[str, typer.Option(metavar="web|c", help="WebAssembly with a page, or a library for C.")],
    out: Annotated[str, typer.Option(metavar="DIR", help="The folder to write into.")],
    text: Position = None,
    position: PositionOption = None,
    moves: Moves = None,
    model: ModelPath = None,
    target: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="For c: linux, windows or macos, then -x86_64 or -arm64."),
    ] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Write an engine for the game that needs no Python."""
    start = Request(game, text, position, moves, seed=0).load()
    with live.Display().thinking(start):
        done = outplay.export(start, to, out, model=model, target=target, force=force)
    for path in done.cold_paths:
        terminal.note(f"warning: {path}. No trial game came there; in the export it is an error.")
    if json:
        terminal.emit(dataclasses.asdict(done))
        return
    for file in done.files:
        terminal.say(file)
    terminal.say(f"It searches with {' and '.join(done.algorithms)}.")
