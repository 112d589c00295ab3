"""`outplay train`: its options, the rounds as they finish, and the summary."""

from __future__ import annotations

import dataclasses
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import outplay
from outplay.cli import live, terminal
from outplay.cli.answering import INTERRUPTED, Request
from outplay.cli.options import (
    Force,
    GameName,
    Json,
    Moves,
    Position,
    PositionOption,
    Scheduler,
    Seed,
    Workers,
)
from outplay.formats import as_json
from outplay.presenting import wording

if TYPE_CHECKING:
    from outplay.learning.history import Round

ROUNDS_SHOWN = 8
MODEL_FILE, PLOT_FILE = "model.safetensors", "progress.png"
_HEADING = ["round", "time", "games", "positions/s", "policy loss", "value loss", "v best", "Elo"]


def train(
    game: GameName,
    out: Annotated[str, typer.Option(metavar="DIR", help="Keep the model here; the same command resumes.")],
    text: Position = None,
    position: PositionOption = None,
    moves: Moves = None,
    minutes: Annotated[
        float | None, typer.Option(metavar="M", help="Go on for this long: 10, unless --rounds is given.")
    ] = None,
    rounds: Annotated[
        int | None, typer.Option(metavar="N", help="Go on for this many rounds of self-play and training.")
    ] = None,
    simulations: Annotated[int | None, typer.Option(metavar="N", help="For each move of self-play.")] = None,
    width: Annotated[int, typer.Option(metavar="N", help="The units in a new network's first layer.")] = 128,
    seed: Seed = None,
    threads: Annotated[int | None, typer.Option(metavar="N", help="Self-play on this many threads.")] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    data_mb: Annotated[
        int, typer.Option(metavar="MB", help="Keep up to so much of the latest self-play.")
    ] = 512,
    force: Force = False,
    json: Json = False,
) -> None:
    """Learn an evaluation by self-play, for --model."""
    request, done = Request(game, text, position, moves), list["Round"]()
    start, interrupted = request.load(), False
    try:
        with live.following(lambda: _table(done), lambda: _line(done[-1]), json, quiet_seconds=0) as update:

            def show(finished: Round) -> None:
                done.append(finished)
                if json:
                    terminal.emit(as_json.json_ready(dataclasses.asdict(finished)))
                update()

            last = outplay.train(
                start,
                out,
                minutes=minutes,
                rounds=rounds,
                simulations=simulations,
                width=width,
                seed=seed,
                threads=threads,
                workers=workers,
                scheduler=scheduler,
                data_mb=data_mb,
                force=force,
                on_progress=show,
            )
            done.append(last)
    except KeyboardInterrupt:
        interrupted = True
    if done:
        (terminal.note if json else terminal.say)("\n".join(_summary(done[-1], request, out)))
    if interrupted:
        is_kept = Path(out, MODEL_FILE).expanduser().exists()
        advice = f"The same command resumes from the last checkpoint in {out}."
        terminal.note(f"Interrupted. {advice}" if is_kept else "Interrupted before the first checkpoint.")
        raise typer.Exit(INTERRUPTED)


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def _cells(finished: Round) -> list[str]:
    score = "" if finished.score is None else f"{finished.score:.0%}{' new' * finished.promoted}"
    return [
        str(finished.round),
        _clock(finished.seconds),
        f"{finished.games:,}",
        f"{finished.positions_per_second:,.0f}",
        f"{finished.policy_loss:.3f}",
        f"{finished.value_loss:.3f}",
        score,
        f"{round(finished.elo):+}",
    ]


def _table(rounds: Sequence[Round]) -> list[str]:
    if not rounds:
        return ["Playing the first games..."]
    return terminal.columns([_HEADING, *map(_cells, rounds[-ROUNDS_SHOWN:])])


def _line(finished: Round) -> str:
    number, clock, games, speed, policy, value, _, elo = _cells(finished)
    match = "" if finished.score is None else f", {finished.score:.0%} against the best"
    return (
        f"Round {number} at {clock}: {games} games, {speed} positions a second, "
        f"policy loss {policy}, value loss {value}{match}, Elo {elo}"
    )


def _verdict_rows(verdict: dict[str, Any] | None) -> dict[str, str]:
    if verdict is None:
        return {"strength": "not measured, since the run did not reach its end"}
    score = wording.score_text(*(verdict[name] for name in ("score", "low", "high", "games", "seconds")))
    search = {"selective": "pvs, pruning by the network", "puct": "puct"}.get(
        verdict["search"], "the usual one"
    )
    unused = "none: until more training shows a gain, --model plays as the default does"
    return {
        "strength": f"against the untrained default, {score}",
        "search": search if verdict["is_used"] else unused,
    }


def _summary(last: Round, request: Request, out: str) -> list[str]:
    whole = sum(last.spent.values()) or 1
    shares = sorted(last.spent.items(), key=lambda activity: -activity[1])
    given = {"--position": request.position or request.position_option, "--moves": request.moves}
    place = [f"{flag}={text}" for flag, text in given.items() if text]
    rows = {
        "rounds": f"{last.round:,} in {_clock(last.seconds)}, with {last.games:,} games",
        "self-play": f"{last.positions:,} positions, {last.positions_per_second:,.0f} a second",
        "time": ", ".join(f"{activity} {seconds / whole:.0%}" for activity, seconds in shares),
        "Elo": f"{round(last.elo):+} over random weights",
        **_verdict_rows(last.verdict),
        "model": str(Path(out, MODEL_FILE)),
        "plot": str(Path(out, PLOT_FILE)) if Path(out, PLOT_FILE).expanduser().exists() else "none yet",
        "to play": shlex.join(["outplay", "play", request.game, *place, "--model", out]),
    }
    return [f"{name:11}{text}" for name, text in rows.items()]
