"""Moves are strings such as "b3", and the position is a set."""

import outplay


class Domineering(outplay.Game):
    def __init__(self):
        self.covered = set()
        self.player = 0

    def _cells(self, x, y):
        return {(x, y), (x + 1, y) if self.player else (x, y + 1)}

    def moves(self):
        for x in range(4 - self.player):
            for y in range(3 + self.player):
                if not self._cells(x, y) & self.covered:
                    yield f"{chr(ord('a') + x)}{y + 1}"

    def play(self, move):
        self.covered |= self._cells(ord(move[0]) - ord("a"), int(move[1:]) - 1)
        self.player = 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1

    def evaluate(self, player):
        return sum(x - y for x, y in self.covered) * (-1) ** player / 100
