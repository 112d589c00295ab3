"""Strings as marks, and lines read with zip and join."""

import outplay


class OrderAndChaos(outplay.Game):
    def __init__(self, size=4):
        self.size = size
        self.board = [["." for _ in range(size)] for _ in range(size)]
        self.player = 0

    def lines(self):
        yield from self.board
        yield from zip(*self.board, strict=True)
        yield [self.board[i][i] for i in range(self.size)]
        yield [row[-1 - i] for i, row in enumerate(self.board)]

    def ordered(self):
        return any(mark * 3 in "".join(line) for line in self.lines() for mark in "XO")

    def moves(self):
        if self.ordered():
            return []
        return [
            (r, c, mark)
            for r, row in enumerate(self.board)
            for c, cell in enumerate(row)
            if cell == "."
            for mark in ("X", "O")
        ]

    def play(self, move):
        r, c, mark = move
        self.board[r][c] = mark
        self.player = 1 - self.player

    def payoff(self, player):
        return 1 if self.ordered() == (player == 0) else -1
