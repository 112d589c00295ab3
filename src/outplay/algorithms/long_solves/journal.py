"""What a long solve has shown so far, in terms that outlast its process."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Iterable
from typing import NamedTuple

from outplay.algorithms.solver import proofs
from outplay.algorithms.solver.notes import LOG_ROOM, NAMES_OFFSET, NOTE_SIZE, RING_OFFSET, Log, Note
from outplay.algorithms.solver.state import SolverSearch
from outplay.compiler.intrinsics.leaves import code_in_python
from outplay.rules.session import Session
from outplay.rules.workspace import Region, Steps

LEAST_WORK, LEAST_BRIDGED_WORK = 1 << 18, 1 << 11
MOST_KEPT = 1 << 14
_HEAD = struct.Struct("<qqqdqq")
"""A `Note`."""

Line = tuple[int, ...]
"""Its moves' names, since another process may list the moves in another order."""


class Fact(NamedTuple):
    """See `Note`."""

    line: Line
    kind: int
    word: int = 0
    threshold: float = 0
    work: int = 0


class Journal:
    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self._facts: dict[tuple[Line, int], Fact] = {}
        self.add(facts)

    def add(self, facts: Iterable[Fact]) -> list[Fact]:
        """Gives those that are news."""
        news = [fact for fact in facts if self._facts.get((fact.line, fact.kind)) != fact]
        for fact in news:
            self._facts.pop((fact.line, proofs.NUMBERS), None)
            self._facts[fact.line, fact.kind] = fact
        if len(self._facts) > MOST_KEPT:
            needed = set(self.frontier())
            kept = sorted(self.facts(), key=lambda fact: (fact in needed, fact.work))[-MOST_KEPT // 2 :]
            self._facts = {(fact.line, fact.kind): fact for fact in kept}
        return news

    def facts(self) -> list[Fact]:
        return list(self._facts.values())

    def frontier(self) -> list[Fact]:
        """Those that no proof nearer the root has used up."""
        proven = {(fact.line, fact.threshold) for fact in self.facts() if fact.kind != proofs.NUMBERS}
        return [
            fact
            for fact in self.facts()
            if not any((fact.line[:ply], fact.threshold) in proven for ply in range(1, len(fact.line)))
        ]


def named(session: Session, steps: Steps) -> Line:
    position, line = session.copy(), []
    for source, index in steps:
        move = session.moves(position, source)[index]
        line.append(code_in_python(move, True))
        position.play(move)
    return tuple(line)


def along(line: Line, kind: int, threshold: float) -> list[Fact]:
    return [Fact(line[: ply + 1], kind, threshold=threshold) for ply in range(len(line))]


def packed(facts: Iterable[Fact]) -> bytes:
    return b"".join(
        _HEAD.pack(0, kind, word, threshold, work, len(line)) + struct.pack(f"<{len(line)}q", *line)
        for line, kind, word, threshold, work in sorted(facts)
    )


class Exchange:
    """The notes that go to and from one run of a kernel."""

    def __init__(self, search: SolverSearch, given: bytes, least_kept: int, least_passed: int) -> None:
        """A proof that took less work than `least_kept` is only passed on, as the kernel wrote it."""
        self._least_kept, self._ring = least_kept, Region(RING_OFFSET + LOG_ROOM * NOTE_SIZE)
        self._log = Log.from_address(self._ring.address)
        self._log.least_work = least = min(least_kept, least_passed)
        search.log, search.noted_work = self._ring.address, min(search.noted_work or least, least)
        self._given = ctypes.create_string_buffer(given)
        search.given, search.given_size, search.starting_nodes = ctypes.addressof(self._given), len(given), 0
        self.light: list[bytes] = []

    def collect(self) -> list[Fact]:
        facts, log, memory = list[Fact](), self._log, self._ring.memory
        while True:
            start = self._ring.address - self._ring.origin + RING_OFFSET + log.read % LOG_ROOM * NOTE_SIZE
            if Note.from_buffer(memory, start).serial != log.read + 1:
                return facts
            _, kind, word, threshold, work, length = _HEAD.unpack_from(memory, start)
            if work < self._least_kept:
                self.light.append(memory[start : start + NAMES_OFFSET + 8 * length])
            else:
                line = struct.unpack_from(f"<{length}q", memory, start + NAMES_OFFSET)
                facts.append(Fact(line, kind, word, threshold, work))
            log.read += 1
