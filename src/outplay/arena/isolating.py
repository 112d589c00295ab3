"""A player in a process of its own, so that its mistakes cost it games and nothing more. It is no sandbox."""

from __future__ import annotations

import base64
import hashlib
import json
import os
import pickle
import random
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from outplay.arena.clocked_calls import PREPARING_SECONDS
from outplay.arena.engine_process import Process
from outplay.arena.outside import OutsidePlayer
from outplay.arena.players import Board, Forfeit, Player, Unready
from outplay.core.user_files import imports
from outplay.errors import ArgumentError
from outplay.game import Game

DEFAULT_MEMORY_MB = 2048
STARTING_SECONDS = 120
"""For Python and Outplay, before any of the player's code has run."""


def packed(make: Callable[[], Player], start: Game) -> str:
    from outplay.cluster.parcels import Packer

    if getattr(sys, "frozen", False):
        raise ArgumentError("a frozen program cannot isolate its players")
    try:
        return base64.b64encode(pickle.dumps(Packer().pack((make, start)))).decode()
    except (pickle.PicklingError, TypeError) as error:
        raise ArgumentError(f"the game or a player cannot be sent to another process: {error}") from error


def sources_of(path: Path) -> dict[str, str]:
    """The digests of a player's file and of the modules beside it that it imports. Nothing is run."""
    helpers = imports.reached(imports.names_in(imports.content_of(path)), [str(path.absolute().parent)])
    return {str(file): _digest(file) for file in (path, *(helper.file for helper in helpers))}


def _digest(file: Path) -> str:
    return hashlib.sha256(imports.content_of(file)).hexdigest()


class IsolatedPlayer(OutsidePlayer):
    """Each line to and from `isolated` is a JSON object."""

    untimed_seconds = 10.0
    orderly_endings = ("error", "illegal")

    def __init__(self, parcel: str, sources: dict[str, str], options: dict[str, Any], memory_mb: int) -> None:
        super().__init__([sys.executable, "-P", "-m", "outplay.arena.isolated", str(memory_mb)], {}, options)
        self._environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        self._parcel, self._sources = parcel, sources
        self._failure: Unready | None = None

    def begin(self, board: Board) -> None:
        if self._failure is not None:  # it would only fail again, perhaps slowly
            raise Unready(*self._failure.args)
        try:
            super().begin(board)
        except Unready as failure:
            self._failure = failure
            raise

    def _greet(self, process: Process) -> None:
        for file, digest in self._sources.items():
            if _digest(Path(file)) != digest:
                raise ArgumentError(f"{file} has changed since the match began, or a worker lacks it")
        self._ask(process, {}, "start", STARTING_SECONDS)
        self._ask(process, {"parcel": self._parcel}, "load", max(self._reply_seconds, self.untimed_seconds))

    def _new_game(self, process: Process, board: Board) -> None:
        clock = board.clock and (board.clock.seconds, board.clock.increment)
        game = {"position": board.position, "deal": board.deal, "clock": clock, "moves": board.moves}
        self._ask(process, {"game": game}, "new game", self._reply_seconds)
        self._told = len(board.moves)

    def choose(self, board: Board, dice: random.Random) -> tuple[Any, float]:
        self._seed = dice.getrandbits(64)
        return super().choose(board, dice)

    def _think(self, process: Process, board: Board) -> tuple[str, float]:
        turn = {"moves": board.moves[self._told :], "seconds_left": board.seconds_left, "seed": self._seed}
        self._told = len(board.moves)
        answer = self._ask(process, {"turn": turn}, "move", self._patience(board, self._limits.get("time")))
        return answer["move"], answer["seconds"]

    def _ask(self, process: Process, question: dict[str, Any], about: str, seconds: float) -> Any:
        process.ask(json.dumps(question), seconds, about)
        excused = 0.0
        while "preparing" in (answer := json.loads(process.reply())):
            if (excused := excused + answer["preparing"]) < PREPARING_SECONDS:
                process.allow(answer["preparing"])
        if "ending" in answer:
            raise Forfeit(answer["ending"], answer["reason"])
        return answer
