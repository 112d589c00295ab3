"""Othello's rules, and what it tells the searches."""

from collections.abc import Iterator

from outplay import history, notation
from outplay.errors import ArgumentError, NotationError
from outplay.game import Game
from outplay.games.othello import text as writing
from outplay.games.othello.bitboards import PASS, playable, squares, turned

SIZES = (4, 6, 8)


class Othello(Game):
    """Trap lines of discs to turn them, and end with the most. A move is a square, such as d3, or pass."""

    hint_repetition = False

    def __init__(self, size: int = 8) -> None:
        if type(size) is not int or size not in SIZES:
            raise ArgumentError(f"size must be 4, 6 or 8, not {size!r}")
        self.size = size
        self.board = sum(((1 << size) - 1) << 8 * row for row in range(size))
        self.corners = (1 | 1 << size - 1) * (1 | 1 << 8 * (size - 1))
        self.centre = 0x303 << 9 * (size // 2 - 1)

        self.mine = 0x102 << 9 * (size // 2 - 1)
        self.theirs = self.centre ^ self.mine
        self.player = 0

    def moves(self) -> Iterator[int]:
        options = playable(self.mine, self.theirs, self.board)
        if options:
            yield from squares(options)
        elif playable(self.theirs, self.mine, self.board):
            yield PASS

    def play(self, move: int) -> None:
        mine, theirs = self.mine, self.theirs
        if move != PASS:
            discs = turned(mine, theirs, move)
            mine, theirs = mine | discs | 1 << (move & 63), theirs ^ discs
        self.mine, self.theirs = theirs, mine
        self.player ^= 1

    def payoff(self, player: int) -> int:
        mine, theirs, cells = self.mine.bit_count(), self.theirs.bit_count(), self.size * self.size
        lead = cells - 2 * theirs if mine > theirs else 2 * mine - cells if mine < theirs else 0
        return lead if player == self.player else -lead

    def evaluate(self, player: int) -> float:
        mine, theirs = self.mine, self.theirs
        lead = playable(mine, theirs, self.board).bit_count() - playable(theirs, mine, self.board).bit_count()
        lead += 6 * ((mine & self.corners).bit_count() - (theirs & self.corners).bit_count())
        return lead if player == self.player else -lead

    def hint_key(self) -> tuple[int, int]:
        return self.mine, self.theirs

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
        if vacant := self.centre & ~(black | white):
            name = writing.move_name(next(squares(vacant)))
            raise NotationError(f"{name} is empty, but the four centre squares are filled from the start")
        self.mine, self.theirs = (white, black) if player else (black, white)
        self.player = player
        history.set_history(self, None)

    def _play_transcript(self, words: list[str]) -> None:
        for number, word in enumerate(words, 1):
            if word.lower() not in writing.PASS_WORDS and PASS in self.moves():
                self.play(PASS)
            try:
                self.play(self.parse_move(word))
            except NotationError as error:
                error.args = (f"move {number}: {error}",)
                raise

    def _rows(self) -> list[str]:
        black, white = (self.theirs, self.mine) if self.player else (self.mine, self.theirs)
        return writing.rows(black, white, self.size)

    def __str__(self) -> str:
        rows = self._rows()
        black, white = ("".join(rows).count(mark) for mark in "XO")
        lines = [f"{number} {' '.join(row.replace('-', '.'))}" for number, row in enumerate(rows, 1)]
        return "\n".join([f"  {' '.join('abcdefgh'[: self.size])}", *lines, f"X {black}, O {white}"])
