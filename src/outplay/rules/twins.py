"""Twins: positions that a player cannot tell from a given one. They show what a move gives away."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from typing import Any

from outplay.core import history, luck, notation
from outplay.core.copying import duplicate
from outplay.core.move_objects import place_among
from outplay.game import CHANCE, Game
from outplay.rules import contract, hints
from outplay.rules.deals import Dealer


def redealt(game: Game, player: int, seed: object) -> Game:
    """A copy. A game without `hint_redeal` is as it was, but for its draws to come."""
    luck.give(twin := duplicate(game), seed)
    hints.redeal(twin, player)
    return twin


def possible_moves(game: Game) -> list[Any]:
    moves = notation.legal_moves(duplicate(game))
    odds = contract.check_probabilities(game) if moves and game.player == CHANCE else [1.0] * len(moves)
    return [move for move, own in zip(moves, odds, strict=True) if own > 0]


def replayed(game: Game, line: Sequence[Any]) -> Game | None:
    """None if a move is not legal there."""
    game = duplicate(game)
    for move in line:
        moves = possible_moves(game)
        if (index := place_among(move, moves)) is None:
            return None
        game = notation.after(game, moves[index])
    return game


def by_other_pasts(game: Game, player: int, dice: random.Random, tries: int) -> Iterator[Game]:
    """Each follows from one other move, draw or deal, and then the same moves. The rules vouch for these."""
    past, line = history.positions_before(history.history_of(game)), history.moves_played(game)
    line, seen, dealer = line[: len(past)], hints.view(game, player), Dealer([*past, game][0])
    steps = [*range(len(past)), *[None] * dealer.is_dealt * (1 + len(past) // 4)]
    for _ in range(tries if steps else 0):
        if (step := dice.choice(steps)) is None:
            twin = replayed(dealer.deal(dice.getrandbits(32)), line)
        else:
            before = duplicate(past[step])
            history.set_history(before, _history_at(game, len(past) - step))
            luck.give(before, dice.getrandbits(32))
            move = line[step] if before.player == player else dice.choice(possible_moves(before))
            twin = replayed(before, [move, *line[step + 1 :]])
        if twin is not None and hints.view(twin, player) == seen:
            yield twin


def _history_at(game: Game, moves_ago: int) -> history.History | None:
    played = history.history_of(game)
    for _ in range(moves_ago):
        played = played and played.earlier
    return played


def of(game: Game, player: int, count: int) -> Iterator[Game]:
    """At most so many, and perhaps the same ones again."""
    if contract.overrides(game, "hint_redeal"):
        return (redealt(game, player, seed) for seed in range(count))
    return by_other_pasts(game, player, random.Random(0), count)


def lookalikes(game: Game, move: Any, player: int, count: int) -> Iterator[tuple[Game, Any]]:
    """The positions and moves that would leave the player with the view that this move does."""
    seen = hints.view(notation.after(game, move), player)
    for twin in (game, *of(game, player, count)):
        for other in possible_moves(twin):
            if hints.view(notation.after(twin, other), player) == seen:
                yield twin, other
