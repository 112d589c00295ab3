"""Checks a strategy against a game's own Python. A referee needs to read only this file.

A strategy lists positions, and the first is the start. Each maps the names of moves to the places of the
positions that they lead to, or to None if they end the game. It has one move where the player moves, and
every legal move where the opponent does. A winning strategy may only lead further down its list, so it
cannot go on for ever.
"""

from __future__ import annotations

import copy
import enum
from collections import OrderedDict, deque
from collections.abc import Iterable
from typing import Any, NamedTuple


class Claim(NamedTuple):
    player: int
    wins: bool
    """Otherwise only that the player does not lose."""
    payoff: float | None
    """The least that any finished game pays them."""
    strategy: Iterable[dict[str, int | None]]


class Unproven(Exception):
    pass


def check(start: Any, claim: Claim) -> int:
    """Gives the number of positions, or raises `Unproven`."""
    if not named_moves(start):
        check_ending(start, claim, "the start")
        return 0
    waiting, states, place = {0: start}, {0: state(start)}, -1
    for place, answers in enumerate(claim.strategy):
        if place not in waiting:
            raise Unproven(f"no earlier move leads to position {place}")
        game = waiting.pop(place)
        moves = named_moves(game)
        if game.player not in (0, 1) or not moves:
            raise Unproven(f"neither player has a move in position {place}")
        if illegal := answers.keys() - moves.keys():
            raise Unproven(f"{min(illegal)} is not legal in position {place}")
        if not answers or (game.player != claim.player and answers.keys() != moves.keys()):
            raise Unproven(f"position {place} lacks the move {min(moves.keys() - answers.keys())}")
        for name, target in answers.items():
            child, move = copy.deepcopy((game, moves[name]))
            child.play(move)
            where = f"{name} in position {place}"
            if target is None:
                check_ending(child, claim, where)
            elif claim.wins and (target <= place or child.hint_drawn()):
                raise Unproven(f"{where} allows a draw")
            elif target not in states:
                waiting[target], states[target] = child, state(child)
            elif states[target] != state(child):
                raise Unproven(f"{where} does not lead to position {target}")
        if claim.wins:
            del states[place]
    if waiting:
        raise Unproven(f"position {min(waiting)} is missing")
    return place + 1


def check_ending(game: Any, claim: Claim, where: str) -> None:
    """`hint_drawn` is a rule, and is the only hint that is asked."""
    if list(game.moves()):
        if claim.wins or not game.hint_drawn():
            raise Unproven(f"{where} does not end the game")
        return
    own, other = game.payoff(claim.player), game.payoff(1 - claim.player)
    if not (own > other if claim.wins else own >= other) or (claim.payoff is not None and own < claim.payoff):
        raise Unproven(f"{where} pays only {own}")


def named_moves(game: Any) -> dict[str, Any]:
    moves: dict[str, Any] = {}
    for move in list(game.moves()):
        name = game.format_move(move)
        while name in moves:
            name += "'"
        moves[name] = move
    return moves


def state(value: Any, around: tuple[int, ...] = ()) -> Any:
    """Equal for two positions only if all their attributes are. Nothing is reduced to a hash."""
    if value is None or isinstance(value, int | float | str | bytes | enum.Enum | type):
        return value
    if id(value) in around:
        return "around", around.index(id(value))
    inner = (*around, id(value))
    if isinstance(value, list | tuple | deque | bytearray | OrderedDict):
        items = value.items() if isinstance(value, OrderedDict) else value
        return type(value), tuple([state(item, inner) for item in items])
    if isinstance(value, set | frozenset | dict):
        members = value.items() if isinstance(value, dict) else value
        return type(value), len(value), frozenset([state(member, inner) for member in members])
    if hasattr(value, "tolist"):
        return type(value), state(value.tolist(), inner)
    slots = (
        name for cls in type(value).__mro__ for name in getattr(cls, "__slots__", ()) if "__" not in name
    )
    fields = {name: getattr(value, name, None) for name in slots if not name.startswith("_outplay")}
    if callable(value) or not (fields or hasattr(value, "__dict__")):
        return getattr(value, "__func__", value)
    return type(value), state(fields | getattr(value, "__dict__", {}), inner)
