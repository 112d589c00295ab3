"""Othello's rules, and what it tells the searches."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from outplay.core import history, notation
from outplay.core.notation import counted
from outplay.errors import ArgumentError, NotationError
from outplay.formats import Format
from outplay.game import Game
from outplay.games import planes, shipped
from outplay.games.othello import last_moves, patterns
from outplay.games.othello import text as writing
from outplay.games.othello.bitboards import PASS, neighbours, playable, squares, stable, turned

SIZES = (4, 6, 8)
STABILITY_EMPTIES = 12
"""With fewer empty squares, searching is quicker than looking for stable discs."""


def _after(mine: int, theirs: int, move: int) -> tuple[int, int]:
    if move == PASS:
        return mine, theirs
    discs = turned(mine, theirs, move)
    return mine | discs | 1 << (move & 63), theirs ^ discs


class Othello(Game):
    """Trap lines of discs to turn them, and end with the most. A move is a square, such as d3, or pass."""

    hint_repetition = False
    hint_sides = ("Black", "White")

    def __init__(self, size: int = 8) -> None:
        if type(size) is not int or size not in SIZES:
            raise ArgumentError(f"size must be 4, 6 or 8, not {size!r}")
        self.size = size
        self.cells = size * size
        self.board = sum(((1 << size) - 1) << 8 * row for row in range(size))
        self.corners = (1 | 1 << size - 1) * (1 | 1 << 8 * (size - 1))
        half = size // 2
        quarter = sum(((1 << half) - 1) << 8 * row for row in range(half))
        self.quarters = tuple(quarter << half * shift for shift in (0, 1, 8, 9))
        # Only the fitted estimates are good enough to prune by.
        self.hint_reductions = size == 8
        self.hint_margin = 5 if size == 8 else 0

        self.mine = 0x102 << 9 * (half - 1)
        self.theirs = 0x201 << 9 * (half - 1)
        self.player = 0

    def moves(self) -> Iterator[int]:
        options = playable(self.mine, self.theirs, self.board)
        if options:
            yield from squares(options)
        elif playable(self.theirs, self.mine, self.board):
            yield PASS

    def play(self, move: int) -> None:
        self.theirs, self.mine = _after(self.mine, self.theirs, move)
        self.player ^= 1

    def payoff(self, player: int) -> int:
        own, other = self.mine.bit_count(), self.theirs.bit_count()
        lead = self.cells - 2 * other if own > other else 2 * own - self.cells if own < other else 0
        return lead if player == self.player else -lead

    def evaluate(self, player: int) -> float:
        lead = patterns.estimate(self.mine, self.theirs) if self.size == 8 else self._small_estimate()
        lead = max(1.0 - self.cells, min(lead, self.cells - 1.0))
        return lead if player == self.player else -lead

    def _small_estimate(self) -> float:
        """The patterns fit only the full board, so this counts moves, corners and stable discs."""
        mine, theirs = self.mine, self.theirs
        own, other = stable(mine, theirs, self.board)
        return (self._worth(mine, theirs, own) - self._worth(theirs, mine, other)) * self.size / 16

    def _worth(self, mine: int, theirs: int, safe: int) -> int:
        exposed = mine & ~safe & neighbours(self.corners & self._empty())
        worth = 3 * playable(mine, theirs, self.board).bit_count() - 2 * exposed.bit_count()
        return worth + 2 * safe.bit_count() + 8 * (mine & self.corners).bit_count()

    def _empty(self) -> int:
        return self.board & ~(self.mine | self.theirs)

    def _odd_quarters(self) -> int:
        """Whoever starts on a region with an odd number of empty squares can hope for its last move too."""
        odd = 0
        for quarter in self.quarters:
            odd |= quarter if (self._empty() & quarter).bit_count() & 1 else 0
        return odd

    def hint_key(self) -> tuple[int, int]:
        return self.mine, self.theirs

    def hint_remaining(self) -> int:
        return self._empty().bit_count()

    def hint_candidates(self) -> Iterator[int]:
        """All of them, but those in odd quarters first."""
        options, odd = playable(self.mine, self.theirs, self.board), self._odd_quarters()
        yield from squares(options & odd)
        yield from squares(options & ~odd)
        if not options and playable(self.theirs, self.mine, self.board):
            yield PASS

    def hint_priority(self, move: int) -> float:
        """Fewest replies first, now and later; then corners and odd quarters. It is in discs."""
        mine, theirs = _after(self.mine, self.theirs, move)
        square, empty = 1 << (move & 63), self.board & ~(mine | theirs)
        replies = playable(theirs, mine, self.board)
        cost = 10 * (replies.bit_count() + (replies & self.corners).bit_count())
        cost += (neighbours(mine) & empty).bit_count() + 3 * (square & neighbours(self.corners & empty) != 0)
        gain = 6 * (square & self.corners != 0) + 2 * (square & self._odd_quarters() != 0)
        return (gain - cost) / 4

    def hint_bounds(self, player: int) -> tuple[int, int]:
        low, high = self._mover_bounds()
        return (low, high) if player == self.player else (-high, -low)

    def _mover_bounds(self) -> tuple[int, int]:
        """Each player ends with at least the discs that can no longer be turned."""
        empty = self._empty()
        if empty.bit_count() == 1:
            last = last_moves.with_one_empty(
                self.mine, self.theirs, (empty.bit_length() - 1) & 63, self.cells
            )
            return last, last
        if empty.bit_count() == 2:
            result = last_moves.with_two_empty(self.mine, self.theirs, empty, self.cells)
            if result is not None:
                return result, result
        if empty.bit_count() < STABILITY_EMPTIES:
            return -self.cells, self.cells
        own, other = stable(self.mine, self.theirs, self.board)
        return 2 * own.bit_count() - self.cells, self.cells - 2 * other.bit_count()

    def _seen(self) -> tuple[int, int, int, int]:
        """Each side's discs, then the squares on which each could play."""
        mine, theirs = self.mine, self.theirs
        return mine, theirs, playable(mine, theirs, self.board), playable(theirs, mine, self.board)

    def hint_planes(self) -> planes.Planes:
        return planes.bit_planes(self._seen(), range(0, 8 * self.size, 8), range(self.size))

    def hint_model(self) -> Path | None:
        return shipped.model_of("outplay.games.othello") if self.size == 8 else None

    def hint_bitboards(self) -> Iterator[int]:
        for bits in self._seen():
            yield self._as_cells(bits)

    def _as_cells(self, discs: int) -> int:
        """Without the gaps that a small board leaves between its rows."""
        if self.size == 8:
            return discs
        return sum((discs >> 8 * row & 0x3F) << self.size * row for row in range(self.size))

    def hint_symmetries(self) -> Iterator[planes.Symmetry]:
        return planes.turns_and_mirrors([range(8 * row, 8 * row + self.size) for row in range(self.size)])

    def format_move(self, move: int) -> str:
        return writing.move_name(move)

    def parse_move(self, text: str) -> int:
        move = writing.named_move(text, self.size)
        if move not in self.moves():
            raise notation.illegal_move(self, text)
        return move

    def format_position(self) -> str:
        return f"{''.join(self._rows())} {'XO'[self.player]}"

    def parse_position(self, text: str) -> None:
        """A board in OBF, or the moves so far, in which passes may be left out."""
        if writing.is_board(text):
            self._set_board(*writing.read_board(text, self.size))
        else:
            self._play_transcript(writing.transcript_words(text))

    def _set_board(self, black: int, white: int, player: int) -> None:
        self.mine, self.theirs = (white, black) if player else (black, white)
        self.player = player
        history.set_history(self, None)

    def _pass_before(self, word: str) -> list[int]:
        return [PASS] if word.lower() not in writing.PASS_WORDS and PASS in self.moves() else []

    def _play_transcript(self, words: Sequence[str]) -> None:
        for number, word in enumerate(words, 1):
            for move in self._pass_before(word):
                self.play(move)
            try:
                self.play(self.parse_move(word))
            except NotationError as error:
                error.args = (f"move {number}: {error}",)
                raise

    def hint_describe_move(self, move: int) -> str:
        if move == PASS:
            return "had no move, and had to pass"
        discs = turned(self.mine, self.theirs, move).bit_count()
        return f"played {self.format_move(move)} and turned {counted(discs, 'disc')}"

    def hint_describe_end(self) -> str:
        low, high = sorted((self.mine.bit_count(), self.theirs.bit_count()))
        return f"{'Neither can move: ' * bool(self._empty())}{high} discs to {low}"

    def hint_format(self) -> Format:
        from outplay.games.othello.files import Files

        return Files()

    def _rows(self) -> list[str]:
        black, white = (self.theirs, self.mine) if self.player else (self.mine, self.theirs)
        return writing.rows(black, white, self.size)

    def hint_grid(self) -> list[list[str]]:
        return [[mark.strip("-") for mark in row] for row in self._rows()]

    def __str__(self) -> str:
        rows = self._rows()
        black, white = ("".join(rows).count(mark) for mark in "XO")
        lines = [f"{number} {' '.join(row.replace('-', '.'))}" for number, row in enumerate(rows, 1)]
        return "\n".join([f"  {' '.join('abcdefgh'[: self.size])}", *lines, f"X {black}, O {white}"])
