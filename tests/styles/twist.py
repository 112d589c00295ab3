"""A NumPy board of bytes that is rebound, rotated, masked and read through an index table."""

import numpy as np

import outplay

LINES = np.array([[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]])


class Twist(outplay.Game):
    def __init__(self):
        self.board = np.zeros((3, 3), dtype=np.int8)
        self.placed = np.zeros(2, dtype=np.uint8)
        self.player = 0

    def lines_of(self, player):
        return (self.board.flatten()[LINES] == player + 1).all(axis=1).sum()

    def moves(self):
        if self.lines_of(0) or self.lines_of(1):
            return []
        return [(r, c, turn) for r, c in np.argwhere(self.board == 0) for turn in (False, True)]

    def play(self, move):
        r, c, turn = move
        board = self.board.copy()
        board[r, c] = self.player + 1
        if turn:
            board[:2, :2] = np.rot90(board[:2, :2])
        self.board = board
        self.placed[self.player] += 1
        self.player ^= 1

    def payoff(self, player):
        return np.sign(self.lines_of(player) - self.lines_of(1 - player))

    def evaluate(self, player):
        return (self.board[self.board > 0].size - np.count_nonzero(self.board == 2 - player)) / 10
