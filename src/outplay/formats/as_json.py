"""Numbers and results as JSON."""

from __future__ import annotations

import dataclasses
import math
from typing import Any

from outplay.core import notation
from outplay.game import Game
from outplay.result import Result


def json_number(value: float) -> float | None:
    if not math.isfinite(value):
        return None
    return int(value) if value == int(value) and abs(value) < 2**53 else value


def json_ready(value: Any) -> Any:
    """Nested dicts and tuples, with every float as `json_number` gives it."""
    if isinstance(value, dict):
        return {name: json_ready(item) for name, item in value.items()}
    if isinstance(value, tuple):
        return list(map(json_ready, value))
    return json_number(value) if isinstance(value, float) else value


def result_json(game: Game, result: Result) -> dict[str, Any]:
    line = notation.spelt(game, result.line)
    record = {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}
    record.update(move=line[0] if line else None, line=line, value=json_number(result.value))
    record.update(
        values=[json_number(value) for value in result.values],
        bounds=result.bounds and list(map(json_number, result.bounds)),
    )
    record.update(
        root_moves=[
            {
                "move": game.format_move(seen.move),
                "visits": seen.visits,
                "value": None if seen.value is None else json_number(seen.value),
                "outcome": seen.outcome,
            }
            for seen in result.root_moves
        ]
    )
    record.update(
        policy=[{"move": game.format_move(move), "probability": odds} for move, odds in result.policy]
    )
    return record
