"""Othello: perft, random games against OpenSpiel's rules, the FFO endgames, and a match with gtp-rhino."""

import argparse
import csv
import itertools
import random
import statistics

from common import MATCH_TITLES, heading, match_row, program, reference_data, row, timed

import outplay
from outplay.formats import records

PARTS = ("perft", "rules", "ffo", "rhino")

Runs = list[tuple[int, float]]
"""The nodes and the seconds of each repeat."""


def perft(options: argparse.Namespace) -> None:
    """The table's other column counts a game that ended earlier as a leaf."""
    with (reference_data() / "data/othello/perft.tsv").open() as file:
        published = {
            int(line["depth"]): int(line["oeis_a124004"])
            for line in csv.DictReader(file, dialect="excel-tab")
        }
    game = outplay.load("othello")
    outplay.perft(game, 1)
    heading("Depth", "Perft", "Seconds", "Millions a second")
    for depth in range(1, options.depth + 1):
        count, seconds = timed(outplay.perft, game, depth)
        assert count == published[depth], (depth, count)
        if depth >= options.depth - 1:
            row(depth, f"{count:,}", f"{seconds:.2f}", f"{count / seconds / 1e6:.0f}")


def rules(options: argparse.Namespace) -> None:
    import pyspiel

    peer, dice, positions = pyspiel.load_game("othello"), random.Random(options.seed), 0
    for _ in range(options.random_games):
        state, game = peer.new_initial_state(), outplay.load("othello")
        while True:
            actions = {state.action_to_string(action): action for action in state.legal_actions()}
            moves = {game.format_move(move): move for move in game.moves()}
            assert moves.keys() == actions.keys(), game.format_position()
            positions += 1
            if not moves:
                break
            word = dice.choice(list(moves))
            state.apply_action(actions[word])
            game.play(moves[word])
        assert (game.payoff(0) > 0) - (game.payoff(0) < 0) == state.returns()[0], game.format_position()
    heading("Random games", "Positions", "Differences from OpenSpiel")
    row(f"{options.random_games:,}", f"{positions:,}", 0)


def ffo(options: argparse.Namespace) -> None:
    start, engine = outplay.load("othello"), outplay.Engine()
    suite = list(records.read(str(reference_data() / "data/othello/fforum-40-59.obf"), start))
    engine.solve(start, time=0.001)
    seconds_title = f"Seconds: median of {options.repeats} (range)"
    heading("FFO", "Empty squares", "Value", "Threads", "Million nodes", seconds_title, "Speed-up")
    totals = {threads: [(0, 0.0)] * options.repeats for threads in options.threads}
    for number in options.positions:
        record = suite[number - 40]
        runs: dict[int, Runs] = {threads: [] for threads in options.threads}
        for repeat, threads in itertools.product(range(options.repeats), runs):
            engine.clear()
            result = engine.solve(record.game, threads=threads)
            assert (result.value, result.exact, result.move in record.best) == (record.expected, True, True)
            runs[threads].append((result.nodes, result.seconds))
            nodes, seconds = totals[threads][repeat]
            totals[threads][repeat] = nodes + result.nodes, seconds + result.seconds
        ffo_rows((number, record.game.hint_remaining(), f"{record.expected:+.0f}"), runs)
    ffo_rows(("All", "", ""), totals)


def ffo_rows(labels: tuple[object, ...], runs: dict[int, Runs]) -> None:
    """The speed-up is over the first number of threads."""
    medians = []
    for threads, results in runs.items():
        nodes, seconds = zip(*results, strict=True)
        medians.append(statistics.median(seconds))
        spread = f"{medians[-1]:.2f} ({min(seconds):.2f} to {max(seconds):.2f})"
        millions = f"{statistics.median(nodes) / 1e6:.0f}"
        row(*labels, threads, millions, spread, f"{medians[0] / medians[-1]:.2f}")


def rhino(options: argparse.Namespace) -> None:
    heading(*MATCH_TITLES)
    for level in options.levels:
        result = outplay.match(
            "othello",
            f"pvs:time={options.time}",
            f"gtp:{program('gtp-rhino')} --book=0 --level={level},name=Rhino",
            games=options.games,
            seed=options.seed,
            workers=options.workers or None,
        )
        match_row(f"`gtp-rhino` at level {level}, {options.time} s a move", result)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="what to run")
    parser.add_argument("--depth", type=int, choices=range(1, 13), default=11, help="of perft")
    parser.add_argument("--random-games", type=int, default=5000, help="compared with OpenSpiel")
    parser.add_argument(
        "--positions",
        type=int,
        nargs="+",
        choices=range(40, 60),
        default=[40, 41, 42, 43, 44],
        metavar="N",
        help="FFO numbers, from 40 to 59",
    )
    parser.add_argument("--repeats", type=int, default=3, help="of each FFO position")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2], help="for the FFO positions")
    parser.add_argument("--games", type=int, default=100, help="against each of Rhino's levels")
    parser.add_argument("--levels", type=int, nargs="+", choices=range(1, 6), default=[3], help="Rhino's")
    parser.add_argument("--time", type=float, default=0.1, help="Outplay's seconds a move")
    parser.add_argument("--workers", type=int, default=2, help="for the match; 0 plays in this process")
    parser.add_argument("--seed", type=int, default=1, help="for random games and openings")
    options = parser.parse_args()
    for part in (perft, rules, ffo, rhino):
        if part.__name__ in options.parts:
            part(options)


if __name__ == "__main__":
    main()
