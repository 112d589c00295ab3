"""Solves a sliding puzzle in the fewest moves.

    python examples/sliding_puzzle.py
    python examples/sliding_puzzle.py 450/123

A puzzle is a game for one player. It needs no move counter: when positions can repeat, `solve` works
backwards over them all, and of two ways to the same payoff it takes the shorter.
"""

import argparse
import re
from collections.abc import Iterator

import outplay

GAP = 0
HARDEST = "867/254/301"


class SlidingPuzzle(outplay.Game):
    """Slide the tiles into reading order, with the gap last. A move is the number on a tile."""

    players = 1

    def __init__(self) -> None:
        self.player = 0
        self.parse_position(HARDEST)

    def is_solved(self) -> bool:
        return all(self.tiles[cell] == cell + 1 for cell in range(len(self.tiles) - 1))

    def moves(self) -> Iterator[int]:
        if self.is_solved():
            return
        gap = self.tiles.index(GAP)
        if gap >= self.width:
            yield self.tiles[gap - self.width]
        if gap % self.width > 0:
            yield self.tiles[gap - 1]
        if gap % self.width < self.width - 1:
            yield self.tiles[gap + 1]
        if gap + self.width < len(self.tiles):
            yield self.tiles[gap + self.width]

    def play(self, move: int) -> None:
        gap, cell = self.tiles.index(GAP), self.tiles.index(move)
        self.tiles[gap], self.tiles[cell] = move, GAP

    def payoff(self, player: int) -> int:
        return 1  # going round in circles pays `draw_payoff`, which is 0

    def format_position(self) -> str:
        starts = range(0, len(self.tiles), self.width)
        return "/".join("".join(map(str, self.tiles[start : start + self.width])) for start in starts)

    def parse_position(self, text: str) -> None:
        rows = re.sub(r"[\s,]", "", text).split("/")
        digits = "".join(rows)
        even = len({len(row) for row in rows}) == 1
        if not digits or not even or sorted(digits) != [str(tile) for tile in range(len(digits))]:
            raise outplay.NotationError(
                f"cannot read {text!r}; give rows of one length, as in {HARDEST}, "
                "with each tile from 1 (up to 9) once and 0 for the gap"
            )
        self.width = len(rows[0])
        self.tiles = [int(digit) for digit in digits]

    def __str__(self) -> str:
        return "\n".join(" ".join(row) for row in self.format_position().replace("0", ".").split("/"))


def main() -> None:
    parser = argparse.ArgumentParser(description="Solve a sliding puzzle in the fewest moves.")
    parser.add_argument("tiles", nargs="?", default=HARDEST, help="rows, with 0 for the gap (%(default)s)")
    puzzle = SlidingPuzzle()
    try:
        puzzle.parse_position(parser.parse_args().tiles)
        result = outplay.solve(puzzle)
    except outplay.OutplayError as error:
        parser.error(str(error))
    print(puzzle)
    if result.value > puzzle.draw_payoff:
        print(f"Solved in {len(result.line)} moves:", *result.line)
    else:
        print("No sequence of moves solves it.")


if __name__ == "__main__":
    main()
