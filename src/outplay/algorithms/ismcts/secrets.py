"""Finds the simultaneous choices round a position: moves that another player's view leaves out."""

from __future__ import annotations

import itertools

from outplay.core import history, notation
from outplay.game import CHANCE, Game
from outplay.rules import hints, twins

MOVES_TRIED = 3


def _after_some_moves(position: Game, observer: int) -> list[Game]:
    """From a new deal where there can be one, so that the answer does not rest on the true one."""
    guess = twins.redealt(position, observer, 0)
    moves = notation.legal_moves(guess)
    return [notation.after(guess, move) for move in moves[: MOVES_TRIED - 1] + moves[MOVES_TRIED - 1 :][-1:]]


def is_move_unseen(game: Game) -> bool:
    afterwards = _after_some_moves(game, game.player)
    others = (player for player in range(game.players) if player != game.player)
    return any(len({hints.view(each, other) for each in afterwards}) < len(afterwards) for other in others)


def unseen_moves(game: Game, past: list[Game]) -> int:
    """How many of the last moves were other players' choices, of which the mover has seen nothing."""
    for count, (later, before) in enumerate(itertools.pairwise([game, *past[: -game.players : -1]])):
        if before.player in (game.player, CHANCE):
            return count
        afterwards, seen = _after_some_moves(before, game.player), hints.view(later, game.player)
        if len(afterwards) < 2 or any(hints.view(each, game.player) != seen for each in afterwards):
            return count
    return min(len(past), game.players - 1)


def past_of(game: Game) -> list[Game]:
    return history.positions_before(history.history_of(game))
