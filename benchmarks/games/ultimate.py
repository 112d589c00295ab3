"""Ultimate tic-tac-toe: a move on a small board sends the opponent to the matching one."""

import outplay

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
WORTH = (3, 2, 3, 2, 4, 2, 3, 2, 3)
FULL = 3


def has_line(marks: list[int], mark: int) -> bool:
    return any(marks[a] == marks[b] == marks[c] == mark for a, b, c in LINES)


class Ultimate(outplay.Game):
    def __init__(self) -> None:
        self.boards = [[0] * 9 for _ in range(9)]
        self.won = [0] * 9
        self.sent_to = -1
        self.winner = 0
        self.player = 0

    def moves(self) -> list[tuple[int, int]]:
        if self.winner:
            return []
        open_boards = [self.sent_to] if self.sent_to >= 0 else [n for n in range(9) if not self.won[n]]
        return [(board, cell) for board in open_boards for cell in range(9) if not self.boards[board][cell]]

    def play(self, move: tuple[int, int]) -> None:
        board, cell = move
        mark = self.boards[board][cell] = self.player + 1
        if has_line(self.boards[board], mark):
            self.won[board] = mark
            self.winner = mark if has_line(self.won, mark) else 0
        elif all(self.boards[board]):
            self.won[board] = FULL
        self.sent_to = -1 if self.won[cell] else cell
        self.player = 1 - self.player

    def payoff(self, player: int) -> int:
        return 0 if not self.winner else 1 if self.winner == player + 1 else -1

    def evaluate(self, player: int) -> float:
        score = 0
        for board in range(9):
            if self.won[board] == 0:
                centre = self.boards[board][4]
                score += 0 if centre == 0 else 1 if centre == player + 1 else -1
            elif self.won[board] != FULL:
                score += 5 * WORTH[board] if self.won[board] == player + 1 else -5 * WORTH[board]
        return score / 200
