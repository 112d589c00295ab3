"""A dataclass as the game, with an immutable tuple for its board."""

from dataclasses import dataclass

import outplay


@dataclass
class Chomp(outplay.Game):
    rows: tuple[int, ...] = (5, 5, 5)
    player: int = 0

    def moves(self):
        return tuple((r, c) for r, length in enumerate(self.rows) for c in range(length) if (r, c) != (0, 0))

    def play(self, move):
        row, column = move
        bitten = self.rows[:row] + tuple(min(length, column) for length in self.rows[row:])
        self.rows = tuple(filter(None, bitten))
        self.player = 1 - self.player

    def payoff(self, player):
        return -1.0 if player == self.player else 1.0
