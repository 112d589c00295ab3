"""`Engine`, and the `search`, `solve` and `perft` functions."""

from __future__ import annotations

import concurrent.futures
import contextlib
import ctypes
import functools
import threading
import weakref
from collections.abc import Callable, Collection, Iterator
from typing import Any

from outplay.algorithms import choice, every_move, solving
from outplay.algorithms.hosting.answering import Progress
from outplay.algorithms.hosting.futures import SearchFuture
from outplay.algorithms.hosting.job import Answer, Job, Request
from outplay.algorithms.hosting.levels import FULL_STRENGTH
from outplay.algorithms.hosting.memory import Memory
from outplay.algorithms.hosting.table_memory import table_bytes
from outplay.algorithms.mcts.memory import TreeMemory
from outplay.algorithms.perft import driver as counting
from outplay.cluster import Cluster
from outplay.core import forking, stacks
from outplay.core.conventions import Conventions
from outplay.core.copying import duplicate
from outplay.core.interrupts import interruptible
from outplay.core.limits import DEFAULT_TABLE_MB, Limits, check_threads, whole_number
from outplay.core.safe_files import FilePath
from outplay.core.stacks import roomy
from outplay.errors import ArgumentError, OutplayError
from outplay.game import Game
from outplay.result import Result
from outplay.rules import contract

WAITING_SECONDS = 0.005
"""How soon a search that waits its turn sees a stop, which may take no lock to tell it."""

NewJob = Callable[[Memory, Game, Request, Progress | None], Job]
_Search = Callable[[Memory, Game], Result]
_engines: weakref.WeakValueDictionary[int, Engine] = weakref.WeakValueDictionary()


class Engine:
    """Searches that keep their table from one call to the next. One runs at a time."""

    def __init__(self, table_mb: float | None = None) -> None:
        """With no size given the table has 96 MB, and a long solve may borrow a larger one."""
        self._memory = Memory(
            table_bytes(DEFAULT_TABLE_MB if table_mb is None else table_mb), table_mb is None
        )
        self._lock = threading.Lock()
        self._thread: int | None = None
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
        tablebase: Any = None,
        all_moves: bool = False,
        conventions: str | Collection[str] | None = None,
        on_progress: Callable[[Result], object] | None = None,
    ) -> Result:
        """The best move found within the first limit reached; with no limit, within a second.

        `on_progress` is called with the result of each finished depth; from `mcts` and `puct`, now and then.
        With `all_moves`, the result's `root_moves` gives every legal move's value.
        `conventions`, such as `"strict,right-to-left"`, make it search as a particular textbook does.
        """
        request = _request(
            time, depth, nodes, level, algorithm, threads, seed, model is not None, all_moves, conventions
        )
        contract.check_game(game)
        return self._exclusively(_search, game, request, model, on_progress, Job, tablebase)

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
        tablebase: Any = None,
        all_moves: bool = False,
        conventions: str | Collection[str] | None = None,
        on_progress: Callable[[Result], object] | None = None,
    ) -> SearchFuture:
        """`search`, on a copy of the game and on another thread, after any that were started earlier."""
        request = _request(
            time, depth, nodes, level, algorithm, threads, seed, model is not None, all_moves, conventions
        )
        search = functools.partial(
            _search, request=request, model=model, progress=on_progress, tablebase=tablebase
        )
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
        seed: int | None = None,
        algorithm: str = "auto",
        model: Any = None,
        tablebase: Any = None,
        proof: FilePath | None = None,
        checkpoint: FilePath | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        force: bool = False,
        on_progress: Callable[[Result], object] | None = None,
    ) -> Result:
        """The exact value and an optimal move. If it cannot finish, `exact` is false.

        `on_progress` is called with the best answer so far twice a second, and as the value is narrowed down.
        """
        request = _request(time, None, None, None, "auto", threads, seed, False)
        if algorithm != "auto":
            solving.check_method(algorithm)
            request = request._replace(algorithm=algorithm)
        if all(each is None for each in (model, tablebase, proof, checkpoint, workers, scheduler)):
            return work_with(self, game, request, on_progress, solving.solve)
        from outplay import research

        contract.check_game(game)
        aids = research.Aids(model, tablebase, proof, checkpoint, Cluster(workers, scheduler), force)
        return self._exclusively(research.solve, game, request, on_progress, aids)

    def clear(self) -> None:
        """Forget everything that earlier searches learnt."""
        self._exclusively(Memory.clear)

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
        self._memory.heed(future._stop_flag)
        self._thread = stacks.caller()
        try:
            return search(self._memory, game)
        finally:
            self._thread = None
            self._memory.heed(ctypes.c_uint8())

    def _mend(self) -> None:
        if self._is_torn:
            self._memory, self._is_torn = Memory(self._memory.usual_table.size, self._memory.may_grow), False

    def _exclusively(self, work: Callable[..., Answer], *arguments: Any) -> Answer:
        """The work is given the memory first."""
        caller = stacks.caller()
        if self._thread == caller:
            raise OutplayError("this Engine is in the middle of a search; use another inside its callbacks")
        with self._lock:
            if self._is_torn:
                self._mend()
            self._memory.stop_flag.value = 0
            self._thread = caller
            try:
                return work(self._memory, *arguments)
            finally:
                self._thread, self._memory.table = None, self._memory.usual_table


def work_with(
    engine: Engine, game: Game, request: Request, progress: Progress | None, work: Callable[[Job], Answer]
) -> Answer:
    """For the packages above this one: a job in the engine's memory, which `Engine.stop` can stop."""
    contract.check_game(game)
    return engine._exclusively(lambda memory: work(Job(memory, game, request, progress)))


def search_with(
    engine: Engine,
    game: Game,
    new_job: NewJob,
    *,
    time: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    level: int | None = None,
    algorithm: str = "auto",
    threads: int = 1,
    seed: int | None = None,
    model: Any = None,
    conventions: Any = None,
    on_progress: Progress | None = None,
) -> Result:
    """`Engine.search`, with a job of another class."""
    request = _request(
        time, depth, nodes, level, algorithm, threads, seed, model is not None, False, conventions
    )
    contract.check_game(game)
    return engine._exclusively(_search, game, request, model, on_progress, new_job)


def win_rate(engine: Engine) -> float:
    """How often the move that `mcts` last chose won its simulations."""
    return engine._memory.lodger(TreeMemory).win_rate


def _request(*options: Any) -> Request:
    """A program mostly asks the same again, and checking is much of a tiny search."""
    try:
        return _remembered_request(*options)
    except TypeError:  # an option cannot be hashed
        return _checked_request(*options)


def _checked_request(
    time: Any,
    depth: Any,
    nodes: Any,
    level: Any,
    algorithm: str,
    threads: Any,
    seed: Any,
    has_model: bool,
    all_moves: bool = False,
    conventions: Any = None,
) -> Request:
    limits = Limits.checked(time, depth, nodes)
    threads = check_threads(threads)
    conventions = Conventions.read(conventions)
    choice.check_algorithm(algorithm, conventions.plain)
    if not has_model and algorithm != "auto" and choice.BY_NAME[algorithm].needs_model:
        raise ArgumentError(f"{algorithm} needs a model: a folder that `outplay train` made, or a callable")
    level = None if level is None else whole_number("level", level, 1, 10)
    seed = None if seed is None else whole_number("seed", seed, -(1 << 127))
    threads = threads if level in FULL_STRENGTH else 1
    return Request(limits, algorithm, level, seed, threads, bool(all_moves), conventions)


_remembered_request = functools.lru_cache(maxsize=16, typed=True)(_checked_request)


def _search(
    memory: Memory,
    game: Game,
    request: Request,
    model: Any,
    progress: Progress | None,
    new_job: NewJob = Job,
    tablebase: Any = None,
) -> Result:
    if tablebase is not None:
        from outplay.algorithms import with_tablebase

        table = with_tablebase.opened(tablebase, game)
        if request.level in FULL_STRENGTH:
            if known := with_tablebase.answer(table, game, request.all_moves):
                return known
            if model is None and not request.all_moves:
                return with_tablebase.searched(
                    table, game, lambda own: new_job(memory, own, request, progress), choice.search
                )
    if not request.all_moves:
        return _search_once(memory, game, request, model, progress, new_job)

    def run(position: Game, asked: Request) -> Result:
        return _search_once(memory, position, asked, model, progress if position is game else None, new_job)

    return every_move.search(run, game, request, model is not None)


def _search_once(
    memory: Memory, game: Game, request: Request, model: Any, progress: Progress | None, new_job: NewJob
) -> Result:
    if model is None:
        return choice.search(new_job(memory, game, request, progress))
    from outplay.algorithms import with_model

    return with_model.search(
        lambda position: new_job(memory, position, request, progress), game, model, request
    )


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
def spare_engine() -> Iterator[Engine]:
    """One engine is kept between calls, since setting up a table takes longer than many searches."""
    try:
        engine = _spares.pop()
    except IndexError:
        engine = Engine()
    try:
        yield engine
    finally:
        engine._memory.table.disown()
        engine._memory.forget_lodgers()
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
    tablebase: Any = None,
    all_moves: bool = False,
    conventions: str | Collection[str] | None = None,
    on_progress: Callable[[Result], object] | None = None,
) -> Result:
    """`Engine.search` with an empty table."""
    limits: dict[str, Any] = {"time": time, "depth": depth, "nodes": nodes, "level": level}
    with spare_engine() as engine:
        return engine.search(
            game,
            **limits,
            algorithm=algorithm,
            threads=threads,
            seed=seed,
            model=model,
            tablebase=tablebase,
            all_moves=all_moves,
            conventions=conventions,
            on_progress=on_progress,
        )


def solve(
    game: Game,
    *,
    time: float | None = None,
    threads: int = 1,
    seed: int | None = None,
    algorithm: str = "auto",
    model: Any = None,
    tablebase: Any = None,
    proof: FilePath | None = None,
    checkpoint: FilePath | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    on_progress: Callable[[Result], object] | None = None,
) -> Result:
    """`Engine.solve` with an empty table."""
    with spare_engine() as engine:
        return engine.solve(
            game,
            time=time,
            threads=threads,
            seed=seed,
            algorithm=algorithm,
            model=model,
            tablebase=tablebase,
            proof=proof,
            checkpoint=checkpoint,
            workers=workers,
            scheduler=scheduler,
            force=force,
            on_progress=on_progress,
        )


@interruptible
@roomy
def perft(game: Game, depth: int) -> int:
    """The number of move sequences of exactly this length, chance moves included."""
    contract.check_game(game)
    request = counting.request_for(game)
    return work_with(
        Engine(0), game, request, None, lambda job: counting.count(job, whole_number("depth", depth))
    )
