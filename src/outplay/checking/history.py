"""Finds a record of past moves that keeps one position, reached in two ways, from being known as one."""

from __future__ import annotations

import ctypes
import itertools
import random
import time
from collections.abc import Iterator
from typing import Any

from outplay.compiler.types.problems import Misfit
from outplay.core import notation
from outplay.core.copying import anatomy, attributes, duplicate
from outplay.core.fingerprints import Flattener
from outplay.game import Game
from outplay.rules import catalogue, contract, probe, twins
from outplay.rules.bridge import player_number
from outplay.rules.walk import QUESTIONS
from outplay.rules.workspace import Workspace

LINES, SECONDS = 40, 1.0
PLIES_AFTER = 2
"""Played after the two moves that change places, so that a note of the last move is the same again."""


def advice_on(start: Game, seed: int) -> tuple[str, ...]:
    if contract.overrides(start, "hint_key") or contract.is_hidden(start):
        return ()
    for one, other in _transposed(start, random.Random(seed)):
        differing = dict(_differences(start, one, other, (start, one, other)))
        if differing and all(differing.values()) and not _have_one_key(one, other):
            return (_advice([f"`{name}`" for name in differing], catalogue.refusal_of(start) is None),)
    return ()


def _advice(records: list[str], is_compiled: bool) -> str:
    reason = "the rules read it" if is_compiled else "the game runs as Python"
    return (
        f"History is costing transpositions. The same moves in another order leave {' and '.join(records)} "
        f"different, and since {reason}, the two positions are searched apart. If that order cannot change "
        "what happens next, define hint_key() without it."
    )


def _transposed(start: Game, dice: random.Random) -> Iterator[tuple[Game, Game]]:
    """Pairs of positions after the same moves, two of which one player has made the other way round."""
    deadline = time.monotonic() + SECONDS
    for _ in range(LINES):
        game, line, movers = start, list[Any](), []
        while len(line) < start.players + 1 + PLIES_AFTER and (
            moves := notation.legal_moves(duplicate(game))
        ):
            line.append(dice.choice(moves))
            movers.append(game.player)
            game = notation.after(game, line[-1])
        for first, second in itertools.combinations(range(len(line) - PLIES_AFTER), 2):
            swapped = line.copy()
            swapped[first], swapped[second] = line[second], line[first]
            other = twins.replayed(start, swapped) if movers[first] == movers[second] else None
            if other is not None and other.player == game.player:
                yield game, other
        if time.monotonic() > deadline:
            return


def _size(value: Any, game: Game) -> int:
    parts = anatomy.parts(value, (id(game),))
    return len(value) if isinstance(value, str) else sum(len(anatomy.held_by(part)) for part in parts)


def _differences(
    start: Any, one: Any, other: Any, games: tuple[Game, Game, Game]
) -> Iterator[tuple[str, bool]]:
    """The attributes that differ, those of helpers too, and whether each has grown since the start."""
    for name, own in attributes(one).items():
        values = attributes(start).get(name), own, attributes(other).get(name)
        if (
            len(
                {
                    Flattener({id(game): 0}).of(value)
                    for value, game in zip(values[1:], games[1:], strict=True)
                }
            )
            == 1
        ):
            continue
        is_helper = len(set(map(type, values))) == 1 and anatomy.is_plain_class(type(own)) and one is games[1]
        if is_helper:
            yield from ((f"{name}.{inner}", grown) for inner, grown in _differences(*values, games))
        else:
            yield name, _size(own, games[1]) > _size(values[0], games[0])


def _have_one_key(one: Game, other: Game) -> bool:
    """The bridge keys a position by all of its attributes."""
    kernel, _, shared = catalogue.kernel_for(one, probe.ask)
    if (layout := kernel.layout) is None:
        return False
    keys = set()
    question = probe.Probe(question=QUESTIONS.index("hint_key"), shared=ctypes.addressof(shared))
    workspace = Workspace(question)
    for game in (one, other):
        try:
            layout.begin(workspace, layout.record(game), player_number(game))
        except Misfit:
            return True  # for all that is known
        keys.add(None if kernel.run(ctypes.addressof(question), workspace.root) else question.whole)
    return len(keys) == 1 or None in keys
