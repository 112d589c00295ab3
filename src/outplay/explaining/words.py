"""The short texts that every form of a trace shares."""

from __future__ import annotations

import math
from dataclasses import dataclass

from outplay.algorithms.common.scores import INFINITE
from outplay.core.conventions import USUAL, Conventions
from outplay.core.notation import counted
from outplay.explaining.scores import split_score
from outplay.explaining.visits import LOWER, MEAN, UPPER, Visit
from outplay.formats.numbers import number
from outplay.game import CHANCE
from outplay.result import Outcome

ALPHA, BETA = "\N{GREEK SMALL LETTER ALPHA}", "\N{GREEK SMALL LETTER BETA}"
LONGEST_LABEL = 24
MOST_VALUES = 6
SIGNS = {LOWER: "≥ ", UPPER: "≤ "}
ENDINGS = {
    "drawn": "drawn by rule",
    "estimate": "estimate",
    "table": "table hit",
    "bounds": "settled by bounds",
    "far_ahead": "far ahead",
    "two_cuts": "two moves cut",
    "probed": "probe",
    "stopped": "stopped",
    "proven": "proven",
}
_SHORTCUTS = ("table", "bounds", "far_ahead")
PURPOSES = {"again": "re-search", "null_move": "null move"}
SKIPS = {
    "cut": "cut",
    "late": "pruned as late",
    "futile": "pruned as futile",
    "horizon": "beyond the depth",
    "far_ahead": "pruned",
    "two_cuts": "pruned",
    "impossible": "impossible",
    "untried": "untried",
    "stopped": "not reached",
    "unopened": "not opened",
}


def clean(text: object) -> str:
    """Users' text on one line, with nothing that a terminal or a parser would act on."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in str(text))


def shortened(text: str, longest: int = LONGEST_LABEL) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def split(score: int) -> tuple[float, Outcome | None]:
    return (math.copysign(math.inf, score), None) if abs(score) >= INFINITE - 1 else split_score(score)[:2]


def figure(value: float) -> str:
    return number(value + 0.0).replace("inf", "∞")


def is_null_window(visit: Visit) -> bool:
    return visit.alpha is not None and visit.beta == visit.alpha + 1


@dataclass(frozen=True)
class Words:
    viewpoint: int
    names: tuple[str, ...]
    has_sides: bool
    """Whether the viewpoint maximises one value, which everyone else minimises."""
    names_outcomes: bool
    """False for a written tree without estimates, where calling 3 a win would only distract."""
    is_sampled: bool
    conventions: Conventions = USUAL
    is_blank: bool = False

    @property
    def is_reversed(self) -> bool:
        return self.conventions.right_to_left and not self.is_blank

    def name(self, player: int | None) -> str:
        if player is None or not CHANCE <= player < len(self.names):
            return ""
        return "chance" if player == CHANCE else shortened(self.names[player])

    def role(self, visit: Visit) -> str:
        if visit.player is None or (not visit.children and visit.is_whole and visit.ending not in _SHORTCUTS):
            return "leaf"
        if visit.player == CHANCE:
            return "chance"
        return "max" if visit.player == self.viewpoint else "min" if self.has_sides else "other"

    def score(self, score: int) -> str:
        value, outcome = split(score)
        return f"{outcome} {figure(value)}" if outcome and self.names_outcomes else figure(value)

    def value(self, visit: Visit) -> str:
        if visit.score is None:
            return ""
        digits = 3 if visit.bound == MEAN else None
        if visit.values and not self.has_sides:
            shown = [figure(round(value, digits) if digits else value) for value in visit.values]
            return f"({', '.join(shown[:MOST_VALUES])}{', …' * (len(shown) > MOST_VALUES)})"
        if digits and visit.ending != "proven":
            return figure(round(split(visit.score)[0], digits))
        return SIGNS.get(visit.bound or "", "") + self.score(visit.score)

    def narrowed(self, visit: Visit, score: int | None) -> tuple[int, int] | None:
        """The node's window once its mover is sure of this score."""
        alpha, beta = visit.alpha, visit.beta
        if alpha is None or beta is None:
            return None
        if score is None or visit.player == CHANCE or is_null_window(visit) or visit.size == 1:
            return alpha, beta
        return (max(alpha, score), beta) if visit.player == self.viewpoint else (alpha, min(beta, score))

    def window(self, visit: Visit, score: int | None) -> str:
        if (ends := self.narrowed(visit, score)) is None:
            return ""
        if is_null_window(visit):
            return f"null window at {self.score(ends[0])}"
        return f"{ALPHA} {self.score(ends[0])}, {BETA} {self.score(ends[1])}"

    def label(self, visit: Visit) -> str:
        """Of the move that leads to it."""
        text = shortened(visit.move or "")
        if visit.count > 1:
            return f"{text} and {visit.count - 1:,} more"
        return text if visit.probability is None else f"{text} (p {visit.probability:.3g})"

    def notes(self, visit: Visit) -> list[str]:
        notes = [PURPOSES.get(purpose, purpose) for purpose in visit.purposes]
        if visit.ending in ENDINGS and not (visit.ending == "estimate" and visit.size > 1):
            notes.append(ENDINGS[visit.ending])
        if self.is_sampled:
            return notes if visit.skipped else [counted(visit.size, "visit"), *notes]
        hidden = visit.size - 1 - sum(child.size for child in visit.children)
        if hidden > 0:
            notes.append(f"{hidden:,} not shown")
        elif not visit.is_whole:
            notes.append("more skipped")
        return notes

    def skip(self, visit: Visit) -> str:
        return SKIPS.get(visit.skipped or "", "not needed")
