"""How fast a large PGN file is read, beside python-chess, and at ten times the size."""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

import chess
import chess.pgn
from common import heading, row, sized

MEGABYTES = sized((10, 100), (0.02, 0.2))
GAMES, PLIES = 200, 80
MEASURE = """
import resource, sys, time
{imports}
began = time.perf_counter()
games = sum(1 for _ in {games})
print(games, time.perf_counter() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10)
"""
READERS = {
    "Outplay": (
        "import outplay; from outplay.formats import records",
        "records.read(sys.argv[1], outplay.load('chess'))",
    ),
    "python-chess": (
        "import chess.pgn; file = open(sys.argv[1])",
        "iter(lambda: chess.pgn.read_game(file), None)",
    ),
}


def some_games() -> str:
    """Random ones, with a clock and a value after every move, as lichess writes them."""
    dice, texts = random.Random(1), []
    for number in range(GAMES):
        node = game = chess.pgn.Game({"Event": f"Game {number}", "White": "A", "Black": "B", "Result": "*"})
        board = chess.Board()
        while board.ply() < PLIES and (moves := list(board.legal_moves)):
            board.push(move := dice.choice(moves))
            node = node.add_variation(move, comment=f"[%eval {dice.random():.2f}] [%clk 0:03:00]")
        texts.append(f"{game}\n\n")
    return "".join(texts[: sized(GAMES, 5)])


def main() -> None:
    text = some_games()
    heading("Reader", "MB", "Games", "Seconds", "Games a second", "Peak memory, MB")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.pgn")
        for name, megabytes in (("python-chess", MEGABYTES[0]), *(("Outplay", size) for size in MEGABYTES)):
            with path.open("w") as file:  # in pieces, since a child inherits its parent's peak of memory
                file.writelines([text] * max(round(megabytes * 1e6 / len(text)), 1))
            imports, games = READERS[name]
            program = [sys.executable, "-c", MEASURE.format(imports=imports, games=games), path]
            count, seconds, memory = map(float, subprocess.check_output(program).split())
            row(
                name, megabytes, f"{count:,.0f}", f"{seconds:.1f}", f"{count / seconds:,.0f}", f"{memory:.0f}"
            )


if __name__ == "__main__":
    main()
