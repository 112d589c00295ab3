"""A study's findings as tables of text, for the terminal and the page alike."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from outplay.core.notation import counted
from outplay.explaining.text import table as lined_up
from outplay.explaining.words import clean
from outplay.formats import numbers
from outplay.studying.findings import Denial, Findings, Rung

SPREAD = {"shortest": 0.0, "5%": 0.05, "median": 0.5, "95%": 0.95, "longest": 1.0}


class Table(NamedTuple):
    title: str
    rows: list[list[str]]
    """A header first."""


def label(found: Findings) -> str:
    return clean(", ".join(f"{name}={value}" for name, value in found.setting.items()))


def _share(share: float, low: float, high: float) -> str:
    return f"{share:.1%} ({100 * low:.1f} to {100 * high:.1f})"


def _amount(estimate: float, low: float, high: float) -> str:
    return "-" if math.isnan(estimate) else "{} ({} to {})".format(*numbers.alike(estimate, low, high))


def length_at(found: Findings, share: float) -> int:
    """That share of the games were no longer."""
    totals = itertools.accumulate(found.lengths.values())
    return next(
        plies for plies, total in zip(found.lengths, totals, strict=True) if total >= share * found.games
    )


def rung_name(rung: Rung) -> str:
    return f"{rung.nodes:,}" + f" against {f'{rung.against:,}' if rung.against else 'random'}" * (
        rung.score is not None
    )


def denial_name(found: Findings, denial: Denial) -> str:
    return "any one seat" if denial.seat is None else clean(found.seats[denial.seat].name)


def _seats(found: Findings) -> Iterator[dict[str, str]]:
    for place, seat in enumerate(found.seats):
        yield {
            "seat": clean(seat.name),
            "wins": _share(seat.wins, seat.low, seat.high),
            "shared first": f"{seat.shared:.1%}" * any(each.shared for each in found.seats),
            "mean payoff": _amount(seat.payoff, seat.payoff_low, seat.payoff_high),
            "exact value": "" if found.exact is None else numbers.number(round(found.exact[place], 4) + 0.0),
        }
    yield {"seat": "draws", "wins": _share(found.draws, found.draws_low, found.draws_high)}


def _lengths(found: Findings) -> Iterator[dict[str, str]]:
    yield {
        "mean plies": _amount(found.plies, found.plies_low, found.plies_high),
        **{name: f"{length_at(found, share):,}" for name, share in SPREAD.items()},
        "choices a turn": _amount(found.choices, found.choices_low, found.choices_high),
    }


def _skill(found: Findings) -> Iterator[dict[str, str]]:
    for rung in found.skill:
        yield {
            "simulations": rung_name(rung),
            "games": f"{rung.games:,}",
            "score": "" if rung.score is None else _share(rung.score, rung.low or 0, rung.high or 0),
            "mean payoff": _amount(rung.payoff, rung.payoff_low, rung.payoff_high),
        }


def _without(found: Findings) -> Iterator[dict[str, str]]:
    for denial in found.without:
        yield {
            "denied to": denial_name(found, denial),
            "its wins": _share(denial.wins, denial.low, denial.high),
            "payoff lost": _amount(denial.worth, denial.worth_low, denial.worth_high),
        }


SEATS, LENGTHS, SKILL, WITHOUT = "Seats", "Length and choices", "Skill", "Without the move"
_TOPICS: dict[str, Callable[[Findings], Iterator[dict[str, str]]]] = {
    SEATS: _seats,
    LENGTHS: _lengths,
    SKILL: _skill,
    WITHOUT: _without,
}


def tables(study: Sequence[Findings]) -> Iterator[Table]:
    """Empty columns and tables are left out."""
    for title, rows_of in _TOPICS.items():
        rows = [
            {"setting": label(found) * (place == 0), **row}
            for found in study
            for place, row in enumerate(rows_of(found))
        ]
        if header := [name for name in (rows[0] if rows else ()) if any(row.get(name) for row in rows)]:
            yield Table(title, [header, *([row.get(name, "") for name in header] for row in rows)])


def headline(study: Sequence[Findings]) -> str:
    first, each = study[0], " for each setting" * (len(study) > 1)
    games = f"{counted(first.games, 'game')}{each}, with {clean(first.player)} in every seat"
    return f"{clean(first.game)}: {games}, seed {first.seed}. In brackets are 95% intervals."


def remarks(study: Sequence[Findings]) -> Iterator[str]:
    for found in study:
        where = f"With {label(found)}: " * bool(found.setting)
        if found.games != study[0].games:
            yield f"{where}only {counted(found.games, 'game')} so far."
        if found.distinct == 1 and found.games > 1:
            yield f"{where}All the games were the same one. For variety, give --opening-plies."
        if found.cut_off:
            yield f"{where}{counted(found.cut_off, 'game')} reached --max-plies, and counted as drawn."


def text(study: Sequence[Findings]) -> str:
    parts = [
        [headline(study)],
        *([title, *lined_up(rows)] for title, rows in tables(study)),
        [*remarks(study)],
    ]
    return "\n\n".join("\n".join(part) for part in parts if part)
