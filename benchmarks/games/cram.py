"""Cram. Either player lays dominoes either way. Whoever has no room loses."""

import outplay


class Cram(outplay.Game):
    def __init__(self, rows=5, columns=6):
        self.rows, self.columns = rows, columns
        self.free = [[True] * columns for _ in range(rows)]
        self.player = 0

    def moves(self):
        for down, across in ((0, 1), (1, 0)):
            for row in range(self.rows - down):
                for column in range(self.columns - across):
                    if self.free[row][column] and self.free[row + down][column + across]:
                        yield row, column, down

    def play(self, move):
        row, column, down = move
        self.free[row][column] = self.free[row + down][column + 1 - down] = False
        self.player = 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1
