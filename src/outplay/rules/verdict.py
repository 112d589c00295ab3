"""How much of one compilation of the rules has been compared with Python, and which starts that speaks for.

Playouts say nothing of what comes before their start. So a start is covered only when enough positions have
been compared from starts with no more moves played. One that was set up, rather than played, could lie
anywhere in the game, and gets a short check of its own.
"""

from __future__ import annotations

import itertools
import marshal
import sys
import zlib
from collections import Counter
from typing import NamedTuple

from outplay.core import cache
from outplay.core.history import history_of, moves_played
from outplay.game import Game

POSITIONS, SECONDS = 400, 2.0
FURTHER_POSITIONS, FURTHER_SECONDS = 64, 0.25
MOST_CHECKS = 24
"""After so many, a start is no longer checked merely for being new."""
BROAD = 100
"""With fewer distinct positions than this, the playouts may have seen nothing but an ending."""
_KIND = "verdict"


class Check(NamedTuple):
    """The playouts to make from a start."""

    positions: int
    seconds: float
    seed: int


class Verdict:
    def __init__(self, key: str = "") -> None:
        self.key = key
        """That of the probe's machine code. The bridge has none."""
        self._file = cache.key(key, "starts")
        self._compared: Counter[int] = Counter()
        """How many positions, by the number of moves played at their start."""
        self._seen: set[int] = set()
        self._checks = 0
        # These two also count this process's checks that ran out of time. The next process goes on with them.
        self._earliest, self._started = sys.maxsize, set[int]()
        self._read()

    def covers(self, game: Game, record: bytes) -> bool:
        """This is asked before every search."""
        history = history_of(game)
        is_trusted = self._checks >= MOST_CHECKS or (history is not None and len(self._seen) >= BROAD)
        for _ in range(self._earliest):
            if history is None:
                return False
            history = history.earlier
        return is_trusted or (digest := zlib.crc32(record)) in self._started or digest in self._seen

    def check_for(self, game: Game) -> Check:
        self._read()
        played = len(moves_played(game))
        earlier = sum(count for start, count in self._compared.items() if start <= played)
        positions = max(FURTHER_POSITIONS, POSITIONS - min(earlier, len(self._seen)))
        return Check(positions, FURTHER_SECONDS if self._checks else SECONDS, self._compared.total())

    def add(self, game: Game, record: bytes, check: Check, agreed: list[bytes]) -> None:
        """Note the positions in which a check from this start found no difference."""
        played, start, digests = len(moves_played(game)), zlib.crc32(record), set(map(zlib.crc32, agreed))
        self._seen |= digests | {start} if len(agreed) == check.positions else digests - {start}
        self._compared[played] += len(agreed)
        self._checks += 1
        self._earliest = min(self._earliest, played)
        self._started.add(start)
        cache.write(self._file, _KIND, marshal.dumps((dict(self._compared), self._seen, self._checks)))

    def _read(self) -> None:
        """Take in what other processes, and other kernels of this one, have added."""
        if (content := cache.read(self._file, _KIND)) is None:
            return
        compared, seen, checks = marshal.loads(content)
        self._compared |= Counter(compared)
        self._seen |= seen
        self._checks = max(self._checks, checks)
        starts = sorted(self._compared)
        totals = itertools.accumulate(map(self._compared.__getitem__, starts))
        whole = (start for start, total in zip(starts, totals, strict=True) if total >= POSITIONS)
        self._earliest = min(self._earliest, next(whole, sys.maxsize))
