"""Marks answers against those that a file gives, and keeps the total."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

from outplay.formats import numbers
from outplay.formats.protocol import Record
from outplay.game import Game
from outplay.presenting import wording


@dataclass(frozen=True)
class Mark:
    correct: bool | None
    """None if the file gives only a value, and the search did not prove one."""
    expected: dict[str, Any]

    def __str__(self) -> str:
        if self.correct:
            return "right"
        said = "; ".join(_claim(name, value) for name, value in self.expected.items())
        return f"{'not proved' if self.correct is None else 'wrong'}: the file says {said}"


def _claim(name: str, value: Any) -> str:
    if name in ("best", "avoid"):
        return " or ".join(value) if name == "best" else f"not {' or '.join(value)}"
    if name == "plies":
        return f"{'win' if value > 0 else 'loss'} in {wording.plies_text(abs(value))}"
    return numbers.number(value) if name == "value" else str(value)


def mark(record: Record, answer: dict[str, Any], exact_value: float | None) -> Mark | None:
    """`answer` is a command's JSON. None if the record says nothing about what was asked."""
    if "count" in answer and (count := record.counts.get(answer["depth"])) is not None:
        return Mark(answer["count"] == count, {"count": count})
    if "move" not in answer or not isinstance(record.game, Game):
        return None
    expected: dict[str, Any] = {}
    passed = []
    for name, moves in (("best", record.best), ("avoid", record.avoid)):
        if moves:
            expected[name] = [record.game.format_move(move) for move in moves]
            passed.append((answer["move"] in expected[name]) == (name == "best"))
    if record.plies is not None:
        expected["plies"] = record.plies
        # Suites give the quickest win known, so a quicker one is right too.
        outcome = "win" if record.plies > 0 else "loss"
        if answer["outcome"] != outcome or answer["plies"] is not None:
            passed.append(answer["outcome"] == outcome and answer["plies"] <= abs(record.plies))
    if record.expected is not None:
        expected["value"] = record.expected
        if exact_value is not None:
            passed.append(math.isclose(exact_value, record.expected, rel_tol=1e-6, abs_tol=1e-6))
    return Mark(all(passed) if passed else None, expected) if expected else None


def total(marks: Counter[bool | None]) -> str:
    unproved = f" {marks[None]} not proved." if marks[None] else ""
    return f"{marks[True]} of {marks.total()} match the file's answers.{unproved}"
