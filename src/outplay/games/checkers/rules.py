"""The rules of English checkers, and what they tell the search."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from outplay.core.notation import counted
from outplay.formats import Format
from outplay.game import Game
from outplay.games import planes, shipped
from outplay.games.checkers import board, evaluation, notation
from outplay.games.checkers.board import BOARD, BOTTOM_ROW, TOP_ROW, single

QUIET_LIMIT = 80
"""Forty moves each with no capture and no man's move draw the game."""


class Checkers(Game):
    """English checkers. Black moves first; a move is `11-15`, or a whole jump such as `26x17x10`."""

    hint_repetition = 3
    hint_reductions = True
    hint_margin = 40
    hint_left_out = ("quiet", "trail")
    hint_sides = notation.COLOURS

    def __init__(self) -> None:
        self.black = board.mask_of(range(1, 13))
        self.white = board.mask_of(range(21, 33))
        self.kings = 0
        self.player = 0
        self.quiet = 0
        # The kings' moves since the last capture or man's move: twice the lower bit, plus 1 for a step of 5.
        self.trail = [0] * QUIET_LIMIT

    def _boards(self) -> tuple[int, int, int, int]:
        """The mover's pieces that can go down, those that can go up, the prey, and the empty squares."""
        black, white, kings = self.black & BOARD, self.white & BOARD, self.kings & BOARD
        empty = BOARD ^ (black | white)
        if self.player == 0:
            return black, black & kings, white, empty
        return white & kings, white, black, empty

    def moves(self) -> Iterator[int]:
        down, up, prey, empty = self._boards()
        jumpers = board.jumpers(down, up, prey, empty)
        if not jumpers:
            yield from board.plain_moves(down, up, empty)
        while jumpers:
            start = board.lowest(jumpers)
            jumpers &= jumpers - 1
            first, last = 0 if down & single(start) else 2, 4 if up & single(start) else 2
            yield from board.jumps(start, first, last, prey, empty)

    def play(self, move: int) -> None:
        start, end, taken = move & 63, move >> 6 & 63, board.captured(move)
        path = single(start) ^ single(end)
        if self.player == 0:
            self.black ^= path
            self.white ^= taken
        else:
            self.white ^= path
            self.black ^= taken
        self.player ^= 1

        is_king = self.kings & single(start) != 0
        self.kings = (
            self.kings ^ (path if is_king else path & single(end) & (TOP_ROW | BOTTOM_ROW))
        ) & ~taken
        if taken or not is_king:
            self.quiet = 0
        elif self.quiet < QUIET_LIMIT:
            self.trail[self.quiet] = 2 * min(start, end) + ((start ^ end) & 1)
            self.quiet += 1

    def payoff(self, player: int) -> int:
        return -1 if player == self.player else 1

    def evaluate(self, player: int) -> int:
        score = evaluation.for_black(self)
        return -score if player else score

    def hint_drawn(self) -> bool:
        return self.quiet >= QUIET_LIMIT or (self.quiet >= 8 and self._earlier_occurrences(self.quiet) >= 2)

    def hint_undrawn_plies(self) -> int:
        """A line that repeats nothing can make a third occurrence only of what has occurred twice."""
        has_repeated = any(self._earlier_occurrences(quiet) for quiet in range(4, self.quiet + 1))
        return 0 if has_repeated else QUIET_LIMIT - self.quiet

    def _earlier_occurrences(self, index: int) -> int:
        """Of the position after so many kings' moves, found by taking them back two at a time."""
        found = theirs = mine = 0
        while index >= 2:
            theirs ^= _path(self.trail[index - 1])
            mine ^= _path(self.trail[index - 2])
            found += theirs | mine == 0
            index -= 2
        return found

    def hint_bounds(self, player: int) -> tuple[int, int]:
        return -1, 1

    def hint_key(self) -> tuple[int, int, int]:
        return self.black, self.white, self.kings

    def hint_threatened(self) -> bool:
        down, up, prey, empty = self._boards()
        return board.jumpers(down, up, prey, empty) != 0

    def hint_noisy_moves(self) -> Iterator[int]:
        if self.hint_threatened():
            yield from self.moves()

    def hint_priority(self, move: int) -> int:
        taken = board.captured(move)
        return 2 * taken.bit_count() + (taken & self.kings & BOARD).bit_count() + self._crowns(move)

    def _crowns(self, move: int) -> bool:
        return not self.kings & single(move) and single(move >> 6) & (TOP_ROW | BOTTOM_ROW) != 0

    def hint_planes(self) -> planes.Planes:
        """Each side's men and kings, the pieces that can jump, and the empty squares if White is to move.

        A row has only its four dark squares.
        """
        own, other = (self.white, self.black) if self.player else (self.black, self.white)
        down, up, prey, empty = self._boards()
        pieces = [own & ~self.kings, own & self.kings, other & ~self.kings, other & self.kings]
        signs = [board.jumpers(down, up, prey, empty), empty if self.player else 0]
        return planes.bit_planes(pieces + signs, board.ROW_STARTS, range(4))

    def hint_model(self) -> Path:
        return shipped.model_of("outplay.games.checkers")

    def hint_bitboards(self) -> tuple[int, ...]:
        """Each side's men and kings, turned so that the mover is Black."""
        own, other, kings = self.black & BOARD, self.white & BOARD, self.kings & BOARD
        if self.player:
            own, other, kings = board.turned(other), board.turned(own), board.turned(kings)
        return own & ~kings, own & kings, other & ~kings, other & kings

    def format_move(self, move: int) -> str:
        return notation.write_move(move)

    def parse_move(self, text: str) -> int:
        return notation.read_move(self, text)

    def format_position(self) -> str:
        return notation.write_fen(self)

    def parse_position(self, text: str) -> None:
        if notation.is_fen(text):
            notation.set_fen(self, text)
        else:
            from outplay.games.checkers.files import Files

            Files().play_text(self, text)

    def hint_describe_move(self, move: int) -> str:
        taken = board.captured(move).bit_count()
        deeds = [f"took {counted(taken, 'piece')}"] * bool(taken) + ["made a king"] * self._crowns(move)
        return " and ".join([f"played {self.format_move(move)}", *deeds])

    def hint_describe_end(self) -> str:
        if next(self.moves(), None) is None:
            pieces = self.white if self.player else self.black
            return f"{self.hint_sides[self.player]} {'cannot move' if pieces else 'has no pieces left'}"
        if self.quiet >= QUIET_LIMIT:
            return f"{QUIET_LIMIT // 2} moves each without a capture or a man's move"
        return "The same position for the third time"

    def hint_format(self) -> Format:
        from outplay.games.checkers.files import Files

        return Files()

    def hint_grid(self) -> list[list[str]]:
        return notation.grid(self)

    def __str__(self) -> str:
        return notation.picture(self)


def _path(step: int) -> int:
    """The two squares of a move in the trail."""
    return (0b100001 if step & 1 else 0b10001) << (step >> 1 & 31)
