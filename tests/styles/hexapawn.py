"""Helper objects: a board of mutable pieces, players with their own state, and dataclass moves."""

from dataclasses import dataclass, field

import outplay


@dataclass(frozen=True)
class Square:
    row: int
    column: int

    def shifted(self, rows, columns):
        return Square(self.row + rows, self.column + columns)


@dataclass(frozen=True)
class Move:
    origin: Square
    target: Square


@dataclass
class Pawn:
    owner: int
    steps: int = 0


@dataclass
class Army:
    forward: int
    prisoners: list = field(default_factory=list)


class Board:
    def __init__(self, size):
        self.size = size
        self._rows = [[None] * size for _ in range(size)]

    def __contains__(self, square):
        return 0 <= square.row < self.size and 0 <= square.column < self.size

    def __getitem__(self, square):
        return self._rows[square.row][square.column]

    def __setitem__(self, square, pawn):
        self._rows[square.row][square.column] = pawn

    def pawns(self, owner):
        for r, row in enumerate(self._rows):
            yield from (Square(r, c) for c, pawn in enumerate(row) if pawn and pawn.owner == owner)


class Hexapawn(outplay.Game):
    def __init__(self, size=4):
        self.board = Board(size)
        for column in range(size):
            self.board[Square(0, column)], self.board[Square(size - 1, column)] = Pawn(0), Pawn(1)
        self.armies = (Army(1), Army(-1))
        self.player = 0
        self.promoted = False

    @property
    def army(self):
        return self.armies[self.player]

    def moves(self):
        if self.promoted:
            return
        for origin in self.board.pawns(self.player):
            for sideways in (-1, 0, 1):
                if (target := origin.shifted(self.army.forward, sideways)) in self.board:
                    other = self.board[target]
                    if (other is not None and other.owner != self.player) if sideways else other is None:
                        yield Move(origin, target)

    def play(self, move):
        pawn, taken = self.board[move.origin], self.board[move.target]
        self.board[move.origin], self.board[move.target] = None, pawn
        pawn.steps += 1
        if taken:
            self.army.prisoners.append(taken)
        self.promoted = pawn.steps == self.board.size - 1
        self.player = 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1

    def evaluate(self, player):
        worth = [sum(1 + pawn.steps for pawn in army.prisoners) for army in self.armies]
        return (worth[player] - worth[1 - player]) / 10
