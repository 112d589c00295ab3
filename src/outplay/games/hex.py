"""Hex, on a grid with a border all round.

    0 1 2 3 4          The border above the board and the one to its left count as stones that are
     5 6 7 8 9         *linked*, and so does each stone that touches a linked one of its own colour.
      10 ...           A player has won when a linked stone touches the opposite border.

On a board of size 3, as here, a1 is cell 6. A cell holds flags, each with player 1's just above player 0's.
"""

from collections.abc import Iterator

from outplay.core import history
from outplay.core.zobrist import zobrist
from outplay.game import Game
from outplay.games import phrases, planes
from outplay.games.parameters import switch, within

SWAP = 0
EMPTY, LOOSE, LINKED, GOAL = 0, 1, 4, 16
LETTERS = "abcdefghijklmnopqrstuvwxyz"


class Hex(Game):
    """Join your two sides: X the top to the bottom, O the left to the right. A move is a cell, as `a1`."""

    hint_repetition = False
    hint_rave = True

    def __init__(self, size: int = 11, swap: bool = False) -> None:
        self.size = within("size", size, 1, len(LETTERS))
        self.swap = switch("swap", swap)
        self.stride = stride = size + 2
        self.ring = (1, stride, stride - 1, -1, -stride, 1 - stride)
        """The steps to a cell's neighbours, in order round it."""
        self.keys = zobrist(2 * stride * stride)

        row = [LINKED << 1, *[EMPTY] * size, GOAL << 1]
        self.cells = [*[LINKED] * stride, *row * size, *[GOAL] * stride]
        self.vacant = [cell for cell, flags in enumerate(self.cells) if flags == EMPTY]
        """Its first `left` are the empty cells, in no order."""
        self.places = [0] * len(self.cells)
        for place, cell in enumerate(self.vacant):
            self.places[cell] = place
        self.left = size * size
        self.first_empty = self.last = self.vacant[0]
        self.may_swap = False
        self.lost = False
        self.key = 0
        self.player = 0

    def moves(self) -> Iterator[int]:
        if self.lost:
            return
        for cell in range(self.first_empty, len(self.cells) - self.stride):
            if self.cells[cell] == EMPTY:
                yield cell
        if self.may_swap:
            yield SWAP

    def play(self, move: int) -> None:
        cell = self._take_back_and_mirror() if move == SWAP else move
        self.may_swap = self.swap and self.player == 0 and self.left == len(self.vacant)
        self.left -= 1
        self._exchange(cell, self.vacant[self.left])
        self.cells[cell] = LOOSE << (self.player & 1)
        self.key ^= self.keys[2 * cell + self.player]
        if self._around(cell) & LINKED << (self.player & 1):
            self._link(cell)
        while self.left and self.cells[self.first_empty] != EMPTY:
            self.first_empty += 1
        self.last = cell
        self.player ^= 1

    def _take_back_and_mirror(self) -> int:
        self.cells[self.last] = EMPTY
        self.left += 1
        self.key, self.first_empty = 0, self.stride + 1
        row, column = divmod(self.last, self.stride)
        return column * self.stride + row

    def _exchange(self, cell: int, other: int) -> None:
        place, other_place = self.places[cell], self.places[other]
        self.vacant[place], self.places[other] = other, place
        self.vacant[other_place], self.places[cell] = cell, other_place

    def _around(self, cell: int) -> int:
        flags = 0
        for step in self.ring:
            flags |= self.cells[cell + step]
        return flags

    def _link(self, start: int) -> None:
        side = self.player & 1
        self.cells[start] = LINKED << side
        waiting, touched = [start], 0
        while waiting:
            cell = waiting.pop()
            for step in self.ring:
                touched |= self.cells[cell + step]
                if self.cells[cell + step] == LOOSE << side:
                    self.cells[cell + step] = LINKED << side
                    waiting.append(cell + step)
        self.lost = touched & GOAL << side != 0

    def payoff(self, player: int) -> int:
        return -1 if player == self.player else 1

    def hint_playout_move(self, luck: int) -> int:
        """Mend a link that the last move has threatened: an empty cell beside it, between two of ours."""
        ours = empty = 0
        for index, step in enumerate(self.ring):
            flags = self.cells[self.last + step]
            ours |= (flags & (LOOSE | LINKED | GOAL) << (self.player & 1) != 0) << index
            empty |= (flags == EMPTY) << index
        gaps = empty & (ours << 1 | ours >> 5) & (ours >> 1 | ours << 5)
        if gaps and self.key:
            return self.last + self.ring[gaps.bit_length() - 1]
        return self._any_cell(luck)

    def _any_cell(self, luck: int) -> int:
        return self.vacant[(luck & 0xFFFFFFFF) * self.left >> 32]

    def hint_priority(self, move: int) -> int:
        """The nearer the centre, the sooner."""
        row, column = divmod(self.last if move == SWAP else move, self.stride)
        down, across = 2 * row - self.size - 1, 2 * column - self.size - 1
        return -(down * down + down * across + across * across)

    def hint_bounds(self, player: int) -> tuple[int, int]:
        return (self.payoff(player), self.payoff(player)) if self.lost else (-1, 1)

    def hint_key(self) -> int:
        return self.key ^ self.may_swap

    def hint_planes(self) -> planes.Planes:
        """The mover's stones, the opponent's, the last move, and the empty cells if O is to move."""
        own, other = (LOOSE | LINKED) << (self.player & 1), (LOOSE | LINKED) << (self.player & 1 ^ 1)
        rows, cells = self._rows(), self.cells
        return [
            [[int(cells[cell] & own != 0) for cell in row] for row in rows],
            [[int(cells[cell] & other != 0) for cell in row] for row in rows],
            [[int(cell == self.last and cells[cell] != EMPTY) for cell in row] for row in rows],
            [[self.player if cells[cell] == EMPTY else 0 for cell in row] for row in rows],
        ]

    def hint_symmetries(self) -> list[planes.Symmetry]:
        return [planes.half_turn(self._rows())]

    def _rows(self) -> list[range]:
        return [range(row * self.stride + 1, (row + 1) * self.stride - 1) for row in range(1, self.size + 1)]

    def format_move(self, move: int) -> str:
        row, column = divmod(move, self.stride)
        return "swap" if move == SWAP else f"{LETTERS[column - 1]}{row}"

    def format_position(self) -> str:
        return " ".join(map(self.format_move, history.moves_played(self)))

    def hint_grid(self) -> list[list[str]]:
        def mark(flags: int) -> str:
            return "" if flags == EMPTY else "X" if flags & (LOOSE | LINKED) else "O"

        span = range(1, self.size + 1)
        return [[mark(self.cells[row * self.stride + column]) for column in span] for row in span]

    def hint_describe_move(self, move: int) -> str | None:
        return "swapped, taking the opening move over" if move == SWAP else None

    def hint_describe_end(self) -> phrases.Ending:
        chain = [self.last]
        for cell in chain:
            near = (cell + step for step in self.ring if self.cells[cell + step] == self.cells[self.last])
            chain += [other for other in near if other not in chain and min(divmod(other, self.stride)) > 0]
        edges = "Top and bottom" if self.player else "Left and right"
        return f"{edges} are joined", [(cell // self.stride - 1, cell % self.stride - 1) for cell in chain]

    def __str__(self) -> str:
        width, letters = len(str(self.size)), " ".join(LETTERS[: self.size])
        lines = [f"{'':{width}}{letters}"]
        for row, marks in enumerate(Hex.hint_grid(self), 1):
            lines.append(f"{'':{row - 1}}{row:>{width}} {' '.join(mark or '.' for mark in marks)}")
        lines.append("X joins top and bottom, O joins left and right")
        return "\n".join(lines)
