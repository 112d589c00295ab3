"""The server keeps no games: each request says where one began and what has been played."""

from __future__ import annotations

from collections import Counter
from typing import Any

from pydantic import BaseModel, Field

from outplay.arena.endings import Endings
from outplay.core import notation
from outplay.errors import NotationError
from outplay.formats import as_json, numbers
from outplay.formats.positions import set_up
from outplay.game import CHANCE, Game
from outplay.presenting import boards
from outplay.rules import contract
from outplay.web import limits
from outplay.web.menu import Menu
from outplay.web.problems import Refusal

TOO_LONG = f"the game is longer than the limit of {limits.MOVES:,} moves"


class Setting(BaseModel):
    game: str
    parameters: dict[str, float] = Field(default={}, max_length=8)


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

    def __init__(self, menu: Menu, place: Place) -> None:
        check_size(place.start, len(place.moves))
        offer = menu.offer(place.game)
        game = set_up(offer.make(place.parameters), place.start)
        offer.check(game)
        endings, earlier = Endings(game), Counter[bytes]()
        self._last: tuple[Game, Any] | None = None
        for number, word in enumerate(place.moves, 1):
            move = _read_move(game, word, number)
            earlier[endings.key(game)] += 1
            if number == len(place.moves):
                self._last = notation.copy_for(game, move)
            game.play(move)
        self._menu = menu
        self.game, self.ending = game, endings.of(game, earlier)

    def payoffs(self) -> list[float]:
        game = self.game
        if self.ending == "finished":
            return [contract.payoff(game, player) for player in range(game.players)]
        return [game.draw_payoff] * game.players

    def view(self) -> dict[str, Any]:
        game, picture = self.game, boards.picture_of(self.game)
        moves = [] if self.ending else notation.legal_moves(game)
        if len(moves) > limits.LEGAL_MOVES:
            raise Refusal(f"the position has more than the limit of {limits.LEGAL_MOVES:,} legal moves")
        player = contract.mover(game) if moves else None
        uses_model = self._menu.model_for(game) is not None
        label = picture.label or game.format_move
        return {
            "board": picture.board,
            "sides": picture.sides,
            "unit": None if uses_model else picture.unit,  # a model's values are payoffs
            "player": player,
            "uses_model": uses_model,
            "chances": contract.check_probabilities(game) if player == CHANCE else None,
            "legal": [
                {"move": game.format_move(move), "label": label(move), "clicks": picture.clicks(move)}
                for move in moves
            ],
            "last": self._last
            and {**step(*self._last), "clicks": boards.picture_of(self._last[0]).clicks(self._last[1])},
            "ending": self.ending and self._outcome(),
        }

    def _outcome(self) -> dict[str, Any]:
        game, payoffs = self.game, self.payoffs()
        is_contest = game.players > 1 and game.zero_sum
        has_winner = is_contest and payoffs.count(max(payoffs)) == 1
        return {
            "reason": self.ending,
            "payoffs": list(map(numbers.number, payoffs)),
            "winner": payoffs.index(max(payoffs)) if has_winner else None,
            "is_draw": is_contest and not has_winner,
            "lead": as_json.json_number(payoffs[0] - game.draw_payoff),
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
