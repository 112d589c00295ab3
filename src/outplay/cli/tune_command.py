"""`outplay tune`."""

from __future__ import annotations

import contextlib
import dataclasses
import os
from typing import TYPE_CHECKING, Annotated

import typer

import outplay
from outplay.cli import live, terminal
from outplay.cli.answering import Request
from outplay.cli.options import Force, GameName, Json, Moves, Position, PositionOption, Seed
from outplay.core import outputs
from outplay.errors import ArgumentError
from outplay.presenting import wording

if TYPE_CHECKING:
    from outplay.learning.tuning import Tuning


def tune(
    game: GameName,
    text: Position = None,
    position: PositionOption = None,
    moves: Moves = None,
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write a copy of the game's file with the new numbers.")
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(metavar="M", help="Go on for this long: 1, unless --rounds is given.")
    ] = None,
    rounds: Annotated[int | None, typer.Option(metavar="N", help="Go on for this many rounds.")] = None,
    seed: Seed = None,
    threads: Annotated[int | None, typer.Option(metavar="N", help="Self-play on this many threads.")] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Fit the numbers in the game's own evaluate, by self-play."""
    start, done = Request(game, text, position, moves).load(), [0]

    def status() -> str:
        return f"Round {done[-1]} is done" if done[-1] else "Playing the first games..."

    with contextlib.ExitStack() as stack:
        output = None if out is None else stack.enter_context(outputs.opened(out, "tune", force))
        with live.following(lambda: [status()], status, json, quiet_seconds=0) as update:

            def show(number: int) -> None:
                done.append(number)
                update()

            tuning = outplay.tune(
                start, minutes=minutes, rounds=rounds, seed=seed, threads=threads, on_progress=show
            )
        if json:
            terminal.emit(
                {name: value for name, value in dataclasses.asdict(tuning).items() if name != "sources"}
            )
        else:
            terminal.say("\n".join(_lines(tuning)))
        if output is not None:
            if len(tuning.sources) > 1:
                raise ArgumentError(f"cannot write {out}: the numbers are in {len(tuning.sources)} files")
            output.write(*tuning.sources.values())
            output.finish()


def _lines(tuning: Tuning) -> list[str]:
    rows = [
        [f"{os.path.basename(each.file)}:{each.line}", each.name, f"{each.old:g}", f"{each.new:g}"]
        for each in tuning.weights
    ]
    score = wording.score_text(tuning.score, tuning.low, tuning.high, tuning.games, tuning.seconds)
    verdict = (
        "That is a gain"
        if tuning.low > 0.5
        else "Keep the old ones"
        if tuning.score <= 0.5
        else "That may be luck"
    )
    return [
        *terminal.columns([["where", "what", "old", "new"], *rows]),
        f"Against the old numbers: {score}. {verdict}.",
    ]
