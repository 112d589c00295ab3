"""`Engine`, and the `search`, `solve` and `perft` functions."""

from __future__ import annotations

import concurrent.futures
import contextlib
import ctypes
import threading
import weakref
from collections.abc import Callable, Iterator
from typing import Any

from outplay import contract, forking, stacks
from outplay.compiler.structs import point
from outplay.copying import duplicate
from outplay.drivers import choice
from outplay.drivers.job import Job, Progress
from outplay.drivers.limits import Limits, check_threads, whole_number
from outplay.drivers.memory import Memory, table_bytes
from outplay.errors import ArgumentError, OutplayError
from outplay.futures import SearchFuture
from outplay.game import Game
from outplay.interrupts import interruptible
from outplay.result import Result
from outplay.stacks import roomy

DEFAULT_TABLE_MB = 96
WAITING_SECONDS = 0.005
"""How soon a search that waits its turn sees a stop, which may take no lock to tell it."""

_Search = Callable[["Engine", Game], Result]
_engines: weakref.WeakValueDictionary[int, Engine] = weakref.WeakValueDictionary()


class Engine:
    """Searches that keep their table from one call to the next. One runs at a time."""

    def __init__(self, table_mb: float = DEFAULT_TABLE_MB) -> None:
        self._memory = Memory(table_bytes(table_mb))
        self._lock = threading.Lock()
        self._thread: int | None = None
        self._new_job: Callable[[Memory, Game, Limits, Progress | None], Job] = Job
        self._started: list[SearchFuture] = []
        """Those that are running or waiting, in order."""
        self._is_torn = False
        """Whether this process was forked in the middle of a search, which left the memory half written."""
        _engines[id(self)] = self

    @interruptible
    @roomy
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
        search = _checked_search(time, depth, nodes, level, algorithm, threads, seed, model, on_progress)
        with self._running(game):
            return search(self, game)

    def start(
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
    ) -> SearchFuture:
        """`search`, on a copy of the game and on another thread, after any that were started earlier."""
        search = _checked_search(time, depth, nodes, level, algorithm, threads, seed, model, on_progress)
        contract.check_game(game)
        position, future = roomy(duplicate)(game), SearchFuture()
        self._started.append(future)
        try:
            future._begin(lambda: self._take_turn(future, search, position))
        except RuntimeError:
            self._started.remove(future)
            raise
        return future

    @interruptible
    @roomy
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
        if self._thread is None:
            for future in self._started[:1]:
                future.stop()
        self._memory.stop_flag.value = 1

    def _take_turn(self, future: SearchFuture, search: _Search, game: Game) -> Result:
        try:
            if not self._acquire_for(future):  # stopped while it waited, so it needs no table
                return Engine(0)._serve(future, search, game)
            try:
                return self._serve(future, search, game)
            finally:
                self._lock.release()
        finally:
            self._started.remove(future)

    def _acquire_for(self, future: SearchFuture) -> bool:
        while not future._stop_flag.value:
            if (first := self._started[0]) is not future:
                concurrent.futures.wait([first], WAITING_SECONDS)
            elif self._lock.acquire(timeout=WAITING_SECONDS):
                return True
        return self._started[0] is future and self._lock.acquire(blocking=False)

    def _serve(self, future: SearchFuture, search: _Search, game: Game) -> Result:
        """A started search has a flag of its own, so that its stop can neither be lost nor reach another."""
        self._mend()
        self._heed(future._stop_flag)
        self._thread = stacks.caller()
        try:
            return search(self, game)
        finally:
            self._thread = None
            self._heed(ctypes.c_uint8())

    def _heed(self, stop_flag: ctypes.c_uint8) -> None:
        point(self._memory.search, "stop_flag", ctypes.addressof(stop_flag))
        self._memory.stop_flag = stop_flag

    def _mend(self) -> None:
        if self._is_torn:
            self._memory, self._is_torn = Memory(self._memory.table.size), False

    @contextlib.contextmanager
    def _exclusive(self) -> Iterator[None]:
        caller = stacks.caller()
        if self._thread == caller:
            raise OutplayError("this Engine is in the middle of a search; use another inside its callbacks")
        with self._lock:
            self._mend()
            self._memory.stop_flag.value = 0
            self._thread = caller
            try:
                yield
            finally:
                self._thread = None

    def _running(self, game: Game) -> contextlib.AbstractContextManager[None]:
        contract.check_game(game)
        return self._exclusive()


def _checked_search(
    time: Any,
    depth: Any,
    nodes: Any,
    level: Any,
    algorithm: str,
    threads: Any,
    seed: Any,
    model: Any,
    on_progress: Progress | None,
) -> _Search:
    limits = Limits.checked(time, depth, nodes)
    threads = check_threads(threads)
    choice.check_algorithm(algorithm)
    if algorithm == "puct" and model is None:
        raise ArgumentError("puct needs a model: a folder that `outplay train` made, or a callable")
    level = None if level is None else whole_number("level", level, 1, 10)
    seed = None if seed is None else whole_number("seed", seed, -(1 << 127))

    def search(engine: Engine, game: Game) -> Result:
        def new_job(position: Game) -> Job:
            job = engine._new_job(engine._memory, position, limits, on_progress)
            job.most_threads = threads if level in (None, 10) else 1
            return job

        if model is None:
            return choice.search(new_job(game), algorithm, level, seed)
        from outplay.learning import searching

        return searching.search(new_job, game, model, algorithm, limits, level, seed)

    return search


def _living_engines() -> list[Engine]:
    return [engine for reference in _engines.valuerefs() if (engine := reference())]


def _stop_searches_of(caller: int) -> None:
    for engine in _living_engines():
        if engine._thread == caller:
            engine.stop()


def _free_after_fork() -> None:
    for engine in _living_engines():
        if engine._thread != stacks.caller():
            engine._is_torn |= engine._lock.locked()
            engine._lock, engine._thread, engine._started = threading.Lock(), None, []


stacks.stoppers.append(_stop_searches_of)
forking.in_child.append(_free_after_fork)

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
@roomy
def perft(game: Game, depth: int) -> int:
    """The number of move sequences of exactly this length, chance moves included."""
    engine = Engine(0)
    with engine._running(game):
        return choice.perft(Job(engine._memory, game, Limits(), None), whole_number("depth", depth))
