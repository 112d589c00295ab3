"""Solves Pascal Pons's Connect Four sets and the empty board beside BitBully, and on two threads.

Each has 96 MB of table, cleared before each position and off the clock. They take turns at each position.
"""

import argparse
from collections.abc import Sequence

from common import heading, reference_data, row, timed

import outplay

SETS = {"L2_R2": 500, "L1_R1": 500, "L1_R2": 500, "L1_R3": 20}
PARTS = (*SETS, "empty", "threads")
METHODS = ("null_window", "mtdf")
TABLE_MB = 96

Positions = Sequence[tuple[str, int]]


def positions_of(name: str, most: int | None) -> Positions:
    if name == "empty":
        return [("", 1)]
    lines = (reference_data() / f"data/connect4/Test_{name}").read_text().splitlines()
    return [(moves, int(score)) for moves, score in map(str.split, lines[: SETS[name]][:most])]


def solved(engine: outplay.Engine, moves: str, score: int, threads: int = 1) -> tuple[int, float]:
    """The nodes and the seconds."""
    game = outplay.load("connect4", moves)
    engine.clear()
    result, seconds = timed(engine.solve, game, threads=threads)
    assert (result.value, result.exact) == (score, True), moves
    assert moves or result.move == 4
    return result.nodes, seconds


def beside_bitbully(engine: outplay.Engine, names: Sequence[str], options: argparse.Namespace) -> None:
    import bitbully

    peer = bitbully.BitBully(opening_book=None)
    peers = (f"BitBully `{method}`, ms" for method in options.methods)
    heading("Set", "Positions", "Outplay, nodes", "Outplay, ms", *peers, "Speed ratio to the faster")
    for name in names:
        positions = positions_of(name, options.positions)
        nodes, ours, theirs = 0, 0.0, dict.fromkeys(options.methods, 0.0)
        for moves, score in positions:
            more, seconds = solved(engine, moves, score)
            nodes, ours = nodes + more, ours + seconds
            for method in theirs:
                board = bitbully.Board([int(digit) - 1 for digit in moves])
                peer.reset_transposition_table()
                value, seconds = timed(getattr(peer, method), board)
                assert value == score, moves
                theirs[method] += seconds
        label = "The empty board" if name == "empty" else f"`Test_{name}`"
        means = (f"{1000 * seconds / len(positions):,.2f}" for seconds in (ours, *theirs.values()))
        ratio = f"{min(theirs.values()) / ours:.2f}"
        row(label, len(positions), f"{nodes // len(positions):,}", *means, ratio)


def on_two_threads(engine: outplay.Engine, positions: Positions) -> None:
    runs = [[solved(engine, *position, threads) for threads in (1, 2)] for position in positions]
    alone = sum(run[0][1] for run in runs)
    heading("Set", "Positions", "Threads", "Nodes", "ms", "Speed-up")
    for threads, results in enumerate(zip(*runs, strict=True), 1):
        nodes, seconds = map(sum, zip(*results, strict=True))
        means = f"{nodes // len(runs):,}", f"{1000 * seconds / len(runs):.2f}"
        row("`Test_L1_R2`", len(runs), threads, *means, f"{alone / seconds:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="what to run")
    parser.add_argument("--positions", type=int, help="at most so many from the start of each set")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS, help="BitBully's")
    options = parser.parse_args()
    engine = outplay.Engine(TABLE_MB)
    solved(engine, "4455", 18)  # compiles
    if names := [name for name in options.parts if name != "threads"]:
        beside_bitbully(engine, names, options)
    if "threads" in options.parts:
        on_two_threads(engine, positions_of("L1_R2", options.positions))


if __name__ == "__main__":
    main()
