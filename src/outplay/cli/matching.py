"""`outplay match`: the live table, the games as they finish, and the result."""

from __future__ import annotations

import contextlib
import dataclasses
import math
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import typer

from outplay import wording
from outplay.arena.matches import Contest
from outplay.arena.standings import GameRecord, Standing
from outplay.cli import live, terminal
from outplay.cli.answering import INTERRUPTED
from outplay.cluster import Cluster

REDRAW_SECONDS = 0.2
LOG_SECONDS = 10
LONGEST_NAME = 36


def run(contest: Contest, cluster: Cluster, out: str | None, export: str | None, json: bool) -> None:
    interrupted = False
    with contest.playing(cluster, out, export) as played:
        if kept := contest.tally.result().games:
            terminal.note(f"Resuming: {out} has {kept:,} of the {contest.games:,} games.")
        try:
            with _progress(contest, json) as show:
                for record in played:
                    show(record)
        except KeyboardInterrupt:
            interrupted = True
    if json:
        terminal.emit(_for_json(dataclasses.asdict(contest.tally.result())))
    else:
        heading, *lines = _table(contest)
        terminal.say(heading, "bold")
        terminal.say("\n".join(lines))
    if interrupted:
        terminal.note("Interrupted." + (" The same command resumes the match." if out else ""))
        raise typer.Exit(INTERRUPTED)


def _report(record: GameRecord, json: bool) -> None:
    if forfeit := record.get("forfeit"):
        terminal.note(f"warning: {forfeit['player']} forfeits game {record['number']}: {forfeit['reason']}")
    if json:
        terminal.emit(record)


@contextlib.contextmanager
def _progress(contest: Contest, json: bool) -> Iterator[Callable[[GameRecord], None]]:
    """Gives what to call with each game. A terminal shows the table; a log gets a line now and then."""
    from rich.live import Live
    from rich.text import Text

    def table() -> Text:
        return Text(wording.harmless("\n".join(_table(contest))), no_wrap=True)

    # The table would be drawn over JSON lines going to the same screen.
    is_live = live.is_watched() and not (json and sys.stdout.isatty())
    pause = REDRAW_SECONDS if is_live else LOG_SECONDS
    due = time.monotonic() + (0 if is_live else pause)
    screen = Live(
        table(),
        console=terminal.console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )

    def show(record: GameRecord) -> None:
        nonlocal due
        _report(record, json)
        if time.monotonic() >= due:
            due = time.monotonic() + pause
            if is_live:
                screen.update(table(), refresh=True)
            else:
                result = contest.tally.result()
                score = f"+{result.wins} ={result.draws} -{result.losses}"
                terminal.note(f"{result.games:,} of {contest.games:,} games: {score}, Elo {_elo(result.elo)}")

    with screen if is_live else contextlib.nullcontext():
        if is_live:
            screen.refresh()
        yield show


def _for_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _for_json(item) for name, item in value.items()}
    if isinstance(value, tuple):
        return list(map(_for_json, value))
    return wording.json_number(value) if isinstance(value, float) else value


def _elo(value: float) -> str:
    return f"{round(value):+}" if math.isfinite(value) else f"{value:+}"


def _row(standing: Standing) -> list[str]:
    name = standing.name
    if len(name) > LONGEST_NAME:  # commands tend to differ at their ends
        name = f"{name[:8]}...{name[11 - LONGEST_NAME :]}"
    counts = map(str, (standing.games, standing.wins, standing.draws, standing.losses))
    if not standing.games:
        return [name, *counts, "-", "-", "-"]
    interval = f"{_elo(standing.elo_low)} to {_elo(standing.elo_high)}"
    return [name, *counts, f"{standing.score:.1%}", _elo(standing.elo), interval]


def _table(contest: Contest) -> list[str]:
    result = contest.tally.result()
    ranked = sorted(result.standings, key=lambda s: -s.score if len(result.standings) > 2 else 0)
    rows = [
        ["player", "games", "wins", "draws", "losses", "score", "Elo", "95% interval"],
        *map(_row, ranked),
    ]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows]
    lines.append(f"{result.games:,} of {contest.games:,} games, seed {result.seed}.")
    lines += [f"{s.name} forfeited {s.forfeits:,} of its {s.games:,} games." for s in ranked if s.forfeits]
    if (test := contest.test) is not None:
        state = f"{result.sprt} accepted" if result.sprt else "undecided"
        bounds = " and ".join(f"{bound:.2f}" for bound in test.bounds)
        hypotheses = f"H0 {test.elo0:+g} Elo against H1 {test.elo1:+g}"
        lines.append(f"SPRT of {hypotheses}: {state}; LLR {result.llr:.2f}, bounds {bounds}.")
    return lines
