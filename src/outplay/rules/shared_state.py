"""Refuses rules that keep some of the position where all copies share it: in a global, or on a class."""

from __future__ import annotations

import contextlib
import math
import random
from collections.abc import Iterator
from typing import Any, NoReturn

from outplay.core import move_objects, notation
from outplay.core.copying import Copier, duplicate
from outplay.core.fingerprints import fingerprint, value_fingerprint
from outplay.errors import GameError
from outplay.game import Game
from outplay.rules import contract, playouts, surroundings
from outplay.rules.surroundings import Reading, Surroundings

PLAYOUT_MOVES = 200
PLAYOUT_SECONDS = 0.01

Payoffs = list[tuple[Game, int, float]]
"""Finished games, each with a player and what the rules once said that it pays them."""


def check_changes(game: Game, around: Surroundings, payoffs: Payoffs) -> None:
    """After the rules have run. They may keep a cache, a count or a scratch list, which changes no answer."""
    changed = around.changed()
    if changed and not _changes_no_answer(game, changed, payoffs):
        for reading in changed:
            reading.restore()
        surroundings.forget(type(game))
        _refuse(game, [reading.label for reading in changed])


def check_uncopied(game: Game, names: list[str], payoffs: Payoffs) -> None:
    """The rules may read these attributes, which hold something that cannot be copied."""
    if not _changes_no_answer(game, [], payoffs):
        places = ", ".join(f"self.{name}" for name in names)
        raise GameError(
            f"the rules of {type(game).__name__} change something in {places} "
            "that cannot be copied; keep the position in lists, dicts and objects of your own"
        ) from None


def check_overlap(game: Game, variables: dict[int, str]) -> None:
    """`variables` hold these parts of the game. Playing on a copy would change the copy's, but not theirs."""
    copier = Copier()
    position = copier.whole(game)
    parts = [(name, copier.copies[part]) for part, name in variables.items() if part in copier.copies]
    before = [fingerprint(part) for _, part in parts]
    _playout(position)
    if changed := {name for (name, part), old in zip(parts, before, strict=True) if fingerprint(part) != old}:
        _refuse(game, sorted(changed))


def _refuse(game: Game, names: list[str]) -> NoReturn:
    raise GameError(
        f"the rules of {type(game).__name__} change {', '.join(names)}, which all positions share; "
        "keep the whole position in attributes made by __init__, and reach it through self"
    ) from None


def _changes_no_answer(game: Game, changed: list[Reading], payoffs: Payoffs) -> bool:
    # A table that is made when first needed would take long to make again.
    known = [each for each in changed if each.is_kept and not (each.value is None and _is_sized(each.read()))]
    with _as_before(known):
        playouts = [_playout(duplicate(game))]
    playouts += [_playout(duplicate(game)), _playout(duplicate(game))]
    # A position may refer to what was added to a table.
    with _as_before([each for each in known if not _has_grown(each)]), contextlib.suppress(Exception):
        if not _pay_the_same(payoffs):
            return False
    with contextlib.suppress(Exception):
        return _pay_the_same(payoffs) and all(
            one == two == three for one, two, three in zip(*playouts, strict=False)
        )
    return False


def _is_sized(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | tuple)


def _has_grown(reading: Reading) -> bool:
    return _is_sized(reading.before) and _is_sized(now := reading.read()) and len(now) > len(reading.before)


@contextlib.contextmanager
def _as_before(readings: list[Reading]) -> Iterator[None]:
    present = [reading.read() for reading in readings]
    try:
        for reading, value in zip(readings, duplicate([reading.before for reading in readings]), strict=True):
            reading.write(value)
        yield
    finally:
        for reading, value in zip(readings, present, strict=True):
            reading.write(value)


def _pay_the_same(payoffs: Payoffs) -> bool:
    return all(math.isclose(contract.payoff(end, player), value) for end, player, value in payoffs)


def _sorted_moves(position: Game) -> list[Any]:
    return move_objects.in_fixed_order(notation.legal_moves(position), position)


def _playout(position: Game) -> list[Any]:
    """What the rules say along one line, as far as there is time to follow it."""
    pick, deadline = playouts.evenly(random.Random(0)), playouts.after_seconds(PLAYOUT_SECONDS)
    seen: list[Any] = []
    try:
        for _, moves in playouts.playout(position, pick, PLAYOUT_MOVES, deadline, list_moves=_sorted_moves):
            if moves:
                seen.append((position.player, list(map(value_fingerprint, moves))))
            else:
                seen.append([f"{contract.payoff(position, p):.9g}" for p in range(position.players)])
    except Exception as error:
        seen.append(type(error))
    return seen
