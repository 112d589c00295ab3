"""Plots as SVG, with a row for each setting."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from outplay.explaining.svg import label, tag, text_width
from outplay.explaining.words import shortened

COLOURS = ("#2f66d0", "#d9730d", "#16875d", "#9a4fc9", "#d1383d", "#0e8f9e", "#8a6d1d", "#c2459a")
NEUTRAL, INK = "#8a93a3", "currentColor"
WIDTH, FONT, LINE, GAP, BARS = 440, 12, 13, 12, 44
MOST_BARS = 60


class Point(NamedTuple):
    series: str
    value: float
    low: float
    high: float
    mark: float | None = None
    """Another value to show in its line, such as the exact one."""


class _Frame:
    def __init__(
        self, rows: Sequence[str], low: float, high: float, unit: str = "", least_step: float = 0
    ) -> None:
        span = max(high - low, least_step) or 1
        power = 10 ** math.floor(math.log10(span / 5))
        step = max(next(each * power for each in (1, 2, 5, 10) if span / (each * power) <= 7), least_step)
        first = math.floor(low / step)
        self._ticks = [step * count for count in range(first, max(math.ceil(high / step), first + 1) + 1)]
        self._left, self._unit = 22 + max(text_width(shortened(row, 40), FONT) for row in rows), unit
        self.top, self.parts = 4.0, list[str]()

    def x(self, value: float) -> float:
        share = (value - self._ticks[0]) / (self._ticks[-1] - self._ticks[0])
        return self._left + WIDTH * min(max(share, 0.0), 1.0)

    def add_row(self, name: str, height: float) -> float:
        """Gives its top."""
        top, self.top = self.top + GAP / 2, self.top + height + GAP
        middle = top + height / 2 + 4
        self.parts += [
            label(shortened(name, 40), "", self._left - 12, middle, INK, FONT, text_anchor="end"),
            self.line(self._left, self.top, self._left + WIDTH, self.top, NEUTRAL, stroke_opacity="0.25"),
        ]
        return top

    def line(self, x1: float, y1: float, x2: float, y2: float, colour: str, **more: object) -> str:
        return tag("line", "", x1=x1, y1=y1, x2=x2, y2=y2, stroke=colour, **more)

    def svg(self, title: str, reference: float | None = None) -> str:
        grid = []
        for tick in self._ticks:
            grid.append(self.line(self.x(tick), 4.0, self.x(tick), self.top, NEUTRAL, stroke_opacity="0.25"))
            grid.append(
                label(
                    f"{tick + 0.0:g}{self._unit}",
                    "",
                    self.x(tick),
                    self.top + 16,
                    INK,
                    FONT,
                    text_anchor="middle",
                )
            )
        if reference is not None:
            grid.append(
                self.line(self.x(reference), 4.0, self.x(reference), self.top, INK, stroke_dasharray="3 3")
            )
        width, height = round(self._left + WIDTH + 26), round(self.top + 24)
        size = {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
        return tag("svg", "\n".join([*grid, *self.parts]), role="img", aria_label=title, **size)


def colours(rows: Mapping[str, Sequence[Point]]) -> dict[str, str]:
    names = dict.fromkeys(point.series for points in rows.values() for point in points)
    return {name: NEUTRAL if name == "draws" else COLOURS[at % len(COLOURS)] for at, name in enumerate(names)}


def intervals(title: str, rows: Mapping[str, Sequence[Point]], unit: str, reference: float | None) -> str:
    """A dot for each estimate, on a bar for its interval."""
    values = [value for points in rows.values() for point in points for value in point[1:]]
    known = [
        each
        for each in (*values, reference, *[0, 100] * (unit == "%"))
        if each is not None and math.isfinite(each)
    ]
    frame, colour_of = _Frame(list(rows), min(known, default=0), max(known, default=1), unit), colours(rows)
    for name, points in rows.items():
        top = frame.add_row(name, LINE * len(points))
        for place, (series, value, low, high, mark) in enumerate(points):
            y, colour = top + LINE * (place + 0.5), colour_of[series]
            if math.isfinite(value):
                bar = frame.line(
                    frame.x(low), y, frame.x(high), y, colour, stroke_width=2.5, stroke_linecap="round"
                )
                frame.parts += [bar, tag("circle", cx=frame.x(value), cy=y, r=4, fill=colour)]
            if mark is not None:
                diamond = f"M{frame.x(mark):.1f} {y - 6:.1f}l6 6l-6 6l-6 -6z"
                frame.parts.append(tag("path", d=diamond, fill="none", stroke=colour, stroke_width=1.5))
    return frame.svg(title, reference)


def histograms(title: str, rows: Mapping[str, Mapping[int, int]]) -> str:
    low, high = min(map(min, rows.values())), max(map(max, rows.values()))
    frame, width = _Frame(list(rows), low - 0.5, high + 0.5, least_step=1), -(-(high - low + 1) // MOST_BARS)
    for name, counts in rows.items():
        bars: dict[int, int] = {}
        for length, count in counts.items():
            first = length - (length - low) % width
            bars[first] = bars.get(first, 0) + count
        tallest = BARS * (2 if len(rows) == 1 else 1)
        bottom = frame.add_row(name, tallest) + tallest + GAP / 2
        for first, count in bars.items():
            left, height = frame.x(first - 0.45), max(tallest * count / max(bars.values()), 1.0)
            size = {"width": frame.x(first + width - 0.55) - left, "height": height}
            frame.parts.append(tag("rect", "", x=left, y=bottom - height, fill=COLOURS[0], **size))
    return frame.svg(title)
