"""Solves Pascal Pons's Connect Four sets beside BitBully, and the FFO Othello endgames."""

import argparse
from collections.abc import Sequence

import bitbully
from common import connect4_set, ffo_endgames, heading, row, sized, timed, times

import outplay

SETS = sized(
    {"Test_L2_R2": 200, "Test_L1_R1": 200, "Test_L1_R2": 100, "Test_L1_R3": 6},
    {"Test_L2_R2": 3, "Test_L1_R1": 3},
)
ENDGAMES = sized(5, 1)
METHODS = ("null_window", "mtdf")
TABLE_MB = 96


def solved(engine: outplay.Engine, name: str, position: str, value: int) -> tuple[int, float]:
    """The nodes and the seconds."""
    game = outplay.load(name, position)
    engine.clear()
    result, seconds = timed(engine.solve, game)
    assert (result.value, result.exact) == (value, True), position
    return result.nodes, seconds


def beside_bitbully(engine: outplay.Engine, sets: dict[str, Sequence[tuple[str, int]]]) -> None:
    peer = bitbully.BitBully(opening_book=None)
    solved(engine, "connect4", "4455", 18)  # compiles
    heading("Connect Four", "Positions", "Outplay, nodes", "Outplay, ms", "BitBully, ms", "Ratio")
    for name, positions in sets.items():
        nodes, ours, theirs = 0, 0.0, dict.fromkeys(METHODS, 0.0)
        for moves, value in positions:
            more, seconds = solved(engine, "connect4", moves, value)
            nodes, ours = nodes + more, ours + seconds
            for method in METHODS:
                board = bitbully.Board([int(digit) - 1 for digit in moves])
                peer.reset_transposition_table()
                found, seconds = timed(getattr(peer, method), board)
                assert found == value, moves
                theirs[method] += seconds
        count, faster = len(positions), min(theirs.values())
        means = (f"{1000 * seconds / count:,.2f}" for seconds in (ours, faster))
        row(name, count, f"{nodes // count:,}", *means, times(faster / ours))


def othello(engine: outplay.Engine) -> None:
    engine.solve(outplay.load("othello"), time=0.001)  # compiles
    nodes, seconds = zip(*(solved(engine, "othello", *each) for each in ffo_endgames(ENDGAMES)), strict=True)
    heading("Othello, FFO position", *map(str, range(40, 40 + ENDGAMES)))
    row("Million nodes", *(f"{count / 1e6:.0f}" for count in nodes))
    row("Seconds", *(f"{spent:.2f}" for spent in seconds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--empty-board", action="store_true", help="only that; BitBully needs many minutes")
    engine = outplay.Engine(TABLE_MB)
    if parser.parse_args().empty_board:
        beside_bitbully(engine, {"The empty board": [("", 1)]})
    else:
        beside_bitbully(engine, {f"`{name}`": connect4_set(name, count) for name, count in SETS.items()})
        othello(engine)


if __name__ == "__main__":
    main()
