"""Solves Pascal Pons's Connect Four sets beside BitBully, position by position, with equal table memory."""

import sys

import bitbully
from common import heading, reference_data, row, timed

import outplay

SETS = {"L2_R2": 500, "L1_R1": 500, "L1_R2": 500}


def main() -> None:
    limit = int(sys.argv[1]) if len(sys.argv) > 1 else None
    engine, peer = outplay.Engine(table_mb=96), bitbully.BitBully(opening_book=None)
    engine.solve(outplay.load("connect4", "4455"))
    heading("Set", "Positions", "Outplay, ms", "BitBully `null_window`, ms", "Speed ratio")
    for name, count in SETS.items():
        lines = (reference_data() / f"data/connect4/Test_{name}").read_text().splitlines()[: limit or count]
        ours = theirs = 0.0
        for moves, score in map(str.split, lines):
            game, board = outplay.load("connect4", moves), bitbully.Board([int(c) - 1 for c in moves])
            engine.clear()
            result, seconds = timed(engine.solve, game)
            ours += seconds
            peer.reset_transposition_table()
            value, seconds = timed(peer.null_window, board)
            theirs += seconds
            assert result.value == value == int(score), moves
        row(
            f"`Test_{name}`",
            len(lines),
            *(f"{1000 * t / len(lines):.2f}" for t in (ours, theirs)),
            f"{theirs / ours:.2f}",
        )


if __name__ == "__main__":
    main()
