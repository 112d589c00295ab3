"""A NumPy board of the default floats, with slices and reductions."""

import numpy as np

import outplay


class Gravity(outplay.Game):
    def __init__(self):
        self.board = np.zeros((4, 5))
        self.weights = np.array([1, 2, 3, 2, 1])
        self.player = 0
        self.winner = None

    def moves(self):
        if self.winner is not None:
            return []
        return np.where(self.board[0] == 0)[0].tolist()

    def play(self, column):
        row = np.max(np.nonzero(self.board[:, column] == 0))
        mark = 1 if self.player == 0 else -1
        self.board[row, column] = mark
        if self.has_line(self.board == mark):
            self.winner = self.player
        self.player = 1 - self.player

    @staticmethod
    def has_line(own):
        for r in range(own.shape[0] - 2):
            for c in range(own.shape[1] - 2):
                window = own[r : r + 3, c : c + 3]
                if window.all(axis=0).any() or np.any(window.sum(axis=1) == 3):
                    return True
                if np.trace(window) == 3 or np.all(np.diag(np.fliplr(window))):
                    return True
        return False

    def payoff(self, player):
        return 0 if self.winner is None else 1 if self.winner == player else -1

    def evaluate(self, player):
        return float(np.sum(self.board * self.weights)) * (1 - 2 * player) / 100
