"""Flood fill with sets and with a recursive closure, deepcopy in moves(), and imported helpers."""

import copy

import outplay
from styles import geometry
from styles.geometry import neighbours


class CaptureGo(outplay.Game):
    def __init__(self, size=3):
        self.size = size
        self.board = [[0] * size for _ in range(size)]
        self.captures = [0, 0]
        self.seen = []
        self.player = 0

    def group(self, row, column):
        stones, liberties, stack = set(), set(), [(row, column)]
        while stack:
            r, c = stack.pop()
            stones.add((r, c))
            for nr, nc in neighbours(r, c, self.size):
                if self.board[nr][nc] == 0:
                    liberties.add((nr, nc))
                elif self.board[nr][nc] == self.board[row][column] and (nr, nc) not in stones:
                    stack.append((nr, nc))
        return stones, liberties

    def place(self, row, column):
        self.board[row][column] = self.player + 1
        for r, c in neighbours(row, column, self.size):
            if self.board[r][c] == 2 - self.player:
                stones, liberties = self.group(r, c)
                if not liberties:
                    for sr, sc in stones:
                        self.board[sr][sc] = 0
                    self.captures[self.player] += len(stones)

    def snapshot(self):
        return tuple(tuple(row) for row in self.board)

    def moves(self):
        if max(self.captures) >= 3:
            return
        for row in range(self.size):
            for column in range(self.size):
                if self.board[row][column] == 0:
                    trial = copy.deepcopy(self)
                    trial.place(row, column)
                    if trial.group(row, column)[1] and trial.snapshot() not in self.seen:
                        yield row, column

    def play(self, move):
        self.place(*move)
        self.seen.append(self.snapshot())
        self.player = 1 - self.player

    def payoff(self, player):
        return geometry.sign(self.captures[player] - self.captures[1 - player])

    def evaluate(self, player):
        visited = set()

        def size_of(r, c):
            if (r, c) in visited or self.board[r][c] != player + 1:
                return 0
            visited.add((r, c))
            return 1 + sum(size_of(*cell) for cell in neighbours(r, c, self.size))

        return max(size_of(r, c) for r in range(self.size) for c in range(self.size)) / 10
