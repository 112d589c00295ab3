"""Enums for pieces and directions, an IntEnum for the player, and named tuples for moves."""

from enum import Enum, IntEnum, auto
from typing import NamedTuple

import outplay


class Side(IntEnum):
    WHITE = 0
    BLACK = 1

    @property
    def opponent(self):
        return Side(1 - self)


class Cell(Enum):
    EMPTY = auto()
    WHITE = auto()
    BLACK = auto()


class Direction(Enum):
    UP = (-1, 0)
    DOWN = (1, 0)
    LEFT = (0, -1)
    RIGHT = (0, 1)


class Move(NamedTuple):
    row: int
    column: int
    direction: Direction

    def target(self):
        dr, dc = self.direction.value
        return self.row + dr, self.column + dc


STONES = {Side.WHITE: Cell.WHITE, Side.BLACK: Cell.BLACK}


class Clobber(outplay.Game):
    ROWS, COLUMNS = 3, 4

    def __init__(self):
        self.grid = [[STONES[Side((r + c) % 2)] for c in range(self.COLUMNS)] for r in range(self.ROWS)]
        self.player = Side.WHITE

    def at(self, row, column):
        return self.grid[row][column] if row in range(self.ROWS) and column in range(self.COLUMNS) else None

    def moves(self):
        candidates = (Move(r, c, d) for r in range(self.ROWS) for c in range(self.COLUMNS) for d in Direction)
        return [
            move
            for move in candidates
            if self.at(move.row, move.column) is STONES[self.player]
            and self.at(*move.target()) is STONES[self.player.opponent]
        ]

    def play(self, move):
        row, column = move.target()
        self.grid[row][column] = self.grid[move.row][move.column]
        self.grid[move.row][move.column] = Cell.EMPTY
        self.player = self.player.opponent

    def payoff(self, player):
        return -1 if Side(player) is self.player else 1
