"""Translates a kernel and a game, pass after pass, until the facts about them settle."""

from __future__ import annotations

import contextlib
import gc
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from outplay.compiler.caching import purity
from outplay.compiler.emit import unoptimised
from outplay.compiler.emit.translation import Translation
from outplay.compiler.frontend import entry
from outplay.compiler.frontend.source import location_of
from outplay.compiler.library import links
from outplay.compiler.types import kinds as t
from outplay.compiler.types import sharing
from outplay.compiler.types.problems import Location, Unsupported
from outplay.compiler.types.subject import Subject

MAX_PASSES = 120


@contextlib.contextmanager
def _without_collections() -> Iterator[None]:
    """Translation makes many small objects, and collecting among them takes a quarter of its time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _in_one_chunk(work: Callable[[], str]) -> str:
    """CPython keeps frames in chunks of 16 KB, and maps and unmaps one each time that calls cross an edge.

    Translation recurses across them thousands of times. This frame is so large that it gets a chunk of 1 MB,
    of which half is left for the calls under it.
    """
    return work()


_in_one_chunk.__code__ = _in_one_chunk.__code__.replace(co_stacksize=1 << 16)


Scout = Callable[[Collection[Location]], Location | None]
"""Gives one of these lines that play soon reaches, if there is one."""


class Program(Translation):
    def translate(
        self, entries: Sequence[Callable[..., Any]], node_class: type, scout: Scout | None = None
    ) -> str:
        """Assembly that exports each entry as `entry0`, `entry1` ... Raises `Unsupported`.

        Without a `scout`, every line must compile.
        """
        self.kernel = tuple(entries)
        with _without_collections():
            return _in_one_chunk(lambda: self._settle(entries, node_class, scout))

    def _settle(self, entries: Sequence[Callable[..., Any]], node_class: type, scout: Scout | None) -> str:
        for _ in range(MAX_PASSES):
            self._begin_pass()
            changing = set(self.subject.changing) if self.subject else set()
            exports = [
                entry.export(self, function, f"entry{index}", node_class)
                for index, function in enumerate(entries)
            ]
            if self.subject is not None:
                self._review_objects(self.subject)
                if self.subject.changing != changing:
                    self._restart()
                    continue
            if self.facts.changed:
                continue
            if not self._refusals:
                self._review_caches()
                mark = unoptimised.mark_for(self.subject and self.subject.game)
                return mark + self._render(exports, links.constant_table)
            self._set_traps(scout)
        unsettled = Unsupported("the types of its values never settle", "keep each to one kind")
        raise next(iter(self._refusals.values()), unsettled)

    def _set_traps(self, scout: Scout | None) -> None:
        """And start again without those lines. Raises the refusal that cannot be put off."""
        lines = [line for line in self._refusals if line is not None and line not in self.traps]
        if scout is None or len(lines) < len(self._refusals):
            reached = next(line for line in self._refusals if not scout or line not in lines)
        elif (reached := scout(lines)) is None:
            self.traps |= {line: self._refusals[line].with_traceback(None) for line in lines}
            self._restart()
            return
        refusal = self._refusals[reached]
        refusal.others = [
            other.with_traceback(None) for other in self._refusals.values() if other is not refusal
        ]
        raise refusal

    def _review_objects(self, subject: Subject) -> None:
        sharing.prepare(self.facts, subject.position)
        for kind in sharing.shared_views(subject.position):
            reason = "a view of an array that it changes may be in the position beside that array"
            self.refuse(Unsupported(reason, "store a .copy() of it"), kind.usage.mutated_at)
        for kind in t.reachable(subject.position):
            self.facts.note(kind, "in_position", True)
            if kind.usage.mutated_at is not None:  # another attribute that holds it changes too
                subject.changing |= kind.usage.co_owners & subject.read
        for usage in self.facts.usages.values():
            if usage.merged_into is None and usage.mutated_at is not None and usage.owners:
                if usage.owners == {t.GLOBAL_OWNER} and usage.built and not usage.compared:
                    self.constants.guard(usage)
                    continue
                try:
                    subject.note_change(usage.owners, usage.mutated_at)
                except Unsupported as refusal:
                    for line in self.writes.get(usage.number, [usage.mutated_at]):
                        self.refuse(Unsupported(refusal.reason, refusal.advice), line)

    def _review_caches(self) -> None:
        for cached in self.cached_functions:
            if not self.guards.note(purity.remembers_truly, cached):
                self.guards.unrepeatable = "the contents of a cache"
                reason = f"the cache of {cached.__name__} holds a result that it would not give now"
                raise Unsupported(reason, "call its cache_clear()", location_of(cached.__wrapped__))
