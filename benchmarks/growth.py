"""Time and memory for a piece of work and for one ten times as large, each in a new process."""

import json
import os
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from common import COMMAND, heading, row, sized, timed

HIGH_CARD = Path(__file__).with_name("games") / "high_card.py"


def answer_and_peak(arguments: Sequence[str]) -> tuple[dict[str, Any], float]:
    """A new process's result, and the most megabytes that it held."""
    with subprocess.Popen([*COMMAND, *arguments, "--json"], stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        return json.loads(process.stdout.read()), os.wait4(process.pid, 0)[2].ru_maxrss / 1024


def pairs(numbers: Sequence[float], form: str) -> str:
    return ", ".join(format(number, form) for number in numbers)


def searches() -> None:
    """`solve` has no limit on nodes, so it gets ten times the time."""
    heading("From the start", "Million nodes", "ns a node", "Peak MB")
    for name, command, amount in (
        ("`pvs`, Connect Four", "best connect4 --algorithm pvs --nodes", sized(2_000_000, 2_000)),
        ("`pvs`, selective, chess", "best chess --nodes", sized(500_000, 500)),
        ("`solve`, Connect Four", "solve connect4 --time", sized(0.3, 0.03)),
        ("`dfpn`, Connect Four", "solve connect4 --algorithm dfpn --time", sized(0.3, 0.03)),
        ("`mcts`, Connect Four", "best connect4 --algorithm mcts --nodes", sized(300_000, 300)),
        ("`ismcts`, Hearts", "best hearts --seed 1 --nodes", sized(200_000, 200)),
    ):
        small, large = ([*command.split(), str(amount * more)] for more in (1, 10))
        answer_and_peak(small)  # compiling takes memory of its own
        results, peaks = zip(*map(answer_and_peak, (small, large)), strict=True)
        nodes = [result["nodes"] for result in results]
        paces = [1e9 * result["seconds"] / result["nodes"] for result in results]
        row(name, pairs([count / 1e6 for count in nodes], ".1f"), pairs(paces, ".0f"), pairs(peaks, ".0f"))


def whole_command(name: str, arguments: Callable[[int], list[str]], sizes: Sequence[int]) -> None:
    for size in sizes:
        answer_and_peak(arguments(size))
    answers, seconds = zip(*(timed(answer_and_peak, arguments(size)) for size in sizes), strict=True)
    row(name, pairs(sizes, "d"), pairs(seconds, ".1f"), pairs([peak for _, peak in answers], ".0f"))


def main() -> None:
    searches()
    heading("A whole command", "Size", "Seconds", "Peak MB")
    whole_command(
        "`solve` by CFR: Kuhn poker's cards, for ten times the deals",
        lambda cards: ["solve", f"{HIGH_CARD}:cards={cards}"],
        sized((60, 190), (3, 4)),
    )
    whole_command(
        "`study`: games of Connect Four",
        lambda games: ["study", "connect4", "--ladder", "none", "--seed", "1", "--games", str(games)],
        sized((200, 2000), (2, 4)),
    )


if __name__ == "__main__":
    main()
