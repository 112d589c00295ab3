"""Othello: perft, random games against OpenSpiel's rules, the FFO endgames, and a match with gtp-rhino."""

import argparse
import csv
import random
import shutil
import statistics
import sys

from common import heading, reference_data, row, timed

import outplay
from outplay import records

PARTS = ("perft", "rules", "ffo", "rhino")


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
    heading("FFO", "Empty squares", "Value", "Million nodes", f"Seconds: median of {options.repeats} (range)")
    times, nodes = [], 0
    for number in options.positions:
        record, seconds = suite[number - 40], []
        for _ in range(options.repeats):
            engine.clear()
            result = engine.solve(record.game)
            assert (result.value, result.exact, result.move in record.best) == (record.expected, True, True)
            seconds.append(result.seconds)
        times.append(seconds)
        nodes += result.nodes
        empties = record.game.hint_remaining()
        row(number, empties, f"{result.value:+.0f}", f"{result.nodes / 1e6:.0f}", spread(seconds))
    row("All", "", "", f"{nodes / 1e6:.0f}", spread([sum(run) for run in zip(*times, strict=True)]))


def spread(seconds: list[float]) -> str:
    return f"{statistics.median(seconds):.2f} ({min(seconds):.2f} to {max(seconds):.2f})"


def rhino(options: argparse.Namespace) -> None:
    program = shutil.which("gtp-rhino") or shutil.which("gtp-rhino", path="/usr/games")
    if program is None:
        sys.exit("gtp-rhino is not installed; Debian has it in the package grhino.")
    heading("Opponent", "Seconds a move", "Games", "Wins", "Draws", "Losses", "Score", "Elo (95% interval)")
    for level in options.levels:
        result = outplay.match(
            "othello",
            f"pvs:time={options.time}",
            f"gtp:{program} --book=0 --level={level},name=Rhino",
            games=options.games,
            seed=options.seed,
            workers=options.workers or None,
        )
        assert not any(standing.forfeits for standing in result.standings)
        row(
            f"`gtp-rhino`, level {level}",
            *(options.time, result.games, result.wins, result.draws, result.losses),
            f"{(result.wins + result.draws / 2) / result.games:.1%}",
            f"{result.elo:+.0f} ({result.elo_low:+.0f} to {result.elo_high:+.0f})",
        )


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
