"""Ordinary Python games, compiled and bridged, beside plain Python, easyAI and a built-in game."""

import copy
import json
import statistics
import tempfile
from typing import Any

import easyAI
from common import command_seconds, heading, reference_data, row, sized, timed, times
from easyAI.games import ConnectFour

import outplay
from outplay.core.history import unrecorded

SHALLOWER = sized(0, 3)
"""Plies to take off every depth."""
BRIDGED = {"breakthrough.py": 6, "connect_four.py": 6, "nim.py": 9, "tic_tac_toe.py": 9}
"""Samples in which the players take turns, as easyAI needs, with a depth for each."""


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


def perfts() -> None:
    folder, gains = reference_data() / "games", []
    known = json.loads((folder / "expected.json").read_text())
    names = [name for name, facts in known.items() if facts["state"] == "numeric"]
    heading("`perft`", "Depth", "Outplay, ms", "Times Python's speed", "Cold start, s")
    for name in names[: sized(None, 2)]:
        game, depth = outplay.load(folder / name), len(known[name]["perft"]) - SHALLOWER
        outplay.perft(game, 1)  # compiles
        count, plain = timed(plain_perft, game, depth)
        ours = min(timed(outplay.perft, game, depth)[1] for _ in range(5))
        assert count == outplay.perft(game, depth)
        gains.append(plain / ours)
        with tempfile.TemporaryDirectory() as cache:
            cold = command_seconds(["best", str(folder / name), "--depth", "1"], cache)
        row(f"`{name}`", depth, f"{1000 * ours:.2f}", times(gains[-1]), f"{cold:.1f}")
    row("Geometric mean", "", "", times(statistics.geometric_mean(gains)), "")


def beside_built_in() -> None:
    """The sample Connect Four, a list of lists, beside the one on bitboards."""
    games = outplay.load(reference_data() / "games/connect_four.py"), outplay.load("connect4")
    for game in games:
        outplay.perft(game, 1)
    depth = 9 - SHALLOWER
    rounds = [[timed(outplay.perft, game, depth) for game in games] for _ in range(5)]
    assert len({count for runs in rounds for count, _ in runs}) == 1
    plain, built_in = (statistics.median(runs[side][1] for runs in rounds) for side in (0, 1))
    heading("`perft`", "`connect_four.py`, s", "Built-in `connect4`, s")
    row(f"Depth {depth}", f"{plain:.3f}", f"{built_in:.3f}")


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
    same_rules = easyai_rate(Counted(outplay.load(path)), 6 - SHALLOWER)
    its_own = easyai_rate(CountedConnectFour([None, None]), 7 - SHALLOWER)
    heading("Nodes a second", "`alphabeta`", "Times easyAI's", "`pvs`", "Times easyAI's")
    for name, game, depths, theirs in (
        ("Built-in `connect4`", outplay.load("connect4"), (13, 17), its_own),
        ("`connect_four.py`, compiled", outplay.load(path), (10, 13), same_rules),
    ):
        cells = []
        for algorithm, depth in zip(("alphabeta", "pvs"), depths, strict=True):
            ours = our_rate(game, depth - SHALLOWER, algorithm)
            cells += [f"{ours:,.0f}", times(ours / theirs)]
        row(name, *cells)


def on_the_bridge() -> None:
    heading("On the bridge, times easyAI's nodes a second", "`alphabeta`", "`pvs`")
    medians = []
    for name, deepest in BRIDGED.items():
        path, depth = reference_data() / "games" / name, deepest - SHALLOWER
        game = outplay.load(path)
        game.hint_compile = False
        rounds = []
        for _ in range(sized(5, 1)):
            theirs = easyai_rate(Counted(outplay.load(path)), depth)
            rounds.append([our_rate(game, depth, algorithm) / theirs for algorithm in ("alphabeta", "pvs")])
        medians.append([statistics.median(column) for column in zip(*rounds, strict=True)])
        row(f"`{name}`", *map(times, medians[-1]))
    row(
        "Geometric mean", *(times(statistics.geometric_mean(column)) for column in zip(*medians, strict=True))
    )


def main() -> None:
    searches()
    on_the_bridge()
    perfts()
    beside_built_in()


if __name__ == "__main__":
    main()
