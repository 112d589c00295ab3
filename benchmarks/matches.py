"""How matches scale: two workers against one, memory over 10,000 games, and the cost of a task.

python benchmarks/matches.py [--seconds 9] [--games 10000] [--tasks 1000]
"""

import argparse
import contextlib
import tempfile
import time
from pathlib import Path

import psutil

import outplay
from outplay.cluster import Cluster, dispatch

WARM_UP_SECONDS = 2


class Enough(Exception):
    pass


def games_a_second(workers: int | None, seconds: float) -> float:
    """Once the workers have started, with games of fixed effort."""
    times: list[float] = []

    def note(game: object) -> None:
        times.append(time.perf_counter())
        if times[-1] > times[0] + WARM_UP_SECONDS + seconds:
            raise Enough

    with contextlib.suppress(Enough):
        outplay.match(
            "connect4", "pvs", "pvs", nodes=20_000, games=10**6, seed=1, workers=workers, on_game=note
        )
    counted = [moment for moment in times if moment > times[0] + WARM_UP_SECONDS]
    return (len(counted) - 1) / (counted[-1] - counted[0])


def memory(player: str, workers: int | None, games: int) -> None:
    """Resident memory of this process, which holds a local scheduler, and of its workers."""
    me, played = psutil.Process(), 0

    def note(game: object) -> None:
        nonlocal played
        played += 1
        if played in (games // 10, games // 2, games):
            own, others = me.memory_info().rss, sum(child.memory_info().rss for child in me.children())
            print(f"  {played:6,} games: match {own / 2**20:6.1f} MB, workers {others / 2**20:6.1f} MB")

    print(f"Memory: {player} against random, with {workers or 'no'} workers")
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "games.jsonl")
        outplay.match(
            "connect4", player, "random", games=games, seed=1, out=out, workers=workers, on_game=note
        )


class Idle:
    def __call__(self, job: int) -> int:
        return job

    def close(self) -> None:
        pass


def task_cost(tasks: int) -> None:
    """Empty tasks of one job each, so that all the time is overhead."""
    dispatch.LARGEST_BATCH, skipped = 1, tasks // 5
    for done, _ in enumerate(Cluster(workers=2).run(Idle, range(skipped + tasks)), 1):
        if done == skipped:
            began = time.perf_counter(), time.process_time()
        if done == skipped + tasks:
            wall, cpu = (time.perf_counter() - began[0]) / tasks, (time.process_time() - began[1]) / tasks
    print("Cost of a task")
    print(f"  {cpu * 1000:.2f} ms of CPU in the client and scheduler together; {wall * 1000:.2f} ms elapsed")
    for seconds in (dispatch.TASK_SECONDS, 1, 10):
        print(f"  with tasks of {seconds:g} s they saturate at about {seconds / cpu:,.0f} workers")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=9, help="for each measure of speed")
    parser.add_argument("--games", type=int, default=10_000, help="for each measure of memory")
    parser.add_argument("--tasks", type=int, default=1000)
    arguments = parser.parse_args()
    memory("random", None, arguments.games)
    memory("pvs:depth=1", 2, arguments.games)
    print("Connect Four at 20,000 nodes a move")
    rates = {}
    for workers in (None, 1, 2):
        rates[workers] = games_a_second(workers, arguments.seconds)
        print(f"  workers {workers or 'none'}: {rates[workers]:.1f} games a second", flush=True)
    print(f"  two workers finish {rates[2] / rates[1]:.2f} times as many games as one")
    task_cost(arguments.tasks)


if __name__ == "__main__":
    main()
