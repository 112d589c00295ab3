"""How promptly `outplay serve` answers while it compiles or searches, and how it bears twenty clients."""

import argparse
import contextlib
import json
import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import psutil
from common import heading, reference_data, row, share, timed

CLIENTS = 20
OPENING = "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 c2c3 g8f6 d2d4 e5d4 c3d4 c5b4 c1d2 b4d2 b1d2 d7d5 e4d5 f6d5"
SLOW_GAME = """
from outplay.games.connect4 import ConnectFour

class Slow(ConnectFour):
    hint_compile = False
"""


@contextlib.contextmanager
def serving(cache: str | None) -> Iterator[tuple[httpx.Client, psutil.Popen]]:
    with tempfile.TemporaryDirectory() as folder:
        (game := Path(folder, "slow.py")).write_text(SLOW_GAME)
        command = [sys.executable, "-m", "outplay", "serve", str(game), "--port", "0"]
        environment = {**os.environ, "OUTPLAY_CACHE": cache or folder}
        server = psutil.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
        try:
            [address] = re.findall(r"http://\S+", server.stdout.readline())
            with httpx.Client(base_url=address, timeout=600, trust_env=False) as client:
                yield client, server
        finally:
            if server.poll() is None:
                server.kill()
                server.wait()


def think(client: httpx.Client, game: str, seconds: float, start: str = "") -> dict:
    answer = client.post("/api/think", json={"game": game, "seconds": seconds, "start": start})
    last = json.loads(answer.text.splitlines()[-1])
    return last if "error" not in last else sys.exit(last["error"])


def responsiveness(client: httpx.Client, seconds: float) -> None:
    def move() -> None:
        client.post("/api/position", json={"game": "chess", "moves": OPENING.split()}).raise_for_status()

    def while_running(name: str, *work: Callable[[], object]) -> None:
        with ThreadPoolExecutor() as pool:
            running, waits = [pool.submit(piece) for piece in work], []
            while len(waits) < 2 or not all(future.done() for future in running):
                waits.append(1000 * timed(move)[1])
                time.sleep(0.05)
            for future in running:
                future.result()
        slow = statistics.quantiles(waits, n=20, method="inclusive")[-1]
        row(name, len(waits), *(f"{wait:.0f}" for wait in (statistics.median(waits), slow, max(waits))))

    heading("Playing a chess move during", "Requests", "Median, ms", "95th percentile", "Longest")
    move()
    while_running("nothing", lambda: time.sleep(seconds))
    while_running("the compilation of chess", lambda: think(client, "chess", 0))
    while_running("two compiled searches", *[lambda: think(client, "chess", seconds)] * 2)
    think(client, "slow", 0)
    while_running("two searches of rules in Python", *[lambda: think(client, "slow", seconds)] * 2)


def crowd(client: httpx.Client, server: psutil.Popen, rounds: int, seconds: float) -> None:
    """Each client searches against the clock, to fill the tables, and then asks for a published value."""
    lines = (reference_data() / "data" / "connect4" / "Test_L3_R1").read_text().splitlines()

    def visit(number: int) -> bool:
        moves, score = lines[number % len(lines)].split()
        think(client, ("connect4", "hex")[number % 2], seconds)
        answer = think(client, "connect4", 10, moves)
        return answer["exact"] and answer["values"][len(moves) % 2] == int(score)

    think(client, "connect4", 0.01)
    think(client, "hex", 0.01)
    heading(f"Round of {CLIENTS} clients", "Right answers", "Seconds", "Server's memory, MB")
    with ThreadPoolExecutor(CLIENTS) as pool:
        for number in range(rounds):
            right, taken = timed(sum, pool.map(visit, range(number * CLIENTS, (number + 1) * CLIENTS)))
            row(number + 1, share(right, CLIENTS), f"{taken:.1f}", server.memory_info().rss >> 20)


def stopping(client: httpx.Client, server: psutil.Popen) -> None:
    @contextlib.contextmanager
    def searching() -> Iterator[None]:
        with client.stream("POST", "/api/think", json={"game": "connect4", "seconds": 30}) as answer:
            lines = answer.iter_lines()
            next(line for line in lines if '"thinking"' in line)
            yield

    heading("Stopping", "ms")
    with searching():
        before = sum(server.cpu_times()[:2])
    time.sleep(1)
    row("processor time used after the client leaves", f"{1000 * (sum(server.cpu_times()[:2]) - before):.0f}")
    with searching():
        server.send_signal(signal.SIGINT)
        row("from Ctrl-C to exit", f"{1000 * timed(server.wait)[1]:.0f}")


def main() -> None:
    parts = ("responsiveness", "crowd", "stopping")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--seconds", type=float, default=5, help="of each search behind the timed requests")
    parser.add_argument("--rounds", type=int, default=5, help="of twenty clients")
    parser.add_argument("--cache", help="a cache to use; by default an empty one, so that chess is compiled")
    options = parser.parse_args()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would pass on a deaf Ctrl-C
    with serving(options.cache) as (client, server):
        if "responsiveness" in options.parts:
            responsiveness(client, options.seconds)
        if "crowd" in options.parts:
            crowd(client, server, options.rounds, options.seconds / 20)
        if "stopping" in options.parts:
            stopping(client, server)


if __name__ == "__main__":
    main()
