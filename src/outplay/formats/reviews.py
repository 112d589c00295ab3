"""A review's verdicts as PGN and PDN hold them: values in comments, and better lines as variations."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Sequence
from typing import Any

from outplay.formats import portable
from outplay.formats.protocol import Record, Verdict
from outplay.game import Game

VARIATION_PLIES = 8
_GLYPHS = {None: 0, "inaccuracy": 6, "mistake": 2, "blunder": 4}
_EARLIER_REVIEW = re.compile(
    r"\[%eval [^\]]*\]|^([-+]\d+\.\d\d|Drawn\.|(Black|White) wins\.)(?= |$)"
    r"|\b(Inaccuracy|Mistake|Blunder)(: it [a-z ]+)?\. \S+ was best\."
)


def annotated(
    start: Game,
    record: Record,
    moves: Sequence[Any],
    verdicts: Sequence[Verdict],
    value: Callable[[Verdict], str],
    spell: Callable[[Game, Sequence[Any]], list[str]],
) -> list[portable.Annotated]:
    def one(word: str, verdict: Verdict | None, written: str | None) -> portable.Annotated:
        written = " ".join((written or "").split())
        if verdict is None:
            return portable.Annotated(word, comment=written)
        kept = _EARLIER_REVIEW.sub("", written).strip()
        if verdict.judgement is None:
            return portable.Annotated(word, comment=f"{value(verdict)} {kept}".strip())
        better = spell(verdict.position, verdict.best[:VARIATION_PLIES])
        reason = f": it {verdict.reason}" if verdict.reason else ""
        comment = f"{value(verdict)} {verdict.judgement.capitalize()}{reason}. {better[0]} was best. {kept}"
        return portable.Annotated(word, _GLYPHS[verdict.judgement], comment.strip(), better)

    return list(
        itertools.starmap(one, itertools.zip_longest(spell(start, moves), verdicts, record.comments[1:]))
    )


def introduction(record: Record) -> str:
    return "".join(record.comments[:1]).strip()


def is_average(verdict: Verdict) -> bool:
    """Whether the value is a mean of results, as from `mcts`, and so is not in pieces."""
    return verdict.is_payoff and verdict.outcome is None
