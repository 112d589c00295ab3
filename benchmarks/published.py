"""Games from other people's packages, unedited, beside a recursion with `copy.deepcopy`."""

import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

from common import command_seconds, heading, reference_data, row, sized, timed, times
from python_games import plain_perft

import outplay

PACKAGES = Path(__file__).resolve().parents[1] / "build" / "published"
LEAST_SECONDS = sized(0.3, 0)


def beside_built_in(folder: Path) -> None:
    games, depth = (outplay.load(folder / "chess_standard.py"), outplay.load("chess")), sized(5, 2)
    rates = []
    for game in games:
        count = outplay.perft(game, depth)
        rates.append(count / min(timed(outplay.perft, game, depth)[1] for _ in range(5)))
    heading("Million nodes a second", "python-chess, compiled", "Built-in `chess`", "Times slower")
    row(f"`perft` {depth}", *(f"{rate / 1e6:.0f}" for rate in rates), times(rates[1] / rates[0]))


def main() -> None:
    folder, gains = reference_data() / "games/published", []
    sys.path.insert(0, str(PACKAGES))
    os.environ["PYTHONPATH"] = os.pathsep.join([str(PACKAGES), *filter(None, [os.environ.get("PYTHONPATH")])])
    heading("`perft`", "Depth", "Outplay, ms", "Times Python's speed", "Cold start, s")
    for name, known in list(json.loads((folder / "expected.json").read_text()).items())[sized(0, -2) :]:
        game, depth = outplay.load(folder / name), known["depth"]
        assert outplay.search(game, depth=1).compiled
        assert outplay.perft(game, depth) == known["perft"]
        while (counted := timed(plain_perft, game, depth))[1] < LEAST_SECONDS:
            depth += 1
        count, plain = counted
        assert outplay.perft(game, depth) == count
        ours = min(timed(outplay.perft, game, depth)[1] for _ in range(5))
        gains.append(plain / ours)
        with tempfile.TemporaryDirectory() as cache:
            cold = command_seconds(["best", str(folder / name), "--depth", "1"], cache)
        row(f"`{name}`", depth, f"{1000 * ours:.2f}", times(gains[-1]), f"{cold:.1f}")
    row("Median", "", "", times(statistics.median(gains)), "")
    beside_built_in(folder)


if __name__ == "__main__":
    main()
