"""Each level against the one below it at Connect Four, with 95% intervals.

python benchmarks/levels.py [--games N] [--levels 9 10] [--workers 2]

The default run is short. Level 10 thinks for a second a move, so telling it from level 9 beyond doubt
takes a longer one: --levels 10 --games 100.
"""

import argparse
import time

import outplay

GAMES = {2: 160, 3: 160, 4: 160, 5: 160, 6: 160, 7: 160, 8: 120, 9: 100, 10: 16}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, help="for every level; by default, fewer for the slow ones")
    parser.add_argument("--levels", type=int, nargs="+", choices=list(GAMES), default=list(GAMES))
    parser.add_argument("--workers", type=int, default=2, help="0 plays in this process")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print("level  games  wins  draws  losses  score    Elo  95% interval  seconds")
    for level in arguments.levels:
        began = time.perf_counter()
        result = outplay.match(
            "connect4",
            f"pvs:level={level}",
            f"pvs:level={level - 1}",
            games=arguments.games or GAMES[level],
            seed=arguments.seed,
            workers=(arguments.workers or None)
            if level > 7
            else None,  # quicker games do not repay the start
        )
        counts = f"{result.games:6} {result.wins:5} {result.draws:6} {result.losses:7}"
        rating = f"{result.elo:+6.0f}  {result.elo_low:+4.0f} to {result.elo_high:+4.0f}"
        seconds = time.perf_counter() - began
        print(f"{level:5} {counts} {result.standings[0].score:6.1%} {rating} {seconds:8.1f}", flush=True)


if __name__ == "__main__":
    main()
