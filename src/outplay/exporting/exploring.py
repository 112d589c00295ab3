"""Finds out beforehand what Python would find out as it searched, since an export cannot start again."""

from __future__ import annotations

import random
import time
import warnings
from dataclasses import dataclass
from typing import Any

from outplay import engine
from outplay.algorithms.hosting.stakes import Stakes, is_opposed
from outplay.compiler.types.holdings import walk
from outplay.compiler.types.problems import Guess, Widening
from outplay.core import luck
from outplay.core.copying import attributes, duplicate
from outplay.errors import BridgeWarning, GameError
from outplay.game import CHANCE, Game
from outplay.rules import catalogue, contract, playouts
from outplay.rules.deals import Dealer
from outplay.rules.shape import Shape, shape_of
from outplay.rules.walk import MAX_PLIES

GAMES, SECONDS = 200, 3.0
POSITIONS, SEARCH_SECONDS = 8, 0.03
ROOMY_BYTE = 64
"""An attribute keeps its numbers in a byte each only if none was seen to pass half of that room."""


@dataclass
class Survey:
    shape: Shape
    stakes: Stakes
    positions: list[Game]
    widened: frozenset[Widening]


def survey(start: Game) -> Survey:
    """Plays random games in Python."""
    dice, dealer, shape = random.Random(0), Dealer(start), shape_of(start)
    stakes, were_met, deadline = Stakes.declared(start), False, time.monotonic() + SECONDS
    chance, draws, positions, large = shape.chance, shape.draws, list[Game](), set[str]()
    for seed in range(GAMES):
        before, wanted = luck.of(game := dealer.deal(seed)), dice.randrange(2 << seed % POSITIONS)
        for ply, (position, moves) in enumerate(
            playouts.playout(game, playouts.by_the_odds(dice), MAX_PLIES)
        ):
            chance |= bool(moves) and position.player == CHANCE
            positions += (
                [duplicate(position)] if ply == wanted and moves and len(positions) < POSITIONS else []
            )
            if ply % 16 == 0 or not moves:
                large |= {name for name, value in attributes(position).items() if _holds_large(value)}
            if not moves and is_opposed(start):
                payoffs = contract.payoff(position, 0), contract.payoff(position, 1)
                if not stakes.fit(*payoffs):
                    stakes = stakes.revised(position, payoffs, contract.place(position), were_met)
                were_met = True
            elif moves and position.hint_drawn():
                break
        draws |= luck.of(game) != before
        if time.monotonic() > deadline:
            break
    shape = shape if shape.hidden else shape._replace(chance=chance or draws, draws=draws)
    return Survey(shape, stakes, positions, frozenset(Widening(Guess.BYTE_ELEMENTS, name) for name in large))


def _holds_large(value: Any) -> bool:
    return any(type(part) is int and abs(part) > ROOMY_BYTE for part in walk(value))


def widenings(game: Game, positions: list[Game]) -> frozenset[Widening]:
    """Searches natively, which compares the compiled rules with Python's and widens what overflows."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", BridgeWarning)
        for position in (game, *positions):
            for algorithm in ("auto",) if contract.is_hidden(game) else ("auto", "mcts"):
                require_compiled(game)
                engine.search(position, time=SEARCH_SECONDS, algorithm=algorithm, seed=0)
                require_compiled(position)
    return catalogue.widened(game)


def require_compiled(game: Game) -> None:
    if (refusal := catalogue.refusal_of(game)) is not None:
        raise GameError(f"only a game that compiles can be exported. {catalogue.explain(game, refusal)}")
