"""What a driver has learnt, and whether the end of its own line bears it out."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from outplay.algorithms.common.deepening import BEST, DeepeningSearch
from outplay.algorithms.common.found import FOUND_SIZE, STEPS_OFFSET, VALUES_OFFSET, Found
from outplay.algorithms.common.state import EVEN, LINE_ROOM, LOST, MAX_PLAYERS, OPEN, WON
from outplay.compiler.types.problems import Fault, Faulted
from outplay.compiler.types.structs import address_in
from outplay.core import notation
from outplay.errors import GameError
from outplay.game import Game
from outplay.result import Outcome, Result
from outplay.rules import contract
from outplay.rules.walk import SOURCES
from outplay.rules.workspace import Steps

OUTCOMES: dict[int, Outcome | None] = {OPEN: None, LOST: "loss", EVEN: "draw", WON: "win"}
_Steps, _Values = ctypes.c_int32 * LINE_ROOM, ctypes.c_double * MAX_PLAYERS
_TRUSTED_HINTS = ("hint_key", "hint_bounds", "hint_candidates")


@dataclass(slots=True)
class Finding:
    """A result before it is put in the game's own terms."""

    steps: Steps
    value: float
    depth: int = 0
    exact: bool = False
    outcome: Outcome | None = None
    plies: int | None = None
    values: tuple[float, ...] = ()
    moves: list[Any] | None = None
    """The steps as the game's own moves, if they and `values` are known without a replay."""
    source: int = 0
    """The number of the pass that gave the steps, for `explain`."""


def steps_of(line: Iterable[int]) -> Steps:
    return [(SOURCES[step & 3], step >> 2) for step in line]


def finding_at(search: DeepeningSearch, place: int = BEST) -> Finding | None:
    address = address_in(search, "findings") + place * FOUND_SIZE
    found = Found.from_address(address)
    if not found.exists:
        return None
    steps = steps_of(_Steps.from_address(address + STEPS_OFFSET)[: found.length])
    outcome, plies = OUTCOMES[found.outcome], found.plies or None
    finding = Finding(steps, found.value, found.depth, found.exact, outcome, plies, source=found.source)
    if found.has_values:
        finding.values = tuple(_Values.from_address(address + VALUES_OFFSET)[: search.players])
    return finding


def outcome_of(own: float, other: float) -> Outcome:
    return "win" if own > other else "loss" if own < other else "draw"


def forced_length(steps: Steps, outcome: Outcome | None, longest: int | None = None) -> int | None:
    """For a line on which the loser need not have delayed. `longest` is the proof's longest, if known."""
    if outcome not in ("win", "loss"):
        return None
    return 1 if outcome == "win" and len(steps) == 1 else longest


def proof_length(game: Game, finding: Finding, plies: int) -> int | None:
    """For a proof in a tree, which may hold only candidates, and lack the move with which the loser lasts."""
    if contract.overrides(game, "hint_candidates") and not game.hint_timed_payoffs:
        return forced_length(finding.steps, finding.outcome)
    return None if finding.outcome == "draw" else plies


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
