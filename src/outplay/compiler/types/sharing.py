"""Decides which objects must be known again when a walk comes to them a second time."""

from __future__ import annotations

from outplay.compiler.types import kinds as t
from outplay.compiler.types.facts import Facts


def _is_mere_value(kind: t.Mutable) -> bool:
    is_frozen = isinstance(kind, t.Sequence) and kind.cls in (tuple, frozenset, str)
    return is_frozen and kind.usage.mutated_at is None


def prepare(facts: Facts, root: t.Type) -> None:
    """Two copies of an object do as well as one, unless something in it changes or it lies on a circle."""
    for kind in t.reachable(root):
        if not (kind.usage.recursive or t.changes_within(kind)):
            continue
        if kind.usage.aliased:
            facts.note_escape(kind, stored=True)
        if kind.inline:
            continue
        if _is_mere_value(kind):
            for inner in filter(t.changes_within, t.contents(kind)):
                facts.note_escape(inner, stored=True)
        else:
            facts.note(kind, "marked", True)
            facts.note_escape(kind)


def shared_kinds(root: t.Type) -> list[t.Mutable]:
    """Those of which a value may hold one object in two places, with a difference to the rules."""
    twice = t.met_twice(root)
    return [kind for kind in t.reachable(root) if kind.marked and kind.usage in twice]


def shared_views(root: t.Type) -> list[t.Mutable]:
    """Nothing says where such an array begins, or what it overlaps."""
    return [kind for kind in shared_kinds(root) if isinstance(kind, t.Array) and not kind.is_whole]
