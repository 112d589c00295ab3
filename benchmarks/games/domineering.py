"""Domineering. The first player lays dominoes upright and the second flat. Whoever has no room loses."""

import outplay


class Domineering(outplay.Game):
    def __init__(self, rows=7, columns=7):
        self.rows, self.columns = rows, columns
        self.free = [[True] * columns for _ in range(rows)]
        self.player = 0

    def places(self, player):
        down, across = 1 - player, player
        for row in range(self.rows - down):
            for column in range(self.columns - across):
                if self.free[row][column] and self.free[row + down][column + across]:
                    yield row, column

    def moves(self):
        yield from self.places(self.player)

    def play(self, move):
        row, column = move
        self.free[row][column] = self.free[row + 1 - self.player][column + self.player] = False
        self.player = 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1

    def evaluate(self, player):
        return (sum(1 for _ in self.places(player)) - sum(1 for _ in self.places(1 - player))) / 100
