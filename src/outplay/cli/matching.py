"""`outplay match`: the live table, the games as they finish, and the result."""

from __future__ import annotations

import dataclasses
import math
from collections import Counter

import typer

from outplay.arena.matches import NOTHING_NEW, Contest
from outplay.arena.standings import GameRecord, MatchResult, Standing
from outplay.cli import live, terminal
from outplay.cli.answering import INTERRUPTED
from outplay.cluster import Cluster
from outplay.formats import as_json, numbers

LONGEST_NAME, MOST_WARNINGS = 36, 5


def run(
    contest: Contest, cluster: Cluster, out: str | None, export: str | None, force: bool, json: bool
) -> None:
    interrupted, told = False, Counter[str]()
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
                    _report(record, json, told)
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


def _report(record: GameRecord, json: bool, told: Counter[str]) -> None:
    if forfeit := record.get("forfeit"):
        told[name := forfeit["player"]] += 1
        if told[name] <= MOST_WARNINGS:
            last = " (Its later forfeits are only counted.)" * (told[name] == MOST_WARNINGS)
            terminal.note(f"warning: {name} forfeits game {record['number']}: {forfeit['reason']}{last}")
    if json:
        terminal.emit(record)


def _line(contest: Contest) -> str:
    result = contest.tally.result(may_lag=True)
    score = f"+{result.wins} ={result.draws} -{result.losses}"
    rating = f": {score}, Elo {_elo(result.elo)}" * (not contest.tally.by_payoff)
    return f"{result.games:,} of {contest.games:,} games{rating}"


def _elo(value: float) -> str:
    return f"{round(value):+}" if math.isfinite(value) else f"{value:+}"


def _name(standing: Standing) -> str:
    name = standing.name  # commands tend to differ at their ends
    return name if len(name) <= LONGEST_NAME else f"{name[:8]}...{name[11 - LONGEST_NAME :]}"


def _row(standing: Standing, by_payoff: bool) -> list[str]:
    counts = map(str, (standing.games, standing.wins, standing.draws, standing.losses))
    score = f"{standing.score:.1%}" if standing.against else "-"
    figure = ["-", "-"]
    if by_payoff and standing.payoff is not None:
        mean, low, high = numbers.alike(standing.payoff, standing.payoff_low, standing.payoff_high)
        figure = [mean, f"{low} to {high}"]
    elif standing.games and not (by_payoff or standing.fixed):
        figure = [_elo(standing.elo), f"{_elo(standing.elo_low)} to {_elo(standing.elo_high)}"]
    return [_name(standing), *counts, score, *figure]


def _cross_table(ranked: list[Standing]) -> list[str]:
    rows = [["score against", *(str(place) for place in range(1, len(ranked) + 1))]]
    for place, own in enumerate(ranked, 1):
        scores = (f"{own.against[each.name]:.0%}" if each.name in own.against else "-" for each in ranked)
        rows.append([f"{place:>{len(str(len(ranked)))}} {_name(own)}", *scores])
    return ["", *terminal.columns(rows)]


def _remarks(result: MatchResult, by_payoff: bool) -> list[str]:
    lines = [f"{s.name} holds {s.seats} seats in each game." for s in result.standings if s.seats > 1]
    if not by_payoff and any(s.in_average for s in result.standings):
        others = ", ".join(s.name for s in result.standings if not (s.in_average or s.fixed))
        lines.append(f"Elo is on one scale, where the players{others and f' other than {others}'} average 0.")
    if fixed := " and ".join(s.name for s in result.standings if s.fixed):
        lines.append(f"In a fixed seat: {fixed}.")
    if result.repeats:
        rated = result.games - result.repeats - result.unrated
        lines.append(f"Repeats are no evidence, so the ratings rest on {rated:,} distinct games.")
    if result.exhausted:
        lines.append("There is nothing new to play from these openings.")
    return lines


def _table(contest: Contest, may_lag: bool = False) -> list[str]:
    result = contest.tally.result(may_lag)
    ranked, by_payoff = list(result.standings), contest.tally.by_payoff
    if len(ranked) > 2 and not by_payoff:
        ranked.sort(key=lambda s: (s.fixed, -s.elo, -s.score))
    heading = ["player", "games", "wins", "draws", "losses", "score", "payoff" if by_payoff else "Elo"]
    rows = [[*heading, "95% interval"], *(_row(standing, by_payoff) for standing in ranked)]
    lines = terminal.columns(rows)
    lines.append(f"{result.games:,} of {contest.games:,} games, seed {result.seed}.")
    lines += _remarks(result, by_payoff)
    if result.unrated and not may_lag:
        lines.append(f"Not rated, as their opening was not played from every seat: {result.unrated:,}.")
    lines += [f"{s.name} forfeited {s.forfeits:,} of its {s.games:,} games." for s in ranked if s.forfeits]
    if (test := contest.test) is not None:
        state = f"{result.sprt} accepted" if result.sprt else "undecided"
        bounds = " and ".join(f"{bound:.2f}" for bound in test.bounds)
        hypotheses = f"H0 {test.elo0:+g} Elo against H1 {test.elo1:+g}"
        lines.append(f"SPRT of {hypotheses}: {state}; LLR {result.llr:.2f}, bounds {bounds}.")
    return lines + (_cross_table(ranked) if len(ranked) > 2 and not may_lag else [])
