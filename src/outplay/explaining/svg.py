"""A trace as a picture. Its colours are attributes, which the viewer's style sheet overrides by class."""

from __future__ import annotations

import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from outplay.explaining import layout
from outplay.explaining.account import Account
from outplay.explaining.layout import Box
from outplay.explaining.steps import Step
from outplay.explaining.visits import Visit, walk
from outplay.explaining.words import Words

INK, MUTED, FAINT, CUT, PRINCIPAL, PAPER = "#1c2430", "#556072", "#98a1b0", "#d1383d", "#16875d", "#ffffff"
COLOURS = {
    "max": ("#e4edff", "#2f66d0"),
    "min": ("#fdeedd", "#c96a10"),
    "other": ("#fdeedd", "#c96a10"),
    "chance": ("#f0e8fd", "#7b4fc9"),
    "leaf": ("#f6f7f9", "#6b7688"),
}
"""For each role, a fill and an outline."""
MARKERS = {
    "max": "m0 -5.5l6 10h-12z",
    "min": "m0 5.5l6 -10h-12z",
    "other": "m0 -6l6 6l-6 6l-6 -6z",
    "chance": "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0 -10 0z",
}
MARGIN, LARGE, SMALL, LINE = 18, 15, 11, 14
NARROWEST, BETWEEN_PANELS = 460, 48
BLANK = 60
"""Room to write an answer in."""


def picture(account: Account) -> str:
    return Drawing(account.words, account.root).svg([account.headline, *account.notes()])


def text_width(text: str, size: float) -> float:
    """Generous for any common sans-serif face."""
    wide = sum(unicodedata.east_asian_width(c) in "WF" or c in "MWmw@∞" for c in text)
    narrow = sum(c in " ,.:;()-iltfr" for c in text)
    return size * (0.64 * len(text) + 0.4 * wide - 0.25 * narrow)


def tag(name: str, content: str = "", **attributes: object) -> str:
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{f"{value:.1f}" if isinstance(value, float) else value}"'
        for key, value in attributes.items()
    )
    return f"<{name}{written}>{content}</{name}>"


def label(text: str, kind: str, x: float, y: float, fill: str, size: int = SMALL, **more: object) -> str:
    return tag("text", escape(text), class_=kind, x=x, y=y, fill=fill, font_size=size, **more)


class Drawing:
    def __init__(self, words: Words, root: Visit, steps: Sequence[Step] = ()) -> None:
        """Each box has room for whatever the steps will write in it."""
        self._words, self._root, self._visits = words, root, list(walk(root))
        self._sideways = layout.lies_sideways(root)
        later: dict[int, list[tuple[str, str]]] = {}
        for change in (change for step in steps for change in step.changes):
            later.setdefault(change.node, []).append((change.value, change.window))
        self._boxes = {
            visit: self._measure(visit, later.get(place, ()))
            for place, (visit, _, _) in enumerate(self._visits)
        }
        self.size = layout.place(root, self._boxes, self._sideways, words.is_reversed)

    def _texts(self, visit: Visit) -> tuple[str, str, str]:
        """Its value, its window and its notes."""
        words = self._words
        is_inner = words.role(visit) != "leaf"
        notes = words.notes(visit)
        if visit.skipped and not is_inner and visit.score is None:
            notes.insert(0, words.skip(visit))
        elif is_inner and not words.has_sides:
            notes.insert(0, words.name(visit.player))
        return words.value(visit), words.window(visit, visit.score) * is_inner, ", ".join(notes)

    def _measure(self, visit: Visit, later: Iterable[tuple[str, str]]) -> Box:
        value, window, notes = self._texts(visit)
        marker = 24 * (self._words.role(visit) in MARKERS)
        widths = [
            max(text_width(own, LARGE) + marker, text_width(ends, SMALL))
            for own, ends in [(value, window), *later]
        ]
        height = (30 if value or marker or not notes else 8) + LINE * (bool(window) + bool(notes))
        width = (
            max(*widths, text_width(notes, SMALL), BLANK if self._words.is_blank and visit.children else 20)
            + 16
        )
        return Box(width, float(height), text_width(self._words.label(visit), SMALL))

    def svg(self, caption: Sequence[str] = ()) -> str:
        return side_by_side(caption, [("", self)])

    def tree(self, left: float, top: float) -> str:
        numbered = list(enumerate(self._visits))
        parts = [self._edge(place, visit, parent) for place, (visit, parent, _) in numbered if parent]
        parts += [self._node(place, visit) for place, (visit, _, _) in numbered]
        return tag("g", "\n".join(parts), transform=f"translate({left:.1f} {top})", text_anchor="middle")

    def _edge(self, place: int, visit: Visit, parent: Visit) -> str:
        above, box = self._boxes[parent], self._boxes[visit]
        if self._sideways:
            x0, y0, x1, y1 = above.x + above.width / 2, above.y, box.x - box.width / 2, box.y
            turn = max(x0 + 30, x1 - box.label_width - 14)
            bend = (x0 + turn) / 2
            path = f"M{x0:.1f} {y0:.1f}C{bend:.1f} {y0:.1f} {bend:.1f} {y1:.1f} {turn:.1f} {y1:.1f}H{x1:.1f}"
            label_at, cut_at, cut = (
                (x1 - box.label_width / 2 - 8, y1 - 5),
                (turn, y1),
                "m-4 -6l3 12m2 -12l3 12",
            )
        else:
            x0, y0, x1, y1 = above.x, above.y + above.height / 2, box.x, box.y - box.height / 2
            path = f"M{x0:.1f} {y0:.1f}L{x1:.1f} {y1:.1f}"
            label_at = x0 + 0.66 * (x1 - x0), y0 + 0.66 * (y1 - y0) + 4
            cut_at, cut = (x0 + 0.38 * (x1 - x0), y0 + 0.38 * (y1 - y0)), "m-5 -5l10 10m0 -10l-10 10"
        colour, thickness = (PRINCIPAL, 3) if visit.is_principal else (FAINT, 1.5)
        dashes = {"stroke_dasharray": "4 4"} if visit.skipped else {}
        parts = [
            tag(
                "path",
                "",
                class_="line",
                d=path,
                fill="none",
                stroke=colour,
                stroke_width=thickness,
                **dashes,
            )
        ]
        if visit.skipped in ("cut", "late", "futile", "far_ahead", "two_cuts") and not parent.skipped:
            mark = f"M{cut_at[0]:.1f} {cut_at[1]:.1f}{cut}"
            parts.append(
                tag("path", class_="cut", d=mark, stroke=CUT, stroke_width=2.2, stroke_linecap="round")
            )
        halo: dict[str, Any] = {
            "stroke": PAPER,
            "stroke_width": 5,
            "stroke_linejoin": "round",
            "paint_order": "stroke",
        }
        parts.append(label(self._words.label(visit), "move", label_at[0], label_at[1], MUTED, SMALL, **halo))
        return tag("g", "".join(parts), class_="edge" + " principal" * visit.is_principal, data_node=place)

    def _node(self, place: int, visit: Visit) -> str:
        box, role = self._boxes[visit], self._words.role(visit)
        value, window, notes = self._texts(visit)
        fill, outline = (PAPER, FAINT) if visit.skipped else COLOURS[role]
        left, top = box.x - box.width / 2, box.y - box.height / 2
        dashes = {"stroke_dasharray": "4 3"} if visit.skipped else {}
        frame = {"x": left, "y": top, "width": box.width, "height": box.height, "rx": 7}
        parts = [
            tag("rect", "", class_="box", **frame, fill=fill, stroke=outline, stroke_width=1.4, **dashes)
        ]
        if role in MARKERS:
            parts.append(
                tag(
                    "path", class_="marker", d=f"M{left + 14:.1f} {top + 15:.1f}{MARKERS[role]}", fill=outline
                )
            )
        centre, ink = box.x + 8 * (role in MARKERS), FAINT if visit.skipped else INK
        parts.append(label(value, "value", centre, top + 20.5, ink, LARGE, font_weight=600))
        bottom = top + box.height - 7.5
        if window:
            parts.append(label(window, "window", box.x, bottom - LINE * bool(notes), MUTED))
        if notes:
            parts.append(label(notes, "notes", box.x, bottom, MUTED, font_style="italic"))
        if visit.order:
            parts.append(self._order(visit.order, left + box.width, top))
        return tag("g", "".join(parts), class_=f"node {role}", data_node=place)

    def _order(self, order: int, right: float, top: float) -> str:
        width = max(text_width(str(order), 9) + 6, 14.0)
        tab = tag("rect", x=right + 5 - width, y=top - 8, width=width, height=14, rx=7, fill=MUTED)
        return tag(
            "g", tab + label(str(order), "", right + 5 - width / 2, top + 2.2, PAPER, 9), class_="order"
        )


def side_by_side(caption: Sequence[str], panels: Sequence[tuple[str, Drawing]]) -> str:
    """Trees, each under its title."""
    widths = [max(drawing.size[0], text_width(title, 12)) for title, drawing in panels]
    width = sum(widths) + BETWEEN_PANELS * (len(panels) - 1)
    full = max(width, NARROWEST * bool(caption)) + 2 * MARGIN
    lines = [line for part in caption for line in textwrap.wrap(part, int((full - 2 * MARGIN) / 6.6))]
    top = MARGIN + 4 + (18 * len(lines) + 8) * bool(lines) + 32 * (len(panels) > 1)
    parts = [tag("rect", class_="paper", width="100%", height="100%", rx=10, fill=PAPER)]
    parts += [
        label(line, "caption", MARGIN, MARGIN + 10.0 + 18 * row, MUTED, 12) for row, line in enumerate(lines)
    ]
    left = (full - width) / 2
    for own, (title, drawing) in zip(widths, panels, strict=True):
        if title:
            parts.append(
                label(title, "", left + own / 2, top - 18.0, INK, 12, text_anchor="middle", font_weight=600)
            )
        parts.append(drawing.tree(left + (own - drawing.size[0]) / 2, top))
        left += own + BETWEEN_PANELS
    wide, tall = round(full), round(top + max(drawing.size[1] for _, drawing in panels) + MARGIN)
    return tag(
        "svg",
        "\n".join(parts),
        xmlns="http://www.w3.org/2000/svg",
        width=wide,
        height=tall,
        viewBox=f"0 0 {wide} {tall}",
        font_family="system-ui, 'Segoe UI', Helvetica, Arial, sans-serif",
    )
