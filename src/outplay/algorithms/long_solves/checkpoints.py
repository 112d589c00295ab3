"""A file from which a solve goes on: its journal, and the line that it was on."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from outplay.algorithms.common.budget import NEVER
from outplay.algorithms.hosting.job import Job
from outplay.algorithms.long_solves import journal
from outplay.algorithms.long_solves.journal import Exchange, Fact, Journal
from outplay.algorithms.long_solves.manners import KERNELS, Attempt, Manner
from outplay.algorithms.solver import notes
from outplay.algorithms.solver.state import NOTED_PLIES, SolverSearch
from outplay.core import rule_code, safe_files
from outplay.core.safe_files import FilePath
from outplay.errors import ArgumentError
from outplay.game import Game

FORMAT, VERSION = "outplay-solve", 1
SAVING_SECONDS = 15
"""At most; a young solve is saved each time that its age has doubled."""
_BEGINNING = f'{{"format": "{FORMAT}"'.encode()
_TRUSTED = ("hint_key", "hint_bounds", "hint_candidates", "hint_undrawn_plies")


class Checkpoint:
    def __init__(self, path: FilePath, game: Game) -> None:
        self._path, self._began = os.fspath(path), time.monotonic()
        self._due = self._began
        code = rule_code.RuleCode(game, (*rule_code.RULES, *_TRUSTED))
        self._about = {"game": code.summary(), "position": code.settings(game)}
        self.journal, self.line = Journal(), list[Fact]()
        self.manner: Manner | None = None
        if os.path.lexists(path) and (not os.path.isfile(path) or os.path.getsize(path)):
            self._read(code)
        self.save()

    def _read(self, code: rule_code.RuleCode) -> None:
        try:
            with open(self._path, "rb") as file:
                if file.read(len(_BEGINNING)) != _BEGINNING:
                    raise self._refusal("it is not the checkpoint of a solve")
            stored = json.loads(Path(self._path).read_bytes())
            if stored["version"] != VERSION:
                raise self._refusal(
                    f"it has version {stored['version']!r:.20}, and this Outplay reads {VERSION}"
                )
            is_whole = stored.pop("sha256") == _digest(stored)
        except OSError as error:
            raise self._refusal(str(error.strerror)) from None
        except (json.JSONDecodeError, UnicodeError, KeyError, RecursionError):
            is_whole = False
        if not is_whole:
            raise self._refusal("it is damaged")
        if difference := code.difference(stored["game"]):
            raise self._refusal(difference)
        if other := rule_code.differing(stored["position"], self._about["position"]):
            raise self._refusal(f"it is for another position or size, with another {other}")
        facts, self.line = (
            [Fact(tuple(line), *rest) for line, *rest in stored[name]] for name in ("facts", "line")
        )
        self.journal = Journal(facts)
        self.manner = (
            Manner(*stored["manner"]) if stored["manner"] and stored["manner"][0] in KERNELS else None
        )

    def _refusal(self, reason: str) -> ArgumentError:
        return ArgumentError(f"cannot go on from {self._path}: {reason}")

    def save(self) -> None:
        stored: dict[str, Any] = {"format": FORMAT, "version": VERSION, **self._about, "manner": self.manner}
        stored |= {"facts": self.journal.facts(), "line": self.line}
        safe_files.replace(self._path, json.dumps(stored | {"sha256": _digest(stored)}).encode())
        now = time.monotonic()
        self._due = now + min(now - self._began, SAVING_SECONDS)

    def save_if_due(self) -> None:
        if time.monotonic() >= self._due:
            self.save()


def _digest(stored: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(stored).encode()).hexdigest()


@contextlib.contextmanager
def opened(path: FilePath | None, game: Game) -> Iterator[Checkpoint | None]:
    if path is None:
        yield None
        return
    with safe_files.locked(path, f"another solve is writing to {os.fspath(path)}"):
        checkpoint = Checkpoint(path, game)
        try:
            yield checkpoint
        except KeyboardInterrupt:
            checkpoint.save()
            raise
        checkpoint.save()


class Noted(Attempt):
    """An attempt that begins with some facts, and keeps a journal of what it adds to them."""

    def __init__(self, job: Job, manner: Manner, checkpoint: Checkpoint | None = None) -> None:
        super().__init__(job, manner)
        self._checkpoint, self.journal = checkpoint, checkpoint.journal if checkpoint else Journal()
        self.line = checkpoint.line if checkpoint else []
        self.given: list[Fact] = []
        """What the table lacks of the journal, and other workers' lines."""
        self.news: list[Fact] = []
        self.heard, self.least_passed = b"", NEVER
        """Other workers' light proofs, and the work that makes one of its own worth passing on."""

    def reorder(self, manner: Manner) -> None:
        if manner != self.manner:
            self.manner, self.line = manner, []
        if self._checkpoint is not None:
            self._checkpoint.manner = manner

    def prepare(self, job: Job, search: SolverSearch) -> None:
        super().prepare(job, search)
        forgotten = [] if search.has_old_entries else self.journal.facts()
        given = self.heard + journal.packed({*forgotten, *self.given, *self.line})
        least_kept = journal.LEAST_WORK if job.session.compiled else journal.LEAST_BRIDGED_WORK
        self.exchange = Exchange(search, given, least_kept, self.least_passed)
        search.has_colleagues = any(fact.kind == notes.BUSY for fact in self.given)

    def attend(self, job: Job, search: SolverSearch) -> float | None:
        self.news = self.journal.add(self.exchange.collect())
        if self.is_testing(search):
            steps = job.memory.workspace.line_to(min(search.reached, NOTED_PLIES))
            self.line = journal.along(journal.named(job.session, steps), notes.RESUMED, search.threshold)
        if self._checkpoint is not None:
            self._checkpoint.line = self.line
            self._checkpoint.save_if_due()
        return super().attend(job, search)
