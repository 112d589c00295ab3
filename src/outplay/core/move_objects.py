"""Moves that are more than values: they may hold pieces of a position, and `play` may change them."""

from __future__ import annotations

import operator
from collections import ChainMap
from collections.abc import Mapping, Sequence
from typing import Any

from outplay.core.copying import duplicate, named
from outplay.core.copying.anatomy import SCALARS, held_by, is_frozen, parts
from outplay.core.fingerprints import Exact, value_fingerprint

_SETS = (set, frozenset)


def is_value(move: Any) -> bool:
    """Whether nothing in it can change, so that it serves for every copy of a position."""
    pending = [move]
    for part in pending:
        if (cls := type(part)) is tuple:
            pending += part
        elif cls not in SCALARS and id(part) not in named.NUMBERS:
            if not is_frozen(cls):
                return False
            pending += held_by(part)
    return True


def carried(move: Any, copies: Mapping[int, Any]) -> Any:
    """The move with each piece that it holds replaced by its copy. What holds no piece stays as it is."""
    if SCALARS.issuperset(map(type, held_by(move))):
        return copies.get(id(move), move)
    kept: dict[int, Any] = {}
    holders = set()
    for part in parts(move, copies):
        if any(id(held) in holders or copies.get(id(held), held) is not held for held in held_by(part)):
            holders.add(id(part))
        else:
            kept[id(part)] = part
    return duplicate(move, ChainMap(kept, copies)) if holders else copies.get(id(move), move)  # type: ignore[arg-type]


def own_state(move: Any, pieces: Mapping[int, Any]) -> list[Any]:
    """What a move holds now, down to any pieces. Compare two of these with `is_unchanged`."""
    if id(move) not in pieces and SCALARS.issuperset(map(type, own := held_by(move))):
        return [move, *own]
    return [held for part in parts(move, pieces) for held in (part, *held_by(part))]


def is_unchanged(before: list[Any], after: list[Any]) -> bool:
    return len(before) == len(after) and all(map(operator.is_, before, after))


def place_among(move: Any, moves: Sequence[Any]) -> int | None:
    """Where a move is in a list, even if it is made anew for each list and compares by identity."""
    if move in moves:
        return moves.index(move)
    if is_value(move):
        return None
    wanted = value_fingerprint(move)
    return next((index for index, own in enumerate(moves) if value_fingerprint(own) == wanted), None)


def counterpart(move: Any, moves: Sequence[Any], position: Any) -> Any:
    """The one of a position's moves that stands for this one; failing that, a copy that is safe to play."""
    wanted = value_fingerprint(move)
    alike = [own for own in moves if own is move or value_fingerprint(own) == wanted]
    if len(alike) > 1:
        wanted = in_context(move, position)
        alike = (
            [own for own in alike if own is move]
            or [o for o in alike if in_context(o, position) == wanted]
            or alike
        )
    return alike[0] if alike else duplicate(move)


def in_context(moves: Any, position: Any) -> bytes:
    """Tells apart equal pieces by the places where the position holds them."""
    return Exact(unordered=_SETS).of((position, moves))


def in_fixed_order(moves: list[Any], position: Any) -> list[Any]:
    """An order that depends on what the moves are, and not on how they were listed."""
    if len(classes := set(map(type, moves))) == 1 and classes <= {int, str}:
        return sorted(moves)
    marks: list[Any] = list(map(value_fingerprint, moves))
    if len(set(marks)) < len(marks):
        marks = [
            (mark, in_context(move, position), list(map(id, parts(move))))
            for mark, move in zip(marks, moves, strict=True)
        ]
    return [moves[index] for index in sorted(range(len(moves)), key=marks.__getitem__)]
