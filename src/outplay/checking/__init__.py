"""`outplay.check`: plays a game many ways, and reports where its class breaks the contract."""

from __future__ import annotations

import time
import warnings
from dataclasses import dataclass, replace

from outplay import engine
from outplay.algorithms.pvs import own_model
from outplay.checking import history, mirrors, views
from outplay.checking.exploration import Explorer, Fault
from outplay.core.interrupts import interruptible
from outplay.core.stacks import roomy
from outplay.errors import BridgeWarning, ModelError
from outplay.game import Game
from outplay.rules import catalogue, contract
from outplay.rules.deals import Dealer

SPEED_SECONDS = 0.25
OTHER_DEALS, DEALS_SECONDS = 30, 8.0


@dataclass(frozen=True, kw_only=True)
class Report:
    faults: tuple[Fault, ...]
    """At most one of each kind."""
    positions: int
    """How many were examined."""
    compiled: bool
    reason: str | None
    """Why the game does not compile."""
    nodes_per_second: float | None
    """In a short search; None if a fault prevented one."""
    blockers: tuple[str, ...] = ()
    """The other lines that do not compile. More may lie behind them."""
    advice: tuple[str, ...] = ()
    """What may be no fault, but makes searches slower than they need be, or lets them see too much."""

    @property
    def ok(self) -> bool:
        return not self.faults


def _explored(game: Game, seed: int) -> tuple[tuple[Fault, ...], int]:
    """The game's own deal thoroughly, and then others briefly."""
    explorer, dealer = Explorer(game, seed), Dealer(game)
    faults, examined, deadline = explorer.run(), explorer.examined, time.monotonic() + DEALS_SECONDS
    for other in range(seed + 1, seed + 1 + OTHER_DEALS * dealer.has_luck):
        if faults or time.monotonic() > deadline:
            break
        explorer = Explorer(dealer.deal(other), other, 1 / OTHER_DEALS)
        faults = tuple(replace(fault, seed=other) for fault in explorer.run())
        examined += explorer.examined
    return faults, examined


@interruptible
@roomy
def check(game: Game, *, seed: int = 0) -> Report:
    """Look for mistakes in a game's rules, from this position on."""
    contract.check_game(game)
    faults, examined = _explored(game, seed)
    speed = None
    advice = views.advice_on(game)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", BridgeWarning)  # the report says it
        try:
            own_model.check(game)
            result = engine.search(game, time=SPEED_SECONDS)
            speed = result.nodes / result.seconds if result.seconds else None
            advice += () if faults else history.advice_on(game, seed) + mirrors.advice_on(game)
        except ModelError as error:
            faults = faults or (Fault("bad hint", f"hint_model cannot be used: {error}", ()),)
        except Exception as error:
            faults = faults or (Fault("exception", f"a search raised {type(error).__name__}: {error}", ()),)
    refusal = catalogue.refusal_of(game)
    return Report(
        faults=faults,
        positions=examined,
        compiled=refusal is None,
        reason=None if refusal is None else catalogue.explain(game, refusal),
        nodes_per_second=speed,
        blockers=() if refusal is None else tuple(catalogue.other_blockers(refusal)),
        advice=advice,
    )
