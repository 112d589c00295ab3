"""`outplay match`: the live table, the games as they finish, and the result."""

from __future__ import annotations

import dataclasses
import math

import typer

from outplay.arena.matches import NOTHING_NEW, Contest
from outplay.arena.standings import GameRecord, MatchResult, Standing
from outplay.cli import live, terminal
from outplay.cli.answering import INTERRUPTED
from outplay.cluster import Cluster
from outplay.formats import as_json

LONGEST_NAME = 36


def run(
    contest: Contest, cluster: Cluster, out: str | None, export: str | None, force: bool, json: bool
) -> None:
    interrupted = False
    if len(sharing := contest.sharing_the_model) > 1:
        terminal.note(f"--model goes to {' and '.join(sharing)}. A player with model=none does without.")
    with contest.playing(cluster, out, export, force) as played:
        if kept := contest.tally.result(may_lag=True).games:
            terminal.note(f"Resuming: {out} has {kept:,} of the {contest.games:,} games.")
        try:
            with live.following(
                lambda: _table(contest, may_lag=True), lambda: _line(contest), json, live.LOG_SECONDS
            ) as update:
                for record in played:
                    _report(record, json)
                    update()
        except KeyboardInterrupt:
            interrupted = True
    result = contest.tally.result()
    if json:
        terminal.emit(as_json.json_ready(dataclasses.asdict(result)))
    else:
        heading, *lines = _table(contest)
        terminal.say(heading, "bold")
        terminal.say("\n".join(lines))
    if result.exhausted:
        terminal.note(f"warning: {NOTHING_NEW}")
    if interrupted:
        terminal.note("Interrupted." + (" The same command resumes the match." if out else ""))
        raise typer.Exit(INTERRUPTED)


def _report(record: GameRecord, json: bool) -> None:
    if forfeit := record.get("forfeit"):
        terminal.note(f"warning: {forfeit['player']} forfeits game {record['number']}: {forfeit['reason']}")
    if json:
        terminal.emit(record)


def _line(contest: Contest) -> str:
    result = contest.tally.result(may_lag=True)
    score = f"+{result.wins} ={result.draws} -{result.losses}"
    return f"{result.games:,} of {contest.games:,} games: {score}, Elo {_elo(result.elo)}"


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


def _remarks(result: MatchResult) -> list[str]:
    lines = [f"{s.name} holds {s.seats} seats in each game." for s in result.standings if s.seats > 1]
    if any(s.in_average for s in result.standings):
        others = ", ".join(s.name for s in result.standings if not s.in_average)
        lines.append(f"Elo is on one scale, where the players{others and f' other than {others}'} average 0.")
    if result.repeats:
        rated = result.games - result.repeats - result.unrated
        lines.append(f"Repeats are no evidence, so the ratings rest on {rated:,} distinct games.")
    if result.exhausted:
        lines.append("There is nothing new to play from these openings.")
    return lines


def _table(contest: Contest, may_lag: bool = False) -> list[str]:
    result = contest.tally.result(may_lag)
    ranked = sorted(result.standings, key=lambda s: -s.elo if len(result.standings) > 2 else 0)
    rows = [
        ["player", "games", "wins", "draws", "losses", "score", "Elo", "95% interval"],
        *map(_row, ranked),
    ]
    lines = terminal.columns(rows)
    lines.append(f"{result.games:,} of {contest.games:,} games, seed {result.seed}.")
    lines += _remarks(result)
    if result.unrated and not may_lag:
        lines.append(f"Not rated, as their opening was not played from every seat: {result.unrated:,}.")
    lines += [f"{s.name} forfeited {s.forfeits:,} of its {s.games:,} games." for s in ranked if s.forfeits]
    if (test := contest.test) is not None:
        state = f"{result.sprt} accepted" if result.sprt else "undecided"
        bounds = " and ".join(f"{bound:.2f}" for bound in test.bounds)
        hypotheses = f"H0 {test.elo0:+g} Elo against H1 {test.elo1:+g}"
        lines.append(f"SPRT of {hypotheses}: {state}; LLR {result.llr:.2f}, bounds {bounds}.")
    return lines
