"""How matches scale: two workers against one, memory over many games, and the cost of a task."""

import contextlib
import tempfile
import time
from pathlib import Path

import psutil
from common import CORES, heading, row, sized

import outplay
from outplay.cluster import Cluster, dispatch

WARM_UP_SECONDS, SECONDS = sized((2, 6), (0.5, 2))
GAMES, TASKS = sized((5000, 500), (50, 10))


class Enough(Exception):
    pass


def games_a_second(workers: int | None) -> float:
    """Once the workers have started, with games of fixed effort."""
    times: list[float] = []

    def note(game: object) -> None:
        times.append(time.perf_counter())
        if times[-1] > times[0] + WARM_UP_SECONDS + SECONDS:
            raise Enough

    with contextlib.suppress(Enough):
        outplay.match(
            "connect4", "pvs", "pvs", nodes=20_000, games=10**6, seed=1, workers=workers, on_game=note
        )
    counted = [moment for moment in times if moment > times[0] + WARM_UP_SECONDS]
    return (len(counted) - 1) / (counted[-1] - counted[0])


def memory(player: str, workers: int | None) -> str:
    """Resident megabytes of this process and its workers, after a tenth of the games and after all."""
    me, played, megabytes = psutil.Process(), 0, []

    def note(game: object) -> None:
        nonlocal played
        played += 1
        if played in (GAMES // 10, GAMES):
            megabytes.append(sum(each.memory_info().rss for each in (me, *me.children())) >> 20)

    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "games.jsonl")
        outplay.match(
            "connect4", player, "random", games=GAMES, seed=1, out=out, workers=workers, on_game=note
        )
    return ", ".join(map(str, megabytes))


class Idle:
    def __call__(self, job: int) -> int:
        return job

    def close(self) -> None:
        pass


def task_seconds() -> float:
    """Processor time of the client and scheduler. The tasks are of one empty job, so all is overhead."""
    dispatch.LARGEST_BATCH, skipped = 1, TASKS // 5
    moments = [time.process_time() for _ in Cluster(workers=CORES).run(Idle, range(skipped + TASKS))]
    return (moments[-1] - moments[skipped - 1]) / TASKS


def main() -> None:
    heading("Connect Four", "Measured")
    after = f"MB after {GAMES // 10:,} and {GAMES:,} games"
    row(f"{after}, in the process", memory("random", None))
    row(f"The same with {CORES} workers, all processes", memory("pvs:depth=1", CORES))
    rates = ", ".join(f"{games_a_second(workers):.1f}" for workers in (None, 1, CORES))
    row(f"Games a second at 20,000 nodes a move: in the process, 1 worker, {CORES} workers", rates)
    row("`c`, a task's cost to the client and scheduler", f"{1000 * task_seconds():.1f} ms")


if __name__ == "__main__":
    main()
