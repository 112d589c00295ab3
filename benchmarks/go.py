"""Go beside GNU Go: legality over random games, playouts a second, and a 9x9 match with 95% intervals.

python benchmarks/go.py [--parts legality speed match] [--games 40] [--workers 2]
"""

import argparse
import random
import shlex
import subprocess
import warnings

from common import MATCH_TITLES, heading, match_row, program, row, timed

import outplay

PARTS = ("legality", "speed", "match")
OPPONENT = "--mode gtp --chinese-rules --level 10 --capture-all-dead"


def disagreements(size: int, games: int, dice: random.Random) -> tuple[int, int, int]:
    """Positions, those in which the legal points differ, and those in which only superko forbids a point."""
    commands, expected, superkos = [f"boardsize {size}"], [], 0
    for _ in range(games):
        game = outplay.load(f"go:size={size}")
        commands.append("clear_board")
        for _ in range(3 * size * size):
            colour, points = "bw"[game.player], [move for move in game.moves() if move]
            if not points:
                break
            expected.append({game.format_move(point) for point in points})
            older = game.past[: max(game.past_count - 2, 0)]
            superkos += any(game.key_after(point) in older for point in game.empties[: game.empty_count])
            game.play(move := dice.choice(points))
            commands += [f"1 all_legal {colour}", f"play {colour} {game.format_move(move)}"]
    gnugo = [program("gnugo"), "--mode", "gtp", "--chinese-rules", "--positional-superko"]
    replies = subprocess.run(gnugo, input="\n".join(commands) + "\n", capture_output=True, text=True).stdout
    found = [set(reply.split()[1:]) for reply in replies.split("\n\n") if reply.startswith("=1")]
    return len(expected), sum(ours != theirs for ours, theirs in zip(expected, found, strict=True)), superkos


def legality(arguments: argparse.Namespace) -> None:
    heading("Board", "Random games", "Positions", "Disagreements", "With a superko")
    for size in (2, 3, 4, 5, 7, 9, 13, 19):
        games = max(arguments.random_games * 81 // max(size * size, 81) // (4 if size > 9 else 1), 1)
        row(f"{size}x{size}", games, *disagreements(size, games, random.Random(arguments.seed)))


def speed(arguments: argparse.Namespace) -> None:
    heading("Board", "First search, s", "Simulations a second, from the empty board")
    for size in (9, 19):
        game = outplay.load(f"go:size={size}")
        _, start = timed(outplay.search, game, nodes=1)
        results = [outplay.search(game, time=arguments.time, seed=seed) for seed in range(5)]
        rates = sorted(result.nodes / result.seconds for result in results)
        row(f"{size}x{size}", f"{start:.1f}", f"{rates[2]:,.0f} ({rates[0]:,.0f} to {rates[-1]:,.0f})")


def match(arguments: argparse.Namespace) -> None:
    limit = f"nodes={arguments.nodes}" if arguments.nodes else f"time={arguments.time}"
    warnings.filterwarnings("ignore", "the openings run out")  # both players vary by themselves
    result = outplay.match(
        "go:size=9,komi=7.5",
        f"mcts:{limit}",
        f"gtp:{shlex.quote(program('gnugo'))} {OPPONENT},name=GNU Go",
        games=arguments.games,
        opening_plies=0,
        seed=arguments.seed,
        timeout=120,
        export=arguments.export,
        workers=arguments.workers or None,
    )
    heading(*MATCH_TITLES)
    match_row(f"9x9, {limit}, against GNU Go level 10", result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--games", type=int, default=40, help="in the match")
    parser.add_argument("--random-games", type=int, default=200, help="on each board; fewer above 9x9")
    parser.add_argument("--time", type=float, default=0.5, help="seconds a move")
    parser.add_argument("--nodes", type=int, help="simulations a move in the match, in place of --time")
    parser.add_argument("--workers", type=int, default=2, help="0 plays in this process")
    parser.add_argument("--export", metavar="PATH", help="save the match's games as SGF")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for part in arguments.parts:
        globals()[part](arguments)


if __name__ == "__main__":
    main()
