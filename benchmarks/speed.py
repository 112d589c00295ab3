"""Ordinary Python games, compiled and bridged, beside plain Python, easyAI and a built-in game.

python benchmarks/speed.py [--parts searches perfts built-in]
"""

import argparse
import copy
import json
import os
import statistics
import subprocess
import sys
import tempfile
from typing import Any

import easyAI
from common import heading, reference_data, row, timed
from easyAI.games import ConnectFour

import outplay
from outplay.core.history import unrecorded


def plain_perft(game: Any, depth: int) -> int:
    moves = list(game.moves())
    if depth == 1:
        return len(moves)
    total = 0
    for move in moves:
        child = copy.deepcopy(game)
        unrecorded(type(game).play)(child, move)
        total += plain_perft(child, depth - 1)
    return total


def cold_start(path: object) -> float:
    """Seconds from the start of a process with an empty cache to its first searched move."""
    with tempfile.TemporaryDirectory() as cache:
        command = [sys.executable, "-m", "outplay", "best", str(path), "--depth", "1"]
        environment = {**os.environ, "OUTPLAY_CACHE": cache}
        return timed(subprocess.run, command, env=environment, check=True, capture_output=True)[1]


def perfts() -> None:
    folder, ratios = reference_data() / "games", []
    heading("Game", "Depth", "Python, ms", "Outplay, ms", "Ratio", "Cold start, s")
    for name, facts in json.loads((folder / "expected.json").read_text()).items():
        if facts["state"] == "numeric":
            game, depth = outplay.load(folder / name), len(facts["perft"])
            outplay.perft(game, 1)
            count, plain = timed(plain_perft, game, depth)
            ours = min(timed(outplay.perft, game, depth)[1] for _ in range(5))
            assert count == outplay.perft(game, depth)
            ratios.append(plain / ours)
            row(
                name,
                depth,
                f"{1000 * plain:,.1f}",
                f"{1000 * ours:.2f}",
                f"{ratios[-1]:,.1f}",
                f"{cold_start(folder / name):.1f}",
            )
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):,.0f}")


def beside_built_in() -> None:
    """The sample Connect Four, a list of lists, beside the one on bitboards."""
    games = outplay.load(reference_data() / "games/connect_four.py"), outplay.load("connect4")
    heading("Perft depth", "Count", "`connect_four.py`, s", "`connect4`, s", "Times as long", "Target")
    for game in games:
        outplay.perft(game, 1)
    for depth in (8, 9):
        rounds = [[timed(outplay.perft, game, depth) for game in games] for _ in range(5)]
        (count,) = {count for runs in rounds for count, _ in runs}
        plain, built_in = (statistics.median(runs[side][1] for runs in rounds) for side in (0, 1))
        row(depth, f"{count:,}", f"{plain:.3f}", f"{built_in:.3f}", f"{plain / built_in:.1f}", "5 at most")


class Counted(easyAI.TwoPlayerGame):
    """An Outplay game's own rules and evaluation, as easyAI wants them."""

    nodes = 0

    def __init__(self, game: Any) -> None:
        self.game, self.current_player = game, 1

    def possible_moves(self) -> list[Any]:
        return list(self.game.moves())

    def make_move(self, move: Any) -> None:
        Counted.nodes += 1
        unrecorded(type(self.game).play)(self.game, move)

    def is_over(self) -> bool:
        return not self.possible_moves()

    def scoring(self) -> Any:
        return (self.game.payoff if self.is_over() else self.game.evaluate)(self.game.player)


class CountedConnectFour(ConnectFour):
    def make_move(self, column: int) -> None:
        Counted.nodes += 1
        super().make_move(column)


def easyai_rate(game: Any, depth: int) -> float:
    Counted.nodes = 1
    seconds = timed(easyAI.Negamax(depth), game)[1]
    return Counted.nodes / seconds


def our_rate(game: outplay.Game, depth: int, algorithm: str) -> float:
    outplay.search(game, depth=1, algorithm=algorithm)
    result, seconds = timed(outplay.Engine().search, game, depth=depth, algorithm=algorithm)
    return result.nodes / seconds


def searches() -> None:
    path = reference_data() / "games/connect_four.py"
    bridged = outplay.load(path)
    bridged.hint_compile = False
    same_rules = easyai_rate(Counted(outplay.load(path)), 6)
    cases = [
        (
            "`connect4`, beside easyAI's own `ConnectFour`",
            outplay.load("connect4"),
            13,
            easyai_rate(CountedConnectFour([None, None]), 8),
        ),
        ("`connect_four.py`, compiled", outplay.load(path), 10, same_rules),
        ("`connect_four.py`, through the bridge", bridged, 6, same_rules),
    ]
    heading("Game", "Algorithm", "Depth", "Outplay, nodes/s", "easyAI, nodes/s", "Ratio")
    for name, game, depth, theirs in cases:
        for algorithm, deeper in (("alphabeta", 0), ("pvs", depth // 3)):
            ours = our_rate(game, depth + deeper, algorithm)
            row(
                name,
                f"`{algorithm}`",
                depth + deeper,
                f"{ours:,.0f}",
                f"{theirs:,.0f}",
                f"{ours / theirs:,.1f}",
            )


def main() -> None:
    parts = {"searches": searches, "perfts": perfts, "built-in": beside_built_in}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=list(parts), default=list(parts))
    for part in parser.parse_args().parts:
        parts[part]()


if __name__ == "__main__":
    main()
