"""Results and positions, for people."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from outplay.core import notation
from outplay.core.copying import ATOMS, attributes, duplicate
from outplay.formats.numbers import number
from outplay.formats.players import player_name
from outplay.game import Game
from outplay.result import Result
from outplay.rules.deals import Dealer

if TYPE_CHECKING:
    from outplay.checking import Report
    from outplay.checking.exploration import Fault

MOVES_SHOWN = 60
MOVES_TRIED_SHOWN = 5
LEAST_SHOWN = 0.0005
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")


def harmless(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return _CONTROLS.sub(lambda control: repr(control[0])[1:-1], _COLOUR_CODES.sub("", text))


def plies_text(plies: int) -> str:
    return f"{plies} {'ply' if plies == 1 else 'plies'}"


def value_text(game: Game, result: Result) -> str:
    """A tree's values are shown the way up that its leaves were written."""
    shown = max(game.hint_viewpoint(), 0) if game.players == 2 and game.zero_sum else result.player
    outcome = (
        result.outcome
        if shown == result.player
        else {"win": "loss", "loss": "win"}.get(result.outcome or "", result.outcome)
    )
    is_bound = result.algorithm in ("minimax", "negamax", "alphabeta") and result.plies != len(result.line)
    ending = f" {'within' if is_bound else 'in'} {plies_text(result.plies)}" if result.plies else ""
    traits = [
        "exact" if result.exact else "not exact" if outcome else "estimate",
        *([f"{outcome}{ending}"] if outcome else []),
    ]
    return f"{number(result.values[shown])} for {player_name(game, shown)} ({', '.join(traits)})"


def score_text(score: float, low: float, high: float, games: int, seconds: float) -> str:
    return f"{score:.0%} (95%: {low:.0%} to {high:.0%}) in {games:,} games at {seconds:g} s a move"


def result_rows(game: Game, result: Result) -> list[tuple[str, str]]:
    line = notation.spelt(game, result.line)
    absent = "none: chance is next" if notation.legal_moves(duplicate(game)) else "none: the game is over"
    rows = [("move", line[0] if line else absent), ("value", value_text(game, result))]
    if game.players > 2 or not game.zero_sum:
        rows.append(("values", " ".join(map(number, result.values))))
    rows += [("line", " ".join(line))] * bool(line)
    if len(mixed := [(move, odds) for move, odds in result.policy if odds >= LEAST_SHOWN]) > 1:
        rows.append(("policy", ", ".join(f"{game.format_move(move)}: {odds:.1%}" for move, odds in mixed)))
    if result.exploitability is not None:
        rows.append(("gap", f"{result.exploitability:.2g} (exploitability)"))
    if result.root_moves and not any(seen.visits for seen in result.root_moves):
        values = ((game.format_move(seen.move), seen.value) for seen in result.root_moves)
        rows.append(
            (
                "moves",
                ", ".join(f"{name}: {'?' if value is None else number(value)}" for name, value in values),
            )
        )
    elif tried := sorted(result.root_moves, key=lambda seen: -seen.visits)[:MOVES_TRIED_SHOWN]:
        rows.append(
            ("visits", ", ".join(f"{game.format_move(seen.move)}: {seen.visits:,}" for seen in tried))
        )
    if result.bounds is not None:
        rows.append(("bounds", " to ".join(map(number, result.bounds))))
    if result.note is not None:
        rows.append(("note", result.note))
    effort = f"{result.algorithm}, depth {result.depth}, {result.nodes:,} nodes in {result.seconds:.3f} s"
    if result.algorithm == "book":
        return [*rows, ("search", "none: the move is from the book")]
    if result.algorithm == "tablebase":
        return [*rows, ("search", "none: the position is in the table")]
    return [*rows, ("search", effort + ("" if result.compiled else ", as Python"))]


def drawing(game: Game) -> str:
    """The game's own picture, or else its attributes."""
    if type(game).__str__ is not object.__str__:
        return str(game)
    shown = {
        name: value
        for name, value in attributes(game).items()
        if not name.startswith("_") and name != "player"
    }
    return "\n".join(
        f"{name} = {value if type(value) in ATOMS else repr(value)[:400]}" for name, value in shown.items()
    )


def way_to(game: Game, fault: Fault) -> list[str]:
    """The rules are known to be faulty, and may raise."""
    try:
        return notation.spelt(Dealer(game).deal(fault.seed), fault.moves)
    except Exception:
        return [notation.plain_text(move) for move in fault.moves]


def report_lines(game: Game, report: Report) -> list[str]:
    name = type(game).__name__
    lines = [report.reason or f"{name} compiles.", *report.blockers]
    if report.nodes_per_second:
        lines.append(
            f"It is searched at about {float(f'{report.nodes_per_second:.2g}'):,.0f} nodes a second."
        )
    lines += report.advice
    for fault in report.faults:
        words, deal = way_to(game, fault), "" if fault.seed is None else f" (with --seed {fault.seed})"
        shown = " ".join(words[:MOVES_SHOWN]) + (
            f" ... ({len(words):,} moves)" if len(words) > MOVES_SHOWN else ""
        )
        lines += [
            "",
            f"{fault.kind.capitalize()}: {fault.message}.",
            f"  Moves{deal}: {shown or 'none; at the start'}",
        ]
    count = len(report.faults)
    return [
        *lines,
        *[""] * bool(count),
        f"{count or 'No'} fault{'s' * (count != 1)} in {report.positions:,} positions.",
    ]
