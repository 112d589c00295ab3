"""What the searches that keep a tree have in common."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from outplay.core import history, move_objects
from outplay.game import Game
from outplay.result import RootMove
from outplay.rules.session import Session
from outplay.rules.walk import SOURCES

Place = TypeVar("Place")


def follow(
    position: Game,
    game: Game,
    session: Session,
    top: Place,
    branch_at: Callable[[Place], Any],
    below: Callable[[Place, int], Place],
) -> tuple[Place, int] | None:
    """Where an earlier position's tree has this game, and after how many moves. The position is played on.

    `branch_at` gives what has a place's `source` and `count` of moves, or None for a leaf.
    """
    place, moves = top, history.moves_played(game)[len(history.moves_played(position)) :]
    for move in moves:
        if (branch := branch_at(place)) is None:
            return None
        listed = session.moves(position, SOURCES[branch.source])
        if (index := move_objects.place_among(move, listed)) is None or len(listed) != branch.count:
            return None
        place = below(place, index)
        position.play(listed[index])
    if branch_at(place) is None or session.describe(position) != session.describe(game):
        return None
    return place, len(moves)


def for_every_move(
    session: Session, legal: list[Any], source: int, figures: Sequence[tuple[int, float | None]]
) -> tuple[RootMove, ...]:
    """Given the visits and the values of a root's moves, which may be only its candidates."""
    if not source:
        return tuple(RootMove(move, *each) for move, each in zip(legal, figures, strict=False))
    listed = session.root_moves(SOURCES[source])
    places = (move_objects.place_among(move, listed) for move in legal)
    return tuple(
        RootMove(move, *((0, None) if n is None else figures[n]))
        for move, n in zip(legal, places, strict=True)
    )
