"""The server keeps no games: each request says where one began and what has been played."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from typing import Any

from pydantic import BaseModel, Field

from outplay.arena.endings import Endings
from outplay.core import notation
from outplay.core.copying import duplicate
from outplay.errors import NotationError
from outplay.formats import numbers
from outplay.formats.positions import set_up
from outplay.formats.protocol import format_of
from outplay.game import CHANCE, Game
from outplay.presenting import boards, telling, views
from outplay.rules import contract
from outplay.web import limits, seats
from outplay.web.desk import Desk
from outplay.web.problems import Refusal
from outplay.web.seats import Seat

UNSEEN = "?"
TOO_LONG = f"the game is longer than the limit of {limits.MOVES:,} moves"


class Setting(BaseModel):
    game: str
    parameters: dict[str, float] = Field(default={}, max_length=8)
    seed: int = Field(default=0, ge=0, lt=1 << 53)
    """What decides a game's deal and its draws."""
    seat: int = Field(default=0, ge=0)
    """Whose view is shown, if the game has hidden information."""
    is_loaded: bool = False

    @property
    def is_open(self) -> bool:
        """Whether the deal came from the person, and so is no secret."""
        return self.is_loaded

    def deal_name(self) -> Hashable:
        """A deal that was loaded, or is for another seat, is never the secret one."""
        return self.game, self.seed, self.seat, self.is_open

    def true_seed(self, desk: Desk) -> int:
        offer = desk.menu.offer(self.game)
        if self.is_open or not offer.is_hidden:
            return self.seed
        return seats.secret_seed(
            desk.menu.key, self.game, offer.settings(self.parameters), self.seed, self.seat
        )

    def made(self, desk: Desk) -> Game:
        game, desk.deal = desk.menu.offer(self.game).make(self.parameters, self.true_seed(desk), desk.deal)
        return game

    def seat_in(self, desk: Desk, game: Game) -> Seat:
        return Seat(desk.menu.key, game, self.seat, self.true_seed(desk), self.is_open)


class Place(Setting):
    start: str = ""
    moves: list[str] = []

    @property
    def is_open(self) -> bool:
        return self.is_loaded or bool(self.start)


def check_size(start: str, moves: int) -> None:
    if len(start) > limits.TEXT_CHARACTERS:
        raise Refusal(f"the position is longer than the limit of {limits.TEXT_CHARACTERS:,} characters")
    if moves > limits.MOVES:
        raise Refusal(TOO_LONG)


class Course:
    """A game, replayed up to the place that a request asks about."""

    def __init__(self, desk: Desk, place: Place) -> None:
        check_size(place.start, len(place.moves))
        fresh = place.made(desk)
        game = set_up(duplicate(fresh), place.start)
        desk.menu.offer(place.game).check(game)
        self.rules = type(fresh).__module__.rpartition(":")[2]
        """Changes when the game's file is edited."""
        self.is_own_start = format_of(fresh).positions_are_games
        self.yardstick = duplicate(game) if self.is_own_start else fresh
        endings, self.earlier = Endings(game), Counter[bytes]()
        self.seat, self.ply = place.seat_in(desk, game), len(place.moves)
        self.last: tuple[Game, Any] | None = None
        for number, word in enumerate(place.moves, 1):
            move = read_move(self.seat, game, word, number)
            self.earlier[endings.key(game)] += 1
            if number == len(place.moves):
                self.last = notation.copy_for(game, move)
            game.play(move)
        self.game, self.ending = game, endings.of(game, self.earlier)

    def payoffs(self) -> list[float]:
        game = self.game
        if self.ending == "finished":
            return [contract.payoff(game, player) for player in range(game.players)]
        return [game.draw_payoff] * game.players

    def outcome(self) -> dict[str, Any]:
        game, payoffs = self.game, self.payoffs()
        is_contest = game.players > 1 and game.zero_sum
        has_winner = is_contest and payoffs.count(max(payoffs)) == 1
        words, cells = telling.end_words(game)
        return {
            "reason": self.ending,
            "words": words,
            "cells": sorted((int(row), int(column)) for row, column in cells),
            "payoffs": list(map(numbers.number, payoffs)),
            "winner": payoffs.index(max(payoffs)) if has_winner else None,
            "is_draw": is_contest and not has_winner,
        }


def view(desk: Desk, place: Place) -> dict[str, Any]:
    """A game that is drawn by rule still lists its moves, since a record may go on."""
    course = Course(desk, place)
    game, seat = course.game, course.seat
    picture, moves = boards.picture_of(game, seat.player), notation.legal_moves(game)
    if len(moves) > limits.LEGAL_MOVES:
        raise Refusal(f"the position has more than the limit of {limits.LEGAL_MOVES:,} legal moves")
    player, label = contract.mover(game) if moves else None, picture.label or game.format_move
    chances = contract.check_probabilities(game) if player == CHANCE else None
    legal: list[dict[str, Any]] = [
        {"move": game.format_move(move), "label": label(move), "clicks": picture.clicks(move)}
        for move in moves
    ]
    if (table := desk.menu.table_for(game)) is not None:
        from outplay.algorithms.with_tablebase import moves_in

        for shown, (_, entry) in zip(legal, moves_in(table, game), strict=False):
            shown |= {"outcome": entry.outcome, "plies": None if entry.plies is None else entry.plies + 1}
    if seat.is_kept_from(game):
        rolled = [seat.word(game, seat.roll(game, course.ply), course.ply)] if chances else []
        legal, chances = [{"move": word, "label": UNSEEN, "clicks": []} for word in rolled], chances and [1.0]
    return {
        "board": picture.board,
        "sides": picture.sides,
        "seat": seat.player if seat.is_hidden else None,
        "rules": course.rules,
        "player": player,
        "must_pass": not seat.is_kept_from(game) and telling.is_forced_pass(game),
        "uses_model": desk.menu.model_for(game) is not None,
        "estimates_payoffs": desk.menu.estimates_payoffs(game),
        "chances": chances,
        "legal": legal,
        "last": course.last and _last_move(seat, *course.last, place.moves[-1]),
        "ending": course.ending and course.outcome(),
    }


def read_move(seat: Seat, game: Game, word: str, number: int) -> Any:
    try:
        return seat.read(game, word, number - 1)
    except NotationError as error:
        raise Refusal(f"move {number}: {error}") from None


def _last_move(seat: Seat, game: Game, move: Any, word: str) -> dict[str, Any]:
    text, words = views.told(game, move, [seat.player])
    return {
        "move": word if seat.is_kept_from(game) else game.format_move(move),
        "label": UNSEEN if text is None else boards.label_of(game, move),
        "player": contract.mover(game),
        "words": words,
        "clicks": [] if seat.is_hidden else boards.picture_of(game).clicks(move),
    }
