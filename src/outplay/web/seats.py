"""Keeps hidden cards from the browser, though the server keeps no games.

The page's seed deals only through a key that the server never sends, and deals otherwise for each seat. The
page holds the moves of other seats as seals, which only that key opens.
"""

from __future__ import annotations

import hmac
import random
from typing import Any

from outplay.core import notation
from outplay.errors import NotationError
from outplay.game import CHANCE, Game
from outplay.rules import contract

SEAL, SEAL_DIGITS = "#", 24


def _digest(key: bytes, *parts: object) -> str:
    return hmac.digest(key, repr(parts).encode(), "sha256").hex()


def secret_seed(key: bytes, game: str, parameters: dict[str, Any], seed: int, seat: int) -> int:
    return int(_digest(key, game, sorted(parameters.items()), seed, seat)[:13], 16)


class Seat:
    """Where the person sits. In a game with nothing hidden, they are told everything."""

    def __init__(self, key: bytes, game: Game, player: int, seed: int, is_open: bool) -> None:
        """A deal `is_open` if it came from the person's own text or file, with other seats' moves in it."""
        self._key, self._seed, self._is_open = key, seed, is_open
        self.player = min(player, game.players - 1)
        self.is_hidden = contract.is_hidden(game)

    def is_kept_from(self, game: Game) -> bool:
        """Whether the mover's choices are not for this person to know."""
        return self.is_hidden and game.player != self.player

    def word(self, game: Game, move: Any, ply: int) -> str:
        text = game.format_move(move)
        return (
            SEAL + _digest(self._key, self._seed, ply, text)[:SEAL_DIGITS]
            if self.is_kept_from(game)
            else text
        )

    def read(self, game: Game, word: str, ply: int) -> Any:
        is_sealed = word.startswith(SEAL) and len(word) == len(SEAL) + SEAL_DIGITS
        if not (self.is_hidden and is_sealed) and (self._is_open or not self.is_kept_from(game)):
            return notation.read_move(game, word)
        for move in notation.legal_moves(game):
            if self.word(game, move, ply) == word:
                return move
        raise NotationError("it is not of this deal; if the server has been restarted, start a new game")

    def roll(self, game: Game, ply: int) -> Any:
        assert game.player == CHANCE
        dice = random.Random(_digest(self._key, self._seed, ply))
        return dice.choices(notation.legal_moves(game), contract.check_probabilities(game))[0]
