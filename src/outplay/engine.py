"""`Engine`, and the `search`, `solve` and `perft` functions."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Iterator
from typing import Any

from outplay import contract
from outplay.drivers import choice
from outplay.drivers.job import Job, Progress
from outplay.drivers.limits import Limits, check_threads, whole_number
from outplay.drivers.memory import Memory, table_bytes
from outplay.errors import ArgumentError, OutplayError
from outplay.game import Game
from outplay.interrupts import interruptible
from outplay.result import Result

DEFAULT_TABLE_MB = 96


class Engine:
    """Searches that keep their table from one call to the next. One runs at a time."""

    def __init__(self, table_mb: float = DEFAULT_TABLE_MB) -> None:
        self._memory = Memory(table_bytes(table_mb))
        self._lock = threading.Lock()
        self._thread: int | None = None
        self._new_job: Callable[[Memory, Game, Limits, Progress | None], Job] = Job

    @interruptible
    def search(
        self,
        game: Game,
        *,
        time: float | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        level: int | None = None,
        algorithm: str = "auto",
        threads: int = 1,
        seed: int | None = None,
        model: Any = None,
        on_progress: Callable[[Result], object] | None = None,
    ) -> Result:
        """The best move found within the first limit reached; with no limit, within a second.

        `on_progress` is called with the result of each finished depth; from `mcts` and `puct`, now and then.
        """
        limits = Limits.checked(time, depth, nodes)
        threads = check_threads(threads)
        choice.check_algorithm(algorithm)
        if algorithm == "puct" and model is None:
            raise ArgumentError("puct needs a model: a folder that `outplay train` made, or a callable")
        level = None if level is None else whole_number("level", level, 1, 10)
        seed = None if seed is None else whole_number("seed", seed, -(1 << 127))

        def new_job(position: Game) -> Job:
            job = self._new_job(self._memory, position, limits, on_progress)
            job.most_threads = threads if level in (None, 10) else 1
            return job

        with self._running(game):
            if model is None:
                return choice.search(new_job(game), algorithm, level, seed)
            from outplay.learning import searching

            return searching.search(new_job, game, model, algorithm, limits, level, seed)

    @interruptible
    def solve(
        self,
        game: Game,
        *,
        time: float | None = None,
        threads: int = 1,
        on_progress: Callable[[Result], object] | None = None,
    ) -> Result:
        """The exact value and an optimal move. If it cannot finish, `exact` is false.

        `on_progress` is called with the best answer so far as the value is narrowed down.
        """
        limits = Limits.checked(time)
        threads = check_threads(threads)
        with self._running(game):
            job = Job(self._memory, game, limits, on_progress)
            job.most_threads = threads
            return choice.solve(job)

    def clear(self) -> None:
        """Forget everything that earlier searches learnt."""
        with self._exclusive():
            self._memory.table.clear()
            self._memory.tree.forget()

    def stop(self) -> None:
        """Make the running search return its best answer so far. Safe from any thread or signal handler."""
        self._memory.stop_flag.value = 1

    @contextlib.contextmanager
    def _exclusive(self) -> Iterator[None]:
        if self._thread == threading.get_ident():
            raise OutplayError("this Engine is in the middle of a search; use another inside its callbacks")
        with self._lock:
            self._thread = threading.get_ident()
            try:
                yield
            finally:
                self._thread = None

    @contextlib.contextmanager
    def _running(self, game: Game) -> Iterator[None]:
        contract.check_game(game)
        with self._exclusive():
            self._memory.stop_flag.value = 0
            yield


_spares: list[Engine] = []


@contextlib.contextmanager
def _spare_engine() -> Iterator[Engine]:
    """One engine is kept between calls, since setting up a table takes longer than many searches."""
    try:
        engine = _spares.pop()
    except IndexError:
        engine = Engine()
    try:
        yield engine
    finally:
        engine._memory.table.disown()
        engine._memory.tree.forget()
        _spares[:] = [engine]


def search(
    game: Game,
    *,
    time: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    level: int | None = None,
    algorithm: str = "auto",
    threads: int = 1,
    seed: int | None = None,
    model: Any = None,
    on_progress: Callable[[Result], object] | None = None,
) -> Result:
    """`Engine.search` with an empty table."""
    limits: dict[str, Any] = {"time": time, "depth": depth, "nodes": nodes, "level": level}
    with _spare_engine() as engine:
        return engine.search(
            game,
            **limits,
            algorithm=algorithm,
            threads=threads,
            seed=seed,
            model=model,
            on_progress=on_progress,
        )


def solve(
    game: Game,
    *,
    time: float | None = None,
    threads: int = 1,
    on_progress: Callable[[Result], object] | None = None,
) -> Result:
    """`Engine.solve` with an empty table."""
    with _spare_engine() as engine:
        return engine.solve(game, time=time, threads=threads, on_progress=on_progress)


@interruptible
def perft(game: Game, depth: int) -> int:
    """The number of move sequences of exactly this length, chance moves included."""
    contract.check_game(game)
    return choice.perft(Job(Memory(0), game, Limits(), None), whole_number("depth", depth))
