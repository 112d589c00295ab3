"""Connect Four, on bitboards.

Each column takes one bit more than its height, so that no line runs from one column into the next:

    6 13 20 27 34 41 48     <- always empty
    5 12 19 26 33 40 47
    4 11 18 25 32 39 46
    3 10 17 24 31 38 45
    2  9 16 23 30 37 44
    1  8 15 22 29 36 43
    0  7 14 21 28 35 42

A *threat* is an empty cell that would complete a player's four.
"""

import re
from collections.abc import Iterator

from outplay.core import history, notation
from outplay.game import Game
from outplay.games import phrases, planes
from outplay.games.luck import below, scrambled
from outplay.games.parameters import within

MIRRORED_STONES = 12
"""Mirror images share a key up to this many stones. Later they too seldom meet to repay the work."""


class ConnectFour(Game):
    """Drop stones to make four in a row. A move is a column, from 1; a quicker win pays more."""

    hint_repetition = False
    hint_timed_payoffs = True
    hint_left_out = ("my_threats", "their_threats", "stones", "lost")

    def __init__(self, width: int = 7, height: int = 6) -> None:
        self.width = within("width", width, 1, 20)
        self.height = within("height", height, 1, 20)
        self.cells = width * height
        self.stride = height + 1
        self.bottom = sum(1 << column * self.stride for column in range(width))
        self.board = self.bottom * ((1 << height) - 1)
        self.columns = (0, *(((1 << height) - 1) << column * self.stride for column in range(width)))
        # Every other row, from the top: what a player gets who always answers in the same column.
        self.answering_rows = sum(self.bottom << row for row in range(height - 1, -1, -2))
        self.centrality = (0, *(min(column, width - 1 - column) for column in range(width)))
        self.weight_planes = self._weight_planes()

        self.mine = 0
        self.taken = 0
        self.my_threats = 0
        self.their_threats = 0
        self.stones = 0
        self.lost = 0
        self.player = 0

    def _weight_planes(self) -> tuple[int, ...]:
        """Bit by bit, how many fours pass through each cell."""
        weights = [0] * (self.width * self.stride)
        for start in range(len(weights)):
            for step in (1, self.stride - 1, self.stride, self.stride + 1):
                line = range(start, start + 4 * step, step)
                if all(self.board >> cell & 1 for cell in line):
                    for cell in line:
                        weights[cell] += 1
        return tuple(
            sum((weight >> bit & 1) << cell for cell, weight in enumerate(weights)) for bit in range(5)
        )

    def _playable(self) -> int:
        return (self.taken + self.bottom) & self.board

    def _completing(self, stones: int) -> int:
        """The cells, empty or not, that make four with these stones."""
        cells = (stones << 1 & stones << 2 & stones << 3) & self.board
        for step in (self.stride - 1, self.stride, self.stride + 1):
            before, after = (stones << step) & self.board, stones >> step
            cells |= (before & stones << 2 * step & (stones << 3 * step | after)) & self.board
            cells |= after & stones >> 2 * step & (stones >> 3 * step | before)
        return cells & self.board

    def _has_four(self, stones: int) -> bool:
        fours = 0
        for step in (1, self.stride - 1, self.stride, self.stride + 1):
            pairs = stones & stones >> step
            fours |= pairs & pairs >> 2 * step
        return fours != 0

    def moves(self) -> Iterator[int]:
        cells = 0 if self.lost else self._playable()
        for column in range(1, self.width + 1):
            if cells & self.columns[column]:
                yield column

    def play(self, move: int) -> None:
        cell = self._playable() & self.columns[move]
        stones = self.mine | cell
        self.lost = cell & self.my_threats
        self.mine = self.taken ^ self.mine
        self.taken |= cell
        self.my_threats, self.their_threats = (
            self.their_threats & ~cell,
            self._completing(stones) & ~self.taken,
        )
        self.stones += 1
        self.player ^= 1

    def _win_with_stone(self, number: int) -> int:
        """What winning with the game's `number`th stone pays: 1, plus the stones that the winner has left."""
        return (self.cells + 2 - number) >> 1

    def payoff(self, player: int) -> int:
        score = self._win_with_stone(self.stones) if self.lost else 0
        return -score if player == self.player else score

    def evaluate(self, player: int) -> float:
        theirs = self.taken ^ self.mine
        my_rows = self._my_rows()
        score = self._worth(self.mine, self.my_threats, self.their_threats, my_rows)
        score -= self._worth(theirs, self.their_threats, self.my_threats, self.board ^ my_rows)
        if self.my_threats & self._playable():
            score += 300
        elif not self._safe_cells():
            score -= 300
        return (score if player == self.player else -score) / 1000

    def _my_rows(self) -> int:
        """As the board fills, one player is left the answering rows and the other the rest."""
        return self.answering_rows if (self.cells - self.stones) & 1 else self.board ^ self.answering_rows

    def _worth(self, stones: int, threats: int, opposing: int, own_rows: int) -> int:
        reachable = threats & ~self._above(opposing & ~own_rows)
        stacked = threats & threats >> 1
        score = 10 * threats.bit_count() + 30 * (reachable & own_rows).bit_count() + 60 * stacked.bit_count()
        for bit, plane in enumerate(self.weight_planes):
            score += (stones & plane).bit_count() << bit
        return score

    def _above(self, cells: int) -> int:
        """Every cell higher than one of these in its column."""
        guarded = cells | (self.board + self.bottom)
        return ~(guarded ^ (guarded - self.bottom)) & self.board

    def _safe_cells(self) -> int:
        """Where the mover can play without losing at once."""
        cells = self._playable()
        forced = cells & self.their_threats
        if forced:
            cells = 0 if forced & (forced - 1) else forced
        return cells & ~(self.their_threats >> 1)

    def hint_candidates(self) -> Iterator[int]:
        winning = self._playable() & self.my_threats
        cells = 0 if self.lost else winning or self._safe_cells()
        while cells:
            yield (cells & -cells).bit_length() // self.stride + 1
            cells &= cells - 1

    def hint_priority(self, move: int) -> int:
        cell = self._playable() & self.columns[move]
        if cell & (self.my_threats | self.their_threats):
            return 2000 if cell & self.my_threats else 1000
        taken = self.taken | cell
        threats = self._completing(self.mine | cell) & ~taken
        forcing = threats & (taken + self.bottom)
        if forcing & (forcing - 1 | threats >> 1):
            return 500  # two threats that cannot both be met
        # A threat above an opposing one seldom counts, and playing under one's own gives it away.
        useful = threats & ~self._above(self.their_threats)
        wasteful = self.my_threats >> 1 & cell != 0
        promise = (
            2 * useful.bit_count() + (useful & self._my_rows()).bit_count() + (forcing != 0) - 5 * wasteful
        )
        return 8 * promise + self.centrality[move]

    def hint_bounds(self, player: int) -> tuple[int, int]:
        low, high = self._mover_bounds()
        return (low, high) if player == self.player else (-high, -low)

    def _mover_bounds(self) -> tuple[int, int]:
        if self.lost or self.stones == self.cells:
            score = self.payoff(self.player)
        elif self._playable() & self.my_threats:
            score = self._win_with_stone(self.stones + 1)
        elif not self._safe_cells():
            score = -self._win_with_stone(self.stones + 2)
        else:
            low, high = -max(self._win_with_stone(self.stones + 4), 0), self._win_with_stone(self.stones + 3)
            return low, min(high, self._best_if_answered(high))
        return score, score

    def _best_if_answered(self, otherwise: int) -> int:
        """The most that the mover gets if the opponent only answers.

        The opponent plays on top of the mover's stone, and pairs off the columns with an odd number left.
        That needs an even number of empty cells. With an odd number, a threat off the answering rows will do:
        the cell under it is left for the mover, and the rows change hands in that column.
        """
        empty, playable, rows = self.board ^ self.taken, self._playable(), self.answering_rows
        if (self.cells - self.stones) & 1:
            lasting = self.their_threats & ~(rows | playable)
            if not lasting:
                return otherwise
            rows ^= self.columns[(lasting & -lasting).bit_length() // self.stride + 1]
        answers = empty & rows & ~playable
        unreachable = self._above(self.their_threats & answers)
        if self._has_four(self.mine | empty & ~(answers | unreachable)):
            return otherwise
        if self._has_four((self.taken ^ self.mine) | answers):
            return -self._win_with_stone(self.cells - unreachable.bit_count())
        return 0

    def hint_key(self) -> int:
        key = (self.mine + self.taken) & (self.board + self.bottom | self.board)
        if self.stones > MIRRORED_STONES:
            return key
        mirrored, column = 0, (1 << self.stride) - 1
        for index in range(self.width):
            mirrored |= (key >> index * self.stride & column) << (self.width - 1 - index) * self.stride
        return min(key, mirrored)

    def hint_planes(self) -> planes.Planes:
        """Each side's stones and threats, the playable cells, the safe ones, and the mover's empty rows."""
        boards = [self.mine, self.taken ^ self.mine, self.my_threats, self.their_threats]
        boards += [self._playable(), self._safe_cells(), self._my_rows() & ~self.taken]
        rows, columns = range(self.height - 1, -1, -1), range(0, self.width * self.stride, self.stride)
        return planes.bit_planes(boards, rows, columns)

    def hint_symmetries(self) -> list[planes.Symmetry]:
        columns = {column: self.width + 1 - column for column in range(1, self.width + 1)}
        return [(planes.mirror(self.height, self.width), columns)]

    def hint_playout_move(self, luck: int) -> int:
        """Any open column, each as likely as the others, without listing them."""
        while True:
            column = 1 + below(self.width, luck)
            if self._playable() & self.columns[column]:
                return column
            luck = scrambled(luck)

    def format_position(self) -> str:
        return (" " if self.width >= 10 else "").join(map(str, history.moves_played(self)))

    def parse_position(self, text: str) -> None:
        notation.play_words(
            self, re.findall(r"[^\s,;]+", text) if self.width >= 10 else notation.split_digits(text)
        )

    def hint_grid(self) -> list[list[str]]:
        first = self.mine if self.player == 0 else self.taken ^ self.mine

        def mark(cell: int) -> str:
            return "X" if first >> cell & 1 else "O" if self.taken >> cell & 1 else ""

        return [[mark(c * self.stride + r) for c in range(self.width)] for r in reversed(range(self.height))]

    def hint_describe_end(self) -> phrases.Ending:
        cells = phrases.cells_in_a_row(ConnectFour.hint_grid(self), 4)
        return "Four in a row" if cells else "The board is full", cells

    def __str__(self) -> str:
        rows = [[mark or "." for mark in row] for row in ConnectFour.hint_grid(self)]
        rows.append([str(column + 1) for column in range(self.width)])
        return "\n".join(" ".join(text.rjust(len(str(self.width))) for text in row) for row in rows)
