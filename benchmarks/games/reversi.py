"""Reversi on a list of lists, with a table of squares for its evaluation."""

import outplay

STEPS = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]
SQUARES = [[100, -20, 10, 5], [-20, -50, -2, -2], [10, -2, 1, 1], [5, -2, 1, 1]]
PASS = (-1, -1)


class Reversi(outplay.Game):
    def __init__(self) -> None:
        self.board = [[0] * 8 for _ in range(8)]
        self.board[3][4] = self.board[4][3] = 1
        self.board[3][3] = self.board[4][4] = -1
        self.player = 0

    def trapped(self, row: int, column: int, down: int, across: int, colour: int) -> int:
        count, row, column = 0, row + down, column + across
        while 0 <= row < 8 and 0 <= column < 8 and self.board[row][column] == -colour:
            count, row, column = count + 1, row + down, column + across
        return count if 0 <= row < 8 and 0 <= column < 8 and self.board[row][column] == colour else 0

    def placements(self, colour: int) -> list[tuple[int, int]]:
        return [
            (row, column)
            for row in range(8)
            for column in range(8)
            if self.board[row][column] == 0
            and any(self.trapped(row, column, *step, colour) for step in STEPS)
        ]

    def moves(self) -> list[tuple[int, int]]:
        colour = 1 - 2 * self.player
        return self.placements(colour) or ([PASS] if self.placements(-colour) else [])

    def play(self, move: tuple[int, int]) -> None:
        (row, column), colour = move, 1 - 2 * self.player
        if move != PASS:
            for down, across in STEPS:
                for distance in range(1, self.trapped(row, column, down, across, colour) + 1):
                    self.board[row + distance * down][column + distance * across] = colour
            self.board[row][column] = colour
        self.player = 1 - self.player

    def payoff(self, player: int) -> int:
        lead = sum(map(sum, self.board)) * (1 - 2 * player)
        return (lead > 0) - (lead < 0)

    def evaluate(self, player: int) -> float:
        score = 0
        for row in range(8):
            for column in range(8):
                score += self.board[row][column] * SQUARES[min(row, 7 - row)][min(column, 7 - column)]
        return score * (1 - 2 * player) / 1000
