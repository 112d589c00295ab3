"""The process of an isolated player. Run as a module, with its megabytes of memory."""

from __future__ import annotations

import base64
import contextlib
import json
import mmap
import os
import pickle
import random
import sys
import threading
import time
from pathlib import Path
from typing import Any

import numpy  # noqa: F401 (what its threads reserve is not the player's memory)

from outplay.arena import clocked_calls
from outplay.arena.clocks import Clock
from outplay.arena.openings import Opening
from outplay.arena.players import Board, Forfeit, Player
from outplay.core import exits, notation
from outplay.core.stacks import roomy
from outplay.errors import OutplayError
from outplay.rules.deals import Dealer

LOOK_SECONDS = 0.1
LONGEST_REASON = 500


class _Host:
    _player: Player

    def __init__(self, megabytes: int) -> None:
        # What the player prints or reads must not mix with the dialogue.
        self._questions, self._answers = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._megabytes, self._lock = megabytes, threading.Lock()

    def _say(self, answer: dict[str, Any]) -> None:
        with self._lock:
            self._answers.write(json.dumps(answer).encode() + b"\n")
            self._answers.flush()

    def _excuse_preparing(self) -> None:
        """Compiling, or importing a library, is no hang."""
        while True:
            began = time.monotonic()
            time.sleep(LOOK_SECONDS)
            if any(map(clocked_calls.is_preparing, sys._current_frames().values())):
                self._say({"preparing": time.monotonic() - began})

    @roomy
    def serve(self) -> None:
        threading.Thread(target=self._excuse_preparing, daemon=True).start()
        _limit_memory(self._megabytes)
        for line in self._questions:
            if not line.startswith(b"{"):
                return
            try:
                answer = exits.guarded(self._answer, **json.loads(line))
            except Forfeit as forfeit:
                answer = {"ending": forfeit.ending, "reason": str(forfeit)[:LONGEST_REASON]}
            except MemoryError:
                answer = {"ending": "memory", "reason": f"used more than {self._megabytes:,} MB of memory"}
            except (Exception, KeyboardInterrupt) as error:
                reason = str(error) if isinstance(error, OutplayError) else exits.described(error)
                answer = {"ending": "error", "reason": reason[:LONGEST_REASON]}
            self._say(answer)

    def _answer(self, parcel: str = "", game: Any = None, turn: Any = None) -> dict[str, Any]:
        if parcel:
            make, start = pickle.loads(base64.b64decode(parcel)).open()
            self._player, self._dealer = make(), Dealer(start)
            self._player.prepare(start)
        elif game:
            position = Opening(game["position"]).set_up(self._dealer.deal(game["deal"]))
            clock = game["clock"] and Clock(*game["clock"])
            self._board = Board(position, game["position"], clock, [], game["deal"])
            self._follow(game["moves"])
            self._player.begin(self._board)
        elif turn:
            self._follow(turn["moves"])
            board = self._board
            board.seconds_left = turn["seconds_left"]
            move, seconds = self._player.choose(board, random.Random(turn["seed"]))
            return {
                "move": "" if board.is_too_long(seconds) else board.game.format_move(move),
                "seconds": seconds,
            }
        return {}

    def _follow(self, words: list[str]) -> None:
        for word in words:
            self._board.play(notation.read_move(self._board.game, word))


def _limit_memory(megabytes: int) -> None:
    """Beyond what it has already. Only Linux counts all of it."""
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(OSError, ValueError):  # a lower limit may be in force
            held = int(Path("/proc/self/statm").read_text().split()[5]) * mmap.PAGESIZE
            resource.setrlimit(resource.RLIMIT_DATA, (held + (megabytes << 20),) * 2)


if __name__ == "__main__":
    _Host(int(sys.argv[1])).serve()
    os._exit(0)  # without waiting for the player's threads
