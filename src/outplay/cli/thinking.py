"""`best` and `solve`, in this process or, for a file of positions, on workers."""

from __future__ import annotations

import contextlib
import functools
from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import outplay
from outplay import loading
from outplay.cli import answering, live
from outplay.cli.answering import Answer, Request
from outplay.cluster import Cluster
from outplay.core.limits import DEFAULT_TABLE_MB
from outplay.errors import ArgumentError, OutplayError
from outplay.formats import Record, records
from outplay.game import Game

if TYPE_CHECKING:
    from outplay.games.chess.book import Book


class Thinker:
    def __init__(
        self, table_mb: float | None, method: str, options: dict[str, Any], book: Book | None
    ) -> None:
        self.engine, self.method, self._options = outplay.Engine(table_mb), method, options
        self._book = book

    def think(self, game: Game, **overrides: Any) -> Answer:
        if self._book and (entry := self._book.result(game)):
            return answering.of_result(game, entry)
        if self.method == "search":
            self.engine.clear()  # so that no answer depends on the positions before it
        return answering.of_result(game, getattr(self.engine, self.method)(game, **self._options | overrides))


class _Station:
    """A worker's thinker."""

    def __init__(self, request: Request, *thinker: Any) -> None:
        self._request, self._thinker = request, Thinker(*thinker)

    def __call__(self, job: tuple[int, Game]) -> tuple[int, Answer | OutplayError]:
        found = answering.attempt(self._request, job[1], self._thinker.think)
        # What shows an answer holds on to the game, whose class the client may know by another name.
        return job[0], replace(found, show=print) if isinstance(found, Answer) else found

    def close(self) -> None:
        pass


def run(
    request: Request,
    cluster: Cluster,
    table_mb: float | None,
    method: str,
    options: dict[str, Any],
    book_path: str | None = None,
) -> None:
    book = None if book_path is None else loading.open_book(book_path, request.start())
    if cluster.is_here:
        _think_here(request, Thinker(table_mb, method, options, book))
        return
    if request.file is None:
        raise ArgumentError("--workers and --scheduler share out the positions of a file; give --file")
    start = request.start()
    # Compile once, and not on every worker. Errors are left to the positions that have them.
    with contextlib.suppress(OutplayError):
        Thinker(0, method, options, None).think(start, time=0)
    size = DEFAULT_TABLE_MB if table_mb is None else table_mb  # so that not every worker's table can grow
    station = functools.partial(_Station, request, size, method, options, book)
    with contextlib.closing(
        _on_workers(records.read(request.file, start, request.encoding), cluster, station)
    ) as answers:
        answering.report(request, answers)


def _think_here(request: Request, thinker: Thinker) -> None:
    def work(game: Game, display: live.Display) -> Answer:
        with display.thinking(game, is_logged=thinker.method == "solve" and request.file is None) as show:
            return thinker.think(game, on_progress=show, **({"time": 0} if interrupted.is_set() else {}))

    with live.stopping(thinker.engine) as interrupted:
        answering.answer(request, work, interrupted.is_set)


def _on_workers(
    given: Iterator[Record], cluster: Cluster, station: Any
) -> Generator[tuple[Record, Answer | OutplayError], None, None]:
    """Answers in the file's order, each as soon as those before it are in."""
    waiting: deque[tuple[int, Record]] = deque()
    found: dict[int, Answer | OutplayError] = {}

    def jobs() -> Iterator[tuple[int, Game]]:
        for index, record in enumerate(given):
            waiting.append((index, record))
            if isinstance(record.game, OutplayError):
                found[index] = record.game
            else:
                yield index, record.game

    def ready() -> Iterator[tuple[Record, Answer | OutplayError]]:
        while waiting and waiting[0][0] in found:
            index, record = waiting.popleft()
            yield record, found.pop(index)

    with contextlib.closing(cluster.run(station, jobs())) as answers:
        for index, answer in answers:
            found[index] = answer
            yield from ready()
    yield from ready()
