"""How promptly `outplay serve` answers while it compiles or searches, and how it bears twenty clients."""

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
from common import COMMAND, connect4_set, heading, row, sized, timed

CLIENTS = 20
SECONDS, ROUNDS = sized((4, 3), (0.2, 1))
OPENING = "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 c2c3 g8f6 d2d4 e5d4 c3d4 c5b4 c1d2 b4d2 b1d2 d7d5 e4d5 f6d5"
SLOW_GAME = """
from outplay.games.connect4 import ConnectFour

class Slow(ConnectFour):
    hint_compile = False
"""


@contextlib.contextmanager
def serving() -> Iterator[tuple[httpx.Client, psutil.Popen]]:
    """With an empty cache, so that chess is compiled."""
    with tempfile.TemporaryDirectory() as folder:
        (game := Path(folder, "slow.py")).write_text(SLOW_GAME)
        command = [*COMMAND, "serve", str(game), "--port", "0"]
        environment = {**os.environ, "OUTPLAY_CACHE": folder}
        server = psutil.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
        try:
            [address] = re.findall(r"http://\S+", server.stdout.readline())
            with httpx.Client(base_url=address, timeout=600, trust_env=False) as client:
                yield client, server
        finally:
            if server.poll() is None:
                server.kill()
                server.wait()


def family(server: psutil.Popen) -> list[psutil.Process]:
    return [server, *server.children(recursive=True)]


def think(client: httpx.Client, game: str, seconds: float, start: str = "") -> dict:
    answer = client.post("/api/think", json={"game": game, "seconds": seconds, "start": start})
    last = json.loads(answer.text.splitlines()[-1])
    return last if "error" not in last else sys.exit(last["error"])


def responsiveness(client: httpx.Client) -> None:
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
        row(name, f"{statistics.median(waits):.0f}", f"{max(waits):.0f}")

    heading("Playing a chess move during", "Median, ms", "Longest, ms")
    move()
    while_running("Nothing else", lambda: time.sleep(SECONDS))
    while_running("The compilation of chess", lambda: think(client, "chess", 0))
    while_running("Two compiled searches", *[lambda: think(client, "chess", SECONDS)] * 2)
    think(client, "slow", 0)
    while_running("Two searches of rules in Python", *[lambda: think(client, "slow", SECONDS)] * 2)


def crowd(client: httpx.Client, server: psutil.Popen) -> None:
    """Each client searches against the clock, to fill the tables, and then asks for a published value."""
    positions = connect4_set("Test_L3_R1", ROUNDS * CLIENTS)

    def visit(number: int) -> bool:
        moves, value = positions[number]
        think(client, ("connect4", "hex")[number % 2], SECONDS / 20)
        answer = think(client, "connect4", 10, moves)
        return answer["exact"] and answer["values"][len(moves) % 2] == value

    think(client, "connect4", 0.01)
    think(client, "hex", 0.01)
    right, megabytes = 0, []
    with ThreadPoolExecutor(CLIENTS) as pool:
        for first in range(0, len(positions), CLIENTS):
            right += sum(pool.map(visit, range(first, first + CLIENTS)))
            megabytes.append(sum(process.memory_info().rss for process in family(server)) >> 20)
    row(f"Right Connect Four values for {CLIENTS} clients at once", f"{right} of {len(positions)}")
    row("MB after each round of them", ", ".join(map(str, megabytes)))


def stopping(client: httpx.Client, server: psutil.Popen) -> None:
    @contextlib.contextmanager
    def searching() -> Iterator[None]:
        with client.stream("POST", "/api/think", json={"game": "connect4", "seconds": 30}) as answer:
            lines = answer.iter_lines()
            next(line for line in lines if '"thinking"' in line)
            yield

    def busy() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in family(server))

    with searching():
        before = busy()
    time.sleep(1)
    row("Processor time after a client leaves", f"{1000 * (busy() - before):.0f} ms")
    with searching():
        server.send_signal(signal.SIGINT)
        row("Ctrl-C to exit", f"{1000 * timed(server.wait)[1]:.0f} ms")


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would pass on a deaf Ctrl-C
    with serving() as (client, server):
        responsiveness(client)
        heading("Under load", "Measured")
        crowd(client, server)
        stopping(client, server)


if __name__ == "__main__":
    main()
