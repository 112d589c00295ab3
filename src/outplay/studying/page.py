"""A study as one page, which needs nothing beside it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from html import escape

from outplay.explaining.words import clean
from outplay.studying import plots, tables
from outplay.studying.findings import Findings
from outplay.studying.plots import Point

_STYLE = """
.study { max-width: 1240px; margin: 0 auto; font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
.study h2 { margin: 28px 0 2px; padding-top: 14px; border-top: 1px solid #8a93a355; font-size: 18px; }
.study p { margin: 4px 0; }
.study figure { display: inline-block; max-width: 100%; margin: 12px 24px 8px 0; vertical-align: top; }
.study figcaption span { margin-left: 12px; font-size: 13px; white-space: nowrap; }
.study svg { display: block; max-width: 100%; height: auto; }
.study .scroll { overflow-x: auto; }
.study table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
.study th, .study td { padding: 2px 24px 2px 0; text-align: left; white-space: nowrap; }
"""
_ABOUT = {
    tables.SEATS: "A win is a payoff above every other seat's. A diamond marks the value under perfect play.",
    tables.LENGTHS: "Plies count every move, chance's too. Choices are the legal moves at a player's turn.",
    tables.SKILL: "One seat thinks longer. The further above 50% it scores, the more skill matters.",
    tables.WITHOUT: "One seat is denied the move. If the interval holds 0, no worth has been shown.",
}


def _figure(title: str, svg: str, key: dict[str, str] | None = None) -> str:
    names = (
        f'<span><b style="color: {colour}">&#9679;</b> {escape(name)}</span> '
        for name, colour in (key or {}).items()
        if name
    )
    return f"<figure><figcaption><b>{title}</b> {''.join(names)}</figcaption>{svg}</figure>"


def _plot(
    study: Sequence[Findings],
    title: str,
    points: Callable[[Findings], Iterable[Point]],
    unit: str = "",
    reference: float | None = None,
) -> str:
    rows = {tables.label(found): list(points(found)) for found in study}
    if unit == "%":
        rows = {
            name: [Point(p.series, 100 * p.value, 100 * p.low, 100 * p.high) for p in own]
            for name, own in rows.items()
        }
    if not any(rows.values()):
        return ""
    return _figure(title, plots.intervals(title, rows, unit, reference), plots.colours(rows))


def _wins(found: Findings) -> list[Point]:
    seats = (Point(clean(seat.name), seat.wins, seat.low, seat.high) for seat in found.seats)
    return [*seats, Point("draws", found.draws, found.draws_low, found.draws_high)]


def _payoffs(found: Findings) -> Iterable[Point]:
    for place, seat in enumerate(found.seats):
        yield Point(
            clean(seat.name),
            seat.payoff,
            seat.payoff_low,
            seat.payoff_high,
            found.exact[place] if found.exact else None,
        )


def _choices(found: Findings) -> list[Point]:
    return [Point("", found.choices, found.choices_low, found.choices_high)]


def _scores(found: Findings) -> list[Point]:
    return [
        Point(tables.rung_name(r), r.score, r.low or 0, r.high or 0)
        for r in found.skill
        if r.score is not None
    ]


def _lone_payoffs(found: Findings) -> list[Point]:
    return [
        Point(tables.rung_name(r), r.payoff, r.payoff_low, r.payoff_high)
        for r in found.skill
        if r.score is None
    ]


def _worths(found: Findings) -> list[Point]:
    return [Point(tables.denial_name(found, d), d.worth, d.worth_low, d.worth_high) for d in found.without]


def _figures(study: Sequence[Findings]) -> dict[str, str]:
    lengths = plots.histograms("Plies", {tables.label(found): found.lengths for found in study})
    return {
        tables.SEATS: _plot(study, "Wins", _wins, "%") + _plot(study, "Mean payoff", _payoffs),
        tables.LENGTHS: _figure("Games of each length, in plies", lengths)
        + _plot(study, "Choices a turn", _choices, reference=0),
        tables.SKILL: _plot(study, "Score, by simulations", _scores, "%", 50)
        + _plot(study, "Mean payoff, by simulations", _lone_payoffs),
        tables.WITHOUT: _plot(study, "Payoff lost", _worths, reference=0),
    }


def _table(rows: list[list[str]]) -> str:
    lines = (
        "<tr>" + "".join(f"<{cell}>{escape(text)}</{cell}>" for text in row) + "</tr>"
        for row, cell in zip(rows, ["th", *["td"] * len(rows)], strict=False)
    )
    return f'<div class="scroll"><table>{"".join(lines)}</table></div>'


def body(study: Sequence[Findings]) -> str:
    figures = _figures(study)
    parts = [f"<p>{escape(line)}</p>" for line in (tables.headline(study), *tables.remarks(study))]
    parts += [
        f"<h2>{title}</h2>\n<p>{_ABOUT[title]}</p>\n{figures[title]}\n{_table(rows)}"
        for title, rows in tables.tables(study)
    ]
    return "\n".join([f"<style>{_STYLE}</style>", '<div class="study">', *parts, "</div>"])


def page(study: Sequence[Findings]) -> str:
    title = escape(clean(f"A study of {study[0].game}"))
    return f"""<!doctype html>
<html lang="en" style="color-scheme: light dark">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
</head>
<body style="margin: 16px">
<div class="study"><h1>{title}</h1></div>
{body(study)}
</body>
</html>
"""
