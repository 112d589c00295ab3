"""Times this checkout beside another, such as the last release. The two take turns at each case."""

import argparse
import os
import statistics
import subprocess
import sys
from pathlib import Path

from common import KIWIPETE, connect4_set, heading, reference_data, row, timed

ENDGAME = "O--OOOOX-OOOOOOXOOXXOOOXOOXOOOXXOOOOOOXX---OOOOX----O--X-------- X"
MCTS = {"algorithm": "mcts", "seed": 1}

# A game, its positions or a file of them with how many to take, and the limits; no limits means `solve`.
CASES = {
    "solve connect4, short": ("connect4", ("Test_L1_R1", 200), None),
    "solve connect4": ("connect4", ("Test_L2_R2", 80), None),
    "solve othello": ("othello", [ENDGAME], None),
    "solve pig": ("pig:target=50", [None], None),
    "solve tic_tac_toe.py": ("tic_tac_toe.py", [None] * 50, None),
    "solve nim.py": ("nim.py", [None] * 50, None),
    "pvs connect4, depth 1": ("connect4", ["44"] * 500, {"depth": 1}),
    "pvs tictactoe, depth 1": ("tictactoe", [None] * 500, {"depth": 1}),
    "pvs othello, depth 1": ("othello", [None] * 500, {"depth": 1}),
    "pvs chess, depth 1": ("chess", [None] * 200, {"depth": 1}),
    "pvs connect_four.py, depth 1": ("connect_four.py", [None] * 200, {"depth": 1}),
    "expectiminimax pig, depth 1": ("pig", [None] * 500, {"depth": 1}),
    "pvs connect4": ("connect4", ["44"], {"depth": 15}),
    "pvs chess": ("chess", [KIWIPETE], {"nodes": 600_000}),
    "pvs checkers": ("checkers", [None], {"nodes": 1_500_000}),
    "pvs connect_four.py": ("connect_four.py", [None], {"depth": 12}),
    "pvs kalah.py": ("kalah.py", [None], {"depth": 18}),
    "pvs connect_four.py, bridged": ("connect_four.py", [None], {"depth": 6}),
    "expectiminimax pig": ("pig", [None], {"depth": 16}),
    "mcts connect4": ("connect4", [None], {**MCTS, "nodes": 400_000}),
    "mcts go": ("go", [None], {**MCTS, "nodes": 8_000}),
    "mcts connect_four.py": ("connect_four.py", [None], {**MCTS, "nodes": 100_000}),
}


def seconds_for(case: str, engine) -> float:
    import outplay

    name, positions, limits = CASES[case]
    if isinstance(positions, tuple):
        positions = [moves for moves, _ in connect4_set(*positions)]
    total = 0.0
    for position in positions:
        game = outplay.load(reference_data() / "games" / name if name.endswith(".py") else name, position)
        if "bridged" in case:
            game.hint_compile = False
        engine.clear()
        total += (timed(engine.solve, game) if limits is None else timed(engine.search, game, **limits))[1]
    return total


def serve() -> None:
    import outplay

    engine = outplay.Engine()
    for line in sys.stdin:
        print(seconds_for(line.strip(), engine), flush=True)


def start(checkout: Path) -> subprocess.Popen[str]:
    environment = os.environ | {"PYTHONPATH": str(checkout.resolve() / "src")}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, __file__, "--serve"], env=environment, text=True, **pipes)


def ask(worker: subprocess.Popen[str], case: str) -> float:
    print(case, file=worker.stdin, flush=True)
    return float(worker.stdout.readline())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the folder of the other checkout")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--only", default="", help="run the cases whose names hold this")
    options = parser.parse_args()
    heading("Case", "The other, ms", "This, ms", "Median ratio of the times")
    with start(options.other) as other, start(Path(__file__).parents[1]) as this:
        for case in (case for case in CASES if options.only in case):
            rounds = [(ask(other, case), ask(this, case)) for _ in range(1 + options.rounds)]
            rounds = rounds[1:]  # the first compiles
            medians = (f"{1000 * statistics.median(times):,.1f}" for times in zip(*rounds, strict=True))
            row(case, *medians, f"{statistics.median(ours / theirs for theirs, ours in rounds):.3f}")


if __name__ == "__main__":
    serve() if sys.argv[1:] == ["--serve"] else main()
