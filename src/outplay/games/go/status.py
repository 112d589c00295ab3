"""Which stones are alive, dead or in seki, judged by who owns them at the end of many playouts."""

import random
from collections import Counter

from outplay.copying import duplicate
from outplay.games.go.board import BLACK, EMPTY, WHITE
from outplay.games.go.rules import Rules

FEWEST_PLAYOUTS, MOST_PLAYOUTS = 64, 200
EFFORT = 20_000
"""Playouts times points."""
DEAD = 0.62
"""The share of playouts in which a chain must be lost. Stones get the benefit of the doubt."""


class Status:
    """The chains, each a list of stones. The same position always gets the same verdict."""

    def __init__(self, game: Rules) -> None:
        self._game = game
        self.alive: list[list[int]] = []
        self.dead: list[list[int]] = []
        self.seki: list[list[int]] = []
        chains = [point for point in game.points() if game.chains[point] == point]
        playouts = max(FEWEST_PLAYOUTS, min(EFFORT // game.area, MOST_PLAYOUTS)) if chains else 0
        lost, stalled, dice = Counter[int](), Counter[int](), random.Random(0)
        for number in range(playouts):
            end = _played_out(game, number % 2, dice)
            owners = _owners(end)
            for chain in chains:
                colour = game.colours[chain]
                lost[chain] += owners[chain] == colour ^ 1
                if end.colours[chain] == colour:
                    stalled[chain] += EMPTY in (
                        owners[point] for point in end.liberties_of(end.chains[chain])
                    )
        for chain in chains:
            is_dead, in_seki = lost[chain] > DEAD * playouts, 2 * stalled[chain] > playouts
            (self.dead if is_dead else self.seki if in_seki else self.alive).append(
                sorted(game.stones_of(chain))
            )

    def black_margin(self) -> float:
        """By area, once the dead stones are off the board."""
        board = duplicate(self._game)
        for stones in self.dead:
            board._capture(board.chains[stones[0]], board.colours[stones[0]])
        return board.payoff(BLACK)


def _played_out(game: Rules, player: int, dice: random.Random) -> Rules:
    game = duplicate(game)
    game.player, game.passes = player, 0
    for _ in range(game.hint_playout_limit):
        game.play(game.hint_playout_move(dice.getrandbits(63)))
        if game.passes == 2:
            break
    return game


def _owners(game: Rules) -> list[int]:
    """`EMPTY` for a point that touches both colours."""
    owners = list(game.colours)
    for region, touches in game.regions():
        for point in region:
            owners[point] = (EMPTY, BLACK, WHITE, EMPTY)[touches]
    return owners
