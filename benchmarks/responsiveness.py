"""Start-up, the cost of a call, the keeping of time limits, and Ctrl-C."""

import signal
import statistics
import subprocess
import tempfile
import time

from common import COMMAND, command_seconds, heading, row, sized, timed

import outplay

STARTS = ("--help", "best tictactoe", "solve connect4 4455", "best chess --depth 1")[: sized(None, 2)]
REPEATS = sized(5, 1)
LIMITS = (0.001, 0.01, 0.05, 0.2) * sized(10, 1)


def interrupt_seconds() -> float:
    with subprocess.Popen(
        [*COMMAND, "best", "connect4", "--time", "60", "--json"], stdout=subprocess.PIPE
    ) as process:
        time.sleep(sized(2.5, 5))  # a smoke run may share its machine
        process.send_signal(signal.SIGINT)
        assert process.stdout is not None
        return timed(process.stdout.readline)[1]


def starts() -> None:
    heading("A new process", "Empty cache, s", "Warm cache, s")
    for arguments in STARTS:
        with tempfile.TemporaryDirectory() as cache:
            cold, *warm = (command_seconds(arguments.split(), cache) for _ in range(1 + REPEATS))
        row(f"`outplay {arguments}`", f"{cold:.2f}", f"{statistics.median(warm):.2f}")


def delays() -> None:
    heading("Delay", "ms")
    engine = outplay.Engine()
    for name in ("tictactoe", "connect4"):
        game = outplay.load(name)
        tiny = statistics.median(timed(engine.search, game, depth=1)[1] for _ in range(2000))
        row(f"Depth 1 of `{name}` on a kept `Engine`, median", f"{1000 * tiny:.3f}")
    for kind in ("compiled", "bridged"):
        game = outplay.load("connect4")
        game.hint_compile = kind == "compiled"
        outplay.search(game, depth=1)
        late = max(timed(outplay.search, game, time=limit)[1] - limit for limit in LIMITS)
        row(f"Time limit overrun, {kind}, worst of {len(LIMITS)}", f"{1000 * late:.1f}")
    slowest = max(interrupt_seconds() for _ in range(REPEATS))
    row(f"Ctrl-C to the answer, worst of {REPEATS}", f"{1000 * slowest:.0f}")


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would pass on a deaf Ctrl-C
    starts()
    delays()


if __name__ == "__main__":
    main()
