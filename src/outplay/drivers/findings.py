"""What a driver has learnt, and whether the end of its own line bears it out."""

from __future__ import annotations

import math
import struct
from dataclasses import dataclass, field
from typing import Any

from outplay import contract, notation
from outplay.algorithms.scores import DECIDED, PLY_BITS, WIN
from outplay.compiler.problems import Fault, Faulted
from outplay.errors import GameError
from outplay.game import Game
from outplay.result import Outcome, Result
from outplay.rules.workspace import Steps

_TRUSTED_HINTS = ("hint_key", "hint_bounds", "hint_candidates")


@dataclass
class Finding:
    """A result before it is put in the game's own terms."""

    steps: Steps
    value: float
    depth: int = 0
    exact: bool = False
    outcome: Outcome | None = None
    plies: int | None = None
    values: tuple[float, ...] = field(default=())
    moves: list[Any] | None = None
    """The steps as the game's own moves, if they and `values` are known without a replay."""


def split_score(score: int) -> tuple[float, Outcome | None, int]:
    """A score's value, whether it is a win or a loss, and after how many plies."""
    side = (score > DECIDED) - (score < -DECIDED)
    rest = score - side * WIN
    rank = (rest + (1 << PLY_BITS - 1)) >> PLY_BITS
    value = math.copysign(struct.unpack("=d", abs(rank).to_bytes(8, "little"))[0], rank or 1)
    return value, "win" if side > 0 else "loss" if side else None, abs((rank << PLY_BITS) - rest)


def estimate_score(value: float) -> int:
    rank = int.from_bytes(struct.pack("=d", abs(value)), "little")
    return (rank if value > 0 else -rank) << PLY_BITS


def outcome_of(own: float, other: float) -> Outcome:
    return "win" if own > other else "loss" if own < other else "draw"


def forced_length(steps: Steps, outcome: Outcome | None, longest: int | None = None) -> int | None:
    """For a line on which the loser need not have delayed. `longest` is the proof's longest, if known."""
    if outcome not in ("win", "loss"):
        return None
    return 1 if outcome == "win" and len(steps) == 1 else longest


def audit(result: Result, end: Game, draw_payoff: float) -> None:
    """A proof must agree with the end of its line, where Python's own rules say that the game ends there."""
    if not notation.legal_moves(end):
        own = contract.payoff(end, result.player)
        outcome = result.outcome and outcome_of(own, contract.payoff(end, 1 - result.player))
    elif end.hint_drawn():
        own, outcome = draw_payoff, result.outcome and "draw"
    else:
        return
    is_close = math.isclose(own, result.value, rel_tol=1e-6, abs_tol=1e-9)
    if outcome == result.outcome and (is_close or not result.exact):
        return
    claim = f"a {result.outcome}" if outcome != result.outcome else f"a value of {result.value:g}"
    problem = f"the search found {claim}, but its best line pays {own:g} {contract.place(end)}"
    hints = [hint for hint in _TRUSTED_HINTS if contract.overrides(end, hint)]
    if result.compiled and not hints:
        raise Faulted(Fault(problem, None))  # the bridge has the last word
    cause = f"{' or '.join(hints)} is untrue" if hints else "its rules do not give the same answers each time"
    raise GameError(f"{type(end).__name__}: {problem}, so {cause}; `outplay check` can say why")
