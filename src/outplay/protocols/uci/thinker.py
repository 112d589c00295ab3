"""The thread that compiles and searches. Its tasks run in the order that they were asked for."""

from __future__ import annotations

import functools
import gc
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from outplay.core.stacks import large_stacks
from outplay.game import Game
from outplay.protocols.uci.output import complain, say
from outplay.protocols.uci.search import Reply

if TYPE_CHECKING:
    from outplay.engine import Engine


class Thinker:
    def __init__(self, start: Game, table_mb: int) -> None:
        self._engine: Engine | None = None
        self._tasks = ThreadPoolExecutor(1)
        self._searches: dict[Reply, Future[None]] = {}
        self._confirmations: list[Future[None]] = []
        with large_stacks():
            self._compilation = self._submit(functools.partial(self._compile, start, table_mb))

    def _submit(self, task: Callable[[], None]) -> Future[None]:
        def reporting() -> None:
            try:
                task()
            except Exception as error:
                complain(error)

        return self._tasks.submit(reporting)

    def _compile(self, start: Game, table_mb: int) -> None:
        from outplay.analysis.lines import best_lines

        self._make_engine(table_mb)
        assert self._engine is not None
        best_lines(self._engine, start, depth=2)
        self._engine.clear()
        gc.freeze()  # going through all that the compiler made would be a pause on some move's clock

    def _make_engine(self, table_mb: int) -> None:
        from outplay.engine import Engine

        self._engine = Engine(table_mb)

    def resize(self, table_mb: int) -> None:
        self._submit(functools.partial(self._make_engine, table_mb))

    def clear(self) -> None:
        self._submit(lambda: self._engine.clear() if self._engine else None)

    def _unanswered(self) -> list[Reply]:
        self._searches = {search: task for search, task in self._searches.items() if not task.done()}
        return [search for search in self._searches if not search.is_answered]

    def confirm(self) -> None:
        """Say `readyok`: at once during a search, and otherwise when everything asked for is done."""
        if self._unanswered():
            say("readyok")
            return
        self._confirmations = [task for task in self._confirmations if not task.done()]
        self._confirmations.append(self._submit(lambda: say("readyok")))

    def _confirm_now(self) -> None:
        """A script does not wait for `readyok`, and still expects it before what it asked for next."""
        while self._confirmations:
            task = self._confirmations.pop()
            say("readyok") if task.cancel() else task.result()

    def begin(self, search: Reply) -> None:
        """It waits for a search that will end by itself, and ends one that will not."""
        self._confirm_now()
        self._stop_endless()
        self._searches[search] = self._submit(lambda: search.run(self._engine))

    def _stop_endless(self) -> None:
        for search in self._unanswered():
            if search.is_endless:
                search.stop()

    def ponder_hit(self) -> None:
        for search in self._unanswered():
            search.ponder_hit()

    def stop(self) -> None:
        searches = self._unanswered()
        for search in searches:
            search.stop()
        if not self._compilation.done():
            for search in searches:
                task = self._searches[search]
                search.run(None) if task.cancel() else task.result()

    def finish(self) -> None:
        """The input has ended: do what was asked for, as far as it ends by itself."""
        if any(search.is_endless for search in self._unanswered()[:1]):
            self.stop()
        self._stop_endless()
        self._wait([*self._confirmations, *self._searches.values()])

    def abandon(self) -> None:
        """Give every answer that is owed, at once."""
        self._confirm_now()
        self.stop()
        self._wait(list(self._searches.values()))

    @staticmethod
    def _wait(tasks: list[Future[None]]) -> None:
        for task in tasks:
            if not task.cancelled():
                task.result()
