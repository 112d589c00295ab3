"""Start-up, overheads, the keeping of time limits, Ctrl-C, and how time and memory grow."""

import argparse
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from typing import Any

from common import heading, row, timed

import outplay

COMMAND = [sys.executable, "-m", "outplay"]


def command_seconds(arguments: str, cache: str) -> float:
    environment = {**os.environ, "OUTPLAY_CACHE": cache}
    return timed(
        subprocess.run, COMMAND + arguments.split(), env=environment, check=True, capture_output=True
    )[1]


def interrupt_seconds() -> float:
    with subprocess.Popen(
        [*COMMAND, "best", "connect4", "--time", "60", "--json"], stdout=subprocess.PIPE
    ) as process:
        time.sleep(2.5)
        process.send_signal(signal.SIGINT)
        assert process.stdout is not None
        return timed(process.stdout.readline)[1]


def answer_and_peak(arguments: str) -> tuple[dict[str, Any], float]:
    """A new process's result, and the most megabytes that it held."""
    with subprocess.Popen([*COMMAND, *arguments.split(), "--json"], stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        return json.loads(process.stdout.read()), os.wait4(process.pid, 0)[2].ru_maxrss / 1024


def growth() -> None:
    """`solve` has no limit on nodes, so it gets ten times the time."""
    heading("Connect Four from the empty board, 96 MB table", "Nodes", "Seconds", "ns a node", "Peak MB")
    for name, command, amount in (
        ("pvs", "best connect4 --algorithm pvs --nodes", 2_000_000),
        ("solve", "solve connect4 --time", 0.3),
        ("mcts", "best connect4 --algorithm mcts --nodes", 300_000),
    ):
        answer_and_peak(f"{command} {amount}")  # compiling takes memory of its own
        for times in (1, 10):
            result, peak = answer_and_peak(f"{command} {amount * times}")
            nodes, seconds = result["nodes"], result["seconds"]
            row(f"`{name}`", f"{nodes:,}", f"{seconds:.2f}", f"{1e9 * seconds / nodes:.0f}", f"{peak:.0f}")


def delays() -> None:
    heading("What", "Measured")
    with tempfile.TemporaryDirectory() as cache:
        row("`outplay --help`", f"{min(command_seconds('--help', cache) for _ in range(3)):.2f} s")
        for arguments in ("best tictactoe", "solve connect4 4455"):
            cold = command_seconds(arguments, cache)
            warm = statistics.median(command_seconds(arguments, cache) for _ in range(5))
            row(f"`outplay {arguments}`, cold and warm cache", f"{cold:.1f} s, {warm:.2f} s")
    outplay.search(outplay.load("connect4"), depth=1)
    row("Ctrl-C to the answer, worst of 5", f"{1000 * max(interrupt_seconds() for _ in range(5)):.0f} ms")

    engine = outplay.Engine()
    for name in ("tictactoe", "connect4"):
        game = outplay.load(name)
        tiny = statistics.median(timed(engine.search, game, depth=1)[1] for _ in range(2000))
        row(f"A depth-1 search of `{name}` on a kept `Engine`, median", f"{1e6 * tiny:.0f} microseconds")
    for compiled in (True, False):
        game = outplay.load("connect4")
        game.hint_compile = compiled
        outplay.search(game, depth=1)
        late = [timed(outplay.search, game, time=limit)[1] - limit for limit in (0.001, 0.01, 0.05, 0.2) * 10]
        row(
            f"Time limit overrun, worst of 40, {'compiled' if compiled else 'bridged'}",
            f"{1000 * max(late):.1f} ms",
        )


# In this order, since a child's peak memory includes what its parent held when it started.
PARTS = {part.__name__: part for part in (growth, delays)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    chosen = parser.parse_args().parts
    for name, part in PARTS.items():
        if name in chosen:
            part()
