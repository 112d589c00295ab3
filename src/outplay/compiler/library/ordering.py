"""Loops that take a set or a dict in any order, because their result does not depend on it.

Once an order is read it has to be kept up, and is part of the position.
"""

from __future__ import annotations

from collections.abc import Callable

from outplay.compiler.emit import convert, flow, sequences
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Consumer, Runtime, Stream, Value, untyped_intrinsic
from outplay.compiler.frontend import calls, containers, equality, iteration, objects
from outplay.compiler.library import digests
from outplay.compiler.types import kinds as t
from outplay.compiler.types.flags import Flag


def inherit(b: Builder, made: t.Sequence, source: t.Sequence) -> None:
    """`made` gets the entries of `source`, in their order."""
    if made.usage.order_read or source.usage.order_read:
        for kind in (made, source):
            b.facts.note(kind, "order_read", True)


def _watched(b: Builder, items: Value, watch: Callable[[Value, list[type]], None]) -> Value:
    """`items` in any order. `watch` sees each, with the classes of the containers whose order was ignored."""
    outer = len(b.shuffled)

    def run(consume: Consumer) -> None:
        def take(item: Value) -> None:
            if b.shuffled[outer:]:
                watch(item, b.shuffled[outer:])
            consume(item)

        iteration.iterate(b, containers.members(b, items), take)

    return Stream(run, b.loop_depth, iteration.fixed_length(items))


@untyped_intrinsic
def members(b: Builder, iterable: Value) -> Value:
    return containers.members(b, iterable)


@untyped_intrinsic
def addends(b: Builder, items: Value, start: Value) -> Value:
    """`items`, in their own order unless they and `start` are all integers."""
    site = b.site

    def watch(item: Value, shuffled: list[type]) -> None:
        if not all(objects.class_of(addend) in (int, bool) for addend in (item, start)):
            b.facts.flag(Flag.ORDER_MATTERS, site)

    return items if b.facts.has(Flag.ORDER_MATTERS, site) else _watched(b, items, watch)


@untyped_intrinsic
def candidates(b: Builder, items: Value) -> Value:
    """`items` for `min`, `max` or `sorted`, where order counts among those that tie or do not compare."""
    from outplay.compiler.library import prelude

    site, seen = b.site, []

    def watch(item: Value, shuffled: list[type]) -> None:
        seen.append(kind := convert.lower(b, item).type)
        if not equality.is_ordered(kind) or not equality.equal_means_same(seen):
            b.facts.flag(Flag.TIES_MATTER if set(shuffled) <= {set, frozenset} else Flag.ORDER_MATTERS, site)
        equality.require_no_nan(b, item)

    if b.facts.has(Flag.ORDER_MATTERS, site):
        return items
    found = _watched(b, items, watch)
    return (
        calls.call_python(b, prelude.without_rivals, found) if b.facts.has(Flag.TIES_MATTER, site) else found
    )


@untyped_intrinsic
def members_to_add(b: Builder, target: Value, items: Value) -> Value:
    """`items` in any order, for the set `target`, whose own order nothing reads."""
    from outplay.compiler.library import prelude

    kind = sequences.sequence_type(convert.lower(b, target))

    def watch(item: Value, shuffled: list[type]) -> None:
        if not equality.equal_means_same([kind.element]):  # of two that are equal, the first stays
            calls.call_python(b, prelude.require_no_rival, target, item)

    are_distinct = containers.container_class(items) in (set, frozenset, dict)
    return containers.members(b, items) if are_distinct else _watched(b, items, watch)


@untyped_intrinsic
def pairs_to_add(b: Builder, target: Value, source: Value) -> Value:
    """The items of a dict, for the dict `target`."""

    def run(consume: Consumer) -> None:
        def take(member: Value) -> None:
            if containers.container_class(member) is not dict:
                b.fail("it takes something else for a dict")
            pairs = convert.lower(b, member)
            inherit(b, sequences.sequence_type(convert.lower(b, target)), sequences.sequence_type(pairs))
            iteration.iterate(b, iteration.stream_of(b, iteration.steady_entries(b, pairs)), consume)

        flow.split(b, source, take)

    return Stream(run, b.loop_depth)


@untyped_intrinsic
def note_read(b: Builder, container: Value) -> None:
    b.facts.note(sequences.sequence_type(convert.lower(b, container)), "order_read", True)


@untyped_intrinsic
def are_alike(b: Builder, first: Value, second: Value) -> Value:
    """Whether it makes no difference from which of two sets a common member is taken."""
    kinds = [kind for side in (first, second) for kind in t.members(convert.lower(b, side).type)]
    elements = [kind.element for kind in kinds if isinstance(kind, t.Sequence)]
    return Const(equality.equal_means_same(elements))


@untyped_intrinsic
def is_ordered(b: Builder, ranks: Value) -> Value:
    return Const(equality.is_ordered(sequences.sequence_type(convert.lower(b, ranks)).element))


@untyped_intrinsic
def are_twins(b: Builder, first: Value, second: Value) -> Value:
    """Whether nothing tells two values apart."""
    kind = b.facts.join(*(convert.lower(b, side).type for side in (first, second)))
    codes = [digests.digest(b, flow.coerce(b, side, kind)) for side in (first, second)]
    return Runtime(t.BOOL, (b.op(f"icmp eq i64 {codes[0]}, {codes[1]}"),))


@untyped_intrinsic
def rank(b: Builder, items: Value, key: Value, item: Value) -> Value:
    """`key(item)`, noting if that looks at the list that is being sorted."""
    since, sequence = len(b.accesses), convert.lower(b, items)
    found, number = calls.call(b, key, [item]), sequences.sequence_type(sequence).usage.number
    if sequence.ref not in b.constructing and any(place == number for _, (place, _) in b.accesses[since:]):
        b.facts.flag(Flag.SEEN_WHILE_SORTED, number)
    return found


@untyped_intrinsic
def is_seen_while_sorted(b: Builder, items: Value) -> Value:
    sequence = convert.lower(b, items)
    is_flagged = b.facts.has(Flag.SEEN_WHILE_SORTED, sequences.sequence_type(sequence).usage.number)
    return Const(is_flagged and sequence.ref not in b.constructing)
