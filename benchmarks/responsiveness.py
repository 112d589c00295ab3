"""Start-up, overheads, the keeping of time limits, Ctrl-C, and memory."""

import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time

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


def peak_megabytes(nodes: int) -> float:
    process = subprocess.Popen(
        [*COMMAND, "best", "connect4", "--nodes", str(nodes)], stdout=subprocess.DEVNULL
    )
    return os.wait4(process.pid, 0)[2].ru_maxrss / 1024


def main() -> None:
    heading("What", "Measured")
    with tempfile.TemporaryDirectory() as cache:
        row("`outplay --help`", f"{min(command_seconds('--help', cache) for _ in range(3)):.2f} s")
        for arguments in ("best tictactoe", "solve connect4 4455"):
            cold = command_seconds(arguments, cache)
            warm = statistics.median(command_seconds(arguments, cache) for _ in range(5))
            row(f"`outplay {arguments}`, cold and warm cache", f"{cold:.1f} s, {warm:.2f} s")
    outplay.search(outplay.load("connect4"), depth=1)
    for nodes in (10**6, 10**7):
        row(f"Peak memory at {nodes:,} nodes, 96 MB table", f"{peak_megabytes(nodes):.0f} MB")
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


if __name__ == "__main__":
    main()
