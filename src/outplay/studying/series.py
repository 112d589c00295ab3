"""A study is made of series of independent games, which the arena's referee plays."""

from __future__ import annotations

import contextlib
from collections.abc import Container, Iterator
from dataclasses import dataclass

from outplay.arena import openings
from outplay.arena.entrants import Entrant
from outplay.arena.openings import Opening
from outplay.arena.referee import Fixture, Referee
from outplay.arena.standings import GameRecord
from outplay.errors import GameError
from outplay.game import CHANCE
from outplay.rules import catalogue
from outplay.rules.deals import Dealer
from outplay.studying.denying import Kind, denied
from outplay.studying.grid import Setting


@dataclass(frozen=True, eq=False)
class Series:
    setting: Setting
    name: str
    games: int
    entrants: list[Entrant]
    """One for each seat, so that none learns from another's search. Any more takes each seat in turn."""
    denial: tuple[Kind, int] | None = None

    def fixtures(self, opening: Opening, plies: int, seed: int, played: Container[int]) -> Iterator[Fixture]:
        """A game's luck depends only on its number, so that series differ by less."""
        dealer, seats = Dealer(self.setting.game), self.setting.game.players
        for number in range(1, self.games + 1):
            if number not in played:
                deal, start = openings.deal_for(opening, dealer, f"{seed} deal {number}")
                if plies and self.denial:
                    start = denied(start, *self.denial)
                begun = openings.extended(opening, start, plies, seed, number - 1) if plies else opening
                guest = (number - 1) % seats if len(self.entrants) > seats else None
                seating = tuple(seats if seat == guest else seat for seat in range(seats))
                yield Fixture(number, number, seating, begun, seed, deal)


class Station:
    def __init__(self, series: list[Series], max_plies: int) -> None:
        self._series, self._max_plies = series, max_plies
        self._current: int | None = None
        self._stack = contextlib.ExitStack()

    def __call__(self, job: tuple[int, Fixture]) -> tuple[int, GameRecord]:
        place, fixture = job
        if place != self._current:
            self._take_up(place)
        record, board = self._referee(fixture), self._referee.board
        if forfeit := record.get("forfeit"):
            raise GameError(
                f"the player in {forfeit['player']} failed, so the study cannot go on: {forfeit['reason']}"
            )
        turns = sum(mover != CHANCE for mover in board.movers[len(fixture.opening.moves) :])
        return place, record | {"turns": turns, "choices": board.choices}

    def _take_up(self, place: int) -> None:
        self.close()
        series = self._series[place]
        game = denied(series.setting.game, *series.denial) if series.denial else series.setting.game
        self._stack.enter_context(catalogue.letting_vary(type(game), series.setting.varying))
        self._referee = self._stack.enter_context(
            contextlib.closing(Referee(game, series.entrants, None, self._max_plies))
        )
        self._current = place

    def close(self) -> None:
        self._current = None
        self._stack.close()
