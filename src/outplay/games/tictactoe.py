"""Tic-tac-toe."""

from collections.abc import Iterator

from outplay.core import history, notation
from outplay.game import Game
from outplay.games import phrases, planes

#  1 2 3
#  4 5 6      Cell n is bit n of a player's marks.
#  7 8 9
_LINES = [(1, 2, 3), (4, 5, 6), (7, 8, 9), (1, 4, 7), (2, 5, 8), (3, 6, 9), (1, 5, 9), (3, 5, 7)]
_HAS_LINE = tuple(any(all(marks >> cell & 1 for cell in line) for line in _LINES) for marks in range(1 << 10))


class TicTacToe(Game):
    """Three in a row on a 3x3 board. A move is a cell, 1 to 9 in reading order."""

    hint_repetition = False

    def __init__(self) -> None:
        self.marks = [0, 0]
        self.player = 0

    def moves(self) -> list[int]:
        if _HAS_LINE[self.marks[1 - self.player]]:
            return []
        taken = self.marks[0] | self.marks[1]
        return [cell for cell in range(1, 10) if not taken >> cell & 1]

    def play(self, move: int) -> None:
        self.marks[self.player] |= 1 << move
        self.player = 1 - self.player

    def payoff(self, player: int) -> int:
        return _HAS_LINE[self.marks[player]] - _HAS_LINE[self.marks[1 - player]]

    def hint_planes(self) -> planes.Planes:
        return planes.bit_planes((self.marks[self.player], self.marks[1 - self.player]), (1, 4, 7), range(3))

    def hint_symmetries(self) -> Iterator[planes.Symmetry]:
        return planes.turns_and_mirrors(_LINES[:3])

    def format_position(self) -> str:
        return "".join(map(str, history.moves_played(self)))

    def parse_position(self, text: str) -> None:
        notation.play_words(self, notation.split_digits(text))

    def hint_grid(self) -> list[list[str]]:
        def mark(cell: int) -> str:
            return "X" if self.marks[0] >> cell & 1 else "O" if self.marks[1] >> cell & 1 else ""

        return [[mark(row + column) for column in range(3)] for row in (1, 4, 7)]

    def hint_describe_end(self) -> phrases.Ending:
        cells = phrases.cells_in_a_row(TicTacToe.hint_grid(self), 3)
        return "Three in a row" if cells else "The board is full", cells

    def __str__(self) -> str:
        return "\n".join(
            " ".join(mark or str(cell) for cell, mark in enumerate(row, first))
            for first, row in zip((1, 4, 7), TicTacToe.hint_grid(self), strict=True)
        )
