"""Each level against the one below it at Connect Four."""

import argparse

from common import CORES, heading, row, sized

import outplay

GAMES = sized({**dict.fromkeys(range(2, 8), 120), 8: 80, 9: 40, 10: 6}, {2: 4, 3: 4})
SLOW_LEVEL = 8
"""Below it, the games are too quick to repay the start of workers."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, help="for every level; by default, fewer for the slow ones")
    parser.add_argument("--levels", type=int, nargs="+", choices=range(2, 11), default=list(GAMES))
    options = parser.parse_args()
    heading("Level", "Games", "Elo")
    for level in options.levels:
        result = outplay.match(
            "connect4",
            f"pvs:level={level}",
            f"pvs:level={level - 1}",
            games=options.games or GAMES[level],
            seed=1,
            workers=CORES if level >= SLOW_LEVEL else None,
        )
        row(level, result.games, f"{result.elo:+.0f} ({result.elo_low:+.0f} to {result.elo_high:+.0f})")


if __name__ == "__main__":
    main()
