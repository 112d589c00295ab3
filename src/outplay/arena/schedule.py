"""Who sits where in each game. A game depends on nothing but its number, so any worker can play it.

A *set* is one table of players taking each seat in turn; with two seats, a pair of games.
A *round* is one set for every table, all from the same opening and with the same dice.
"""

from __future__ import annotations

import itertools


class Schedule:
    def __init__(self, players: int, seats: int, seed: int) -> None:
        self.seats, self.seed = seats, seed
        # The last player fills any seats that are left over.
        entrants = [*range(players), *[players - 1] * (seats - players)]
        self._tables = list(itertools.combinations(entrants, seats))
        self.games_in_round = len(self._tables) * seats

    def round_of(self, number: int) -> int:
        return (number - 1) // self.games_in_round

    def set_of(self, number: int) -> int:
        return (number - 1) // self.seats

    def seating(self, number: int) -> tuple[int, ...]:
        """The player in each seat, in the game of this number. Games count from 1."""
        table = self._tables[self.set_of(number) % len(self._tables)]
        if self.round_of(number) % 2:  # rotation alone would have each player always follow the same one
            table = (table[0], *table[:0:-1])
        turn = (number - 1) % self.seats
        return table[turn:] + table[:turn]
