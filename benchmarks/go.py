"""A 9x9 match against GNU Go."""

import shlex
import warnings

from common import CORES, MATCH_TITLES, heading, match_row, program, sized

import outplay

GAMES, SECONDS, LEVEL = sized((12, 0.5, 10), (2, 0.01, 1))


def main() -> None:
    warnings.filterwarnings("ignore", "the openings run out")  # both players vary by themselves
    gnugo = f"{shlex.quote(program('gnugo'))} --mode gtp --chinese-rules --level {LEVEL} --capture-all-dead"
    result = outplay.match(
        "go:size=9,komi=7.5",
        f"mcts:time={SECONDS}",
        f"gtp:{gnugo},name=GNU Go",
        games=GAMES,
        opening_plies=0,
        seed=1,
        timeout=120,
        workers=CORES,
    )
    heading("9x9, komi 7.5", *MATCH_TITLES)
    match_row(f"{SECONDS} s a move, against GNU Go level {LEVEL}", result)


if __name__ == "__main__":
    main()
