"""Games as a user might write them, for the page to show."""

import random

import outplay

HOSTILE = "<img/src=x/onerror=alert(1)>"


class Matches(outplay.Game):
    """Take one or two matches. Taking the last wins."""

    hint_compile = False

    def __init__(self, count=7):
        self.count, self.player = count, 0

    def moves(self):
        return [taken for taken in (1, 2) if taken <= self.count]

    def play(self, move):
        self.count -= move
        self.player = 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1

    def evaluate(self, player):
        return 0

    def __str__(self):
        return "|" * self.count


class Pawns(outplay.Game):
    """Hexapawn: step forward, capture diagonally, and reach the far row."""

    hint_compile = False

    def __init__(self):
        self.rows, self.player = [[1] * 3, [None] * 3, [0] * 3], 0

    def moves(self):
        if 0 in self.rows[0] or 1 in self.rows[2]:
            return
        for row, column in ((r, c) for r in range(3) for c in range(3) if self.rows[r][c] == self.player):
            ahead = row + 2 * self.player - 1
            for to in range(max(column - 1, 0), min(column + 2, 3)):
                if self.rows[ahead][to] == (None if to == column else 1 - self.player):
                    yield (row, column), (ahead, to)

    def play(self, move):
        (row, column), (ahead, to) = move
        self.rows[row][column], self.rows[ahead][to] = None, self.player
        self.player = 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1

    def evaluate(self, player):
        return 0

    def hint_grid(self):
        marks = {0: "W", 1: "B", None: ""}
        return [[(marks[pawn], (r, c)) for c, pawn in enumerate(row)] for r, row in enumerate(self.rows)]


class Faulty(Matches):
    def play(self, move):
        self.count -= move // (2 - move)
        self.player = 1 - self.player


class Hostile(Matches):
    __doc__ = HOSTILE

    def format_move(self, move):
        return f"{HOSTILE}{move}"

    def hint_grid(self):
        return [[("<b>1</b>", 1), "<script>"]] if self.count == 7 else None

    def __str__(self):
        return f"{HOSTILE}\ud800"


class Looping(Matches):
    def play(self, move):
        while move == 2:
            pass
        super().play(move)


class Dealt(Matches):
    def __init__(self):
        super().__init__()
        self.deal = random.getrandbits(60)

    def __str__(self):
        return str(self.deal)
