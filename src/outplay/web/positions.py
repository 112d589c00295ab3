"""The server keeps no games: each request says where one began and what has been played."""

from __future__ import annotations

from collections import Counter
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
from outplay.presenting import boards, telling
from outplay.rules import contract
from outplay.web import limits
from outplay.web.desk import Desk
from outplay.web.problems import Refusal

TOO_LONG = f"the game is longer than the limit of {limits.MOVES:,} moves"


class Setting(BaseModel):
    game: str
    parameters: dict[str, float] = Field(default={}, max_length=8)
    seed: int = Field(default=0, ge=0, lt=1 << 53)
    """What deals a user's game, if its start is random."""

    def made(self, desk: Desk) -> Game:
        game, desk.deal = desk.menu.offer(self.game).make(self.parameters, self.seed, desk.deal)
        return game


class Place(Setting):
    start: str = ""
    moves: list[str] = []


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
        self.last: tuple[Game, Any] | None = None
        for number, word in enumerate(place.moves, 1):
            move = _read_move(game, word, number)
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
    game, last = course.game, course.last
    picture, moves = boards.picture_of(game), notation.legal_moves(game)
    if len(moves) > limits.LEGAL_MOVES:
        raise Refusal(f"the position has more than the limit of {limits.LEGAL_MOVES:,} legal moves")
    player = contract.mover(game) if moves else None
    label = picture.label or game.format_move
    return {
        "board": picture.board,
        "sides": picture.sides,
        "rules": course.rules,
        "player": player,
        "must_pass": telling.is_forced_pass(game),
        "uses_model": desk.menu.model_for(game) is not None,
        "chances": contract.check_probabilities(game) if player == CHANCE else None,
        "legal": [
            {"move": game.format_move(move), "label": label(move), "clicks": picture.clicks(move)}
            for move in moves
        ],
        "last": last
        and {
            **step(*last),
            "words": telling.move_words(*last),
            "clicks": boards.picture_of(last[0]).clicks(last[1]),
        },
        "ending": course.ending and course.outcome(),
    }


def _read_move(game: Game, word: str, number: int) -> Any:
    try:
        return notation.read_move(game, word)
    except NotationError as error:
        raise Refusal(f"move {number}: {error}") from None


def step(game: Game, move: Any) -> dict[str, Any]:
    """An entry in the page's list of moves."""
    return {
        "move": game.format_move(move),
        "label": boards.label_of(game, move),
        "player": contract.mover(game),
    }
