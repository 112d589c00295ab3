"""Replays a trace in Python, to name its moves and to find those that the search left out."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from outplay.core import notation
from outplay.core.copying import duplicate
from outplay.core.move_objects import is_value
from outplay.explaining.scores import estimate_score
from outplay.explaining.visits import EXACT, Visit, walk
from outplay.explaining.words import clean
from outplay.game import CHANCE, Game
from outplay.rules import contract
from outplay.rules.session import Session
from outplay.rules.walk import NULL_MOVE, Source

MOVES_NAMED = 64
NULL_MOVE_NAME = "(no move)"
_ASIDE = {"null_move", "trial"}


class Place:
    """A position, with each list of its moves made only once."""

    def __init__(self, game: Game, session: Session | None = None) -> None:
        """A search's `session` knows the order that its indexes refer to."""
        self.game, self._session = game, session
        self._lists: dict[Source, list[Any]] = {}

    def moves(self, source: Source = Source.LEGAL) -> list[Any]:
        if source not in self._lists:
            self._lists[source] = (
                self._session.moves(self.game, source)
                if self._session
                else notation.legal_moves(self.game, source.value)
            )
        return self._lists[source]

    def name(self, index: int, source: Source = Source.LEGAL) -> str:
        return (
            NULL_MOVE_NAME if index == NULL_MOVE else clean(self.game.format_move(self.moves(source)[index]))
        )

    def probability(self, index: int) -> float | None:
        if self.game.player != CHANCE:
            return None
        if not contract.overrides(self.game, "probability"):
            return 1 / len(self.moves())
        return float(self.game.probability(self.moves()[index]))

    def after(self, visit: Visit) -> Place:
        child = Place(self._session.copy(self.game) if self._session else duplicate(self.game), self._session)
        if visit.index == NULL_MOVE:
            child.game.hint_null_move()
        else:
            move = self.moves(visit.source)[visit.index]
            child.game.play(move if is_value(move) else child.moves(visit.source)[visit.index])
        return Place(child.game, self._session)

    def spelt(self, line: Iterable[Visit]) -> list[str]:
        place, words = self, []
        for visit in line:
            words.append(place.name(visit.index, visit.source))
            place = place.after(visit)
        return words


class Namer:
    def __init__(
        self, viewpoint: int, is_sampled: bool, shows_unseen: bool, has_vectors: bool, is_reversed: bool
    ) -> None:
        """`shows_unseen` is for a small written tree, which is drawn whole whatever was searched."""
        self._viewpoint, self._is_sampled = viewpoint, is_sampled
        self._shows_unseen, self._has_vectors, self._is_reversed = shows_unseen, has_vectors, is_reversed

    def complete(self, root: Visit, start: Place) -> None:
        stack = [(root, start)]
        while stack:
            visit, place = stack.pop()
            if visit.is_whole and (visit.children or self._shows_unseen):
                self._add_skipped(visit, place)
            for child in visit.children:
                child.move = place.name(child.index, child.source)
                child.probability = place.probability(child.index) if child.count == 1 else None
                if child.children or self._shows_unseen:
                    stack.append((child, place.after(child)))

    def _add_skipped(self, visit: Visit, place: Place) -> None:
        if visit.skipped or (self._is_sampled and not visit.children):
            self._describe_unseen(visit, place)
        tried = [child for child in visit.children if not _ASIDE.intersection(child.purposes)]
        source = tried[0].source if tried else Source.LEGAL
        left = sorted(
            set(range(len(place.moves(source)))) - {child.index for child in tried}, reverse=self._is_reversed
        )
        if not left and visit.ending == "cut" and place.game.player != CHANCE:
            visit.ending = None  # after the last move there was nothing to cut
        reason = visit.skipped or self._reason(visit)
        visit.children += [Visit(index, source, skipped=reason) for index in left]
        if not self._shows_unseen:
            visit.children = _grouped(visit.children, place)

    def _reason(self, visit: Visit) -> str:
        if self._is_sampled:
            return "untried"
        return {None: "impossible", "estimate": "horizon"}.get(visit.ending) or str(visit.ending)

    def _describe_unseen(self, visit: Visit, place: Place) -> None:
        game = place.game
        if place.moves():
            visit.player = game.player
        elif visit.skipped:
            values = tuple(contract.payoff(game, player) for player in range(game.players))
            visit.score, visit.ending = estimate_score(values[self._viewpoint]), "finished"
            visit.values = values if self._has_vectors else ()


def _grouped(children: list[Visit], place: Place) -> list[Visit]:
    """Neighbours that were skipped for one reason become one."""
    groups: list[Visit] = []
    for child in children:
        if child.skipped and groups and groups[-1].skipped == child.skipped:
            groups[-1].count += 1
        else:
            groups.append(child)
        if child.skipped and len(groups[-1].moves) < MOVES_NAMED:
            groups[-1].moves += (place.name(child.index, child.source),)
    return groups


def tighten_bounds(root: Visit) -> None:
    """A value outside its window is exact all the same, if every move has an exact value."""
    for visit, _, _ in reversed(list(walk(root))):
        is_plain = visit.is_whole and visit.children and visit.ending is None
        if is_plain and all(
            child.bound == EXACT and set(child.purposes) <= {"again"} for child in visit.children
        ):
            visit.bound = EXACT
