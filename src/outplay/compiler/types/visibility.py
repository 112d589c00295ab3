"""Which parts of a position the rules can see. Only those belong in its key."""

from __future__ import annotations

from collections.abc import Iterator

from outplay.compiler.types import kinds as t

Run = tuple[int, int]
"""An offset and a size."""


def is_blank(kind: t.Type) -> bool:
    """Whether it is an object in which the rules can see nothing, such as a log that they only write."""
    if not isinstance(kind, t.Mutable) or kind.usage.compared or isinstance(kind, t.Array):
        return False
    if kind.usage.recursive and t.leads_back(kind, t.seen_contents):
        return False
    if isinstance(kind, t.Instance):
        return all(is_blank(field) for name, field in kind.usage.fields.items() if name in kind.usage.seen)
    has_blank_elements = t.ELEMENTS not in kind.usage.seen or is_blank(kind.usage.element)
    return not kind.usage.seen or (kind.usage.length is not None and has_blank_elements)


def seen_runs(record: t.Instance) -> list[Run]:
    """The bytes of its own record that the rules can see, references aside."""
    merged: list[Run] = []
    for offset, size in _body(record, 0):
        if merged and sum(merged[-1]) == offset:
            merged[-1] = (merged[-1][0], merged[-1][1] + size)
        elif size:
            merged.append((offset, size))
    return merged


def _slot(kind: t.Type, offset: int) -> Iterator[Run]:
    if isinstance(kind, t.Mutable):
        yield from _body(kind, offset) if kind.inline else ()
    elif not t.has_references(kind):
        yield offset, kind.size


def _body(kind: t.Mutable, start: int) -> Iterator[Run]:
    if isinstance(kind, t.Instance):
        for name, field, offset in kind.layout():
            yield from _slot(field, start + offset) if name in kind.usage.seen else ()
    elif t.ELEMENTS in kind.usage.seen:
        assert isinstance(kind, t.Sequence | t.Array)
        size, runs = kind.element.size, list(_slot(kind.element, 0))
        if sum(length for _, length in runs) == size:
            yield start, kind.size
        elif runs:
            yield from (
                (at + offset, length)
                for at in range(start, start + kind.size, size)
                for offset, length in runs
            )
