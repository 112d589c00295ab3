"""Hex, with no swap. The first player joins top and bottom, and the second left and right."""

import outplay

EMPTY = -1
STEPS = ((-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0))


class Hex(outplay.Game):
    def __init__(self, size=5):
        self.size = size
        self.board = [[EMPTY] * size for _ in range(size)]
        self.player = 0
        self.is_won = False

    def moves(self):
        for row in range(0 if self.is_won else self.size):
            for column in range(self.size):
                if self.board[row][column] == EMPTY:
                    yield row, column

    def play(self, move):
        self.board[move[0]][move[1]] = self.player
        group = [move]
        for row, column in group:
            for down, across in STEPS:
                cell = r, c = row + down, column + across
                is_inside = 0 <= r < self.size and 0 <= c < self.size
                if is_inside and self.board[r][c] == self.player and cell not in group:
                    group.append(cell)
        lines = [cell[self.player] for cell in group]
        self.is_won = max(lines) - min(lines) == self.size - 1
        self.player = 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1

    def evaluate(self, player):
        mine, theirs = self.ways(player), self.ways(1 - player)
        return (mine - theirs) / (mine + theirs + 1e-9)

    def ways(self, player):
        """The paths that never turn back, each counting a tenth as much for every stone that it lacks."""
        reach = [0.0] + [1.0] * self.size + [0.0]
        for line in range(self.size):
            weights = [0.0] * self.size
            for place in range(self.size):
                owner = self.board[place][line] if player else self.board[line][place]
                weights[place] = 1.0 if owner == player else 0.1 if owner == EMPTY else 0.0
                reach[place + 1] = weights[place] * (reach[place + 1] + reach[place + 2] * (line > 0))
            entered = reach[:]
            for place in range(self.size):
                reach[place + 1] += weights[place] * (entered[place] + entered[place + 2])
        return sum(reach)
