"""Chooses moves within the command line's limits and the controller's clock."""

from __future__ import annotations

import contextlib
import gc
import sys
import threading
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from outplay.core import notation
from outplay.core.copying import duplicate
from outplay.core.limits import Limits, check_threads, whole_number
from outplay.core.stacks import large_stacks
from outplay.game import Game
from outplay.protocols.gtp.clock import Clock
from outplay.rules import contract

if TYPE_CHECKING:
    from outplay.engine import Engine
    from outplay.models.model import Model

SIMULATIONS_TO_TRUST = 500


@dataclass(frozen=True)
class Choice:
    move: Any
    win_rate: float | None = None
    """The mover's, if enough games were played out to tell."""


class Thinker:
    def __init__(
        self,
        seconds: float | None,
        nodes: int | None,
        level: int | None,
        seed: int | None,
        table_mb: float,
        threads: int = 1,
        model: Model | None = None,
    ) -> None:
        from outplay.algorithms.hosting.table_memory import table_bytes

        table_bytes(table_mb)
        self._limits = Limits.checked(seconds, None, nodes)
        self._level = None if level is None else whole_number("level", level, 1, 10)
        self._threads, self._seed, self._table_mb = check_threads(threads), seed, table_mb
        self._model = model
        self._engine: Engine | None = None
        self._compilations: dict[int, threading.Thread] = {}
        """By the board's size."""

    def prepare(self, game: Game, size: int) -> threading.Thread:
        """Compile in the background, so that less of it falls on the clock."""
        if size not in self._compilations:
            thread = threading.Thread(target=_compile, args=(duplicate(game), self._model), daemon=True)
            with large_stacks():
                thread.start()
            self._compilations[size] = thread
        return self._compilations[size]

    def choose(self, game: Game, size: int, clock: Clock, moves_ahead: float) -> Choice:
        seconds = self._limits.time
        if clock.runs:
            began, compilation = time.perf_counter(), self.prepare(game, size)
            compilation.join(clock.patience())
            if compilation.is_alive():
                print("The search is not compiled yet, so this move is a guess.", file=sys.stderr)
                return Choice(_guess(game))
            allowance = max(clock.allowance(moves_ahead) - (time.perf_counter() - began), 0)
            seconds = allowance if seconds is None else min(seconds, allowance)
        return self._search(game, seconds)

    def _search(self, game: Game, seconds: float | None) -> Choice:
        from outplay.engine import Engine, win_rate

        self._engine = engine = self._engine or Engine(self._table_mb)
        result = engine.search(
            game,
            time=seconds,
            nodes=self._limits.nodes,
            level=self._level,
            threads=self._threads,
            seed=self._seed,
            model=self._model,
        )
        if result.algorithm != "mcts" or (result.nodes < SIMULATIONS_TO_TRUST and result.outcome is None):
            return Choice(result.move)
        return Choice(result.move, 0.0 if result.outcome == "loss" else win_rate(engine))


def _compile(game: Game, model: Model | None) -> None:
    from outplay.engine import Engine

    with contextlib.suppress(Exception):  # the search that follows will meet it too, and report it
        Engine(1).search(game, nodes=1, model=model)
    gc.freeze()  # going through all that the compiler made would be a pause on some move's clock


def _guess(game: Game) -> Any:
    merit = game.hint_prior if contract.overrides(game, "hint_prior") else game.hint_priority
    return max(notation.legal_moves(game), key=merit)
